"""Workbooks for tests, as bytes: from openpyxl, from XlsxWriter, and part by part."""

import io
import zipfile

import openpyxl
import xlsxwriter

SHEET_PART = "xl/worksheets/sheet1.xml"
# The namespaces of cells and of relationships.
TRANSITIONAL = ("http://schemas.openxmlformats.org/spreadsheetml/2006/main",
                "http://schemas.openxmlformats.org/officeDocument/2006/relationships")
STRICT = ("http://purl.oclc.org/ooxml/spreadsheetml/main", "http://purl.oclc.org/ooxml/officeDocument/relationships")


def with_openpyxl(rows, formats=None, merged=(), edit=None):
    """One sheet, named Guns. `formats` are number formats by cell, and `edit` is given the sheet last."""
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Guns"
    for row in rows:
        sheet.append(row)
    for cell, code in (formats or {}).items():
        sheet[cell].number_format = code
    for cells in merged:
        sheet.merge_cells(cells)
    if edit:
        edit(sheet)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def with_xlsxwriter(sheets):
    """`sheets` are rows by name. A cell that is a pair is a formula, and the value saved with it."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for row, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    if isinstance(cell, tuple):
                        sheet.write_formula(row, column, cell[0], None, cell[1])
                    else:
                        sheet.write(row, column, cell)
    return file.getvalue()


def text(value):
    return f'<c t="inlineStr"><is><t>{value}</t></is></c>'


def number(value):
    return f"<c><v>{value}</v></c>"


def row(*cells):
    return f"<row>{''.join(cells)}</row>"


def parts_of(rows, strings="", namespaces=TRANSITIONAL, folder=""):
    """By name, the parts of a workbook with these <row> and <si> elements. `folder` starts each target."""
    main, related = namespaces

    def relationships(**targets):
        entries = "".join(f'<Relationship Id="{kind}" Type="{related}/{kind}" Target="{target}"/>'
                          for kind, target in targets.items())
        return f'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{entries}' \
               "</Relationships>"

    return {
        "_rels/.rels": relationships(officeDocument=f"{folder or 'xl/'}workbook.xml"),
        "xl/_rels/workbook.xml.rels": relationships(worksheet=f"{folder}worksheets/sheet1.xml",
                                                    sharedStrings=f"{folder}sharedStrings.xml"),
        "xl/workbook.xml": f'<workbook xmlns="{main}" xmlns:r="{related}"><sheets>'
                           '<sheet name="Guns" sheetId="1" r:id="worksheet"/></sheets></workbook>',
        "xl/sharedStrings.xml": f'<sst xmlns="{main}">{strings}</sst>',
        SHEET_PART: f'<worksheet xmlns="{main}"><sheetData>{rows}</sheetData></worksheet>',
    }


def zipped(parts, compression=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", compression) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()

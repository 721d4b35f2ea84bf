"""Workbooks made part by part: the rarer forms of their XML, damage, and the limits on size."""

import io
import re
import struct
import zipfile

from sheet_support import Sheet, SheetTest, support
from sheet_workbooks import SHEET_PART, STRICT, number, parts_of, row, text, zipped

HEADER = row(text("Name"), text("Damage"))
RIFLE = HEADER + row(text("rifle"), number(35))
MAX_UNPACKED_MEBIBYTES = 64


def shared(index):
    return f'<c t="s"><v>{index}</v></c>'


def padded(part, mebibytes):
    """The rifle's workbook, whose last part ends in that much white space."""
    parts = parts_of(RIFLE)
    content = parts.pop(part, "")
    file = io.BytesIO(zipped(parts))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive, archive.open(part, "w") as last:
        last.write(content.encode())
        for _ in range(mebibytes):
            last.write(b" " * 2**20)
    return file.getvalue()


def with_stated_size(content, size):
    """Both headers of the last part say that it unpacks to `size`."""
    local_size_offset, central_size_offset = 22, 24
    changed = bytearray(content)
    local = zipfile.ZipFile(io.BytesIO(content)).infolist()[-1].header_offset
    struct.pack_into("<I", changed, local + local_size_offset, size)
    struct.pack_into("<I", changed, content.rindex(b"PK\x01\x02") + central_size_offset, size)
    return bytes(changed)


class Forms(SheetTest):
    def assert_has_rifle(self, parts):
        self.assertEqual(self.values(Sheet(zipped(parts))), {"rifle": 35})

    def test_inline_strings_and_no_references(self):
        self.assert_has_rifle(parts_of(RIFLE))

    def test_a_cell_with_no_reference_follows_the_one_before(self):
        header = row(text("Name"), text("Cost"), text("Weight"), text("Damage"))
        self.assert_has_rifle(parts_of(header + row(text("rifle"), '<c r="C2"/>', number(35))))

    def test_a_row_with_no_number_follows_the_one_before(self):
        rows = HEADER.replace("<row>", '<row r="7">') + "<row/>" + row(text("rifle"), text("weak"))
        self.assert_refused(Sheet(zipped(parts_of(rows))), "t.xlsx:9:", '"weak"')

    def test_namespace_prefixes(self):
        parts = parts_of(HEADER + row(shared(0), number(35)), "<si><t>rifle</t></si>")
        for name in (SHEET_PART, "xl/workbook.xml", "xl/sharedStrings.xml"):
            parts[name] = re.sub(r"<(/?)", r"<\1x:", parts[name]).replace("xmlns=", "xmlns:x=")
        self.assert_has_rifle(parts)

    def test_absolute_targets(self):
        self.assert_has_rifle(parts_of(RIFLE, folder="/xl/"))

    def test_strict_ooxml(self):
        self.assert_has_rifle(parts_of(RIFLE, namespaces=STRICT))
        dated = parts_of(HEADER + row(text("rifle"), '<c t="d"><v>2020-05-01</v></c>'), namespaces=STRICT)
        self.assert_refused(Sheet(zipped(dated)), "t.xlsx:2:", "date")

    def test_rich_text_is_joined_without_its_phonetic_runs(self):
        runs = ('<r><rPr><b/></rPr><t>小銃</t></r><r><t xml:space="preserve"> </t></r><r><t>A&amp;B</t></r>'
                '<rPh sb="0" eb="2"><t>ショウジュウ</t></rPh>')
        rows = (row(text("Name"), text("Title")) + row(text("rifle"), shared(0))
                + row(text("pistol"), f'<c t="inlineStr"><is>{runs}</is></c>')
                + row(text("smg"), text("Long_x000D_\nLoud_x005F_x0041_")))
        sheet = Sheet(zipped(parts_of(rows, f"<si>{runs}</si>")), {"Name": "id", "Title": "name"})
        self.assertEqual(self.values(sheet, "name"),
                         {"rifle": "小銃 A&B", "pistol": "小銃 A&B", "smg": "Long\nLoud_x0041_"})

    def test_formulas_that_gave_zero_empty_text_or_nearly_a_whole_number(self):
        rows = (HEADER + row(text("rifle"), "<c><f>1-1</f><v>0</v></c>")
                + row(text("pistol"), "<c><f>0.07*100</f><v>7.0000000000000009</v></c>")
                + row(*['<c t="str"><f>""</f><v></v></c>'] * 2))
        sheet = Sheet(zipped(parts_of(rows)), {"Name": "id", "Damage": "magazine"})
        self.assertEqual(self.values(sheet, "magazine"), {"rifle": 0, "pistol": 7})


class Refusals(SheetTest):
    def test_other_kinds_of_workbook(self):
        xls = bytes.fromhex("d0cf11e0a1b11ae1") + bytes(504)
        ods = zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": "<a/>"})
        for file, content in (("t.xls", xls), ("t.ods", ods)):
            with self.subTest(file):
                self.assert_refused(Sheet(content, file=file), f"{file}:", "save it as", ".xlsx")

    def test_damage(self):
        parts = parts_of(RIFLE)
        stored = zipped(parts, zipfile.ZIP_STORED)
        for how, content in (("cut short", stored[:len(stored) // 2]),
                             ("a digit changed", stored.replace(b"<v>35<", b"<v>95<")),
                             ("no sheet", zipped({name: part for name, part in parts.items() if name != SHEET_PART})),
                             ("XML cut short", zipped(parts | {SHEET_PART: parts[SHEET_PART][:-30]})),
                             ("no such string", zipped(parts_of(HEADER + row(shared(1), number(35))))),
                             ("no such cell", zipped(parts_of(RIFLE + row('<c r="3A"><v>1</v></c>'))))):
            with self.subTest(how):
                self.assert_refused(Sheet(content), "t.xlsx:", "damaged")


class Limits(SheetTest):
    def test_a_bomb_is_refused_whatever_size_it_states(self):
        bomb = padded(SHEET_PART, MAX_UNPACKED_MEBIBYTES)
        self.assert_refused(Sheet(bomb), "t.xlsx:", "64 MiB")
        self.assert_refused(Sheet(with_stated_size(bomb, 4_000_000_000)), "t.xlsx:", "64 MiB")
        self.assert_refused(Sheet(with_stated_size(bomb, len(parts_of(RIFLE)[SHEET_PART]))), "t.xlsx:", "damaged")

    def test_a_part_that_is_not_read_does_not_count(self):
        content = with_stated_size(padded("xl/media/image1.bmp", 1), 4_000_000_000)
        self.assertEqual(self.values(Sheet(content)), {"rifle": 35})

    def test_a_sheet_may_span_four_million_cells(self):
        # XFD is column 16,384, so 245 such rows are just over the limit.
        far = "".join(row(f'<c r="XFD{line}"><v>1</v></c>') for line in range(3, 3 + 245))
        self.assert_refused(Sheet(zipped(parts_of(RIFLE + far))), "t.xlsx:", "4000000 cells")

    def test_empty_cells_far_away_do_not_count(self):
        far = "".join(row(f'<c r="XFD{line}" s="0"/>') for line in range(3, 1000))
        self.assertEqual(self.values(Sheet(zipped(parts_of(RIFLE + far)))), {"rifle": 35})


if __name__ == "__main__":
    support.main()

"""Workbooks, as libraries save them."""

import datetime

from sheet_support import ARMOR, DAMAGE, GUNS, Sheet, SheetTest, support
from sheet_workbooks import with_openpyxl, with_xlsxwriter

HEADER = ["Name", "Damage"]
ROWS = [HEADER, ["rifle", 35.5], ["pistol", 20]]
BOTH = {"rifle": 35.5, "pistol": 20}


def rifle_with(cell, code="General"):
    return with_openpyxl([HEADER, ["rifle", cell]], {"B2": code})


class Sheets(SheetTest):
    def test_both_libraries_give_the_same_rows(self):
        for content in (with_openpyxl(ROWS), with_xlsxwriter({"Guns": ROWS})):
            self.assertEqual(self.values(Sheet(content)), BOTH)

    def test_one_is_chosen_by_name(self):
        content = with_xlsxwriter({"Old": [HEADER, ["smg", 1]], "Armes à feu": ROWS})
        self.assertEqual(self.values(Sheet(content, settings={"sheet": "Armes à feu"})), BOTH)
        self.assertEqual(self.values(Sheet(content, settings={"sheet": "Old"})), {"smg": 1})
        self.assert_refused(Sheet(content), "t.xlsx:", "`sheet`", '"Old"', '"Armes à feu"')
        self.assert_refused(Sheet(content, settings={"sheet": "New"}), "t.xlsx:", 'no sheet "New"', '"Old"')

    def test_empty_ones_need_no_choice(self):
        self.assertEqual(self.values(Sheet(with_xlsxwriter({"First": [], "Guns": ROWS, "Last": []}))), BOTH)
        self.assert_refused(Sheet(with_xlsxwriter({"First": []})), "t.xlsx:", "empty")

    def test_titles_margins_notes_and_stacked_headers(self):
        rows = [["Balance"], [], [None, *HEADER], [None, "rifle", 35.5], [None, "# Old Gun", 90], [],
                [None, "Damage", "Name"], [None, 20, "pistol"]]
        self.assertEqual(self.values(Sheet(with_openpyxl(rows))), BOTH)

    def test_a_mistake_names_the_sheet_and_its_row_number(self):
        self.assert_refused(Sheet(with_openpyxl([HEADER, [], [], ["rifle", "35 hp"]])), "t.xlsx:4:", '"Guns"', "35 hp")
        self.assert_refused(Sheet(with_openpyxl([HEADER, [], ["rifle", -1]])), "t.xlsx:3:", '"Guns"', "damage")

    def test_hidden_rows_and_columns_are_read(self):
        def hide(sheet):
            sheet.row_dimensions[2].hidden = True
            sheet.column_dimensions["B"].hidden = True

        self.assertEqual(self.values(Sheet(with_openpyxl(ROWS, edit=hide))), BOTH)

    def test_merged_cells_count_for_each_of_their_rows(self):
        rows = [["Class", *HEADER], ["Gun", "rifle", 35], [None, "pistol"], ["Toy", "smg", 1]]
        sheet = Sheet(with_openpyxl(rows, merged=["A2:A3", "C2:C3"]), settings={"where": {"Class": "Gun"}})
        self.assertEqual(self.values(sheet), {"rifle": 35, "pistol": 35})

    def test_a_header_may_be_merged_over_two_rows(self):
        rows = [["Name", "Stats"], [None, "Damage", "Cost"], ["rifle", 35, 100]]
        self.assertEqual(self.values(Sheet(with_openpyxl(rows, merged=["A1:A2", "B1:C1"]))), {"rifle": 35})


class Cells(SheetTest):
    def test_a_number_is_read_as_stored_whatever_it_shows(self):
        codes = ("0", "#,##0.0", "0.0E+00", '0 "damage"', r"0\h\p", '0"%"', "[Red]0;[Blue]-0", "@")
        formats = {f"B{line}": code for line, code in enumerate(codes, start=2)}
        content = with_openpyxl([[*HEADER, "Base"], *([cell, 1.125, "rifle"] for cell in formats)], formats)
        self.assertEqual(self.values(Sheet(content, DAMAGE | {"Base": "definition"})), dict.fromkeys(formats, 1.125))

    def test_the_decimal_mark_applies_only_to_text(self):
        content = with_openpyxl([HEADER, ["rifle", 1.125], ["pistol", "1,125"]])
        self.assertEqual(self.values(Sheet(content, settings={"decimal_mark": ","})), {"rifle": 1.125, "pistol": 1.125})

    def test_a_number_can_be_an_id(self):
        sheet = Sheet(with_openpyxl([["Name", "Stack"], [1001, 30]]), {"Name": "id", "Stack": "stack_size"})
        self.assertEqual(self.values(sheet, "stack_size"), {"1001": 30})

    def test_a_cell_that_shows_a_percentage_is_its_fraction(self):
        for code in ("0%", "0.0%"):
            for unit in ({}, {"unit": "PERCENT"}):
                with self.subTest(code, unit=unit):
                    columns = {"Name": "id", "Damage": {"field": "armor_penetration"} | unit}
                    self.assertEqual(self.values(Sheet(rifle_with(0.25, code), columns, GUNS + ARMOR), "overrides"),
                                     {"rifle": {"armor_penetration": 0.25}})

    def test_a_fraction_beside_a_percentage_is_refused(self):
        content = with_openpyxl([HEADER, ["rifle", 0.25], ["pistol", 0.25]], {"B2": "0%"})
        self.assert_refused(Sheet(content, DAMAGE | {"Damage": {"field": "damage", "unit": "PERCENT"}}),
                            "t.xlsx:3:", "0.25% or 25%")

    def test_a_boolean_can_fill_a_field_or_a_filter(self):
        rows = [["Name", "Base", "Used", "Blasts"], ["vest", "plate", True, True], ["cape", "plate", False, True]]
        sheet = Sheet(with_openpyxl(rows), {"Name": "id", "Base": "extends", "Blasts": "covers_zoneless"},
                      "armors: [{id: plate, absorb: 0.5, durability: 5}]\n", into="armors",
                      settings={"where": {"Used": True}})
        self.assertEqual(self.values(sheet, "covers_zoneless"), {"plate": None, "vest": True})

    def test_a_formula_gives_its_saved_value_and_is_never_run(self):
        rows = [HEADER, [('="smg"', "rifle"), ("=1+1", 35.5)], ["pistol", ("=B2", 20)]]
        self.assertEqual(self.values(Sheet(with_xlsxwriter({"Guns": rows}))), BOTH)

    def test_a_formula_with_no_saved_value_is_refused(self):
        # XlsxWriter saves 0 for a value that it was not given.
        for content in (rifle_with("=30+5"), with_xlsxwriter({"Guns": [HEADER, ["rifle", "=30+5"]]})):
            self.assert_refused(Sheet(content), "t.xlsx:2:", "=30+5", "no value")

    def test_a_date_or_a_time_is_refused(self):
        for cell, code in ((datetime.date(2020, 5, 1), "mm-dd-yy"), (43952, "d.m"), (datetime.time(0, 1), "mm:ss")):
            with self.subTest(code):
                self.assert_refused(Sheet(rifle_with(cell, code)), "t.xlsx:2:", "date")

    def test_elapsed_time_is_refused(self):
        self.assert_refused(Sheet(rifle_with(datetime.timedelta(seconds=2), "[ss].00")), "t.xlsx:2:", "date")

    def test_an_error_is_refused_unless_none_lists_it(self):
        self.assert_refused(Sheet(rifle_with("#REF!")), "t.xlsx:2:", "#REF!")
        sheet = Sheet(rifle_with("#N/A"), {"Name": "id", "Damage": {"field": "magazine", "none": "#N/A"}})
        self.assertEqual(self.values(sheet, "magazine"), {"rifle": None})

    def test_an_error_in_the_id_or_the_first_cell_makes_no_note(self):
        for rows in ([*ROWS, ["#REF!", 15]], [["Damage", "Name"], [35, "rifle"], [20, "pistol"], ["#DIV/0!", "smg"]]):
            with self.subTest(rows[-1]):
                self.assert_refused(Sheet(with_openpyxl(rows)), "t.xlsx:4:")

    def test_a_filter_does_not_pass_over_a_cell_with_no_value(self):
        for cell in ("=B2", "#REF!"):
            with self.subTest(cell):
                content = with_openpyxl([["Name", "Class", "Damage"], ["rifle", "Gun", 35], ["pistol", cell, 20]])
                self.assert_refused(Sheet(content, settings={"where": {"Class": "Gun"}}), "t.xlsx:3:", cell)

    def test_anything_may_be_in_a_column_that_is_not_mapped(self):
        rows = [[*HEADER, "Note"], ["rifle", 35.5, datetime.date(2020, 5, 1), "=1+1"], ["pistol", 20, "#REF!"]]
        self.assertEqual(self.values(Sheet(with_openpyxl(rows))), BOTH)


if __name__ == "__main__":
    support.main()

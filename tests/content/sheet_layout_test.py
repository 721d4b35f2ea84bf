"""Which rows of a table are its header, which are notes, and which are read."""

import json
import unicodedata

from sheet_support import DAMAGE, RATE, Sheet, SheetTest, support

BOTH = {"rifle": 35, "pistol": 20}


class Headers(SheetTest):
    def test_case_spaces_hyphens_and_underscores_do_not_matter(self):
        for header in ("BASE DAMAGE", "base-damage", "Base_Damage", '"Base\nDamage"'):
            with self.subTest(header):
                sheet = Sheet(f"name,{header}\nrifle,35\n", {"Name": "id", "BaseDamage": "damage"})
                self.assertEqual(self.values(sheet), {"rifle": 35})

    def test_accents_match_however_they_are_encoded(self):
        for in_sheet, in_rules in (("NFD", "NFC"), ("NFC", "NFD")):
            for header in ("Dégâts", "피해량"):
                with self.subTest(header, in_sheet=in_sheet):
                    sheet = Sheet(f"Name,{unicodedata.normalize(in_sheet, header)}\nrifle,35\n",
                                  {"Name": "id", unicodedata.normalize(in_rules, header): "damage"})
                    self.assertEqual(self.values(sheet), {"rifle": 35})

    def test_the_header_is_one_of_the_first_50_rows_that_are_not_empty(self):
        title, table = "A title\n,\n", "Name,Damage\nrifle,35\n"
        self.assertEqual(self.values(Sheet(title * 49 + table)), {"rifle": 35})
        self.assert_refused(Sheet(title * 50 + table), "t.csv")

    def test_name_stands_for_a_first_header_that_is_blank_or_dashes(self):
        for header in ("", "---"):
            with self.subTest(header):
                self.assertEqual(self.values(Sheet(f"{header},Damage\nrifle,35\n")), {"rifle": 35})

    def test_a_header_may_be_marked_as_a_comment(self):
        self.assertEqual(self.values(Sheet("#Name,Damage\nrifle,35\n")), {"rifle": 35})

    def test_a_mapped_header_must_be_there_once(self):
        self.assert_refused(Sheet("Name,Damag\nrifle,35\n"), "t.csv:1:", 'no column is headed "Damage"')
        self.assert_refused(Sheet("Name,Damage,damage\nrifle,35,20\n"), "t.csv:1:", "two columns", '"Damage"')
        self.assertEqual(self.values(Sheet("Name,Note,Damage,Note\nrifle,a,35,b\n")), {"rifle": 35})


class StackedHeaders(SheetTest):
    FIRST = "Name,Damage,Rate\nrifle,35,600\n\n"

    def test_columns_may_move(self):
        for second in ("Name,Damage,Rate\npistol,20,300", "Rate,Name,Cost,Damage\n300,pistol,5,20",
                       "Sidearms,Rate,Damage\npistol,300,20"):
            with self.subTest(second):
                self.assertEqual(self.rows(Sheet(self.FIRST + second, RATE)),
                                 {"rifle": {"id": "rifle", "damage": 35, "fire_interval_ms": 100},
                                  "pistol": {"id": "pistol", "damage": 20, "fire_interval_ms": 200}})

    def test_a_later_header_that_lacks_a_column_is_refused(self):
        self.assert_refused(Sheet(self.FIRST + "Name,Damage\npistol,20\n", RATE), "t.csv:",
                            'no column is headed "Rate"')

    def test_a_later_header_that_starts_with_a_hash_is_not_passed_over(self):
        for content in ("#Name,Damage,Rate\nrifle,35,600\n#Name,Rate,Damage\npistol,300,20\n",
                        self.FIRST + "#light,Rate,Damage\npistol,300,20\n",
                        "#,Name,Damage,Rate\n,rifle,35,600\n#,Name,Rate,Damage\n,pistol,300,20\n"):
            with self.subTest(content):
                self.assert_not_misread(Sheet(content, RATE), BOTH)

    def test_a_later_header_with_other_names_is_not_hidden_by_where(self):
        content = "Name,Class,Damage,Rate\nrifle,Gun,35,600\nName,Class,RPM,Dmg\npistol,Gun,300,20\n"
        self.assert_not_misread(Sheet(content, RATE, settings={"where": {"Class": "Gun"}}), BOTH)


class Notes(SheetTest):
    def test_notes_and_empty_rows_are_skipped(self):
        skipped = ("", ",", " , ", "# a note", "// a note", "#heavy", "#heavy,", "# smg,90", "//smg,90",
                   "# a note, with, many, commas")
        self.assertEqual(self.values(Sheet("\n".join(["Name,Damage", "rifle,35", *skipped, "pistol,20"]))), BOTH)

    def test_a_row_is_switched_off_by_its_id_in_any_column(self):
        self.assertEqual(self.values(Sheet("Damage,Name\n35,rifle\n90,# Old Gun\n20,pistol\n")), BOTH)

    def test_a_mark_with_no_space_after_it_may_be_part_of_a_name_so_the_first_is_warned_of(self):
        sheet = Sheet("Name,Damage\nrifle,35\n#Old Gun,90\n#Older Gun,80\npistol,20\n")
        self.assertEqual(list(self.assert_warns(sheet, "t.csv:3:", "switches off")), list(BOTH))

    def test_a_json_row_is_switched_off_too(self):
        content = json.dumps([{"Name": "ammo", "Stack": 30}, {"Name": "#Old Ammo", "Stack": 60}])
        sheet = Sheet(content, {"Name": "id", "Stack": "stack_size"}, rules="", file="t.json")
        self.assertEqual(list(self.assert_warns(sheet, "t.json:1:", "switches off")), ["ammo"])

    def test_unitys_rows_of_types_and_comments_are_skipped(self):
        content = "#\tGuns\t\n#\tName\tDamage\n#\tstring\tfloat\n\trifle\t35\n#\tsmg\t90\n\tpistol\t20\n"
        self.assertEqual(self.values(Sheet(content)), BOTH)

    def test_a_colour_makes_no_note(self):
        self.assertEqual(self.values(Sheet("Tint,Name,Damage\n#FF8800,rifle,35\n#ff8800cc,pistol,20\n")), BOTH)

    def test_a_colour_makes_no_note_as_an_id(self):
        sheet = Sheet("Name,Stack\n#FF8800,3\nplain,5\n", {"Name": "id", "Stack": "stack_size"})
        self.assertEqual(self.values(sheet, "stack_size"), {"#FF8800": 3, "plain": 5})

    def test_a_numbered_row_is_read_with_a_warning(self):
        rows = self.assert_warns(Sheet("Rank,Name,Damage\n#1,rifle,35\n"), "t.csv:2:", "this row is read")
        self.assertEqual(rows["rifle"]["damage"], 35)

    def test_a_remark_that_starts_like_a_note_leaves_its_row_in_doubt(self):
        self.assert_refused(Sheet("Remark,Name,Damage\n,rifle,35\n# too weak,pistol,20\n"), "t.csv:3:", "like a note")
        content = "Remark,Name,Damage\n,rifle,35\n#,smg,90\ntoo weak,# smg,90\n# too weak,,\n"
        self.assertEqual(self.values(Sheet(content)), {"rifle": 35})

    def test_a_spreadsheets_error_makes_no_note(self):
        self.assert_refused(Sheet("Damage,Name\n35,rifle\n#DIV/0!,pistol\n"), "t.csv:3:")


class Rows(SheetTest):
    def test_spaces_around_a_cell_are_dropped(self):
        self.assertEqual(self.values(Sheet('Name , Damage\n rifle ,35 \n "pistol" , "20"\n')), BOTH)

    def test_a_row_must_fit_the_header(self):
        self.assert_refused(Sheet("Name,Note,Damage\nrifle,big, loud,35\n"), "t.csv:2:", "more cells")
        self.assert_refused(Sheet("Name,Note,Damage\nrifle,big\n"), "t.csv:2:", "stops after 2")
        self.assertEqual(self.values(Sheet("Name,Damage,Note\nrifle,35\n")), {"rifle": 35})

    def test_a_row_needs_an_id_and_something_else(self):
        self.assert_refused(Sheet("Name,Damage\nrifle,35\n,20\n"), "t.csv:3:", "no id")
        self.assert_refused(Sheet("Name,Damage\nrifle,35\nSidearms,\n"), "t.csv:3:", "an id and nothing else")

    def test_a_column_must_go_to_id(self):
        sheet = Sheet("Name,Damage\nrifle,35\n", DAMAGE | {"Name": "name"})
        self.assert_refused(sheet, sheet.declared_at, "`id`")


if __name__ == "__main__":
    support.main()

"""Stray quotes never cost a CSV table a row in silence, and proper ones never get it refused."""

import csv
import io

from sheet_support import GUNS, Sheet, SheetTest, support

BOTH = {"rifle": 35, "pistol": 20}
ALL = BOTH | {"smg": 15}


def saved(rows, delimiter=","):
    """As a spreadsheet quotes it."""
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows(rows)
    return file.getvalue()


class StrayQuotes(SheetTest):
    def test_two_that_join_rows_are_refused(self):
        for content in ('Name,Note,Damage\nrifle,"long,35\npistol,barrel of 5",20\n',
                        'Name,Note,Damage\nrifle,",35\npistol,",20\n',
                        'Name,Note,Damage\nrifle,"long,35\nsmg,,15\npistol,5",20\n',
                        'Name,Note,Damage\nrifle,"long,35\npistol,a 5" barrel,20\n',
                        'Name;Damage;Note\nrifle;35;"long\npistol;20;5"\n'):
            with self.subTest(content):
                self.assert_refused(Sheet(content), "t.csv:2:", "quote")

    def test_one_that_is_never_closed_is_refused(self):
        self.assert_refused(Sheet('Name,Damage,Note\nrifle,35,"long\npistol,20,\n'), "t.csv:2:", "quote")
        self.assert_refused(Sheet('Name,Damage,Note\nrifle,35,\n# see,"below\npistol,20,\n'), "t.csv:3:", "quote")

    def test_text_after_one_is_refused_in_a_mapped_column(self):
        sheet = Sheet('Name,Title\nrifle,"Old Betsy" replica\n', {"Name": "id", "Title": "name"})
        self.assert_refused(sheet, "t.csv:2:", "quote")

    def test_they_do_no_harm_in_a_column_that_is_not_mapped(self):
        content = ('Name,Note,Damage,Remark\nrifle,"Old Betsy" replica,35,\npistol,a 5" barrel,20,the "best" one\n'
                   'smg,"Big, loud" they say,15,\n')
        self.assertEqual(self.values(Sheet(content)), ALL)

    def test_one_in_the_header_swallows_no_rows(self):
        self.assert_not_misread(Sheet('Name,Damage,"Note\nrifle,35,\npistol,20,5"\nsmg,15,\n'), ALL)

    def test_one_in_a_note_swallows_no_rows(self):
        self.assert_not_misread(Sheet('Name,Note,Damage\nrifle,,35\n# light,"new\npistol,5",20\nsmg,,15\n'), ALL)


class ProperQuotes(SheetTest):
    def test_a_quoted_cell_holds_delimiters_quotes_and_line_breaks(self):
        title = 'The "Long" one,\nmark II'
        sheet = Sheet(saved([["Name", "Title"], ["rifle", title]]), {"Name": "id", "Title": "name"})
        self.assertEqual(self.values(sheet, "name"), {"rifle": title})

    def test_a_note_may_have_several_lines(self):
        for note in ("Fast.\nLoud, cheap, good.", "One\n\nTwo\nThree", 'They say:\n"too strong", mostly'):
            with self.subTest(note):
                content = saved([["Name", "Damage", "Note"], ["rifle", 35, note], ["pistol", 20, ""]])
                self.assertEqual(self.values(Sheet(content)), BOTH)

    def test_a_line_of_a_note_may_have_a_comma_and_a_number(self):
        for note in ("Weakened on\nMarch 3, 2024", "Price:\n$1,200"):
            with self.subTest(note):
                content = saved([["Name", "Damage", "Note"], ["rifle", 35, note], ["pistol", 20, ""]])
                self.assertEqual(self.values(Sheet(content)), BOTH)

    def test_a_note_with_no_delimiter_may_stand_between_numbers(self):
        content = saved([["Name", "Damage", "Note", "Cost", "Weight"], ["rifle", 35, "Fast\nLoud", 100, 3],
                         ["pistol", 20, "", 50, 1]])
        self.assertEqual(self.values(Sheet(content)), BOTH)

    def test_with_no_numbers_to_go_by_a_cell_that_looks_like_rows_is_read_with_a_warning(self):
        sheet = Sheet(saved([["Name", "Title"], ["rifle", "Long\nLoud, Rare"]]), {"Name": "id", "Title": "name"})
        self.assertEqual(self.assert_warns(sheet, "t.csv:2:", "quote")["rifle"]["name"], "Long\nLoud, Rare")

    def test_a_list_may_be_split_by_line_breaks_and_commas_at_once(self):
        sheet = Sheet(saved([["Name", "Damage", "Tags"], ["rifle", "35", "Long\nLoud, Rare"]]),
                      {"Name": "id", "Tags": "tags"}, GUNS + "tags: [Long, Loud, Rare]\n")
        self.assertEqual(self.values(sheet, "tags"), {"rifle": ["Long", "Loud", "Rare"]})

    def test_lines_are_counted_through_a_note(self):
        content = saved([["Name", "Damage", "Note"], ["rifle", 35, "One\nTwo\nThree"], ["pistol", "weak", ""]])
        self.assert_refused(Sheet(content), "t.csv:5:", '"weak" is not a number')


if __name__ == "__main__":
    support.main()

"""The cells of Unreal's DataTables, as CSV and as JSON."""

import json

from sheet_support import DAMAGE, GUNS, TARGET, Sheet, SheetTest, support

TAGGED = GUNS + "tags: [Weapon.Rifle, Weapon.Rare]\n"


def one_cell(cell, field, rules=GUNS, header="Cell", into="items"):
    """The row `rifle`, whose one other cell is under `Cell`."""
    quoted = cell.replace('"', '""')
    return Sheet(f'---,Cell\nrifle,"{quoted}"\n', {"Name": "id", header: field}, rules, into=into)


def as_json(content, columns=DAMAGE, rules=GUNS):
    return Sheet(content if isinstance(content, str) else json.dumps(content), columns, rules, file="t.json")


class Cells(SheetTest):
    def assert_reads(self, cell, field, expected, **keywords):
        with self.subTest(cell):
            self.assertEqual(self.values(one_cell(cell, field, **keywords), field), {"rifle": expected})

    def test_six_decimals_fit_a_whole_number(self):
        self.assert_reads("30.000000", "magazine", 30)
        self.assert_refused(one_cell("30.500000", "magazine"), "t.csv:2:", "magazine")

    def test_none_is_empty(self):
        for field in ("magazine", "definition"):
            self.assert_reads("None", field, None)
        self.assert_reads("(None,Weapon.Rare)", "tags", ["Weapon.Rare"], rules=TAGGED)

    def test_none_is_text_as_an_id_a_name_or_a_rarity(self):
        for field in ("name", "rarity"):
            self.assert_reads("None", field, "None")
        sheet = Sheet("Name,Stack\nNone,3\n", {"Name": "id", "Stack": "stack_size"})
        self.assertEqual(self.values(sheet, "stack_size"), {"None": 3})

    def test_none_names_a_thing_with_that_id(self):
        self.assert_reads("None", "definition", "None", rules="weapons: [{id: None, hitscan: {range: 1}}]\n")

    def test_tags(self):
        both = ["Weapon.Rifle", "Weapon.Rare"]
        self.assert_reads('(TagName="Weapon.Rifle")', "tags", both[:1], rules=TAGGED)
        self.assert_reads('(GameplayTags=((TagName="Weapon.Rifle"),(TagName="Weapon.Rare")))', "tags", both,
                          rules=TAGGED)
        for separator in (",", "; ", "|", "\n"):
            self.assert_reads(separator.join(both), "tags", both, rules=TAGGED)
        sheet = Sheet("Name,Damage,Tags\nrifle,35,(GameplayTags=)\n", DAMAGE | {"Tags": "tags"})
        self.assertEqual(self.values(sheet, "tags"), {"rifle": None})

    def test_a_vector_takes_its_columns_unit(self):
        sheet = Sheet('Name,Rig,Eye\nscout,dummy,"(X=25,Y=-50,Z=162)"\n',
                      {"Name": "id", "Rig": "rig", "Eye": {"field": "eye", "unit": "CENTIMETERS"}}, TARGET,
                      into="archetypes")
        self.assertEqual(self.rows(sheet)["scout"]["eye"], {"x": 0.25, "y": -0.5, "z": 1.62})

    def test_an_array_of_one_item_is_that_item(self):
        self.assert_reads("(0.4)", "damage", 0.4)
        self.assert_reads('("Service Rifle")', "name", "Service Rifle")
        self.assert_reads("(old)", "name", "(old)")

    def test_a_longer_array_needs_an_index(self):
        self.assert_refused(one_cell("(35,20)", "damage"), "t.csv:2:", '"Cell[0]"')
        self.assert_reads("(35,20)", "damage", 35, header="Cell[0]")
        self.assert_reads("(35,20)", "damage", 20, header="Cell[1]")

    def test_brackets_that_may_mean_a_negative_number_are_refused(self):
        self.assert_refused(one_cell("(2)", "recoil.yaw_degrees"), "t.csv:2:", "negative")
        self.assertEqual(self.values(one_cell("(2.000000)", "recoil.yaw_degrees"), "overrides"),
                         {"rifle": {"recoil.yaw_degrees": 2}})

    def test_localised_text_is_its_last_string(self):
        for cell in ('NSLOCTEXT("Guns", "Rifle", "Long, loud")', 'LOCTEXT("Rifle", "Long, loud")',
                     'INVTEXT("Long, loud")'):
            self.assert_reads(cell, "name", "Long, loud")
        self.assert_reads(r'INVTEXT("The \"Long\" one")', "name", 'The "Long" one')

    def test_a_string_tables_text_is_its_key_with_a_warning(self):
        rows = self.assert_warns(one_cell('LOCTABLE("/Game/Text", "Long_Gun")', "name"), "t.csv:2:", "string table")
        self.assertEqual(rows["rifle"]["name"], "Long_Gun")

    def test_an_escaped_line_break_is_one(self):
        for cell in (r"Long\r\nLoud", r'NSLOCTEXT("Guns", "Rifle", "Long\r\nLoud")'):
            self.assert_reads(cell, "name", "Long\nLoud")

    def test_a_struct_gives_a_column_for_each_member(self):
        self.assert_reads("(Range=200,Damage=35)", "damage", 35, header="Cell.Damage")
        self.assert_refused(one_cell("(Range=200)", "damage", header="Cell.Damage"), "t.csv", '"Cell.Damage"')


class Json(SheetTest):
    def test_rows_are_a_list_or_by_name_and_may_be_wrapped(self):
        for rows in ([{"Name": "rifle", "Damage": 35}], {"rifle": {"Damage": 35}}):
            for content in (rows, {"RowStruct": "GunRow", "Rows": rows}):
                with self.subTest(content):
                    self.assertEqual(self.values(as_json(content)), {"rifle": 35})

    def test_defaults_fill_what_a_row_lacks(self):
        content = {"RowStruct": "GunRow", "Defaults": {"Stats": {"Damage": 10}},
                   "Rows": {"rifle": {"Stats": {"Damage": 35}}, "pistol": {"Stats": {"Cost": 5}}, "smg": {}}}
        self.assertEqual(self.values(as_json(content, {"Name": "id", "Stats.Damage": "damage"})),
                         {"rifle": 35, "pistol": 10, "smg": 10})

    def test_a_tag_and_an_array_of_one_item(self):
        content = [{"Name": "rifle", "Damage": [35], "Tag": {"TagName": "Weapon.Rifle"}}]
        self.assertEqual(self.rows(as_json(content, DAMAGE | {"Tag": "tags"}, TAGGED)),
                         {"rifle": {"id": "rifle", "damage": 35, "tags": ["Weapon.Rifle"]}})

    def test_what_would_pass_for_an_unmapped_column_is_refused(self):
        for members in ('"Damage": 20,5', '"Damage": 20, "Damage": 25', '"Damag": 20', '/* weak */ "Damage": 20'):
            with self.subTest(members):
                content = '[{"Name": "rifle", "Damage": 35},\n{"Name": "pistol", ' + members + "}]"
                self.assert_refused(as_json(content), "t.json:2:")


if __name__ == "__main__":
    support.main()

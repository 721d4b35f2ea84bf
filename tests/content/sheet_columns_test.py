"""What a table's settings do to its cells: `unit`, `scale`, `divide_by`, `none` and `where`."""

from sheet_support import ARMOR, DAMAGE, GUNS, RATE, TARGET, Sheet, SheetTest, support


def column(cells, field, rules=GUNS, **settings):
    """The cells are those of the rifle, the pistol and the smg, as far as they go."""
    rows = "".join(f"{name},10,{cell}\n" for name, cell in zip(("rifle", "pistol", "smg"), cells, strict=False))
    return Sheet("Name,Damage,Cell\n" + rows, DAMAGE | {"Cell": {"field": field} | settings}, rules)


def percentages(*cells):
    return column(cells, "armor_penetration", GUNS + ARMOR, unit="PERCENT")


class Units(SheetTest):
    def test_each_converts_its_number(self):
        rules = ("units_per_meter: 100\n"
                 "weapons: [{id: gun, magazine: 5, hitscan: {range: 1}}, {id: rifle, extends: gun}]\n")
        for cell, field, unit, expected in (("2.5", "reload_ms", "SECONDS", 2500),
                                            ("600", "fire_interval_ms", "PER_MINUTE", 100),
                                            ("4", "fire_interval_ms", "PER_SECOND", 250),
                                            ("25", "half_angle_degrees", "PERCENT", 0.25),
                                            ("2", "range", "METERS", 200),
                                            ("30", "range", "CENTIMETERS", 30)):
            with self.subTest(unit):
                self.assertEqual(self.values(column([cell], field, rules, unit=unit), field), {"rifle": expected})

    def test_a_unit_must_fit_its_field(self):
        for field, unit in (("pellets", "SECONDS"), ("reload_ms", "METERS"), ("name", "PERCENT")):
            with self.subTest(field):
                sheet = column(["1"], field, unit=unit)
                self.assert_refused(sheet, sheet.declared_at, "does not fit")

    def test_text_is_no_number(self):
        for cell in ("35 hp", "N/A", "-", "nan", "inf"):
            with self.subTest(cell):
                self.assert_refused(column(["1", cell], "pellets"), "t.csv:3:", 'column "Cell"', "not a number")


class Percentages(SheetTest):
    def test_the_sign_is_optional(self):
        self.assertEqual(self.values(percentages("25%", "50", "0.5%"), "overrides"),
                         {"rifle": {"armor_penetration": 0.25}, "pistol": {"armor_penetration": 0.5},
                          "smg": {"armor_penetration": 0.005}})

    def test_a_fraction_beside_a_percentage_is_refused(self):
        self.assert_refused(percentages("25%", "0.25"), "t.csv:3:", "0.25% or 25%")
        self.assert_refused(percentages("0.25", "25%"), "t.csv:2:", "0.25% or 25%")
        self.assert_quiet(percentages("25%", "0"))

    def test_a_fraction_alone_is_a_percentage_with_a_warning(self):
        rows = self.assert_warns(percentages("25", "0.25"), "t.csv:3:", "read as 0.25%")
        self.assertEqual(rows["pistol"]["overrides"], {"armor_penetration": 0.0025})

    def test_a_sign_needs_the_unit(self):
        self.assert_refused(column(["25%"], "armor_penetration"), "t.csv:2:", "PERCENT")


class Scale(SheetTest):
    def test_it_multiplies_before_the_unit_applies(self):
        sheet = column(["300"], "fire_interval_ms", scale=2, unit="PER_MINUTE")
        self.assertEqual(self.values(sheet, "fire_interval_ms"), {"rifle": 100})

    def test_rounding_does_not_spoil_a_whole_number(self):
        self.assertEqual(self.values(column(["100"], "magazine", scale=0.07), "magazine"), {"rifle": 7})

    def test_it_needs_a_number_and_is_not_zero(self):
        for sheet in (column(["1"], "name", scale=2), column(["1"], "pellets", scale=0)):
            self.assert_refused(sheet, sheet.declared_at, "scale")


class DivideBy(SheetTest):
    @staticmethod
    def head_damage(rows):
        columns = DAMAGE | {"Head": {"field": "tag_multipliers.Head", "divide_by": "Damage"}}
        return Sheet("Name,Damage,Head\n" + rows, columns, GUNS + TARGET)

    def test_absolute_head_damage_is_what_a_headshot_does(self):
        damages = self.damages(self.head_damage("rifle,30,75\npistol,20,\n"), "--ranges", "10")
        self.assertEqual([damages[gun, zone, 10] for gun in ("rifle", "pistol") for zone in ("Body", "Head")],
                         [30, 75, 20, 20])

    def test_the_divisor_need_not_be_mapped_and_the_unit_applies_last(self):
        columns = {"Name": "id", "Shots": {"field": "fire_interval_ms", "divide_by": "Seconds", "unit": "PER_SECOND"}}
        self.assertEqual(self.values(Sheet("Name,Shots,Seconds\nrifle,30,3\n", columns), "fire_interval_ms"),
                         {"rifle": 100})

    def test_the_divisor_may_be_an_array_of_one_item(self):
        self.assertEqual(self.values(self.head_damage("rifle,(30.000000),(75.000000)\n"), "tag_multipliers"),
                         {"rifle": {"Head": 2.5}})

    def test_a_divisor_that_is_no_number_or_zero_is_refused(self):
        for cell in ("", "0", "many"):
            with self.subTest(cell):
                self.assert_refused(self.head_damage(f"rifle,{cell},75\n"), "t.csv:2:", 'divided by "Damage"')

    def test_zero_over_zero_is_unset(self):
        self.assertEqual(self.values(self.head_damage("rifle,0,0\n"), "tag_multipliers"), {"rifle": None})

    def test_the_divisors_header_must_be_there(self):
        self.assert_refused(column(["1"], "pellets", divide_by="Shells"), "t.csv:1:", '"Shells"')


class Nones(SheetTest):
    def test_a_listed_cell_is_empty(self):
        for cells in (["0", "0.000000", "-1"], ["N/A", "n/a", "-"]):
            with self.subTest(cells):
                sheet = column(cells, "magazine", none=[0, -1, "N/A", "-"])
                self.assertEqual(self.values(sheet, "magazine"), {"rifle": None, "pistol": None, "smg": None})

    def test_it_is_matched_before_scaling(self):
        self.assertEqual(self.values(column(["2", "1"], "magazine", none=2, scale=2), "magazine"),
                         {"rifle": None, "pistol": 2})

    def test_other_text_is_still_refused(self):
        self.assert_refused(column(["TBD"], "magazine", none="N/A"), "t.csv:2:", '"TBD" is not a number')


class Where(SheetTest):
    CONTENT = "Name,Class,Tier,Damage\nrifle,Long Gun,1,35\npistol,Sidearm,2.0,20\nsmg,,2,15\n"

    def test_filters(self):
        for where, expected in (({"Class": "Sidearm"}, ["pistol"]),
                                ({"class": "LONG GUN"}, ["rifle"]),
                                ({"Class": ["Sidearm", "Long Gun"]}, ["rifle", "pistol"]),
                                ({"Class": "*"}, ["rifle", "pistol"]),
                                ({"Class": {"none_of": "*"}}, ["smg"]),
                                ({"Class": {"none_of": "Sidearm"}}, ["rifle", "smg"]),
                                ({"Class": {"any_of": "*", "none_of": "Sidearm"}}, ["rifle"]),
                                ({"Tier": 2}, ["pistol", "smg"]),
                                ({"Tier": 2, "Class": "*"}, ["pistol"]),
                                ({"Name": "smg"}, ["smg"])):
            with self.subTest(where):
                self.assertEqual(list(self.rows(Sheet(self.CONTENT, settings={"where": where}))), expected)

    def test_rows_of_other_kinds_are_not_judged(self):
        content = "Name,Class,Damage,Rate\nrifle,Gun,35,600\nbread,Food,heals 5,\nSnacks,,,\n,Food,1,\n"
        self.assertEqual(self.values(Sheet(content, RATE, settings={"where": {"Class": "Gun"}})), {"rifle": 35})

    def test_a_number_is_read_with_the_tables_decimal_mark(self):
        sheet = Sheet("Name;Damage;Cost\nrifle;35,5;1.000\npistol;20;1000\nsmg;15;1\n",
                      settings={"where": {"Cost": 1000}, "decimal_mark": ","})
        self.assertEqual(self.values(sheet), {"rifle": 35.5, "pistol": 20})

    def test_a_filter_needs_its_header_and_something_to_match(self):
        self.assert_refused(Sheet(self.CONTENT, settings={"where": {"Kind": "Gun"}}), "t.csv:1:", '"Kind"')
        sheet = Sheet(self.CONTENT, settings={"where": {"Class": {}}})
        self.assert_refused(sheet, sheet.declared_at, "any_of")


if __name__ == "__main__":
    support.main()

"""`hindsight check` warns of what loads but may not be meant, at its place, and of nothing else."""

import json
import tempfile
from pathlib import Path

from sheet_support import ARMOR, DAMAGE, GUNS, RATE, TARGET, Sheet, SheetTest, hindsight, support

HITSCAN = "hitscan: {range: 100}"
GUN = f"damage: 10, {HITSCAN}"
GRENADE = "projectile: {speed: 10, fuse_ms: 1000, bounce: {}}, blast: {damage: 50, outer_radius: 3}"
ROCKET = "projectile: {speed: 10, lifetime_ms: 1000}, blast: {damage: 50, outer_radius: 3}"
ARROW = "damage: 10, projectile: {speed: 10, lifetime_ms: 1000, gravity_scale: 1}"
FALLOFF = "falloff: {curve: {points: [[0, 1], [10, 0.5]]}}"
CHARGE = "scaling: {damage: [{by: TIME_HELD, curve: {points: [[0, 1], [900, 3]]}}]}"
BURN = "effects: [{id: burn, duration_ms: 1000, period_ms: 100, modifiers: [{attribute: Health, add: -5}]}]\n"


def weapons(*definitions, rest=""):
    """The first is on line 2, the next on line 3, and so on. Their ids are w0, w1 and so on."""
    lines = "".join(f"  - {{id: w{index}, {fields}}}\n" for index, fields in enumerate(definitions))
    return f"weapons:\n{lines}{TARGET}{rest}"


def ruleset(*definitions, rest=""):
    return Sheet(None, rules=weapons(*definitions, rest=rest))


class InertSettings(SheetTest):
    # The setting, a weapon in which it does nothing, and one in which it does something if the ruleset has NEEDS.
    CASES = (
        ("projectile.gravity_scale", ARROW, ARROW),
        ("penetration", f"{GUN}, penetration: 5", f"{GUN}, penetration: 5"),
        ("armor_penetration", f"{GUN}, armor_penetration: 0.5", f"{GUN}, armor_penetration: 0.5"),
        ("knockback", f"{HITSCAN}, knockback: 5", f"{GUN}, knockback: 5"),
        ("knockback", f"{GRENADE}, knockback: 5", f"{ROCKET}, damage: 10, knockback: 5"),
        ("falloff", f"{ROCKET}, {FALLOFF}", f"{ROCKET}, {FALLOFF}, damage: 10"),
        ("damage", f"{GRENADE}, damage: 10", f"{ROCKET}, damage: 10"),
        ("tag_multipliers[Tail]", f"{GUN}, tag_multipliers: {{Tail: 2}}", f"{GUN}, tag_multipliers: {{Head: 2}}"),
        ("tag_multipliers[Head]", f"{ROCKET}, tag_multipliers: {{Head: 2}}",
         f"{ROCKET}, damage: 10, tag_multipliers: {{Head: 2}}"),
        ("blast", f"{GUN}, blast: {{outer_radius: 3}}", f"{GUN}, blast: {{outer_radius: 3, knockback: 5}}"),
        ("blast", f"{GUN}, blast: {{outer_radius: 3}}",
         f"{GUN}, blast: {{outer_radius: 3}}, on_hit: [{{effect: burn}}]"),
        ("scaling.damage[0]", f"{GUN}, {CHARGE}, fire_mode: SINGLE", f"{GUN}, {CHARGE}"),
        ("reload_ms", f"{GUN}, reload_ms: 500", f"{GUN}, reload_ms: 500, magazine: 5"),
        ("spread.max_bloom_degrees", f"{GUN}, spread: {{max_bloom_degrees: 2}}",
         f"{GUN}, spread: {{max_bloom_degrees: 2, bloom_degrees: 1, recovery_degrees_per_second: 1}}"),
    )
    NEEDS = "gravity: [0, 0, -10]\nsurfaces: [{id: wood, cost: 1}]\n" + ARMOR + BURN

    def test_each_is_named_with_its_line(self):
        result = ruleset(*(inert for _, inert, _ in self.CASES)).run("check")
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertCountEqual([line.partition(": does nothing: ")[0] for line in result.stderr.splitlines()],
                              [f"rules.yaml:{index + 2}: warning: weapons[{index}].{setting}"
                               for index, (setting, _, _) in enumerate(self.CASES)])

    def test_none_is_named_where_it_does_something(self):
        self.assert_quiet(ruleset(*(live for _, _, live in self.CASES), rest=self.NEEDS))

    def test_a_multiplier_reaches_the_tags_under_its_own(self):
        rules = weapons(f"{GUN}, tag_multipliers: {{Head: 2}}").replace("tags: [Head", "tags: [Head.Eye")
        self.assert_quiet(Sheet(None, rules=rules))

    def test_armour_that_covers_no_hitbox(self):
        armor = "armors:\n  - {id: vest, absorb: 0.5, durability: 5, covers: [Body, Tail]}\n"
        self.assert_warns(Sheet(None, rules=armor + TARGET), "rules.yaml:2:", "armors[0].covers[1]: does nothing")

    def test_a_parents_setting_is_live_if_a_child_uses_it(self):
        self.assert_quiet(ruleset(f"{HITSCAN}, {FALLOFF}, reload_ms: 500", "extends: w0",
                                  "extends: w1, damage: 10, magazine: 5"))

    def test_a_childs_setting_is_live_through_what_it_inherits(self):
        self.assert_quiet(ruleset(f"{GUN}, magazine: 5", f"extends: w0, {FALLOFF}, reload_ms: 500"))

    def test_a_child_need_not_use_all_that_it_inherits(self):
        self.assert_quiet(ruleset(f"{GUN}, {FALLOFF}", "extends: w0, damage: 0"))

    def test_an_inherited_setting_is_named_once_where_it_is_written(self):
        self.assert_warns(ruleset("extends: w1", f"{GUN}, reload_ms: 500", "extends: w0"), "rules.yaml:3:",
                          "weapons[1].reload_ms")

    def test_without_can_leave_a_childs_setting_idle(self):
        self.assert_warns(ruleset(f"{GUN}, magazine: 5", "extends: w0, without: [magazine], reload_ms: 500"),
                          "rules.yaml:3:", "weapons[1].reload_ms")

    def test_a_row_can_make_a_setting_live(self):
        self.assert_quiet(Sheet("Name,Damage\nw0,10\n", rules=weapons(f"{HITSCAN}, {FALLOFF}, knockback: 5")))

    def test_a_rows_own_setting_is_named_at_the_row(self):
        for field in ("reload_ms", "penetration", "tag_multipliers.Tail"):
            with self.subTest(field):
                sheet = Sheet("Name,Cell\n\nw0,5\n", {"Name": "id", "Cell": field}, weapons(GUN))
                self.assert_warns(sheet, "t.csv:3:", "does nothing")


class ReplacedNumbers(SheetTest):
    def test_a_row_that_replaces_its_definitions_number(self):
        for field, written in (("damage", "the 10"), ("range", "the 100"), ("falloff.curve.points[1].y", "the 0.5")):
            with self.subTest(field):
                sheet = Sheet("Name,Cell\nw0,0.75\n", {"Name": "id", "Cell": field}, weapons(f"{GUN}, {FALLOFF}"))
                self.assert_warns(sheet, "t.csv:2:", "0.75 replaces", written, "weapons[0]")

    def test_a_grenades_row_replaces_its_blasts_damage(self):
        self.assert_warns(Sheet("Name,Damage\nw0,70\n", rules=weapons(GRENADE)), "t.csv:2:", "blast.damage")

    def test_a_number_that_is_kept_in_one_place(self):
        self.assert_quiet(Sheet("Name,Damage,Range\nw0,35,50\n", DAMAGE | {"Range": "range"}, weapons("hitscan: {}")))

    def test_a_variant_may_differ_from_its_parent_or_its_shared_definition(self):
        self.assert_quiet(Sheet("Name,Base,Damage\nw1,,35\nrare,w0,50\n", DAMAGE | {"Base": "definition"},
                                weapons(GUN, "extends: w0")))


class EmptyCells(SheetTest):
    def test_no_damage(self):
        self.assert_warns(Sheet("Name,Damage,Rate\nrifle,,600\n", RATE), "t.csv:2:", '"Damage"', "harmless")

    def test_no_rate(self):
        for cell in ("", "0"):
            with self.subTest(cell):
                self.assert_warns(Sheet(f"Name,Damage,Rate\nrifle,35,{cell}\n", RATE), "t.csv:2:", "without limit")

    def test_unreals_none_is_as_empty(self):
        self.assert_warns(Sheet("Name,Damage,Rate\nrifle,None,600\n", RATE), "t.csv:2:", "harmless")

    def test_none_says_that_it_is_meant(self):
        columns = {"Name": "id", "Damage": {"field": "damage", "none": [""]}, "Rate": RATE["Rate"] | {"none": [""]}}
        self.assert_quiet(Sheet("Name,Damage,Rate\nrifle,,600\npistol,20,\n", columns))

    def test_they_are_fine_where_the_weapon_has_the_number_or_no_need_of_it(self):
        rules = weapons(GUN, ROCKET, f"{HITSCAN}, fire_interval_ms: 100", "melee: {reach: 2}")
        self.assert_quiet(Sheet("Name,Damage,Rate\nw0,,600\nw1,,60\nw2,35,\nw3,35,\n", RATE, rules))

    def test_a_weapon_that_burns_is_not_harmless(self):
        rules = weapons(f"{HITSCAN}, on_hit: [{{effect: burn}}]", rest=BURN)
        self.assert_quiet(Sheet("Name,Damage,Rate\nw0,,600\n", RATE, rules))

    def test_they_are_fine_in_a_row_that_is_no_weapon(self):
        self.assert_quiet(Sheet("Name,Damage,Rate,Stack\nshells,,,60\n", RATE | {"Stack": "stack_size"}))


class Tables(SheetTest):
    def test_a_multiplier_over_ten(self):
        def sheet(cell, **settings):
            columns = DAMAGE | {"Head": {"field": "tag_multipliers.Head"} | settings}
            return Sheet(f"Name,Damage,Head\nrifle,2,{cell}\n", columns, GUNS + TARGET)

        self.assert_warns(sheet(70), "t.csv:2:", '"Head"', "divide_by")
        for settled in (sheet(10), sheet(70, scale=1), sheet(70, divide_by="Damage")):
            self.assert_quiet(settled)

    def test_no_rows(self):
        for file, content in (("t.csv", "Name,Damage\n"), ("t.csv", "Name,Damage\n# rifle,35\n,\n"), ("t.json", "[]")):
            with self.subTest(content):
                self.assert_warns(Sheet(content, file=file), f"{file}:", "no rows")

    def test_a_value_in_where_that_no_row_has(self):
        sheet = Sheet("Name,Class,Damage\nrifle,Long,35\npistol,Short,20\n",
                      settings={"where": {"Class": ["Long", "Shrot"]}})
        self.assert_warns(sheet, sheet.declared_at, '"Class"', '"Shrot"')

    def test_a_sheet_of_what_is_no_workbook(self):
        self.assert_warns(Sheet("Name,Damage\nrifle,35\n", settings={"sheet": "Guns"}), "t.csv:", "`sheet`")


class Command(SheetTest):
    def test_warnings_go_to_standard_error_alone(self):
        warned, quiet = ruleset(ARROW).run("check"), ruleset(GUN).run("check")
        self.assertEqual((warned.returncode, warned.stdout), (0, quiet.stdout))
        self.assertIn("gravity_scale", warned.stderr)
        self.assertEqual(json.loads(ruleset(ARROW).run("check", "--json").stdout)["weapons"][0]["id"], "w0")

    def test_strict_makes_them_errors(self):
        for flags in (["--strict"], ["--strict", "--json"]):
            for sheet, words in ((ruleset(ARROW), "gravity_scale"), (Sheet("Name,Damage\n"), "no rows")):
                with self.subTest(words, flags=flags):
                    result = sheet.run("check", *flags)
                    self.assertEqual((result.returncode, result.stdout), (1, ""))
                    self.assertIn(words, result.stderr)

    def test_a_content_folder_names_the_included_file(self):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "rulesets/parts").mkdir(parents=True)
            Path(folder, "rulesets/game.yaml").write_text("include: [parts/bows.yaml]\n")
            Path(folder, "rulesets/parts/bows.yaml").write_text(weapons(ARROW))
            for flags, status in (([], 0), (["--strict"], 1)):
                result = hindsight("check", folder, *flags)
                self.assertEqual(result.returncode, status)
                self.assertRegex(result.stderr, r"parts/bows\.yaml:2: .*gravity_scale")

    def test_the_sample_content_has_none(self):
        result = hindsight("check", "--strict", support.DEPLOY / "content")
        self.assertEqual((result.returncode, result.stderr), (0, ""))


if __name__ == "__main__":
    support.main()

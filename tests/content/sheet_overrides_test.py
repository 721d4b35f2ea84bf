"""A column can replace any number of a definition, and a mistake is reported where it was made."""

from sheet_support import TARGET, Sheet, SheetTest, support

RULES = TARGET + """\
  - {id: armored, rig: dummy, max_health: 100, loadout: [vest]}
weapons:
  - {id: rifle, damage: 40, hitscan: {range: 100}, falloff: {curve: {points: [[10, 1], [30, 0.5]]}}}
  - {id: carbine, extends: rifle}
  - {id: rocket, projectile: {speed: 50, lifetime_ms: 5000}, blast: {damage: 60, inner_radius: 1, outer_radius: 4}}
armors:
  - {id: vest, absorb: 0.5, durability: 500}
consumables:
  - {id: potion, effect: heal, cooldown_ms: 1000}
effects:
  - {id: heal, modifiers: [{attribute: Health, add: 5}]}
"""


def one_row(name, cells, rules=RULES):
    """Each cell's header is the field that it fills."""
    content = f"Name,{','.join(cells)}\n{name},{','.join(map(str, cells.values()))}\n"
    return Sheet(content, {"Name": "id"} | {field: field for field in cells}, rules)


def point(index, **coordinates):
    return {f"falloff.curve.points[{index}].{axis}": value for axis, value in coordinates.items()}


class Effects(SheetTest):
    def body_damage(self, sheet, weapon, distance, target="bare"):
        damages = self.damages(sheet, "--ranges", str(distance), "--target", target)
        return damages[weapon, "Body", distance]

    def test_the_row_keeps_the_number_by_its_path(self):
        cells = {"equip_ms": 250} | point(1, x=50)
        self.assertEqual(self.values(one_row("carbine", cells), "overrides"), {"carbine": cells})

    def test_a_falloff_point_moves_and_the_rest_stays(self):
        sheet = one_row("carbine", point(1, x=50))
        self.assertAlmostEqual(self.body_damage(sheet, "carbine", 30), 40 * 0.75, delta=0.01)
        self.assertEqual(self.body_damage(sheet, "carbine", 60), 40 * 0.5)
        self.assertEqual(self.body_damage(sheet, "rifle", 60), 40 * 0.5)

    def test_a_child_does_not_inherit_its_parents_row(self):
        sheet = one_row("rifle", point(1, y=0.25))
        self.assertEqual([self.body_damage(sheet, gun, 60) for gun in ("rifle", "carbine")], [40 * 0.25, 40 * 0.5])

    def test_points_just_past_the_end_are_added_in_order(self):
        cells = {}
        for index in range(2, 12):
            cells |= point(index, x=30 + index, y=1 / index)
        self.assertAlmostEqual(self.body_damage(one_row("carbine", cells), "carbine", 60), 40 / 11, delta=0.01)

    def test_zero_is_a_number_like_any_other(self):
        self.assertEqual(self.body_damage(one_row("carbine", point(1, y=0)), "carbine", 60), 0)
        self.assertEqual(self.body_damage(one_row("vest", {"absorb": 0}), "rifle", 5, "armored"), 40)

    def test_an_empty_or_none_cell_leaves_the_definitions_number(self):
        sheet = Sheet("Name,Far\nrifle,0\ncarbine,0.25\n",
                      {"Name": "id", "Far": {"field": "falloff.curve.points[1].y", "none": 0}}, RULES)
        self.assertEqual([self.body_damage(sheet, gun, 60) for gun in ("rifle", "carbine")], [40 * 0.5, 40 * 0.25])

    def test_armour_and_its_penetration(self):
        self.assertEqual(self.body_damage(one_row("vest", {"absorb": 0.25}), "rifle", 5, "armored"), 40 * 0.75)
        self.assertEqual(self.body_damage(one_row("rifle", {"armor_penetration": 0.5}), "rifle", 5, "armored"),
                         40 * (1 - 0.5 * 0.5))

    def test_a_blast(self):
        damages = self.damages(one_row("rocket", {"blast.damage": 80}), "--ranges", "10")
        self.assertEqual({damage for (weapon, _, _), damage in damages.items() if weapon == "rocket"}, {80})

    def test_rows_that_share_a_definition_differ(self):
        sheet = Sheet("Name,Base,Far\nshort,rifle,0.25\nlong,rifle,0.75\n",
                      {"Name": "id", "Base": "definition", "Far": "falloff.curve.points[1].y"}, RULES)
        self.assertEqual([self.body_damage(sheet, gun, 60) for gun in ("short", "long")], [40 * 0.25, 40 * 0.75])

    def test_a_unit_applies_to_a_consumables_number(self):
        sheet = Sheet("Name,Base,Wait\nelixir,potion,2.5\n",
                      {"Name": "id", "Base": "definition", "Wait": {"field": "cooldown_ms", "unit": "SECONDS"}}, RULES)
        self.assertEqual(self.values(sheet, "overrides"), {"elixir": {"cooldown_ms": 2500}})

    def test_a_ruleset_can_write_overrides_itself(self):
        sheet = Sheet(None, rules=RULES + 'items: [{id: rifle, overrides: {"falloff.curve.points[1].y": 0.25}}]\n')
        self.assertEqual(self.body_damage(sheet, "rifle", 60), 40 * 0.25)


class Mistakes(SheetTest):
    def test_a_rows_mistake_names_the_row(self):
        cases = (("rifle", {"projectile.speed": 50}, "has hitscan"),
                 ("rocket", {"hitscan.range": 50}, "has projectile"),
                 ("rocket", {"range": 50}, "hitscan"),
                 ("rifle", {"falloff.exponential.factor": 0.9}, "has curve"),
                 ("rifle", {"absorb": 0.5}, "absorb"),
                 ("vest", {"penetration": 5}, "penetration"),
                 ("rifle", {"armor_penetration": 1.5}, "outside 0 to 1"),
                 ("vest", {"absorb": 1.5}, "outside 0 to 1"),
                 ("potion", {"cooldown_ms": -1}, "cooldown_ms"),
                 ("rifle", {"damage": -1}, "damage"),
                 ("rifle", {"burst_rounds": 2.5}, "whole number"),
                 ("rifle", point(3, x=50, y=0.1), "only 2 points"),
                 ("rifle", point(2, x=50), "both its x and y"),
                 ("rifle", point(1, x=5), "falloff"),
                 ("rocket", {"blast.inner_radius": 5}, "inner_radius"),
                 ("rifle", {"range": 50, "hitscan.range": 60}, "twice"),
                 ("rifel", {"penetration": 5}, '"rifel"'))
        fields = sorted({field for _, cells, _ in cases for field in cells})
        rows = [",".join([f"row{index}", definition, *(str(cells.get(field, "")) for field in fields)])
                for index, (definition, cells, _) in enumerate(cases)]
        columns = {"Name": "id", "Base": "definition"} | {field: field for field in fields}
        result = Sheet("\n".join([",".join(columns), *rows]), columns, RULES).run("check")
        self.assertEqual(result.returncode, 1)
        self.assertNotRegex(result.stderr, r"(?m)^rules\.yaml")
        for line, (definition, cells, words) in enumerate(cases, start=2):
            with self.subTest(definition, cells=cells):
                self.assertRegex(result.stderr, rf"(?m)^t\.csv:{line}: items.*{words}")

    def test_only_the_row_at_fault_is_named(self):
        sheet = Sheet("Name,Base,Core\nsmall,rocket,2\nlarge,rocket,5\n",
                      {"Name": "id", "Base": "definition", "Core": "blast.inner_radius"}, RULES)
        self.assertRegex(sheet.run("check").stderr, r"\At\.csv:3: .*\n\Z")

    def test_a_definitions_mistake_names_the_definition_once(self):
        for mistake in ("ammo: shels", "armor_penetration: 2", "blast: {damage: 5, inner_radius: 3, outer_radius: 1}"):
            with self.subTest(mistake):
                rules = f"weapons:\n  - {{id: rifle, hitscan: {{range: 100}}, {mistake}}}\n"
                sheet = Sheet("Name,Base,Equip\nrifle,rifle,100\nlong,rifle,200\n",
                              {"Name": "id", "Base": "definition", "Equip": "equip_ms"}, rules)
                self.assertRegex(sheet.run("check").stderr, r"\Arules\.yaml:2: weapons\[0\]\..*\n\Z")

    def test_a_column_must_name_a_number(self):
        for field, words in (("ammo", "only numbers"), ("fire_mode", "only numbers"), ("blast", "only numbers"),
                             ("blast.outer_radus", '"outer_radius"'), ("sharpness", '"sharpness"')):
            with self.subTest(field):
                sheet = one_row("rifle", {field: 1})
                self.assert_refused(sheet, sheet.declared_at, words)


if __name__ == "__main__":
    support.main()

"""`hindsight import` finds a body's parts whatever they are called, and is careful with a content folder."""

import json
import math
import re
import sys
from pathlib import Path
from typing import NamedTuple

import yaml

sys.path.append(str(Path(__file__).parents[2] / "content"))
import sample_variants as variants  # noqa: E402
from character_case import Character, CharacterCase, Track, hindsight, support, vectors, write_files  # noqa: E402
from sample_variants import Body, post  # noqa: E402

HEAD, CHEST, STOMACH = "Hit.Zone.Head", "Hit.Zone.Chest", "Hit.Zone.Stomach"
ARM, LEG = "Hit.Zone.Limb.Arm", "Hit.Zone.Limb.Leg"
ZONES = {"pelvis": STOMACH, "spine": STOMACH, "chest": CHEST, "neck": CHEST, "head": HEAD, "clavicle": CHEST,
         "upperarm": ARM, "forearm": ARM, "hand": ARM, "twist": ARM, "thigh": LEG, "calf": LEG, "foot": LEG}
# Another hitbox may cover these.
SMALL_PARTS = {"neck", "clavicle", "twist"}
# Points in the sample at rest, and what a shot at each from the front strikes.
TARGETS = [((0, 1.63, 0), HEAD), ((0, 1.36, 0), CHEST), ((0, 1.02, 0), STOMACH), ((0.27, 1, 0), ARM),
           ((-0.27, 1, 0), ARM), ((0.1, 0.65, 0), LEG), ((-0.1, 0.25, 0), LEG), ((0, 1.85, 0), None),
           ((0.25, 1.65, 0), None)]
X, Y, Z = (1, 0, 0), (0, 1, 0), (0, 0, 1)
RIG = "rulesets/parts/hero.yaml"
SHOOTER, HERO = 1, 2


class Fit(NamedTuple):
    """In per cent."""

    silhouette: float
    head: float | None
    air: float


def fit_in(output):
    found = [re.search(rf"(\S+)% of {what}", output) for what in ("the silhouette", "the head", "hits")]
    return Fit(*(match and float(match[1]) for match in found))


def snapshot(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def clip_file(joint="base"):
    track = Track(joint, "translation", [0, 1], [(0, 0.5, 0), (0, 0.6, 0)])
    return Character({joint: {"translation": [0, 0.5, 0]}}, {"Action": [track]}).glb()


class ImportCase(CharacterCase):
    def setUp(self):
        self.content = self.folder()
        self.sources = self.folder()

    def source(self, name, data):
        write_files(self.sources, {name: data})
        return self.sources / name

    def try_import(self, body, *flags):
        """`body` is a path or a `Body`."""
        file = body if isinstance(body, Path) else self.source("hero.glb", body.glb())
        return hindsight("import", file, "--content", self.content, *flags)

    def run_import(self, body, *flags):
        result = self.try_import(body, *flags)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return result.stdout

    def read(self, name):
        return yaml.safe_load((self.content / name).read_text(encoding="utf-8"))

    def rig(self):
        return self.read(RIG)["rigs"][0]

    def zones_by_joint(self):
        return {hitbox["bone"]: hitbox["tags"][0] for hitbox in self.rig()["hitboxes"]}

    def assert_good(self, fit):
        self.assertGreaterEqual(fit.silhouette, 97)
        self.assertIsNotNone(fit.head, "no head was found")
        self.assertGreaterEqual(fit.head, 95)
        self.assertLessEqual(fit.air, 20)


class AnatomyTest(ImportCase):
    def shoot(self, actor, start, direction, size):
        """The hit, if any. The hero is at the origin, and the shooter is a ball at `start`."""
        ruleset = {"include": ["parts/hero.yaml"],
                   "rigs": [{"id": "ball", "hitboxes": [{"name": "ball", "sphere": {"radius": size}}]}],
                   "archetypes": [{"id": rig, "rig": rig, "loadout": ["rifle"]} for rig in ("ball", "hero")],
                   "weapons": [{"id": "rifle", "damage": 10, "tag_multipliers": {HEAD: 3},
                                "hitscan": {"range": 10 * size}}]}
        frame = {"spawns": [{"actor_id": SHOOTER, "archetype": "ball"}, {"actor_id": HERO, "archetype": "hero"}],
                 "poses": [{"actor_id": SHOOTER, "position": start}, {"actor_id": HERO}],
                 "commands": [{"actor_id": actor, "fire": {"weapon": "rifle", "direction": direction}}]}
        write_files(self.content, {"rulesets/game.json": json.dumps(ruleset)})
        request = self.source("request.json", json.dumps({"setup": {"ruleset_name": "game"}, "frames": [frame]}))
        result = hindsight("simulate", request, "--content", self.content)
        self.assertEqual(result.returncode, 0, result.stderr)
        (answer,) = json.loads(result.stdout)["results"]
        self.assertEqual(answer["verdicts"][0]["outcome"], "OUTCOME_ACCEPTED", answer)
        return answer.get("hits", [{}])[0]

    def assert_understood(self, names, *flags, body=None, root=None, left=X, up=Y, forward=Z, size=1):
        """The last four say where the sample's own axes and its metre end up in the game."""
        def in_game(point):
            return [size * sum(x * axis[i] for x, axis in zip(point, (left, up, forward), strict=True))
                    for i in range(3)]
        body = body or Body.sample()
        body.add_helpers()
        body["root"].update(root or {})
        body.rename(names)
        self.assert_good(fit_in(self.run_import(body, *flags)))

        rig = self.rig()
        self.assertEqual((rig["up"], rig["forward"], rig["eye_bone"]), (list(up), list(forward), names["head"]))
        self.assertEqual(rig["aim_joints"][-1], names["chest"])
        self.assertEqual(rig["masks"], [{"id": "upper_body", "joints": rig["aim_joints"][:1]}])
        self.assert_hitboxes(names)
        for (x, y, _), zone in TARGETS:
            hit = self.shoot(SHOOTER, in_game((x, y, 3)), in_game((0, 0, -1)), size)
            self.assertEqual((hit.get("zone"), hit.get("damage")), (zone, {HEAD: 30, None: None}.get(zone, 10)), (x, y))

        hit = self.shoot(HERO, in_game((0, 1.6, 3)), forward, size)
        eye = vectors.subtract([hit["point"].get(axis, 0) for axis in "xyz"], vectors.scaled(forward, hit["distance"]))
        self.assertLess(math.dist(eye, in_game((0, 1.62, 0.07))), 0.04 * size, eye)

    def assert_hitboxes(self, names):
        zones = self.zones_by_joint()
        hitbox_names = {hitbox["bone"]: hitbox["name"] for hitbox in self.rig()["hitboxes"]}
        for joint, name in names.items():
            part, _, side = joint.partition("_")
            if name in zones or part not in SMALL_PARTS:
                self.assertEqual(zones.get(name), ZONES.get(part), joint)
            if part in ("hand", "foot"):
                self.assertEqual(hitbox_names[name], f"{part}_{side}")
            if part == "twist" and names is not variants.MEANINGLESS:
                self.assertNotIn(name, zones)

    def test_mixamo_facing_backwards(self):
        self.assert_understood(variants.MIXAMO, root={"rotation": vectors.about(Y, 180)},
                               left=(-1, 0, 0), forward=(0, 0, -1))

    def test_unreal_into_left_handed_centimetres(self):
        self.assert_understood(variants.UNREAL, "--scale", "100", "--axes", "z,-x,y",
                               left=(0, -1, 0), up=Z, forward=X, size=100)

    def test_rigify_into_z_up(self):
        self.assert_understood(variants.RIGIFY, "--axes", "z,x,y", left=Y, up=Z, forward=X)

    def test_rigify_exported_with_z_up(self):
        self.assert_understood(variants.RIGIFY, "--axes", "x,z,-y", root={"rotation": vectors.about(X, 90)})

    def test_godot_in_a_file_that_is_wrong_about_up(self):
        self.assert_understood(variants.GODOT, root={"rotation": vectors.about(X, 90)}, up=Z, forward=(0, -1, 0))

    def test_meaningless_names_facing_sideways_under_a_scaled_root(self):
        self.assert_understood(variants.MEANINGLESS, "--scale", "0.01",
                               root={"rotation": vectors.about(Y, -90), "scale": [100] * 3}, left=Z, forward=(-1, 0, 0))

    def test_a_biped_whose_arms_hang_from_its_neck_and_legs_from_its_spine(self):
        body = Body.sample()
        del body.json["animations"]
        for side, x in (("l", 0.1), ("r", -0.1)):
            body.move_below(f"clavicle_{side}", "neck", (0, 0, 0))
            body.move_below(f"thigh_{side}", "spine", (x, -0.14, 0))
        self.assert_understood(variants.BIPED, body=body)

    def test_an_animals_raised_tail_is_not_its_head(self):
        body, names = variants.cat()
        self.run_import(body)
        self.assertEqual(self.rig()["forward"], list(Z))
        self.assertEqual([joint for joint, zone in self.zones_by_joint().items() if zone == HEAD], [names["head"]])

    def test_a_body_with_no_head_says_so(self):
        output = self.run_import(post())
        self.assertIn("No head was found", output)
        self.assertIsNone(fit_in(output).head)
        self.assertNotIn(HEAD, self.zones_by_joint().values())


class FitTest(ImportCase):
    def measure(self, hitboxes):
        rig = {"id": "hero", "character": "hero", "bones": list({hitbox["bone"] for hitbox in hitboxes}),
               "up": Y, "forward": Z, "hitboxes": hitboxes}
        write_files(self.content, {RIG: json.dumps({"tags": sorted(set(ZONES.values())), "rigs": [rig]})})
        return fit_in(self.run_import(self.content / "characters/hero.glb"))

    def test_the_figures_fall_when_the_rig_is_made_worse(self):
        fitted = fit_in(self.run_import(Body.sample()))
        self.assert_good(fitted)
        hitboxes = self.rig()["hitboxes"]
        self.assertEqual(self.measure(hitboxes), fitted)

        legless = self.measure([hitbox for hitbox in hitboxes if hitbox["tags"] != [LEG]])
        self.assertLess(legless.silhouette, 75)
        self.assertEqual(legless.head, fitted.head)

        untagged = self.measure([hitbox | {"tags": [CHEST]} for hitbox in hitboxes])
        self.assertEqual(untagged, fitted._replace(head=0))

        bloated = self.measure([*hitboxes, {"name": "bubble", "bone": "pelvis", "sphere": {"radius": 0.7}}])
        self.assertGreater(bloated.air, 50)

    def test_the_figures_are_shares_of_area(self):
        self.run_import(post())

        def box(half_height):
            return [{"name": "box", "bone": "base",
                     "box": {"center": [0, 0.5, 0], "half_extents": [0.1, half_height, 0.1]}}]
        # The post is 2 tall. Views from above and below see its ends too.
        for half_height, silhouette, air in ((1, 100, 0), (0.5, 51, 0), (1.25, 100, 19.5)):
            with self.subTest(half_height):
                fit = self.measure(box(half_height))
                self.assertAlmostEqual(fit.silhouette, silhouette, delta=2)
                self.assertAlmostEqual(fit.air, air, delta=2)


class PropTest(ImportCase):
    def test_what_is_held_or_loose_is_left_out_and_what_is_worn_is_not(self):
        body = Body.sample()
        body.add_rigid("Cube.004", "hand_r", (0, 0.6, 0), (0.05, 0.6, 0.05))
        body.add_rigid("Floor", None, (0, 0, 0), (3, 0.01, 3))
        body.add_skin("Knight_Cape", "chest", (0, -0.3, -0.3), (0.4, 0.5, 0.01))
        body.add_skin("Body_LOD1", "pelvis", (0, 0, 0), (0.4, 1.5, 0.4))
        body.add_rigid("Helmet", "head", (0, 0.2, 0), (0.08, 0.06, 0.08))
        body.add_skin("Elbow_LOD0", "forearm_l", (0, 0, 0), (0.04, 0.04, 0.04))
        output = self.run_import(body)
        props = ["Body_LOD1", "Cube.004", "Floor", "Knight_Cape"]
        self.assertEqual(self.read("characters/hero.yaml"), {"ignore_meshes": props})
        self.assertIn(", ".join(props), output)
        self.assertIn("It is 1.78 tall", output)
        self.assert_good(fit_in(output))

        write_files(self.content, {"characters/hero.yaml": "ignore_meshes: [Body_LOD1, Cube.004, Floor]"})
        self.assertLess(fit_in(self.run_import(body)).silhouette, 80)


class FolderTest(ImportCase):
    def assert_fails_cleanly(self, phrase, body, *flags):
        before = snapshot(self.content)
        result = self.try_import(body, *flags)
        self.assertNotEqual(result.returncode, 0, result.stdout)
        self.assertIn(phrase, result.stderr)
        after = snapshot(self.content)
        self.assertEqual([name for name in before | after if before.get(name) != after.get(name)], [])

    def test_it_writes_the_character_its_clips_and_its_rig(self):
        self.run_import(self.source("export.glb", post().glb()), "--name", "hero",
                        "--clips", self.source("hop.glb", clip_file()))
        files = snapshot(self.content)
        self.assertEqual(set(files), {"characters/hero.glb", "characters/hero/hop.glb", RIG})
        self.assertEqual(files["characters/hero.glb"], post().glb())
        self.assertEqual(self.clips_of(self.content / "characters/hero.glb"), {"hop": 1})
        self.summary(self.content)

    def test_a_gltf_file_brings_its_buffer_and_gives_the_same_rig(self):
        body = post()
        self.run_import(body)
        rig = snapshot(self.content)[RIG]
        self.content = self.folder()
        self.source("data/mesh.bin", body.buffer)
        self.run_import(self.source("hero.gltf", body.text("data/mesh.bin")))
        files = snapshot(self.content)
        self.assertEqual((files["characters/data/mesh.bin"], files[RIG]), (body.buffer, rig))

    def test_importing_again_keeps_edits(self):
        self.run_import(post(), "--scale", "2")
        fitted = snapshot(self.content)
        edits = {name: b"# Mine.\r\n" + fitted[name].replace(b"\n", b"  \r\n")
                 for name in (RIG, "characters/hero.yaml")}
        write_files(self.content, edits)
        self.assertIn("is kept as it was", self.run_import(self.content / "characters/hero.glb"))
        self.assertEqual(snapshot(self.content), fitted | edits)

        wider = post(half_width=0.2)
        self.assertLess(fit_in(self.run_import(wider, "--scale", "2")).silhouette, 70)
        self.assertEqual(snapshot(self.content), fitted | edits | {"characters/hero.glb": wider.glb()})

        self.assert_fails_cleanly("another scale", post(), "--scale", "3")
        (self.content / RIG).unlink()
        self.assertGreater(fit_in(self.run_import(wider)).silhouette, 97)

    def test_a_failed_first_import_leaves_nothing(self):
        statue = Body()
        statue.add_rigid("statue", None, (0, 0, 0), (1, 1, 1))
        cases = [("missing.glb", self.sources / "missing.glb"),
                 ("cut.glb", self.source("cut.glb", post().glb()[:-50])),
                 (".glb, .gltf or .fbx", self.source("hero.obj", "v 0 0 0")),
                 ("no skin", statue),
                 ("no area", post(half_width=0), "--scale", "2"),
                 ("another skeleton", post(), "--clips", self.source("trot.glb", clip_file("hoof"))),
                 ("clash", post(), "--clips", *(self.source(f"{folder}/hop.glb", clip_file()) for folder in "ab")),
                 ("axes", post(), "--axes", "x,x,y"),
                 ("scale", post(), "--scale", "0"),
                 ("1e9", post(), "--scale", "900000000"),
                 ("--name", post(), "--name", "../hero"),
                 ("--name", post(), "--name", ".hero"),
                 ("page.html", post(), "--html", self.sources / "missing/page.html")]
        for phrase, *arguments in cases:
            with self.subTest(phrase):
                self.content = self.folder()
                self.assert_fails_cleanly(phrase, *arguments)

    def test_a_failed_import_keeps_the_character_that_worked(self):
        self.run_import(post(), "--clips", self.source("hop.glb", clip_file()))
        working = snapshot(self.content)
        other_skeleton = post()
        other_skeleton.rename({"base": "trunk"})
        cases = [('no joint "top"', post(top="tip")), ("another skeleton", other_skeleton),
                 ("no area", post(half_width=0)), ("clash", self.source("hero.gltf", post().text()))]
        for phrase, body in cases:
            with self.subTest(phrase):
                write_files(self.content, working)
                self.assert_fails_cleanly(phrase, body)

    def test_a_rig_file_that_is_about_something_else_is_left_alone(self):
        write_files(self.content, {RIG: "tags: [Mine]\n"})
        self.assert_fails_cleanly("another --name", post())


class NameTest(ImportCase):
    # A reader of YAML could take each for something other than its text.
    AWKWARD = ["a: b", "x, y]", "} # z", "*alias", "&anchor", "!!binary", "- item", "'single", 'say "hi" \\', "null",
               "~", "true", "No", "123", "1e3", "<<", " padded ", "two\nrigs: []", "tab\t", "bell\a\x1b[2J", "頭 é 🙂",
               "delete\x7f", "next\x85line", "line\u2028break"]

    def test_joints_and_meshes(self):
        body = Body()
        parent = None
        for name in self.AWKWARD:
            body.add_joint(name, parent, (0, 0.1, 0), (0.02, 0.05, 0.02))
            body.add_rigid(f"{name} sword", None, (1, 0, 0), (0.1, 0.1, 0.1))
            parent = name
        output = self.run_import(body)
        self.assertNotRegex(output, r"[\a\x1b]")
        self.assertIn("It is 2.4 tall", output)
        self.summary(self.content)
        self.assertEqual(self.rig()["bones"], self.AWKWARD)
        self.assertEqual(list(self.zones_by_joint()), self.AWKWARD)
        self.assertCountEqual(self.read("characters/hero.yaml")["ignore_meshes"],
                              [f"{name} sword" for name in self.AWKWARD])

    def test_the_character(self):
        for name in ("Hero v1.2 (final): #3, é", "null"):
            with self.subTest(name):
                self.run_import(self.source(f"{name}.glb", post().glb()), "--scale", "2")
                (rig,) = self.read(f"rulesets/parts/{name}.yaml")["rigs"]
                self.assertEqual((rig["id"], rig["character"]), (name, name))
                self.assert_joints(self.content / f"characters/{name}.glb", None, {0: {"top": (0, 3, 0)}})


if __name__ == "__main__":
    support.main()

"""A character's files in a content folder: its clips, its settings, its limits, and mistakes in naming its parts."""

from character_case import Character, CharacterCase, Track, hindsight, read_glb, support, write_files
from level_writers import Gltf

MAX_JOINTS = 1024
MAX_CLIPS = 4096
MAX_KEYS = 4_000_000
# The nodes that `Character` adds to its joints.
OTHER_NODES = 2


def skeleton(prefix="", size=1):
    return {f"{prefix}hips": {"translation": [0, size, 0]},
            f"{prefix}spine": {"parent": f"{prefix}hips", "translation": [0, 0.25 * size, 0]},
            f"{prefix}head": {"parent": f"{prefix}spine", "translation": [0, 0.5 * size, 0]}}


def stride(distance, seconds=1, joint="hips"):
    return [Track(joint, "translation", [0, seconds], [(0, 1, 0), (0, 1, distance)])]


def hero(**clips):
    return Character(skeleton(), clips).glb()


def with_value(glb, path, value):
    """The file, with one value of its JSON changed."""
    gltf = read_glb(glb, Gltf())
    item = gltf.json
    for step in path[:-1]:
        item = item[step]
    item[path[-1]] = value
    return gltf.glb()


class ClipFileTest(CharacterCase):
    def test_a_file_with_one_clip_names_it(self):
        file = self.write("hero.glb", hero(idle=stride(0)), {"hero/crouch.walk.glb": hero(Action=stride(2, 2))})
        self.assertEqual(self.clips_of(file), {"idle": 1, "crouch.walk": 2})
        self.assert_joints(file, "crouch.walk", {0.5: {"head": (0, 1.75, 0.5)}})

    def test_a_file_with_several_clips_keeps_their_names(self):
        file = self.write("hero.glb", hero(), {"hero/pack.glb": hero(walk=stride(1), run=stride(3, 0.5))})
        self.assertEqual(self.clips_of(file), {"walk": 1, "run": 0.5})

    def test_a_clip_replaces_an_earlier_one_of_its_name_in_any_case(self):
        file = self.write("hero.glb", hero(Run=stride(1), idle=stride(0)), {"hero/run.glb": hero(new=stride(4, 2))})
        self.assertEqual(self.clips_of(file), {"idle": 1, "run": 2})
        self.assert_joints(file, "RUN", {1: {"hips": (0, 1, 2)}})

    def test_the_order_in_which_files_were_written_does_not_matter(self):
        clips = [(f"hero/{name}.glb", hero(clip=stride(i))) for i, name in enumerate("abcde")]
        self.assertEqual(self.hash_of(self.write("hero.glb", hero(), dict(clips))),
                         self.hash_of(self.write("hero.glb", hero(), dict(reversed(clips)))))

    def test_other_files_in_the_folder_are_ignored(self):
        file = self.write("hero.glb", hero(idle=stride(0)), {"hero/notes.txt": "", "hero/._run.glb": "junk",
                                                              "hero/run.glb.import": "", "hero/skin.png": ""})
        self.assertEqual(self.clips_of(file), {"idle": 1})

    def test_joints_are_matched_by_name_and_not_by_place(self):
        joints = {"camera": {}} | skeleton()
        clip = Character(joints, {"run": stride(2) + stride(9, joint="camera")})
        file = self.write("hero.glb", hero(), {"hero/run.glb": clip.glb()})
        self.assert_joints(file, "run", {0.5: {"head": (0, 1.75, 1)}})

    def test_namespaces_do_not_matter(self):
        for own, other in (("mixamorig:", "mixamorig2:"), ("", "rig:"), ("scene:rig:", "")):
            with self.subTest(own=own, other=other):
                clip = Character(skeleton(other), {"run": stride(2, joint=f"{other}hips")})
                file = self.write("hero.glb", Character(skeleton(own)).glb(), {"hero/run.glb": clip.glb()})
                self.assert_joints(file, "run", {0.5: {f"{own}head": (0, 1.75, 1)}})

    def test_a_whole_name_is_matched_before_one_without_its_namespace(self):
        joints = skeleton("horse:") | skeleton("rider:")
        clip = Character(skeleton("rider:"), {"lean": stride(2, joint="rider:hips")})
        file = self.write("hero.glb", Character(joints).glb(), {"hero/lean.glb": clip.glb()})
        self.assert_joints(file, "lean", {0.5: {"rider:hips": (0, 1, 1), "horse:hips": (0, 1, 0)}})

    def test_a_clip_that_stays_in_its_own_files_rest_pose_still_poses_the_character(self):
        crouched = skeleton() | {"hips": {"translation": [0, 0.6, 0]}}
        clip = Character(crouched, {"crouch": [Track("hips", "translation", [0, 1], [(0, 0.6, 0)] * 2)]})
        file = self.write("hero.glb", hero(), {"hero/crouch.glb": clip.glb()})
        self.assert_joints(file, "crouch", {0.5: {"head": (0, 1.35, 0)}})

    def test_a_clip_that_moves_only_the_hips_may_start_with_them_on_the_ground(self):
        lying = skeleton() | {"hips": {"translation": [0, 0.15, 0]}}
        clip = Character(lying, {"get_up": [Track("hips", "translation", [0, 1], [(0, 0.15, 0), (0, 1, 0)])]})
        self.assertEqual(self.clips_of(self.write("hero.glb", hero(), {"hero/get_up.glb": clip.glb()})), {"get_up": 1})

    def test_another_skeleton_is_refused(self):
        clip = Character(skeleton("dog_"), {"run": stride(1, joint="dog_hips")})
        self.assert_refused(self.write("hero.glb", hero(), {"hero/run.glb": clip.glb()}),
                            "hero/run.glb", "another skeleton", '"dog_hips"')

    def test_other_units_are_refused(self):
        for size, phrase in ((100, "100 times"), (0.01, "0.01 times"), (2.54, "2.54 times")):
            with self.subTest(size):
                clip = Character(skeleton(size=size), {"run": stride(1)})
                self.assert_refused(self.write("hero.glb", hero(), {"hero/run.glb": clip.glb()}),
                                    "hero/run.glb", phrase, "same units")

    def test_a_file_with_no_clips_is_refused(self):
        self.assert_refused(self.write("hero.glb", hero(), {"hero/run.glb": hero()}), "hero/run.glb", "no clips")

    def test_damage_is_blamed_on_the_clip_file(self):
        backwards = [Track("hips", "translation", [1, 0], [(0, 0, 0), (0, 0, 1)])]
        for name, data in {"cut short": hero(run=stride(1))[:-40], "bad keys": hero(run=backwards)}.items():
            with self.subTest(name):
                self.assert_refused(self.write("hero.glb", hero(), {"hero/run.glb": data}), "hero/run.glb")


class NameTest(CharacterCase):
    def test_clips_that_share_a_name_or_have_none_are_told_apart(self):
        glb = Character(skeleton(), {"run": stride(1), "Run": stride(1, 2), "": stride(1, 3)}).glb()
        self.assertEqual(self.clips_of(self.write("hero.glb", glb)), {"run": 1, "Run_1": 2, "animation_2": 3})

    def test_joints_that_share_a_name_are_told_apart(self):
        file = self.write("hero.glb", with_value(hero(), ("nodes", 3, "name"), "spine"))
        self.assert_joints(file, None, {0: {"spine": (0, 1.25, 0), "spine_1": (0, 1.75, 0)}})

    def test_a_joint_keeps_its_name_from_an_earlier_node_that_is_not_in_the_skin(self):
        file = self.write("hero.glb", with_value(hero(), ("nodes", 0, "name"), "head"))
        self.assert_joints(file, None, {0: {"head": (0, 1.75, 0)}})

    def test_a_made_up_name_does_not_take_one_that_the_file_gives(self):
        glb = Character(skeleton(), {"run": stride(1), "RUN": stride(1, 2), "run_1": stride(1, 3)}).glb()
        self.assertEqual(self.clips_of(self.write("hero.glb", glb)).get("run_1"), 3)

    def test_two_files_cannot_be_one_character(self):
        file = self.write("hero.glb", hero(), {"Hero.gltf": read_glb(hero(), Gltf()).text()})
        self.assert_refused(file.parent.parent, "hero.glb", "Hero.gltf")


class SettingsTest(CharacterCase):
    def test_scale_and_axes_apply_to_the_skeleton_and_to_every_clip(self):
        quarter_turn = [Track("spine", "rotation", [0, 1], [(0, 0, 0, 1), (0.5 ** 0.5, 0, 0, 0.5 ** 0.5)])]
        tilted = Character(skeleton(), {"bow": quarter_turn}, {"translation": [0.5, 0, 0]}).glb()
        for axes, side in (("z, x, y", 1), ("z, -x, y", -1)):
            with self.subTest(axes):
                file = self.write("hero.glb", tilted, {"hero.yaml": f"scale: 2\naxes: [{axes}]",
                                                       "hero/run.glb": hero(run=stride(3))})
                self.assert_joints(file, None, {0: {"head": (0, side, 3.5)}})
                self.assert_joints(file, "bow", {1: {"head": (1, side, 2.5)}})
                self.assert_joints(file, "run", {0.5: {"head": (3, side, 3.5)}})

    def test_only_settings_that_move_joints_change_the_hash(self):
        def hash_with(settings):
            return self.hash_of(self.write("hero.glb", hero(run=stride(1)), settings))
        plain = hash_with({})
        self.assertEqual(hash_with({"hero.yaml": "# Nothing yet.\n"}), plain)
        self.assertEqual(hash_with({"hero.yaml": "scale: 1\naxes: [x, y, z]\nignore_meshes: [skin]"}), plain)
        self.assertNotEqual(hash_with({"hero.yml": "scale: 2"}), plain)

    def test_mistakes_name_the_settings_file(self):
        cases = {"scale: 1\nscael: 2": ["hero.yaml:2", "scael"], "scale: big": ["hero.yaml:1"],
                 "scale: 0": ["scale"], "scale: -1": ["scale"], "axes: [x, x, y]": ["axes"], "axes: [x, y]": ["axes"],
                 "format_version: 99": ["format_version"]}
        for text, phrases in cases.items():
            with self.subTest(text):
                self.assert_refused(self.write("hero.glb", hero(), {"hero.yaml": text}), "hero.yaml", *phrases)

    def test_two_settings_files_are_refused(self):
        file = self.write("hero.glb", hero(), {"hero.yaml": "scale: 2", "hero.yml": "scale: 3"})
        self.assert_refused(file, "hero.yaml", "hero.yml")


class LimitTest(CharacterCase):
    @staticmethod
    def chain(nodes):
        joints = {f"joint{i}": {"parent": f"joint{i - 1}", "translation": [0, 0.001, 0]}
                  for i in range(1, nodes - OTHER_NODES)}
        return {"joint0": {}} | joints

    @staticmethod
    def with_clips(count):
        gltf = read_glb(hero(run=stride(1)), Gltf())
        gltf.json["animations"] = [gltf.json["animations"][0] | {"name": f"clip{i}"} for i in range(count)]
        return gltf.glb()

    def test_joints(self):
        file = self.write("hero.glb", Character(self.chain(MAX_JOINTS)).glb())
        self.assert_joints(file, None, {0: {"joint1021": (0, 1.021, 0)}})
        self.assert_refused(self.write("hero.glb", Character(self.chain(MAX_JOINTS + 1)).glb()),
                            "hero.glb", f"{MAX_JOINTS} joints")

    def test_clips(self):
        full = self.with_clips(MAX_CLIPS)
        self.assertEqual(len(self.clips_of(self.write("hero.glb", full))), MAX_CLIPS)
        self.assert_refused(self.write("hero.glb", self.with_clips(MAX_CLIPS + 1)), "hero.glb", str(MAX_CLIPS))
        self.assert_refused(self.write("hero.glb", full, {"hero/more.glb": hero(run=stride(1))}), str(MAX_CLIPS))

    def test_keys_count_once_for_every_joint(self):
        joints = 1000

        def with_keys(count):
            track = Track("joint0", "translation", [i / 30 for i in range(count)],
                          [(i % 2, 0, 0) for i in range(count)])
            return self.write("hero.glb", Character(self.chain(joints), {"long": [track]}).glb())
        self.summary(with_keys(MAX_KEYS // joints - 10))
        self.assert_refused(with_keys(MAX_KEYS // joints + 1), "hero.glb", '"long"', "4 million keys")

    def test_a_clip_lasts_at_most_an_hour(self):
        self.assertEqual(self.clips_of(self.write("hero.glb", hero(long=stride(1, 3600)))), {"long": 3600})
        self.assert_refused(self.write("hero.glb", hero(long=stride(1, 3601))), '"long"', "an hour")


class DamageTest(CharacterCase):
    def test_files_that_are_not_characters(self):
        pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 9\n"
        for name, data, phrase in (("hero.glb", "", ""), ("hero.gltf", "{", ""), ("hero.fbx", "hello", ""),
                                   ("hero.glb", pointer, "LFS"), ("hero.glb", Gltf().glb(), "no joints"),
                                   ("hero.obj", "v 0 0 0", ".glb, .gltf or .fbx")):
            with self.subTest(name=name, data=data):
                self.assert_refused(self.write(name, data), name, phrase)

    def test_a_file_that_is_cut_short(self):
        whole = hero(run=stride(1))
        for length in range(4, len(whole), len(whole) // 10):
            with self.subTest(length):
                self.assert_refused(self.write("hero.glb", whole[:length]), "hero.glb")

    def test_a_missing_buffer(self):
        gltf = read_glb(hero(run=stride(1)), Gltf())
        self.assert_refused(self.write("hero.gltf", gltf.text("data.bin")), "hero.gltf", "data.bin")
        self.assertEqual(self.hash_of(self.write("hero.gltf", gltf.text("data.bin"), {"data.bin": gltf.buffer})),
                         self.hash_of(self.write("hero.glb", gltf.glb())))

    def test_bad_json(self):
        sampler = ("animations", 0, "samplers", 0)
        cases = [(("nodes", 3, "children"), [1], "inside itself"), (("nodes", 3, "children"), [99], "node"),
                 (("nodes", 1, "translation"), [1, 2], "wrong length"),
                 (("nodes", 1, "translation"), [1e30, 0, 0], '"hips"'), (("scene",), 5, "scene"),
                 ((*sampler, "interpolation"), "SMOOTH", '"SMOOTH"'), ((*sampler, "output"), 99, "accessor"),
                 (("animations", 0, "channels", 0, "sampler"), 9, "sampler"), (("accessors", -1, "count"), 999, "")]
        for path, value, phrase in cases:
            with self.subTest(path=path, value=value):
                file = self.write("hero.glb", with_value(hero(run=stride(1)), path, value))
                self.assert_refused(file, "hero.glb", phrase)

    def test_bad_keys_name_their_clip(self):
        points = [(0, 0, 0), (0, 0, 1)]
        cases = {"out of order": Track("hips", "translation", [1, 0], points),
                 "too few values": Track("hips", "translation", [0, 1, 2], points),
                 "no tangents": Track("hips", "translation", [0, 1], points, "CUBICSPLINE"),
                 "too far": Track("hips", "translation", [0, 1], [(0, 0, 0), (1e30, 0, 0)])}
        for name, track in cases.items():
            with self.subTest(name):
                self.assert_refused(self.write("hero.glb", hero(run=[track])), "hero.glb", '"run"')


RULESET = """\
rigs:
  - id: body
    character: hero
    bones: [hips, head]
    eye_bone: head
    aim_joints: [spine, head]
    up: [0, 1, 0]
    masks:
      - {id: upper, joints: [spine],
         except: [head]}
    blend_spaces:
      - id: moving
        clips: [{clip: run, speed: 1}]
    hitboxes:
      - {name: skull, bone: head, sphere: {radius: 0.1}}
actions: [{id: attack}]
movesets:
  - id: fists
    moves:
      - action: attack
        duration_ms: 500
        clip: punch
        clip_mask: upper
archetypes:
  - {id: fighter, rig: body}
"""


class RulesetTest(CharacterCase):
    def content(self, ruleset=RULESET, character=None):
        folder = self.write("hero.glb", character or hero(run=stride(1), punch=stride(0.1))).parent.parent
        write_files(folder, {"rulesets/game.yaml": ruleset})
        return folder

    def test_check_lists_a_folders_characters(self):
        content = self.content()
        self.assertRegex(self.summary(content), r'Character "hero": 5 joints, 2 clips, ')
        self.assertEqual(self.hash_of(content), self.hash_of(content / "characters/hero.glb"))

    def test_names_are_in_any_letter_case(self):
        self.summary(self.content(RULESET.replace("hero", "HERO").replace("spine", "Spine").replace("run", "Run")))

    def test_each_mistake_has_its_file_and_line(self):
        cases = [("character: hero", "character: heroo", '"heroo"', '"hero"'),
                 ("bones: [hips, head]", "bones: [hisp, head]", 'no joint "hisp"', '"hips"'),
                 ("eye_bone: head", "eye_bone: nose", '"nose"'),
                 ("aim_joints: [spine, head]", "aim_joints: [spin, head]", 'no joint "spin"', '"spine"'),
                 ("aim_joints: [spine, head]", "aim_joints: [head, spine]", "not below"),
                 ("joints: [spine],", "joints: [chest],", 'no joint "chest"'),
                 ("joints: [spine],", "joints: [],", "needs a joint"),
                 ("except: [head]", "except: [hat]", 'no joint "hat"'),
                 ("clip: run", "clip: runn", 'no clip "runn"', '"run"'),
                 ("skull, bone: head", "skull, bone: spine", '"spine"'),
                 ("clip: punch", "clip: punsh", '"punsh"', '"punch"'),
                 ("clip_mask: upper", "clip_mask: uper", '"uper"', '"upper"')]
        for right, wrong, *phrases in cases:
            with self.subTest(wrong):
                line = RULESET[:RULESET.index(right)].count("\n") + 1
                result = hindsight("check", self.content(RULESET.replace(right, wrong)) / "rulesets/game.yaml")
                self.assertEqual(result.returncode, 1)
                self.assertEqual(len(result.stderr.splitlines()), 1, result.stderr)
                for phrase in (f"game.yaml:{line}:", *phrases):
                    self.assertIn(phrase, result.stderr)

    def test_a_mask_needs_a_character(self):
        ruleset = "rigs:\n  - id: body\n    masks: [{id: upper, joints: [spine]}]\n"
        self.assert_refused(self.content(ruleset), "game.yaml:3:", "needs a `character`")

    def test_a_characters_name_is_not_a_path(self):
        content = self.content(RULESET.replace("character: hero", "character: ../characters/hero"))
        self.assert_refused(content / "rulesets/game.yaml", "game.yaml:3:")

    def test_a_damaged_character_is_named_with_the_line_that_uses_it(self):
        self.assert_refused(self.content(character=hero()[:100]) / "rulesets/game.yaml", "game.yaml:3:", "hero.glb")

    def test_a_damaged_character_that_no_rig_uses_is_reported_too(self):
        content = self.content()
        write_files(content, {"characters/spare.glb": hero()[:100]})
        self.assert_refused(content, "spare.glb")

    def test_a_ruleset_printed_as_json_needs_no_files(self):
        printed = hindsight("check", self.content() / "rulesets/game.yaml", "--json")
        self.assertEqual(printed.returncode, 0, printed.stderr)
        folder = self.folder()
        write_files(folder, {"game.json": printed.stdout})
        self.summary(folder / "game.json")

    def test_a_pinned_hash_accepts_only_its_version(self):
        own = int(self.hash_of(self.content()), 16)
        self.summary(self.content(RULESET + f"characters: [{{name: hero, hash: {own}}}]"))
        self.assert_refused(self.content(RULESET + f"characters: [{{name: hero, hash: {own ^ 1}}}]"),
                            "game.yaml:", f"{own ^ 1:016x}")


if __name__ == "__main__":
    support.main()

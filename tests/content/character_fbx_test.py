"""An FBX character's joints go where the format's rules put them, in binary files and in text."""

import re

from character_case import Character, CharacterCase, Track, hindsight, support, vectors
from fbx_writer import AUTOMATIC, CLAMPED, CONSTANT, CONSTANT_NEXT, CUBIC, LINEAR, WEIGHTED, Fbx, properties70

TRANSLATION, ROTATION, SCALING = "Lcl Translation", "Lcl Rotation", "Lcl Scaling"
# By the value of RotationOrder: the axes, in the order that they are applied.
ROTATION_ORDERS = ["XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX"]
AXES = {"X": (1, 0, 0), "Y": (0, 1, 0), "Z": (0, 0, 1)}
# Children of the joint that moves. Together they show all of its transform.
TIPS = {"tip_x": (0.5, 0, 0), "tip_y": (0, 0.5, 0), "tip_z": (0, 0, 0.5)}
ZERO = (0, 0, 0)
IGNORES_PARENT_SCALE = {"InheritType": 2}


def rotated(point, degrees, order="XYZ"):
    for axis in order:
        point = vectors.rotate(vectors.about(AXES[axis], degrees["XYZ".index(axis)]), point)
    return point


def in_parent(properties, point):
    """FBX's transform: T * Roff * Rp * Rpre * R * Rpost^-1 * Rp^-1 * Soff * Sp * S * Sp^-1."""
    def given(name):
        return properties.get(name, ZERO)
    point = vectors.subtract(point, given("ScalingPivot"))
    point = [x * factor for x, factor in zip(point, properties.get(SCALING, (1, 1, 1)), strict=True)]
    point = vectors.add(point, vectors.add(given("ScalingPivot"), given("ScalingOffset")))
    point = vectors.subtract(point, given("RotationPivot"))
    point = rotated(point, vectors.scaled(given("PostRotation"), -1), "ZYX")
    point = rotated(point, given(ROTATION), ROTATION_ORDERS[properties.get("RotationOrder", 0)])
    point = rotated(point, given("PreRotation"))
    point = vectors.add(point, vectors.add(given("RotationPivot"), given("RotationOffset")))
    return vectors.add(point, given(TRANSLATION))


def tips_of(properties):
    return {name: in_parent(properties, tip) for name, tip in TIPS.items()}


def bezier(points, share):
    while len(points) > 1:
        points = [a + (b - a) * share for a, b in zip(points, points[1:], strict=False)]
    return points[0]


def hermite(start, end, slopes, seconds, share):
    return bezier([start, start + slopes[0] * seconds / 3, end - slopes[1] * seconds / 3, end], share)


def skeleton(properties=None):
    """A scene, and its one joint with children."""
    scene = Fbx()
    joint = scene.joint("mover", properties)
    for name, tip in TIPS.items():
        scene.joint(name, {TRANSLATION: tip}, joint)
    return scene, joint


def sliding(keys, span=(0, 0), take="move"):
    scene, joint = skeleton()
    scene.take(take, span)
    scene.curves(joint, TRANSLATION, X=keys)
    return scene


class FbxCase(CharacterCase):
    def write_both(self, scene):
        """The binary file, having checked that the text file is the same character."""
        file = self.write("hero.fbx", scene.binary())
        self.assertEqual(self.summary(self.write("hero.fbx", scene.text())), self.summary(file))
        return file

    def assert_slides(self, scene, expected, clip="move"):
        positions = {time: {"mover": (x, 0, 0)} for time, x in expected.items()}
        self.assert_joints(self.write_both(scene), clip, positions)


class CurveTest(FbxCase):
    def test_linear_keys(self):
        self.assert_slides(sliding([(0, 0), (1, 2), (1.5, -1)]), {0: 0, 0.31: 0.62, 1: 2, 1.4: -0.4, 3: -1})

    def test_a_constant_key_holds_until_the_next(self):
        scene = sliding([(0, 1, CONSTANT), (0.5, 2, CONSTANT), (1, 3, CONSTANT)])
        self.assert_slides(scene, {0.25: 1, 0.499: 1, 0.501: 2, 0.999: 2, 1.001: 3})

    def test_a_constant_key_can_take_the_next_value(self):
        scene = sliding([(0, 1, CONSTANT_NEXT), (0.5, 2, CONSTANT_NEXT), (1, 3)])
        self.assert_slides(scene, {0.001: 2, 0.499: 2, 0.501: 3})

    def test_cubic_keys_follow_their_slopes(self):
        scene = sliding([(0, 0, CUBIC, (3, -1)), (2, 1, CUBIC)])
        self.assert_slides(scene, {time: hermite(0, 1, (3, -1), 2, time / 2) for time in (0.21, 0.777, 1.5, 1.93)})

    def test_a_cubic_curve_bulges_between_equal_values(self):
        self.assert_slides(sliding([(0, 1, CUBIC, (2, -2)), (1, 1, CUBIC)]), {0.5: 1.5})

    def test_weights_bend_time_too(self):
        scene = sliding([(0, 0, WEIGHTED, (2, 0.5), (0.6, 0.2)), (1, 1, CUBIC)])
        times, values = [0, 0.6, 1 - 0.2, 1], [0, 2 * 0.6, 1 - 0.5 * 0.2, 1]
        self.assert_slides(scene, {bezier(times, share): bezier(values, share) for share in (0.2, 0.5, 0.7)})

    def test_an_automatic_slope_is_that_between_its_neighbours(self):
        scene = sliding([(time, value, AUTOMATIC) for time, value in enumerate([0, 1, 3, 2])])
        self.assert_slides(scene, {1 + share: hermite(1, 3, (1.5, 0.5), 1, share) for share in (0.25, 0.7)})

    def test_a_clamped_slope_is_flat_at_a_peak(self):
        scene = sliding([(time, value, CLAMPED) for time, value in enumerate([0, 1, 3, 2])])
        self.assert_slides(scene, {1 + share: hermite(1, 3, (1.5, 0), 1, share) for share in (0.25, 0.7)})

    def test_a_clamped_curve_does_not_overshoot_a_key(self):
        scene = sliding([(time, value, CLAMPED) for time, value in enumerate([0, 2, 2.1, 4])])
        self.assert_slides(scene, {1 + share: hermite(2, 2.1, (0.3, 0.3), 1, share) for share in (0.2, 0.8)})

    def test_one_curve_mixes_kinds_of_key(self):
        scene = sliding([(0, 0, LINEAR), (1, 1, LINEAR), (2, 3, CONSTANT), (3, 0, CUBIC), (4, 1, CUBIC)])
        self.assert_slides(scene, {0.5: 0.5, 1.5: 2, 2.9: 3, 3.25: hermite(0, 1, (0, 0), 1, 0.25)})

    def test_each_axis_has_its_own_times(self):
        scene, joint = skeleton()
        scene.take("move")
        scene.curves(joint, TRANSLATION, X=[(0, 0), (2, 2)], Y=[(0.5, 1), (1, 2)], Z=[(1, 3)])
        expected = {0.25: (0.25, 1, 3), 0.75: (0.75, 1.5, 3), 1.5: (1.5, 2, 3)}
        self.assert_joints(self.write_both(scene), "move", {time: {"mover": at} for time, at in expected.items()})

    def test_an_axis_with_no_curve_has_the_value_that_its_take_gives(self):
        scene, joint = skeleton({TRANSLATION: (7, 8, 9)})
        scene.take("move")
        scene.curves(joint, TRANSLATION, X=[(0, 0), (1, 1)], Y=2, Z=0)
        self.assert_joints(self.write_both(scene), "move", {0.5: {"mover": (0.5, 2, 0)}})


class TransformTest(FbxCase):
    def assert_follows(self, properties, ends=None):
        """At rest, and in a take where each property in `ends` goes evenly to that value over two seconds."""
        properties = {TRANSLATION: (0.1, 0.2, 0.3), ROTATION: (10, -20, 30), SCALING: (1, 1, 1)} | properties
        ends = ends or {ROTATION: (80, 45, -60)}
        scene, joint = skeleton(properties)
        scene.take("move")
        for name, end in ends.items():
            keys = {axis: [(0, a), (2, b)] for axis, a, b in zip("XYZ", properties[name], end, strict=True)}
            scene.curves(joint, name, **keys)

        def tips_at(time):
            moved = {name: [bezier(pair, time / 2) for pair in zip(properties[name], end, strict=True)]
                     for name, end in ends.items()}
            return tips_of(properties | moved)
        file = self.write_both(scene)
        self.assert_joints(file, None, {0: tips_at(0)})
        self.assert_joints(file, "move", {time: tips_at(time) for time in (0.41, 1.234, 2)})

    def test_each_rotation_order(self):
        for order, name in enumerate(ROTATION_ORDERS):
            with self.subTest(name):
                self.assert_follows({"RotationOrder": order})

    def test_pre_and_post_rotation_ignore_the_rotation_order(self):
        self.assert_follows({"PreRotation": (90, 15, -40), "PostRotation": (-25, 70, 10), "RotationOrder": 4})

    def test_pivots_and_offsets(self):
        self.assert_follows({"RotationPivot": (0.3, 0, -0.2), "RotationOffset": (0, 0.4, 0.1),
                             "ScalingPivot": (-0.2, 0.1, 0.5), "ScalingOffset": (0.1, -0.3, 0),
                             "PreRotation": (0, 30, 0), SCALING: (1, 2, 0.5)},
                            {TRANSLATION: (1, 0, -1), ROTATION: (80, 45, -60), SCALING: (1.5, 0.5, 1)})

    def test_two_keys_can_be_several_turns_apart(self):
        self.assert_follows({}, {ROTATION: (10, 700, 30)})

    def test_a_mirrored_joint(self):
        self.assert_follows({SCALING: (-1, 1, 1)})

    def test_pre_rotation_and_order_need_rotation_to_be_active(self):
        plain = {ROTATION: (10, 20, 30)}
        scene, _ = skeleton(plain | {"RotationActive": 0, "PreRotation": (90, 0, 0), "RotationOrder": 5})
        self.assert_joints(self.write_both(scene), None, {0: tips_of(plain)})

    def test_a_geometric_transform_moves_no_joint(self):
        scene, _ = skeleton({"GeometricTranslation": (1, 2, 3), "GeometricRotation": (0, 90, 0)})
        self.assert_joints(self.write_both(scene), None, {0: TIPS})

    def test_baked_frames_blend_as_rotations_where_their_angles_jump(self):
        # The second key is a turn of 92 degrees about Y, written the other way round.
        scene, joint = skeleton()
        scene.take("move")
        scene.curves(joint, ROTATION, X=[(0, 0), (1 / 30, 180)], Y=[(0, 88), (1 / 30, 88)], Z=[(0, 0), (1 / 30, 180)])
        self.assert_joints(self.write_both(scene), "move", {1 / 120: tips_of({ROTATION: (0, 89, 0)})})

    def test_a_joint_that_ignores_its_parents_scale_is_moved_by_it_but_not_resized(self):
        scene = Fbx()
        upper = scene.joint("upper")
        lower = scene.joint("lower", {TRANSLATION: (1, 0, 0), ROTATION: (0, 0, 90)} | IGNORES_PARENT_SCALE, upper)
        scene.joint("hand", {TRANSLATION: (1, 0, 0)}, lower)
        scene.take("grow")
        scene.curves(upper, SCALING, **dict.fromkeys("XYZ", [(0, 1), (1, 3)]))
        self.assert_joints(self.write_both(scene), "grow", {0.5: {"lower": (2, 0, 0), "hand": (2, 1, 0)}})

    def test_a_joint_that_undoes_an_uneven_scale_is_refused(self):
        scene = Fbx()
        upper = scene.joint("upper")
        scene.joint("lower", {TRANSLATION: (1, 0, 0), ROTATION: (0, 0, 90)} | IGNORES_PARENT_SCALE, upper)
        scene.take("stretch")
        scene.curves(upper, SCALING, X=[(0, 1), (1, 3)])
        self.assert_refused(self.write("hero.fbx", scene.binary()), '"lower" undoes an uneven scale')


class TakeTest(FbxCase):
    def test_a_clip_has_the_name_of_its_take(self):
        file = self.write_both(sliding([(0, 0), (1, 1)], take="Armature|Take 001"))
        self.assertEqual(self.clips_of(file), {"Armature|Take 001": 1})

    def test_a_take_is_cut_to_its_range(self):
        scene = sliding([(0, 0), (4, 4)], span=(1, 2.5))
        self.assertEqual(self.clips_of(self.write_both(scene)), {"move": 1.5})
        self.assert_slides(scene, {0: 1, 1: 2, 3: 2.5})

    def test_a_range_wider_than_the_keys_holds_the_first_and_the_last(self):
        scene = sliding([(0, 1), (1, 2)], span=(-1, 2))
        self.assertEqual(self.clips_of(self.write_both(scene)), {"move": 3})
        self.assert_slides(scene, {0.5: 1, 1.5: 1.5, 2.5: 2})

    def test_with_no_range_a_take_runs_from_its_first_key_to_its_last(self):
        self.assert_slides(sliding([(10, 1), (12, 3)]), {0: 1, 0.5: 1.5, 5: 3})

    def test_a_take_can_start_at_a_timecode_of_hours(self):
        start = 10 * 3600 + 1 / 30
        self.assert_slides(sliding([(start, 0), (start + 1, 5)], span=(start, start + 1)), {0.1: 0.5, 0.9: 4.5})

    def test_takes_do_not_affect_each_other(self):
        scene, joint = skeleton({TRANSLATION: (0, 1, 0)})
        scene.take("slide", (0, 1))
        scene.curves(joint, TRANSLATION, X=[(0, 0), (1, 2)], Y=1)
        scene.take("empty", (0, 1))
        scene.take("turn", (1, 3))
        scene.curves(joint, ROTATION, Z=[(1, 0), (3, 180)])
        file = self.write_both(scene)
        self.assertEqual(self.clips_of(file), {"slide": 1, "turn": 2})
        self.assert_joints(file, "slide", {0.5: {"tip_x": (1.5, 1, 0)}})
        self.assert_joints(file, "turn", {1: {"tip_x": (0, 1.5, 0)}})

    def test_a_second_layer_is_refused_unless_it_is_muted(self):
        def layered(mute):
            scene, joint = skeleton()
            take = scene.take("move")
            scene.curves(joint, TRANSLATION, X=[(0, 0), (1, 1)])
            scene.layer = scene.add("AnimationLayer", "Extra", "", properties70({"Mute": mute}), to=take)
            scene.curves(joint, TRANSLATION, X=[(0, 5), (1, 5)])
            return scene
        self.assert_refused(self.write("hero.fbx", layered(0).binary()), "hero.fbx", '"move"', "several layers")
        self.assert_slides(layered(1), {0.5: 0.5})


class FileTest(FbxCase):
    def test_every_encoding_is_the_same_character(self):
        scene = sliding([(0, 0, WEIGHTED, (2, -0.5), (0.6, 0.2)), (1, 1, CONSTANT), (2, 0)])
        files = [scene.binary(7400), scene.binary(7500), scene.binary(7700, deflate=False), scene.text(7700)]
        self.assertEqual(len({self.hash_of(self.write("hero.FBX", data)) for data in files}), 1)

    def test_a_clip_file_may_have_another_namespace(self):
        def download(namespace, distance):
            scene = Fbx()
            hips = scene.joint(f"{namespace}:Hips", {TRANSLATION: (0, 1, 0)})
            scene.take("mixamo.com")
            scene.curves(hips, TRANSLATION, Z=[(0, 0), (1, distance)])
            return scene.binary()
        file = self.write("hero.fbx", download("mixamorig", 1), {"hero/Fast Run.fbx": download("mixamorig7", 4)})
        self.assertEqual(self.clips_of(file), {"mixamo.com": 1, "Fast Run": 1})
        self.assert_joints(file, "Fast Run", {0.5: {"mixamorig:Hips": (0, 1, 2)}})

    def test_a_gltf_clip_file_is_refused(self):
        clip = Character({"mover": {}}, {"run": [Track("mover", "translation", [0, 1], [ZERO, (1, 0, 0)])]})
        file = self.write("hero.fbx", skeleton()[0].binary(), {"hero/run.glb": clip.glb()})
        self.assert_refused(file, "run.glb", "both be glTF or both be FBX")

    def test_bad_curves_are_refused_with_their_take(self):
        cases = {"out of order": [(1, 0), (0, 1)], "over an hour": [(0, 0), (3601, 1)],
                 "not finite": [(0, 0), (1, float("nan"))]}
        for phrase, keys in cases.items():
            with self.subTest(phrase):
                self.assert_refused(self.write("hero.fbx", sliding(keys).binary()), "hero.fbx", '"move"', phrase)

    def test_a_file_that_is_cut_short_is_refused(self):
        whole = sliding([(0, 0), (1, 1)]).binary()
        for length in range(0, len(whole) - 30, len(whole) // 12):
            with self.subTest(length):
                self.assert_refused(self.write("hero.fbx", whole[:length]), "hero.fbx")


def box_faces(low, high):
    faces = []
    for axis in range(3):
        for side in (low, high):
            corners = [{axis: side, (axis + 1) % 3: a, (axis + 2) % 3: b}
                       for a, b in ((low, low), (high, low), (high, high), (low, high))]
            faces.append([[corner[i][i] for i in range(3)] for corner in corners])
    return faces


class SkinTest(FbxCase):
    """A post of two boxes, in centimetres and Z up. It is bound straight, and rests with its top half bent over."""

    def post(self, last_vertex=47):
        scene = Fbx(z_up=True)
        base = scene.joint("base")
        top = scene.joint("top", {TRANSLATION: (0, 0, 100), ROTATION: (0, 90, 0)}, base)
        geometry = scene.mesh(box_faces((-10, -10, 0), (10, 10, 100)) + box_faces((-10, -10, 100), (10, 10, 180)))
        scene.link(geometry, scene.model("post"))

        def lowered(height):
            return [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -height, 1]
        # Weights need not add up to 1.
        scene.skin(geometry, [(base, dict.fromkeys(range(24), 1), lowered(0)),
                              (top, dict.fromkeys([*range(24, 47), last_vertex], 0.5), lowered(100))])
        scene.take("straighten")
        scene.curves(top, ROTATION, Y=[(0, 90), (1, 0)])
        return scene

    def run_import(self, data):
        source = self.folder() / "post.fbx"
        source.write_bytes(data)
        content = self.folder()
        return hindsight("import", source, "--content", content), content

    def test_the_skin_follows_its_joints_and_is_brought_to_metres(self):
        rigs = []
        for data in (self.post().binary(), self.post().text().encode()):
            result, content = self.run_import(data)
            self.assertEqual(result.returncode, 0, result.stderr)
            self.assertIn("It is 1.1 tall, with +Z up", result.stdout)
            self.assertGreater(float(re.search(r"(\S+)% of the silhouette", result.stdout)[1]), 97)
            self.assert_joints(content / "characters/post.fbx", "straighten", {0.5: {"top": (0, 0, 1)}})
            rigs.append((content / "rulesets/parts/post.yaml").read_text())
        self.assertIn("bones: [base, top]", rigs[0])
        self.assertEqual(rigs[0], rigs[1])

    def test_a_weight_for_a_missing_vertex_is_refused(self):
        result, _ = self.run_import(self.post(last_vertex=48).binary())
        self.assertEqual(result.returncode, 1)
        self.assertIn('the model "post": its skin does not match its vertices', result.stderr)


if __name__ == "__main__":
    support.main()

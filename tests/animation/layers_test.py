"""The rules of animation.proto and frame.proto that three.js has no counterpart for."""

import math

from character_writer import Character, Track
from probe import ORIGIN, TOLERANCE, Probe, ProbeCase, support
from vectors import about, add, cross, product, rotate, scaled, subtract

SECONDS = {"idle": 2, "ahead": 1, "left": 1, "back": 1.5, "right": 1, "run": 0.5, "sprint": 0.4}
WALKS = [{"clip": clip, "direction_degrees": degrees, "speed": 2}
         for clip, degrees in (("ahead", 0), ("left", 90), ("back", 180), ("right", -90))]
BLEND_SPACES = [
    {"id": "move", "clips": [{"clip": "sprint", "direction_degrees": 0, "speed": 8}, {"clip": "idle"}, *WALKS]},
    {"id": "walk", "clips": WALKS},
    {"id": "rings", "clips": [*WALKS, {"clip": "run", "direction_degrees": 0, "speed": 5},
                              {"clip": "sprint", "direction_degrees": 90, "speed": 5}]},
    {"id": "gap", "clips": [{"clip": "idle"}, *WALKS[:2]]},
    {"id": "halves", "clips": [{"clip": "idle"}, WALKS[0], WALKS[2]]},
    {"id": "pace", "clips": [{"clip": "idle"}, {"clip": "ahead", "speed": 2}, {"clip": "run", "speed": 5}]},
    {"id": "forward", "clips": [{"clip": "idle"}, WALKS[0], {"clip": "run", "direction_degrees": 0, "speed": 5}]},
]


def play(*layers, fade_s=0):
    return {"animation": {"layers": [{"clip": layer} if isinstance(layer, str) else layer for layer in layers],
                          "fade_s": fade_s}}


def moving(space, speed, direction=0, **fields):
    return {"blend_space": space, "speed": speed, "direction_degrees": direction} | fields


class GaugeCase(ProbeCase):
    """Each clip moves a joint of its own, to an x of 1 and a y of its phase. So a mix can be read off the joints."""

    def setUp(self):
        clips = {clip: [Track(clip, "translation", [0, seconds], [(1, 0, 0), (1, 1, 0)])]
                 for clip, seconds in SECONDS.items()}
        file = self.write(Character({clip: {} for clip in SECONDS}, clips).glb())
        self.probe = Probe(file, [(clip, ORIGIN) for clip in SECONDS], blend_spaces=BLEND_SPACES,
                           masks=[{"id": "all", "joints": list(SECONDS)}])

    def assert_mixes(self, poses, expected, **options):
        """`expected` has, by time, each clip's weight or its (weight, phase). A clip that it leaves out has none."""
        for (time, mix), found in zip(expected.items(), self.probe.locate(poses, [*expected], **options), strict=True):
            for (clip, _), (x, y, _) in found.items():
                wanted = mix.get(clip, 0)
                weight, phase = wanted if isinstance(wanted, tuple) else (wanted, None)
                self.assertAlmostEqual(x, weight, delta=TOLERANCE, msg=f"the weight of {clip} at {time} s")
                if phase is not None:
                    self.assertAlmostEqual(y / x, phase, delta=TOLERANCE, msg=f"the phase of {clip} at {time} s")


class BlendSpaceTest(GaugeCase):
    def assert_weights(self, space, cases):
        """`cases` has the weights by (speed, direction)."""
        poses = {time: play(moving(space, *movement)) for time, movement in enumerate(cases)}
        self.assert_mixes(poses, dict(enumerate(cases.values())))

    def test_the_clips_on_either_side_of_the_direction_share(self):
        self.assert_weights("move", {(2, 0): {"ahead": 1}, (2, 30): {"ahead": 2 / 3, "left": 1 / 3},
                                     (2, 90): {"left": 1}, (2, -9): {"ahead": 0.9, "right": 0.1}})

    def test_direction_wraps(self):
        self.assert_weights("move", {(2, 180): {"back": 1}, (2, -180): {"back": 1}, (2, 270): {"right": 1},
                                     (2, 171): {"back": 0.9, "left": 0.1}, (2, -171): {"back": 0.9, "right": 0.1},
                                     (2, 360): {"ahead": 1}, (2, -315): {"ahead": 0.5, "left": 0.5}})

    def test_the_rings_on_either_side_of_the_speed_share(self):
        self.assert_weights("move", {(0, 77): {"idle": 1}, (0.5, 90): {"idle": 0.75, "left": 0.25},
                                     (1, -135): {"idle": 0.5, "back": 0.25, "right": 0.25},
                                     (3.5, 0): {"ahead": 0.75, "sprint": 0.25}})

    def test_a_speed_outside_the_rings_has_the_nearest(self):
        self.assert_weights("walk", {(0, 90): {"left": 1}, (50, 45): {"ahead": 0.5, "left": 0.5}})

    def test_a_clip_with_no_direction_serves_for_all(self):
        self.assert_weights("pace", {(5, 180): {"run": 1}, (3, -100): {"ahead": 2 / 3, "run": 1 / 3}})

    def test_a_lone_sprint_fades_out_over_90_degrees(self):
        self.assert_weights("move", {(8, 0): {"sprint": 1}, (8, 45): {"sprint": 0.5, "ahead": 0.25, "left": 0.25},
                                     (8, -18): {"sprint": 0.8, "ahead": 0.16, "right": 0.04}, (8, 90): {"left": 1},
                                     (8, 180): {"back": 1}, (5, 45): {"sprint": 0.25, "ahead": 0.375, "left": 0.375}})

    def test_weight_falls_through_several_rings(self):
        self.assert_weights("forward", {(5, 45): {"run": 0.5, "ahead": 0.25, "idle": 0.25}, (5, 180): {"idle": 1}})

    def test_clips_over_180_degrees_apart_fade_out(self):
        self.assert_weights("gap", {(2, 45): {"ahead": 0.5, "left": 0.5}, (2, 120): {"left": 2 / 3, "idle": 1 / 3},
                                    (2, -135): {"idle": 1}, (2, -9): {"ahead": 0.9, "idle": 0.1}})

    def test_clips_just_180_degrees_apart_share(self):
        self.assert_weights("halves", {(2, 90): {"ahead": 0.5, "back": 0.5}, (2, -45): {"ahead": 0.75, "back": 0.25}})

    def test_the_layers_weight_and_mask_apply_to_its_clips(self):
        self.assert_mixes({0: play(moving("move", 2, 45, weight=0.5)),
                           1: play(moving("move", 2, 45, weight=3), "run"),
                           2: play(moving("move", 2, 45, weight=0.8, mask="all"), "run")},
                          {0: {"ahead": 0.25, "left": 0.25}, 1: {"ahead": 0.375, "left": 0.375, "run": 0.25},
                           2: {"ahead": 0.4, "left": 0.4, "run": 0.2}})

    def test_clips_play_in_step_over_the_mean_of_their_durations(self):
        cycle_s = 0.75 * SECONDS["idle"] + 0.25 * SECONDS["ahead"]
        phases = {time: (0.2 + time / cycle_s) % 1 for time in (0, 0.6, 1.3, 1.5, 9)}
        self.assert_mixes({0: play(moving("move", 0.5, phase=0.2))},
                          {time: {"idle": (0.75, phase), "ahead": (0.25, phase)} for time, phase in phases.items()})

    def test_rate_scales_the_cycle(self):
        self.assert_mixes({0: play(moving("pace", 5, rate=0.5)), 1: play(moving("pace", 5, rate=-1, phase=0.1))},
                          {0.3: {"run": (1, 0.3)}, 1.2: {"run": (1, 0.7)}})

    def test_phase_carries_on_when_the_clips_change(self):
        self.assert_mixes({0: play(moving("move", 2)), 0.3: play(moving("move", 2, 180)),
                           0.6: play(moving("move", 8)), 0.9: play("run", moving("move", 0))},
                          {0.2: {"ahead": (1, 0.2)}, 0.45: {"back": (1, 0.4)}, 0.7: {"sprint": (1, 0.75)},
                           1.1: {"run": 0.5, "idle": (0.5, 0.35)}}, rewind_s=0.2)

    def test_phase_does_not_drift_when_it_is_sent_every_tick(self):
        poses = {tick / 64: play(moving("move", 2, 90 * math.sin(tick))) for tick in range(200)}
        self.assert_mixes(poses | {200 / 64: play(moving("move", 2))}, {3.3: {"ahead": (1, 0.3)}})

    def test_a_phase_that_is_given_wins(self):
        self.assert_mixes({0: play(moving("move", 2)), 0.5: play(moving("move", 2, phase=0))},
                          {0.6: {"ahead": (1, 0.1)}})

    def test_a_blend_space_that_was_not_playing_starts_at_0(self):
        self.assert_mixes({0: play(moving("move", 2)), 0.3: play(moving("walk", 2)), 0.7: play(moving("move", 2))},
                          {0.4: {"ahead": (1, 0.1)}, 0.9: {"ahead": (1, 0.2)}})


class FadeTest(GaugeCase):
    def test_both_sides_play_on_through_a_fade(self):
        self.assert_mixes({0: play("idle"), 1: play("ahead", fade_s=0.8)},
                          {1: {"idle": (1, 0.5)}, 1.2: {"idle": (0.75, 0.6), "ahead": (0.25, 0.2)},
                           1.8: {"ahead": (1, 0.8)}, 2.5: {"ahead": (1, 0.5)}})

    def test_the_first_animation_of_a_life_has_nothing_to_fade_from(self):
        self.assert_mixes({0: play("idle", fade_s=1)}, {0.25: {"idle": 1}, 1: {"idle": 1}})

    def test_a_body_that_was_posed_with_no_animation_fades_in_from_rest(self):
        self.assert_mixes({0: {}, 1: play("idle", fade_s=1)}, {0.5: {}, 1.25: {"idle": 0.25}, 2: {"idle": 1}})

    def test_a_fade_carries_on_if_the_same_clips_are_named(self):
        for fade_s in (0, 1, 5):
            with self.subTest(fade_s=fade_s):
                self.assert_mixes({0: play("idle"), 1: play("ahead", fade_s=1),
                                   1.25: play({"clip": "ahead", "time_s": 0.5, "rate": 0}, fade_s=fade_s)},
                                  {1.5: {"idle": (0.5, 0.75), "ahead": (0.5, 0.5)}, 2: {"ahead": (1, 0.5)}})

    def test_a_fade_carries_on_while_a_blend_space_picks_other_clips(self):
        self.assert_mixes({0: play("run"), 1: play(moving("move", 2), fade_s=1),
                           1.25: play(moving("move", 2, 90), fade_s=1)},
                          {1.2: {"run": 0.8, "ahead": (0.2, 0.2)}, 1.6: {"run": 0.4, "left": (0.6, 0.6)},
                           2.1: {"left": (1, 0.1)}})

    def test_a_new_fade_starts_from_the_weights_that_the_last_had_reached(self):
        self.assert_mixes({0: play("idle"), 1: play("ahead", fade_s=1), 1.25: play("run", fade_s=2)},
                          {1.25: {"idle": 0.75, "ahead": 0.25}, 2.25: {"idle": 0.375, "ahead": 0.125, "run": 0.5},
                           3.25: {"run": 1}})

    def test_other_clips_with_no_fade_end_one(self):
        self.assert_mixes({0: play("idle"), 1: play("ahead", fade_s=1), 1.5: play("run")},
                          {1.4: {"idle": 0.6, "ahead": 0.4}, 1.5: {"run": 1}}, rewind_s=0.2)

    def test_a_clip_fades_into_itself_when_no_fade_is_under_way(self):
        self.assert_mixes({0: play({"clip": "idle", "time_s": 1.6, "rate": 0}),
                           1: play({"clip": "idle", "rate": 0}, fade_s=1)}, {1.25: {"idle": (1, 0.6)}})

    def test_a_pose_that_leaves_out_the_animation_lets_it_carry_on(self):
        self.assert_mixes({0: play("idle"), 1: play("ahead", fade_s=1), 1.25: {}},
                          {1.5: {"idle": (0.5, 0.75), "ahead": (0.5, 0.5)}})


class AimTest(ProbeCase):
    """A column of joints along Z. The three in the middle bend."""

    JOINTS = ("hips", "spine", "chest", "neck", "head")
    STEP = (0, 0, 0.3)
    ARMS = ((0.5, 0, 0), (0, 0.5, 0))
    LEAN = about((1, 1, 0), 40)

    def probe(self, **rig):
        joints = {"hips": {}} | {joint: {"parent": parent, "translation": self.STEP}
                                 for parent, joint in zip(self.JOINTS, self.JOINTS[1:], strict=False)}
        file = self.write(Character(joints, {"lean": [Track("hips", "rotation", [0, 1], [self.LEAN] * 2)]}).glb())
        markers = [(joint, offset) for joint in self.JOINTS for offset in (ORIGIN, *self.ARMS)]
        return Probe(file, markers, aim_joints=self.JOINTS[1:4], **rig)

    def assert_rotation(self, found, joint, rotation):
        for arm in self.ARMS:
            offset = subtract(found[joint, arm], found[joint, ORIGIN])
            self.assertLessEqual(math.dist(offset, rotate(rotation, arm)), TOLERANCE, joint)

    def assert_bent(self, found, axis, degrees, beneath=(0, 0, 0, 1), scale=1):
        position = ORIGIN
        for joint, share in zip(self.JOINTS, (0, 1 / 3, 2 / 3, 1, 1), strict=True):
            rotation = product(about(axis, share * degrees), beneath)
            for offset in (ORIGIN, *self.ARMS):
                expected = scaled(add(position, rotate(rotation, offset)), scale)
                self.assertLessEqual(math.dist(found[joint, offset], expected), TOLERANCE, (joint, degrees))
            position = add(position, rotate(rotation, self.STEP))

    def test_the_joints_bend_by_equal_shares_about_the_rigs_axes(self):
        angles = (30, -75, 180, -180)
        for rig in ({}, {"forward": [0, -1, 0]}, {"forward": [0, 0, 1], "up": [0, 1, 0]}):
            up = rig.get("up", [0, 0, 1])
            # It takes `forward` towards `up`.
            pitch_axis = cross(rig.get("forward", [1, 0, 0]), up)
            for field, axis in (("pitch_degrees", pitch_axis), ("yaw_degrees", up)):
                with self.subTest(field, **rig):
                    poses = {time: play() | {"aim": {field: degrees}} for time, degrees in enumerate(angles)}
                    for degrees, found in zip(angles, self.probe(**rig).locate(poses, [*poses]), strict=True):
                        self.assert_bent(found, axis, degrees)

    def test_pitch_and_yaw_add_up_to_the_whole_aim(self):
        aims = ((40, 70), (-80, -150), (89, 10))
        poses = {time: play() | {"aim": {"pitch_degrees": pitch, "yaw_degrees": yaw}}
                 for time, (pitch, yaw) in enumerate(aims)}
        for (pitch, yaw), found in zip(aims, self.probe().locate(poses, [*poses]), strict=True):
            self.assert_rotation(found, "head", product(about((0, 0, 1), yaw), about((0, -1, 0), pitch)))

    def test_it_bends_about_the_roots_axes_on_top_of_the_animation(self):
        (found,) = self.probe().locate({0: play("lean") | {"aim": {"yaw_degrees": 90}}}, [0.5])
        self.assert_bent(found, (0, 0, 1), 90, beneath=self.LEAN)

    def test_it_blends_between_poses_and_then_stays(self):
        poses = {0: play() | {"aim": {"pitch_degrees": -20}}, 0.08: {"aim": {"pitch_degrees": 60}}, 0.16: play()}
        for degrees, found in zip((0, 60, 60), self.probe().locate(poses, [0.02, 0.12, 1], rewind_s=0.1), strict=True):
            self.assert_bent(found, (0, -1, 0), degrees)

    def test_it_does_not_blend_into_a_teleport(self):
        poses = {0: play() | {"aim": {"yaw_degrees": 10}}, 0.08: {"aim": {"yaw_degrees": 90}, "teleported": True}}
        (found,) = self.probe().locate(poses, [0.07], rewind_s=0.1)
        self.assert_bent(found, (0, 0, 1), 10)

    def test_a_scaled_body_bends_alike(self):
        (found,) = self.probe().locate({0: play() | {"aim": {"pitch_degrees": 45}, "scale": 1.5}}, [0])
        self.assert_bent(found, (0, -1, 0), 45, scale=1.5)

    def test_bones_ignore_it(self):
        probe = self.probe(bones=self.JOINTS)
        bones = [number for i in range(len(self.JOINTS)) for number in (*scaled(self.STEP, i), 0, 0, 0, 1)]
        (found,) = probe.locate({0: {"bones": bones, "aim": {"yaw_degrees": 90}}}, [0])
        self.assert_bent(found, (0, 0, 1), 0)


class SkippedPoseTest(GaugeCase):
    def assert_skipped(self, pose, phrase=""):
        """Nothing of the pose is taken, not even its root, and the last good one plays on."""
        problems = []
        self.assert_mixes({0: play("idle"), 0.5: pose | {"position": [5, 0, 0]}}, {1: {"idle": (1, 0.5)}},
                          problems=problems)
        self.assertEqual([problem["kind"] for problem in problems], ["KIND_POSE"])
        self.assertIn(phrase, problems[0]["detail"])

    def test_unknown_names(self):
        self.assert_skipped(play("run", "moonwalk"), "moonwalk")
        self.assert_skipped(play({"clip": "run", "mask": "tail"}), "tail")
        self.assert_skipped(play(moving("swim", 1)), "swim")

    def test_a_layer_needs_one_clip_or_blend_space(self):
        self.assert_skipped(play({}))
        self.assert_skipped(play(moving("move", 1, clip="run")))

    def test_numbers_that_are_not_finite(self):
        for number in ("NaN", "Infinity"):
            poses = [play({"clip": "run", field: number}) for field in ("weight", "time_s", "rate")]
            poses += [play(moving("move", 1) | {field: number}) for field in ("speed", "direction_degrees", "phase")]
            for pose in [*poses, play("run", fade_s=number), {"aim": {"yaw_degrees": number}}]:
                with self.subTest(pose):
                    self.assert_skipped(pose)

    def test_numbers_out_of_range(self):
        layers = [{"weight": -0.1}, {"weight": 2e6}, {"weight": 1.1, "additive": True}, {"rate": -1001}]
        poses = [play({"clip": "run"} | layer) for layer in layers] + [play("run", fade_s=s) for s in (-1, 61)]
        for pose in [*poses, {"aim": {"pitch_degrees": 181}}]:
            with self.subTest(pose):
                self.assert_skipped(pose)

    def test_at_most_8_layers(self):
        self.assert_mixes({0: play(*["run"] * 7, "idle")}, {0: {"run": 7 / 8, "idle": 1 / 8}})
        self.assert_skipped(play(*["run"] * 9))

    def test_at_most_24_clips(self):
        four_clips = moving("rings", 3, 45)
        three_clips = moving("move", 1, 45)
        self.assert_mixes({0: play(*[three_clips] * 8)}, {0: {"idle": 0.5, "ahead": 0.25, "left": 0.25}})
        self.assert_skipped(play(*[four_clips] * 7))


if __name__ == "__main__":
    support.main()

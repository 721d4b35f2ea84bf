"""The service puts every joint within 2 mm of where three.js draws it."""

import math
from pathlib import Path

import three_js
import yaml
from probe import ORIGIN, TOLERANCE, Probe, ProbeCase, support
from random_characters import CLIPS, INTEGER_ONES, Maker, Style

HUMANOID = Path("deploy/content/characters/humanoid.glb")
HUMANOID_RIG = Path("deploy/content/rulesets/parts/humanoid.yaml")
# The last two show a joint's rotation, to about a third of a degree.
OFFSETS = (ORIGIN, (0.3, 0, 0.1), (0, 0.3, -0.1))
# Each animation plays for this long, which is enough for any clip to loop.
TURN_S = 2
LOOKS_PER_TURN = 5
MASKS = [{"id": "upper", "joints": ["joint2", "joint3"]},
         {"id": "holed", "joints": ["joint0", "joint7"], "except": ["joint1", "joint4"]},
         {"id": "tip", "joints": ["joint6"]}]


def in_turn(turns, fade_s=0):
    """An animation for each list of layers, which fades in from the one before."""
    return [{"layers": layers, "fade_s": fade_s if turn else 0} for turn, layers in enumerate(turns)]


class ThreeCase(ProbeCase):
    def setUp(self):
        self.random = Maker(self._testMethodName)

    def layer(self, **fields):
        return {"clip": self.random.choice(CLIPS), "time_s": self.random.uniform(0, 0.2)} | fields

    def layers(self, count, total, **fields):
        """Their weights come to `total`."""
        shares = [self.random.uniform(0.2, 1) for _ in range(count)]
        return [self.layer(clip=clip, weight=total * share / sum(shares), **fields)
                for clip, share in zip(self.random.sample(CLIPS, count), shares, strict=True)]

    def assert_same(self, style, animations=None, settings=None, **options):
        """Plays the animations in turn on a random character. By default, they are its clips."""
        character = self.random.character(style)
        # A joint that is sheared or mirrored has no one rotation. Its children show what it does.
        offsets = [ORIGIN] if style.uneven_scale or style.negative_scale else OFFSETS
        markers = [(joint, offset) for joint in character.joints for offset in offsets]
        animations = animations or [{"layers": [{"clip": clip}]} for clip in CLIPS]
        self.assert_file_same(self.write(character.glb(), settings), markers, animations, settings, **options)

    def assert_file_same(self, file, markers, animations, settings, looks=(), masks=(), full_tracks=False,
                         rewind_s=0, tick_s=None):
        """`looks` are from the start of each animation. With `tick_s`, the root is posed that often as well."""
        changes = {turn * TURN_S: animation for turn, animation in enumerate(animations)}
        times = sorted(round(start + look, 6) for start in changes
                       for look in looks or [self.random.uniform(0, TURN_S) for _ in range(LOOKS_PER_TURN)])
        poses = {tick * tick_s: {} for tick in range(int(len(changes) * TURN_S / tick_s))} if tick_s else {}
        poses |= {time: {"animation": animation} for time, animation in changes.items()}
        drawn = three_js.locate(file, markers, changes, times, masks, full_tracks, settings)
        found = Probe(file, markers, masks=masks).locate(poses, times, rewind_s)
        error, time, marker = max((math.dist(ours[marker], theirs[marker]), time, marker)
                                  for time, ours, theirs in zip(times, found, drawn, strict=True) for marker in markers)
        print(f"{self._testMethodName}: {error * 1000:.3f} mm")
        self.assertLessEqual(error, TOLERANCE, f"{marker} at {time} s, in {animations[int(time // TURN_S)]}")


class SamplingTest(ThreeCase):
    def test_rest(self):
        self.assert_same(Style(), [{}, {"layers": [self.layer()]}, {}, {"layers": [self.layer(weight=0)]}])

    def test_step(self):
        self.assert_same(Style(interpolations=["STEP"]))

    def test_linear(self):
        self.assert_same(Style(interpolations=["LINEAR"]))

    def test_cubic_spline(self):
        self.assert_same(Style(interpolations=["CUBICSPLINE"]))

    def test_keys_almost_half_a_turn_apart(self):
        self.assert_same(Style(interpolations=["LINEAR"], key_degrees=(170, 179)))

    def test_quaternions_with_flipped_signs(self):
        self.assert_same(Style(interpolations=["STEP", "LINEAR"], key_degrees=(0, 179), flips_signs=True))

    def test_exactly_at_keys_and_just_before(self):
        self.assert_same(Style(key_times=(0, 0.25, 0.5, 1)), looks=(0, 0.24999, 0.25, 0.5, 0.99999, 1, 1.25))

    def test_first_key_after_the_start(self):
        self.assert_same(Style(first_key_s=0.4))

    def test_a_clip_of_one_key(self):
        self.assert_same(Style(key_times=(0,)), [{"layers": [{"clip": clip, "hold": True}]} for clip in CLIPS])

    def test_joints_with_no_track(self):
        self.assert_same(Style(coverage=0.3))

    def test_normalised_integer_rotations(self):
        for code in INTEGER_ONES:
            with self.subTest(code):
                self.assert_same(Style(interpolations=["STEP", "LINEAR"], paths=["rotation"], rotation_code=code))


class TransformTest(ThreeCase):
    def mixes(self):
        return [{"layers": self.layers(count, total)} for count, total in ((1, 1), (1, 0.5), (2, 1), (3, 0.8))]

    def test_uneven_scale(self):
        self.assert_same(Style(uneven_scale=True), self.mixes())

    def test_uneven_scale_at_rest_only(self):
        self.assert_same(Style(uneven_scale=True, paths=["translation", "rotation"]), self.mixes())

    def test_negative_scale(self):
        self.assert_same(Style(negative_scale=True), self.mixes())

    def test_uneven_negative_scale(self):
        self.assert_same(Style(uneven_scale=True, negative_scale=True), self.mixes())

    def test_an_armature_in_centimetres(self):
        self.assert_same(Style(armature_scale=0.01), self.mixes())

    def test_matrix_nodes(self):
        self.assert_same(Style(matrices=True))

    def test_matrix_nodes_that_stretch_and_mirror(self):
        self.assert_same(Style(matrices=True, uneven_scale=True, negative_scale=True))

    def test_the_scale_setting(self):
        self.assert_same(Style(armature_scale=0.01), settings={"scale": 1.7})

    def test_the_axes_setting(self):
        rotating = [["z", "x", "y"], ["x", "-z", "y"]]
        mirroring = [["x", "z", "y"], ["-x", "y", "z"], ["-y", "-z", "-x"]]
        for axes in rotating + mirroring:
            with self.subTest(axes):
                self.assert_same(Style(), settings={"axes": axes, "scale": 0.8})

    def test_the_axes_setting_with_uneven_scale(self):
        self.assert_same(Style(uneven_scale=True), settings={"axes": ["-z", "x", "y"]})


class TimeTest(ThreeCase):
    RATES = (0, 0.3, 2.5, -1, -3.7, 40)

    def test_loops(self):
        self.assert_same(Style(), [{"layers": [self.layer(rate=rate)]} for rate in self.RATES])

    def test_loops_that_start_outside_the_clip(self):
        self.assert_same(Style(), [{"layers": [self.layer(time_s=time)]} for time in (-0.3, -50, 7, 86400.25)])

    def test_holds(self):
        self.assert_same(Style(), [{"layers": [self.layer(rate=rate, hold=True)]} for rate in self.RATES])

    def test_rewinds(self):
        """The first two looks are asked for after the next animation has started."""
        animations = [{"layers": self.layers(2, 1, rate=rate)} for rate in (1, -2, 3)]
        for tick_s in (None, 1 / 16):
            with self.subTest(tick_s=tick_s):
                self.assert_same(Style(), animations, looks=(1.9, 1.999, 0, 0.013, 0.7), rewind_s=0.2, tick_s=tick_s)


class MixingTest(ThreeCase):
    def mixes(self, *totals, counts=(1, 2, 3, 4)):
        return [{"layers": self.layers(count, total)} for total in totals for count in counts]

    def test_weights_under_one(self):
        self.assert_same(Style(), self.mixes(0.2, 0.9))

    def test_weights_of_exactly_one(self):
        self.assert_same(Style(), self.mixes(1))

    def test_weights_over_one(self):
        self.assert_same(Style(), self.mixes(1.3, 1000))

    def test_two_clips_that_leave_joints_out(self):
        self.assert_same(Style(coverage=0.6), self.mixes(0.4, 0.8, 1, counts=[2]))

    def test_more_clips_that_leave_joints_out(self):
        self.assert_same(Style(coverage=0.6), self.mixes(0.7, 1, counts=[3, 4]))

    def test_weights_over_one_with_joints_left_out(self):
        self.assert_same(Style(coverage=0.6), self.mixes(1.5), full_tracks=True)

    def test_poses_far_apart(self):
        self.assert_same(Style(interpolations=["LINEAR"], key_degrees=(90, 179), flips_signs=True), self.mixes(0.6, 1))

    def test_one_clip_at_two_times(self):
        self.assert_same(Style(), [{"layers": [self.layer(clip="a", weight=0.5, rate=rate) for rate in (1, -0.7)]}])

    def test_cross_fades(self):
        turns = [self.layers(1, 1), self.layers(2, 1), self.layers(1, 0.5), [], self.layers(3, 2), self.layers(1, 1)]
        self.assert_same(Style(), in_turn(turns, fade_s=1.5), looks=(0, 0.1, 0.75, 1.4, 1.5, 1.9), rewind_s=0.15)

    def test_additive_layers(self):
        turns = [[self.layer(additive=True)],
                 [self.layer(), self.layer(additive=True, weight=0.4)],
                 [self.layer(additive=True, hold=True), self.layer(weight=0.6)],
                 self.layers(2, 1) + self.layers(3, 1, additive=True, rate=-1)]
        for style in (Style(), Style(coverage=0.5, first_key_s=0.2)):
            with self.subTest(style):
                self.assert_same(style, in_turn(turns))

    def test_masks(self):
        turns = [[self.layer(), self.layer(mask=mask["id"])] for mask in MASKS]
        turns += [[self.layer(mask="upper", weight=0.7)],
                  self.layers(2, 0.6, mask="upper") + self.layers(2, 1),
                  self.layers(2, 3, mask="holed") + self.layers(1, 0.5),
                  [self.layer(mask=mask["id"], weight=0.6) for mask in reversed(MASKS)] + [self.layer()],
                  [self.layer(mask="holed", additive=True, weight=0.8), self.layer(mask="upper"), self.layer()]]
        self.assert_same(Style(coverage=0.7), in_turn(turns), masks=MASKS, full_tracks=True)

    def test_masked_and_additive_layers_fade(self):
        turns = [[self.layer(), self.layer(mask="upper")], [self.layer(), self.layer(additive=True)],
                 [self.layer(), self.layer(mask="holed"), self.layer(mask="upper", additive=True)]]
        self.assert_same(Style(), in_turn(turns, fade_s=1.5), masks=MASKS)


class HumanoidTest(ThreeCase):
    def test_the_sample_humanoid(self):
        settings = yaml.safe_load(HUMANOID.with_suffix(".yaml").read_text())
        bones = yaml.safe_load(HUMANOID_RIG.read_text())["rigs"][0]["bones"]
        turns = [[{"clip": clip}] for clip in ("idle", "walk", "walk_back_left", "sprint", "swing")]
        turns += [[{"clip": "walk_left", "weight": 0.3}, {"clip": "run", "weight": 0.7}],
                  [{"clip": "run"}, {"clip": "aim", "mask": "upper"}, {"clip": "flinch", "additive": True}]]
        self.assert_file_same(self.write(HUMANOID.read_bytes(), settings),
                              [(bone, offset) for bone in bones for offset in OFFSETS],
                              in_turn(turns, fade_s=0.5), settings, masks=[{"id": "upper", "joints": ["spine"]}])


if __name__ == "__main__":
    support.main()

"""The sample character is what its script writes, and has what the sample rig needs."""

import json
import struct
import sys
import tempfile
import unittest
from pathlib import Path

import yaml

sys.path[:0] = ["tests/deploy", "tools/scripts"]
import sample_clips  # noqa: E402
import support  # noqa: E402

SCRIPT = "tools/scripts/sample_character.py"
CHARACTER = Path("deploy/content/characters/humanoid.glb")
RIG = Path("deploy/content/rulesets/parts/humanoid.yaml")


class SampleCharacterTest(unittest.TestCase):
    def test_the_file_is_what_the_script_writes(self):
        written = Path(self.enterContext(tempfile.TemporaryDirectory()), CHARACTER.name)
        result = support.run(sys.executable, "-B", SCRIPT, written)
        self.assertEqual(result.returncode, 0, result.stdout)
        self.assertTrue(written.read_bytes() == CHARACTER.read_bytes(), f"Run: python3 -B {SCRIPT} {CHARACTER}")

    def test_its_joints_are_the_bones_of_the_rig(self):
        data = CHARACTER.read_bytes()
        (json_length,) = struct.unpack_from("<I", data, 12)
        document = json.loads(data[20:20 + json_length])
        joints = [document["nodes"][node]["name"] for node in document["skins"][0]["joints"]]
        self.assertEqual(joints, yaml.safe_load(RIG.read_text())["rigs"][0]["bones"])

    def test_each_clip_ends_as_it_starts(self):
        for name, clip in sample_clips.CLIPS.items():
            first, last = clip.pose_at(0), clip.pose_at(1)
            for joint in first.rotations:
                self.assertAlmostEqual((first.rotations[joint].inverse() * last.rotations[joint]).w, 1, msg=name)

    def test_a_planted_foot_moves_at_the_speed_of_its_clip(self):
        for name, gait in sample_clips.GAITS.items():
            landing, leaving = (gait.pose_at(sign * gait.stance / 2).in_root("foot_l")[0] for sign in (-1, 1))
            travel = leaving - landing
            self.assertAlmostEqual(travel.dot(travel) ** 0.5, gait.speed * gait.seconds * gait.stance, msg=name)


if __name__ == "__main__":
    support.main()

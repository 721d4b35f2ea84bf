"""What the tests of character files share: content folders, and ways to ask the program what it read."""

import json
import math
import re
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "animation"))
import vectors  # noqa: E402
from character_writer import Character, Track  # noqa: E402
from probe import ORIGIN, TOLERANCE, Probe, support  # noqa: E402

__all__ = ["Character", "CharacterCase", "Track", "hindsight", "read_glb", "support", "vectors", "write_files"]


def hindsight(*arguments):
    """Unlike `support.run`, it keeps the two outputs apart."""
    return subprocess.run([support.binary(), *arguments], capture_output=True, text=True, check=False,
                          env=support.environment(), timeout=support.PATIENCE_SECONDS)


def read_glb(data, gltf):
    """Fills in an empty `Gltf`, and returns it."""
    (length,) = struct.unpack_from("<I", data, 12)
    gltf.json, gltf.buffer = json.loads(data[20:20 + length]), data[28 + length:]
    return gltf


def write_files(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)


class CharacterCase(unittest.TestCase):
    def folder(self):
        return Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, data, beside=None):
        """Makes a content folder with one character in it. `beside` gives other files, by their paths from it."""
        file = self.folder() / "characters" / name
        write_files(file.parent, {name: data} | (beside or {}))
        return file

    def summary(self, path):
        """What `check` prints of something that loads with no warning."""
        result = hindsight("check", path)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return result.stdout

    def hash_of(self, path):
        return re.search(r"hash ([0-9a-f]{16})", self.summary(path))[1]

    def clips_of(self, file):
        """Their durations, by name."""
        listed = re.findall(r'^  (".*"): (\S+) s$', self.summary(file), re.MULTILINE)
        return {json.loads(name): float(seconds) for name, seconds in listed}

    def assert_refused(self, path, *phrases):
        result = hindsight("check", path)
        self.assertEqual((result.returncode, result.stdout), (1, ""), result.stderr)
        for phrase in phrases:
            self.assertIn(phrase, result.stderr)

    def assert_joints(self, file, clip, expected):
        """`expected` has, for each time, some joints' positions by name. With no clip, the body is at rest."""
        joints = dict.fromkeys(joint for positions in expected.values() for joint in positions)
        pose = {"animation": {"layers": [{"clip": clip, "hold": True}] if clip else []}}
        found = Probe(file, [(joint, ORIGIN) for joint in joints]).locate({0: pose}, list(expected))
        for (time, positions), markers in zip(expected.items(), found, strict=True):
            for joint, position in positions.items():
                place = markers[joint, ORIGIN]
                self.assertLess(math.dist(place, position), TOLERANCE,
                                f"at {time} s, {joint} is at {place} and not {position}")

"""What the level tests share: a folder for their files, and ways to ask the program what it read."""

import json
import math
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "deploy"))
import support  # noqa: E402

__all__ = ["LevelCase", "support"]

SHOOTER = 1
TARGET = 2
FRAME_US = 1_000_000
RAYS_PER_FRAME = 100
TOLERANCE = 1e-3


def offset(start, end):
    return [b - a for a, b in zip(start, end, strict=True)]


def ray_frames(crossings, clear):
    segments = [(crossing.start, crossing.end) for crossing in crossings] + list(clear)
    commands = [{"query": {"ray": {"origin": start, "direction": offset(start, end), "range": math.dist(start, end)}}}
                for start, end in segments]
    return [{"commands": commands[i:i + RAYS_PER_FRAME]} for i in range(0, len(commands), RAYS_PER_FRAME)]


def ruleset_for(crossings, tolerance):
    """Each unit of thickness costs 1. Each crossing has a weapon that can just pay, and one that just cannot."""
    weapons = [{"id": f"{name}{i}", "damage": 1, "hitscan": {"range": 2 * math.dist(crossing.start, crossing.end)},
                "penetration": max(crossing.thickness + margin, 0)}
               for i, crossing in enumerate(crossings)
               for name, margin in (("weak", -tolerance), ("strong", tolerance))]
    return {"surfaces": [{"id": name, "cost_per_length": 1} for name in sorted({c.surface for c in crossings})],
            "rigs": [{"id": "dot", "hitboxes": [{"name": "dot", "sphere": {"radius": 0.01}}]}],
            "archetypes": [{"id": "dot", "rig": "dot", "any_weapon": True}],
            "weapons": weapons}


def shooting_frame(i, crossing):
    direction = offset(crossing.start, crossing.end)
    return {"spawns": [{"actor_id": actor, "archetype": "dot"} for actor in (SHOOTER, TARGET) if i == 0],
            "poses": [{"actor_id": SHOOTER, "position": crossing.start},
                      {"actor_id": TARGET, "position": crossing.end}],
            "commands": [{"actor_id": SHOOTER, "fire": {"weapon": f"{name}{i}", "direction": direction}}
                         for name in ("weak", "strong")]}


class LevelCase(unittest.TestCase):
    """A `level` is the path that `write` gave, or a `Level` message as a dictionary."""

    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, content, settings=None, beside=None):
        """Makes a content folder with one level in it. `beside` gives other files, by name."""
        path = Path(tempfile.mkdtemp(dir=self.scratch), "levels", name)
        files = {name: content} | (beside or {})
        if settings is not None:
            files[path.stem + ".yaml"] = json.dumps(settings)
        for file, data in files.items():
            (path.parent / file).parent.mkdir(parents=True, exist_ok=True)
            (path.parent / file).write_bytes(data.encode() if isinstance(data, str) else data)
        return path

    def convert(self, program, source, name, *flags):
        """Has gltfpack or draco_encoder make the level `name`."""
        path = self.write(name, b"")
        result = support.run(program, "-i", source, "-o", path, *flags)
        self.assertEqual(result.returncode, 0, result.stdout)
        return path

    def hindsight(self, *arguments):
        """Unlike `support.run`, it keeps the two outputs apart."""
        return subprocess.run([support.binary(), *arguments], capture_output=True, text=True, check=False,
                              env=support.environment(), timeout=support.PATIENCE_SECONDS)

    def summary(self, level):
        """What `check` prints of a level that loads with no warning."""
        result = self.hindsight("check", level)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return result.stdout

    def hash_of(self, level):
        return re.search(r"hash ([0-9a-f]{16})", self.summary(level))[1]

    def assert_bounds(self, level, low, high, tolerance=TOLERANCE):
        printed = re.search(r"bounds: (\[.*?\]) to (\[.*?\])", self.summary(level))
        for found, expected in zip(json.loads(printed[1]) + json.loads(printed[2]), [*low, *high], strict=True):
            self.assertAlmostEqual(found, expected, delta=tolerance, msg=printed[0])

    def assert_warns(self, level, *phrases):
        result = self.hindsight("check", level)
        self.assertEqual(result.returncode, 0, result.stderr)
        for phrase in (level.name, *phrases):
            self.assertIn(phrase, result.stderr)

    def assert_refused(self, level, *phrases):
        result = self.run_match(level, {}, []) if isinstance(level, dict) else self.hindsight("check", level)
        self.assertEqual(result.returncode, 1, result.stdout + result.stderr)
        for phrase in phrases:
            self.assertIn(phrase, result.stderr)

    def run_match(self, level, ruleset, frames):
        is_inline = isinstance(level, dict)
        setup = {"ruleset": ruleset} | ({"level": level} if is_inline else {"level_name": level.stem})
        request = self.scratch / "request.json"
        timed = [frame | {"time_us": i * FRAME_US} for i, frame in enumerate(frames)]
        request.write_text(json.dumps({"setup": setup, "frames": timed}))
        return self.hindsight("simulate", request, *([] if is_inline else ["--content", level.parent.parent]))

    def results(self, level, ruleset, frames):
        result = self.run_match(level, ruleset, frames)
        self.assertEqual(result.returncode, 0, result.stderr)
        results = json.loads(result.stdout)["results"]
        for frame in results:
            self.assertEqual(frame.get("problems", []), [])
            self.assertLessEqual({verdict["outcome"] for verdict in frame["verdicts"]}, {"OUTCOME_ACCEPTED"})
        return results

    def assert_struck(self, level, crossings, clear=(), tolerance=TOLERANCE):
        """Each crossing is struck where it enters, and each (start, end) in `clear` strikes nothing."""
        results = self.results(level, ruleset_for([], 0), ray_frames(crossings, clear))
        self.assert_rays(results, crossings, clear, tolerance)

    def assert_solid(self, level, crossings, clear=(), tolerance=TOLERANCE):
        """As `assert_struck`, and a shot pays for each crossing's thickness, which needs the right winding."""
        rays = ray_frames(crossings, clear)
        shots = [shooting_frame(i, crossing) for i, crossing in enumerate(crossings)]
        results = self.results(level, ruleset_for(crossings, 2 * tolerance), rays + shots)
        self.assert_rays(results[:len(rays)], crossings, clear, tolerance)
        for i, (crossing, result) in enumerate(zip(crossings, results[len(rays):], strict=True)):
            passed = [hit["weapon"] for hit in result.get("hits", [])]
            self.assertEqual(passed, [f"strong{i}"], f"the thickness of {crossing}")

    def assert_rays(self, results, crossings, clear, tolerance):
        found = [verdict["query"].get("found") for result in results for verdict in result["verdicts"]]
        for crossing, hits in zip(crossings, found[:len(crossings)], strict=True):
            self.assertTrue(hits, crossing)
            self.assertAlmostEqual(hits[0].get("distance", 0), math.dist(crossing.start, crossing.entry),
                                   delta=tolerance, msg=crossing)
            self.assertEqual(hits[0].get("surface", ""), crossing.surface, crossing)
        self.assertEqual([segment for segment, hits in zip(clear, found[len(crossings):], strict=True) if hits], [])

"""Finds where the service has a character's joints, with nothing but poses and queries.

An overlap reports one hitbox of each actor, so each marker is an actor of its own, and all are posed alike.
"""

import json
import subprocess
import sys
import tempfile
import unittest
from collections import defaultdict
from pathlib import Path

from vectors import add, scaled, subtract, unit

sys.path.append(str(Path(__file__).parent.parent / "deploy"))
import support  # noqa: E402

__all__ = ["Probe", "ProbeCase", "support"]

MARKER_RADIUS = 0.001
TOLERANCE = 0.002
ORIGIN = (0, 0, 0)
# It takes in every marker, from a centre that none is at.
EVERYWHERE = {"center": [3, 4, 12], "radius": 100}
# Small overlaps take a query for each marker, so only some of the times get them.
TOUCH_EVERY = 3


def microseconds(seconds):
    return round(seconds * 1e6)


class Probe:
    """A marker is a (joint, offset). `poses` has the fields of `Pose` messages, by their time in seconds."""

    def __init__(self, file, markers, **rig):
        self.file = file
        self.markers = markers
        # The last body has every marker, as a game's would.
        bodies = [[marker] for marker in markers] + [markers]
        self._actors = range(1, len(bodies) + 1)
        self._ruleset = {
            "rigs": [_rig(f"rig{actor}", file.stem, body) | rig for actor, body in enumerate(bodies, start=1)],
            "archetypes": [{"id": f"body{actor}", "rig": f"rig{actor}"} for actor in self._actors]}

    def locate(self, poses, times, rewind_s=0, problems=None):
        """For each time, the position of each marker. Each is asked for `rewind_s` later.

        There must be no `Problem`, unless a list is given to put the first actor's in.
        """
        answers, met = self._ask(poses, [(time, EVERYWHERE) for time in times], rewind_s)
        if problems is None:
            assert not met, met[0]
        else:
            problems += [problem for problem in met if problem.get("actor_id") == self._actors[0]]
        positions = [{marker: _center(found[actor]) for actor, marker in enumerate(self.markers, start=1)}
                     for found in answers]
        self._touch(poses, dict(list(zip(times, positions, strict=True))[::TOUCH_EVERY]), rewind_s)
        return positions

    def _touch(self, poses, positions, rewind_s):
        """A small query misses a body whose bounds are too tight for its pose, where a large one would not."""
        spheres = [(time, {"center": position, "radius": MARKER_RADIUS})
                   for time, markers in positions.items() for position in markers.values()]
        answers = iter(self._ask(poses, spheres, rewind_s)[0])
        for time in positions:
            for actor, marker in enumerate(self.markers, start=1):
                missed = {actor, self._actors[-1]} - next(answers).keys()
                assert not missed, f"At {time} s, a small overlap at {marker} misses actors {missed}"

    def _ask(self, poses, spheres, rewind_s):
        """What each (time, sphere) finds, by actor, and all the problems."""
        frames = defaultdict(lambda: defaultdict(list))
        frames[0]["spawns"] = [{"actor_id": actor, "archetype": f"body{actor}"} for actor in self._actors]
        for time, pose in poses.items():
            frames[microseconds(time)]["poses"] = [pose | {"actor_id": actor} for actor in self._actors]
        for i, (time, sphere) in enumerate(spheres, start=1):
            command = {"id": i, "client_time_us": microseconds(time), "query": {"overlap": sphere}}
            frames[microseconds(time + rewind_s)]["commands"].append(command)
        results = self._simulate([frames[time] | {"time_us": time} for time in sorted(frames)])
        verdicts = sorted((verdict for result in results for verdict in result.get("verdicts", [])),
                          key=lambda verdict: int(verdict["command_id"]))
        assert [verdict["outcome"] for verdict in verdicts] == ["OUTCOME_ACCEPTED"] * len(spheres), verdicts
        answers = [{found["actor_id"]: found for found in verdict["query"].get("found", [])} for verdict in verdicts]
        return answers, [problem for result in results for problem in result.get("problems", [])]

    def _simulate(self, frames):
        content = self.file.parent.parent
        request = content / "request.json"
        request.write_text(json.dumps({"setup": {"ruleset": self._ruleset}, "frames": frames}))
        result = subprocess.run([support.binary(), "simulate", request, "--content", content], capture_output=True,
                                text=True, check=False, env=support.environment(), timeout=support.PATIENCE_SECONDS)
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)["results"]


def _rig(name, character, markers):
    return {"id": name, "character": character, "bones": list(dict.fromkeys(joint for joint, _ in markers)),
            "hitboxes": [{"name": f"marker{i}", "bone": joint, "sphere": {"center": offset, "radius": MARKER_RADIUS}}
                         for i, (joint, offset) in enumerate(markers)]}


def _center(found):
    """An overlap finds the point of a marker that is nearest to its own centre."""
    point = [found["point"].get(axis, 0) for axis in "xyz"]
    return add(point, scaled(unit(subtract(point, EVERYWHERE["center"])), MARKER_RADIUS))


class ProbeCase(unittest.TestCase):
    def write(self, glb, settings=None):
        """Makes a content folder with one character in it. `settings` is its `CharacterImport`."""
        file = Path(self.enterContext(tempfile.TemporaryDirectory()), "characters", "subject.glb")
        file.parent.mkdir()
        file.write_bytes(glb)
        if settings:
            file.with_suffix(".yaml").write_text(json.dumps(settings))
        return file

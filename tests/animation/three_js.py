"""Asks three.js where a character's markers are."""

import atexit
import functools
import json
import subprocess
from pathlib import Path

from probe import support
from vectors import add, scaled, unit

ORACLE = Path(__file__).parent / "oracle"


def _install():
    pinned = json.loads((ORACLE / "package.json").read_text())["dependencies"]["three"]
    installed = ORACLE / "node_modules/three/package.json"
    if not installed.exists() or json.loads(installed.read_text())["version"] != pinned:
        result = support.run("npm", "ci", "--omit=dev", "--no-audit", "--no-fund", folder=ORACLE)
        assert result.returncode == 0, result.stdout


@functools.cache
def _oracle():
    _install()
    process = subprocess.Popen(["node", ORACLE / "joints.js"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    atexit.register(process.communicate)
    return process


def locate(file, markers, animations, times, masks=(), full_tracks=False, settings=None):
    """As `Probe.locate`. `animations` are `Animation` messages by their time, and `settings` a `CharacterImport`."""
    joints = sorted({joint for joint, _ in markers})
    request = {"file": str(file), "joints": joints, "times": times, "masks": masks, "full_tracks": full_tracks,
               "changes": [animation | {"at_s": time} for time, animation in sorted(animations.items())]}
    print(json.dumps(request), file=_oracle().stdin, flush=True)
    answer = _oracle().stdout.readline()
    assert answer, "joints.js has failed, and says why above"
    return [{(joint, offset): _in_game(pose[joints.index(joint)], offset, settings or {}) for joint, offset in markers}
            for pose in json.loads(answer)]


def _in_game(joint, offset, settings):
    """An offset is along the game's axes, in the joint's space, and no scale changes its length."""
    axes = [("xyz".index(name[-1]), -1 if name[0] == "-" else 1) for name in settings.get("axes", "xyz")]
    point = scaled(joint["position"], settings.get("scale", 1))
    for (axis, sign), length in zip(axes, offset, strict=True):
        if length:
            point = add(point, scaled(unit(joint["axes"][axis]), sign * length))
    return [sign * point[axis] for axis, sign in axes]

"""Skeletons about the size of a person, and clips that move them further than a person could."""

import math
import random
from dataclasses import dataclass

from character_writer import Character, Track
from vectors import about, product, rotate, scaled, unit

JOINT_COUNT = 10
CLIPS = ("a", "b", "c", "d")
INTERPOLATIONS = ("STEP", "LINEAR", "CUBICSPLINE")
# What stands for 1, in each type of normalised integer.
INTEGER_ONES = {"b": 127, "B": 255, "h": 32767, "H": 65535}


@dataclass
class Style:
    """What the characters of one test are like."""

    interpolations: tuple = INTERPOLATIONS
    paths: tuple = ("translation", "rotation", "scale")
    # The chance that a clip has any one track.
    coverage: float = 1
    # The least and most between two keys of a rotation.
    key_degrees: tuple = (0, 90)
    flips_signs: bool = False
    rotation_code: str = "f"
    # If set, every track has these.
    key_times: tuple = ()
    first_key_s: float = 0
    uneven_scale: bool = False
    negative_scale: bool = False
    # Lengths below the armature are divided by this, as in a file made in centimetres.
    armature_scale: float = 1
    # Every other joint is given by a matrix, and so has no tracks.
    matrices: bool = False


class Maker(random.Random):
    def __init__(self, seed):
        super().__init__(seed)
        self.style = Style()

    def character(self, style):
        self.style = style
        names = [f"joint{i}" for i in range(JOINT_COUNT)]
        joints = {name: self._joint() for name in names}
        for i in range(1, JOINT_COUNT):
            joints[names[i]]["parent"] = self.choice(names[max(i - 3, 0):i])
        armature = {"translation": self._vector(0.5), "rotation": self._rotation(), "scale": [style.armature_scale] * 3}
        if style.matrices:
            joints |= {name: _with_matrix(joints[name]) for name in names[::2]}
            armature = _with_matrix(armature)
        moving = {name: joint for name, joint in joints.items() if "matrix" not in joint}
        return Character(joints, {name: self._clip(moving) for name in CLIPS}, armature)

    def _vector(self, most, size=3):
        return [self.uniform(-most, most) for _ in range(size)]

    def _rotation(self):
        return unit([self.gauss() for _ in range(4)])

    def _translation(self):
        return self._vector(0.25 / self.style.armature_scale)

    def _scale(self):
        scale = [self.uniform(0.7, 1.3) for _ in range(3)]
        if self.style.negative_scale:
            scale = [size * self.choice((1, 1, -1)) for size in scale]
        return scale if self.style.uneven_scale else scale[:1] * 3

    def _joint(self):
        return {"translation": self._translation(), "rotation": self._rotation(), "scale": self._scale()}

    def _clip(self, joints):
        seconds = self.uniform(0.6, 1.5)
        targets = [(name, path) for name in joints for path in self.style.paths]
        chosen = self.sample(targets, math.ceil(self.style.coverage * len(targets)))
        return [self._track(name, path, joints[name], seconds) for name, path in chosen]

    def _track(self, name, path, joint, seconds):
        times = self.style.key_times or self._times(seconds)
        interpolation = self.choice(self.style.interpolations) if len(times) > 1 else "LINEAR"
        code = self.style.rotation_code if path == "rotation" else "f"
        if code != "f":
            values = [self._integer_rotation(code) for _ in times]
        elif path == "rotation":
            values = self._rotations(joint["rotation"], len(times))
        else:
            values = [self._translation() if path == "translation" else self._scale() for _ in times]
        if interpolation == "CUBICSPLINE":
            values = [row for value in values for row in (self._tangent(path), value, self._tangent(path))]
        return Track(name, path, list(times), values, interpolation, code)

    def _times(self, seconds):
        """Each track has its own, and some end before their clip does."""
        times = sorted(self.uniform(0, seconds) for _ in range(self.randint(1, 6)))
        start = times[0] if not self.style.first_key_s and len(times) > 1 else 0
        return [time - start + self.style.first_key_s for time in times]

    def _rotations(self, rest, count):
        rotations = [rest]
        for _ in range(count):
            rotations.append(product(rotations[-1], about(self._vector(1), self.uniform(*self.style.key_degrees))))
        return [scaled(rotation, self.choice((1, -1)) if self.style.flips_signs else 1) for rotation in rotations[1:]]

    def _integer_rotation(self, code):
        """One that rounding leaves at length 1, since three.js would let any other stretch the limb."""
        one = INTEGER_ONES[code]
        while True:
            numbers = [round(one * (abs(x) if code.isupper() else x)) for x in self._rotation()]
            if abs(math.hypot(*numbers) / one - 1) < 2e-5:
                return numbers

    def _tangent(self, path):
        if path == "rotation":
            return self._vector(2, size=4)
        if path == "translation":
            return scaled(self._translation(), 4)
        return self._vector(1) if self.style.uneven_scale else self._vector(1)[:1] * 3


def _with_matrix(node):
    fields = dict(node)
    translation, rotation, (x, y, z) = (fields.pop(path) for path in ("translation", "rotation", "scale"))
    columns = [[*rotate(rotation, axis), 0] for axis in ([x, 0, 0], [0, y, 0], [0, 0, z])] + [[*translation, 1]]
    return fields | {"matrix": [number for column in columns for number in column]}

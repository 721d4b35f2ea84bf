"""The sample character's joints, and the maths to pose them.

All is in the sample game's space: metres and degrees, Z up, facing +X, with +Y to the left.
"""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Vec:
    x: float = 0
    y: float = 0
    z: float = 0

    def __add__(self, other: "Vec") -> "Vec":
        return Vec(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other: "Vec") -> "Vec":
        return self + other * -1

    def __mul__(self, factor: float) -> "Vec":
        return Vec(self.x * factor, self.y * factor, self.z * factor)

    def dot(self, other: "Vec") -> float:
        return self.x * other.x + self.y * other.y + self.z * other.z

    def cross(self, other: "Vec") -> "Vec":
        return Vec(self.y * other.z - self.z * other.y, self.z * other.x - self.x * other.z,
                   self.x * other.y - self.y * other.x)


@dataclass(frozen=True)
class Quat:
    v: Vec = Vec()
    w: float = 1

    def __mul__(self, other: "Quat") -> "Quat":
        return Quat(other.v * self.w + self.v * other.w + self.v.cross(other.v), self.w * other.w - self.v.dot(other.v))

    def inverse(self) -> "Quat":
        return Quat(self.v * -1, self.w)

    def rotate(self, point: Vec) -> Vec:
        return (self * Quat(point, 0) * self.inverse()).v


FORWARD, LEFT, UP = Vec(x=1), Vec(y=1), Vec(z=1)


def about(axis: Vec, degrees: float) -> Quat:
    half = math.radians(degrees) / 2
    return Quat(axis * math.sin(half), math.cos(half))


def pitch_yaw(pitch: float, yaw: float = 0) -> Quat:
    """Tips a bone's +Z forward from straight up, then turns it to the left."""
    return about(UP, yaw) * about(LEFT, pitch)


# As in tools/bots/humanoid.cc, but for the hips, which are where straight legs put the soles on the ground.
UPPER_ARM, FOREARM, THIGH, CALF = 0.29, 0.26, 0.44, 0.43
HIP_HALF_WIDTH = 0.1
ANKLE_HEIGHT = 0.05
HIP_HEIGHT = ANKLE_HEIGHT + CALF + THIGH
# Each side's suffix, and the sign of its Y.
SIDES = {"l": 1, "r": -1}


@dataclass(frozen=True)
class Joint:
    parent: str
    # In the parent's space.
    offset: Vec
    rest: Quat = Quat()


def _joints() -> dict[str, Joint]:
    joints = {"pelvis": Joint("root", UP * HIP_HEIGHT), "spine": Joint("pelvis", UP * 0.14),
              "chest": Joint("spine", UP * 0.18), "neck": Joint("chest", UP * 0.2), "head": Joint("neck", UP * 0.08)}
    for side, sign in SIDES.items():
        clavicle = pitch_yaw(100, 90 * sign)
        hanging = about(FORWARD, 10 * sign) * pitch_yaw(180)
        joints[f"clavicle_{side}"] = Joint("chest", UP * 0.2, clavicle)
        joints[f"upperarm_{side}"] = Joint(f"clavicle_{side}", UP * 0.2, clavicle.inverse() * hanging)
        joints[f"forearm_{side}"] = Joint(f"upperarm_{side}", UP * UPPER_ARM)
        joints[f"hand_{side}"] = Joint(f"forearm_{side}", UP * FOREARM)
    for side, sign in SIDES.items():
        joints[f"thigh_{side}"] = Joint("pelvis", LEFT * HIP_HALF_WIDTH * sign, pitch_yaw(180))
        joints[f"calf_{side}"] = Joint(f"thigh_{side}", UP * THIGH)
        joints[f"foot_{side}"] = Joint(f"calf_{side}", UP * CALF, pitch_yaw(-90))
    return joints


# In the rig's order, which has parents first. Each joint's own +Z runs along its limb.
JOINTS = _joints()


class Pose:
    """It starts at rest. Pose a parent before its children."""

    def __init__(self, hip_height: float = HIP_HEIGHT) -> None:
        self.offsets = {name: joint.offset for name, joint in JOINTS.items()} | {"pelvis": UP * hip_height}
        self.rotations = {name: joint.rest for name, joint in JOINTS.items()}

    def in_root(self, name: str) -> tuple[Vec, Quat]:
        if name == "root":
            return Vec(), Quat()
        position, rotation = self.in_root(JOINTS[name].parent)
        return position + rotation.rotate(self.offsets[name]), rotation * self.rotations[name]

    def bend(self, name: str, pitch: float, twist: float = 0) -> None:
        """In the joint's own space."""
        self.rotations[name] *= pitch_yaw(pitch, twist)

    def point(self, name: str, rotation: Quat) -> None:
        """In the root's space."""
        self.rotations[name] = self.in_root(JOINTS[name].parent)[1].inverse() * rotation

    def reach(self, end: str, target: Vec, straight: Quat, bend_sign: int) -> None:
        """Two-bone IK. `straight` is roughly how the limb lies. A `bend_sign` of 1 is a knee, and -1 an elbow."""
        lower = JOINTS[end].parent
        upper = JOINTS[lower].parent
        upper_length, lower_length = JOINTS[lower].offset.z, JOINTS[end].offset.z
        span = target - self.in_root(upper)[0]
        distance = math.sqrt(span.dot(span))
        axis = straight.rotate(UP).cross(span)
        sine = math.sqrt(axis.dot(axis))
        if sine > 0:
            angle = math.atan2(sine, straight.rotate(UP).dot(span))
            straight = about(axis * (1 / sine), math.degrees(angle)) * straight
        self.point(upper, straight * pitch_yaw(-bend_sign * _corner(upper_length, distance, lower_length)))
        self.point(lower, straight * pitch_yaw(bend_sign * _corner(lower_length, distance, upper_length)))


def _corner(side: float, other_side: float, opposite: float) -> float:
    """A triangle's angle, or 0 if its sides cannot meet."""
    return math.degrees(math.acos(min((side**2 + other_side**2 - opposite**2) / (2 * side * other_side), 1)))

"""The sample character's skin: eight-sided tubes, sized to the hitboxes in rulesets/parts/humanoid.yaml."""

import math
from dataclasses import dataclass, field

from sample_skeleton import JOINTS, SIDES, Pose, Vec

CORNERS = 8


@dataclass(frozen=True)
class Ring:
    """A cross-section, in its joint's space."""

    joint: str
    z: float
    radius_x: float
    radius_y: float
    # The weight of the joint's parent.
    shared: float = 0
    x: float = 0


@dataclass
class Mesh:
    """In the root's space, at rest."""

    positions: list[Vec] = field(default_factory=list)
    weights: list[dict[str, float]] = field(default_factory=list)
    indices: list[int] = field(default_factory=list)

    def add_tube(self, *rings: Ring) -> None:
        first = len(self.positions)
        for ring in rings:
            self._add_ring(ring)
        last = len(self.positions) - CORNERS
        for start in range(first, last, CORNERS):
            for corner in range(CORNERS):
                here, beside = start + corner, start + (corner + 1) % CORNERS
                self.indices += [here, beside, beside + CORNERS, here, beside + CORNERS, here + CORNERS]
        for corner in range(1, CORNERS - 1):
            self.indices += [first, first + corner + 1, first + corner, last, last + corner, last + corner + 1]

    def _add_ring(self, ring: Ring) -> None:
        position, rotation = Pose().in_root(ring.joint)
        weights = {ring.joint: 1 - ring.shared} | ({JOINTS[ring.joint].parent: ring.shared} if ring.shared else {})
        for corner in range(CORNERS):
            angle = math.tau * (corner + 0.5) / CORNERS
            local = Vec(ring.x + ring.radius_x * math.cos(angle), ring.radius_y * math.sin(angle), ring.z)
            self.positions.append(position + rotation.rotate(local))
            self.weights.append(weights)


def body() -> Mesh:
    mesh = Mesh()
    mesh.add_tube(Ring("pelvis", -0.11, 0.07, 0.08), Ring("pelvis", -0.03, 0.13, 0.165),
                  Ring("pelvis", 0.06, 0.135, 0.16), Ring("spine", 0, 0.125, 0.145, shared=0.5),
                  Ring("spine", 0.09, 0.135, 0.15), Ring("chest", 0, 0.15, 0.17, shared=0.5),
                  Ring("chest", 0.13, 0.155, 0.18), Ring("chest", 0.22, 0.1, 0.13),
                  Ring("neck", 0.05, 0.055, 0.055, shared=0.25), Ring("head", 0, 0.055, 0.055, shared=0.5),
                  Ring("head", 0.03, 0.095, 0.09), Ring("head", 0.1, 0.12, 0.115), Ring("head", 0.17, 0.1, 0.095),
                  Ring("head", 0.215, 0.045, 0.045))
    for side in SIDES:
        clavicle, upper_arm, forearm, hand, thigh, calf, foot = (
            f"{name}_{side}" for name in ("clavicle", "upperarm", "forearm", "hand", "thigh", "calf", "foot"))
        mesh.add_tube(Ring(clavicle, 0.05, 0.06, 0.07, shared=0.5), Ring(clavicle, 0.21, 0.07, 0.07),
                      Ring(clavicle, 0.26, 0.035, 0.035))
        mesh.add_tube(Ring(upper_arm, -0.03, 0.04, 0.04, shared=0.25), Ring(upper_arm, 0.05, 0.058, 0.058),
                      Ring(upper_arm, 0.23, 0.05, 0.05), Ring(forearm, 0, 0.048, 0.046, shared=0.5),
                      Ring(forearm, 0.06, 0.047, 0.047), Ring(forearm, 0.22, 0.037, 0.037),
                      Ring(hand, 0, 0.032, 0.032, shared=0.5), Ring(hand, 0.04, 0.053, 0.048),
                      Ring(hand, 0.08, 0.053, 0.048), Ring(hand, 0.11, 0.028, 0.025))
        mesh.add_tube(Ring(thigh, -0.04, 0.07, 0.06, shared=0.5), Ring(thigh, 0.08, 0.09, 0.088),
                      Ring(thigh, 0.36, 0.072, 0.072), Ring(calf, 0, 0.066, 0.064, shared=0.5),
                      Ring(calf, 0.1, 0.064, 0.062), Ring(calf, 0.43, 0.045, 0.045))
        # A foot's +X is down. Each ring touches the ground.
        mesh.add_tube(Ring(foot, -0.06, 0.043, 0.045, x=0.01), Ring(foot, 0.05, 0.049, 0.055, x=0.005),
                      Ring(foot, 0.2, 0.027, 0.05, x=0.025))
    return mesh


def visor() -> Mesh:
    mesh = Mesh()
    mesh.add_tube(Ring("head", 0.075, 0.07, 0.1, x=0.06), Ring("head", 0.13, 0.07, 0.1, x=0.06))
    return mesh

"""Shapes, transforms, and the lines through them that the level tests expect to find."""

import math
from typing import NamedTuple

# From -1 to 1. Each face is counter-clockwise, seen from outside.
CUBE_CORNERS = [(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)]
CUBE_QUADS = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
CUBE_INDICES = [corner for a, b, c, d in CUBE_QUADS for corner in (a, b, c, a, c, d)]

# Counter-clockwise, with every corner on the unit grid.
CONCAVE_OUTLINES = {
    "L": [(0, 0), (4, 0), (4, 2), (2, 2), (2, 4), (0, 4)],
    "U": [(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)],
    "stair": [(0, 0), (4, 0), (4, 1), (3, 1), (3, 2), (2, 2), (2, 3), (1, 3), (1, 4), (0, 4)],
}


class Crossing(NamedTuple):
    """A straight line through a solid, or through a sheet if `entry` is `exit`."""

    start: tuple
    entry: tuple
    exit: tuple
    end: tuple
    surface: str

    @property
    def thickness(self):
        return math.dist(self.entry, self.exit)


def along(axis, through, entry, exit, surface, margin=0.5):
    """Parallel to an axis, through a point. `entry` and `exit` are coordinates on that axis."""
    step = margin if exit > entry else -margin
    places = (entry - step, entry, exit, exit + step)
    return Crossing(*((*through[:axis], place, *through[axis + 1:]) for place in places), surface)


def box_crossings(surface, half=(1, 1, 1)):
    """Into each face of a box at the origin, clear of its diagonals."""
    through = (0.3 * half[0], -0.6 * half[1], 0.1 * half[2])
    return [along(axis, through, side * half[axis], -side * half[axis], surface)
            for axis in range(3) for side in (-1, 1)]


def rotation(axis, degrees):
    """As a quaternion."""
    half_angle = math.radians(degrees) / 2
    return [*(part * math.sin(half_angle) / math.hypot(*axis) for part in axis), math.cos(half_angle)]


def cross(a, b):
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def place(point, *nodes):
    """Applies glTF nodes' scale, rotation and translation, from the innermost node outwards."""
    for node in nodes:
        scaled = [p * s for p, s in zip(point, node.get("scale", (1, 1, 1)), strict=True)]
        *axis, w = node.get("rotation", (0, 0, 0, 1))
        once = cross(axis, scaled)
        twice = cross(axis, once)
        shift = node.get("translation", (0, 0, 0))
        point = tuple(scaled[i] + 2 * w * once[i] + 2 * twice[i] + shift[i] for i in range(3))
    return point


def moved(crossings, move):
    """`move` may be any affine map, since those keep lines straight."""
    return [Crossing(*map(move, crossing[:4]), crossing.surface) for crossing in crossings]


def placed(crossings, *nodes):
    return moved(crossings, lambda point: place(point, *nodes))


def is_inside(point, outline):
    x, y = point
    edges = zip(outline, outline[1:] + outline[:1], strict=True)
    edges_to_the_right = sum((ay > y) != (by > y) and x < ax + (y - ay) * (bx - ax) / (by - ay)
                             for (ax, ay), (bx, by) in edges)
    return edges_to_the_right % 2 == 1


def prism(outline, near, far):
    """Closed, from `near` to `far` in z, with a counter-clockwise outline."""
    edges = zip(outline, outline[1:] + outline[:1], strict=True)
    return [[(*point, far) for point in outline], [(*point, near) for point in reversed(outline)],
            *([(*a, near), (*b, near), (*b, far), (*a, far)] for a, b in edges)]

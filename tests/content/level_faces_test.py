"""A face of many corners is read as drawn."""

import itertools
import math

from fbx_writer import fbx
from level_case import LevelCase, support
from level_shapes import CONCAVE_OUTLINES, along, is_inside, prism
from level_writers import obj

# One point in each cell of the grid, on no line between two corners.
SAMPLES = [(x + 0.37, y + 0.59) for x in range(4) for y in range(4)]


def in_plane(axis, depth, point):
    """The axes after `axis`, in turn, are the point's x and y."""
    coordinates = (depth, *point)
    return tuple(coordinates[(i - axis) % 3] for i in range(3))


def spellings(outline):
    """From every starting corner, in both windings."""
    return [(outline[first:] + outline[:first])[::step] for first in range(len(outline)) for step in (1, -1)]


class Faces(LevelCase):
    def assert_as_drawn(self, outline, name="a.obj", writer=obj, axes=range(3)):
        """Each spelling in each plane is a face at its own depth, clear of the other planes' faces."""
        faces, crossings, clear = [], [], []
        for axis, (i, corners) in itertools.product(axes, enumerate(spellings(outline))):
            depth = 10 + 2 * i
            faces.append([in_plane(axis, depth, corner) for corner in corners])
            for sample in SAMPLES:
                line = along(axis, in_plane(axis, depth, sample), depth, depth, "wood")
                if is_inside(sample, outline):
                    crossings.append(line)
                else:
                    clear.append((line.start, line.end))
        level = self.write(name, writer(faces))
        self.summary(level)
        self.assert_struck(level, crossings, clear)

    def test_a_notch_stays_open(self):
        for name, outline in CONCAVE_OUTLINES.items():
            with self.subTest(name):
                self.assert_as_drawn(outline)

    def test_a_notch_stays_open_in_an_fbx_file(self):
        self.assert_as_drawn(CONCAVE_OUTLINES["L"], "a.fbx", fbx)

    def test_a_concave_quad(self):
        self.assert_as_drawn([(0, 0), (4, 0), (1, 1), (0, 4)])

    def test_straight_and_repeated_corners(self):
        self.assert_as_drawn([(0, 0), (2, 0), (4, 0), (4, 2), (2, 2), (2, 2), (2, 3), (2, 4), (0, 4), (0, 2)], axes=[2])

    def test_a_window_that_a_seam_joins_to_the_edge(self):
        self.assert_as_drawn([(0, 0), (4, 0), (4, 4), (0, 4), (0, 0), (1, 1), (1, 3), (3, 3), (3, 1), (1, 1)], axes=[2])

    def test_a_wall_with_concave_sides_is_closed_and_faces_outwards(self):
        outline = CONCAVE_OUTLINES["stair"]
        faces, crossings = [], []
        for i, corners in enumerate(spellings(outline)[::2]):
            faces += prism(corners, 5 * i, 5 * i + 2)
            crossings += [along(2, (*sample, 0), 5 * i, 5 * i + 2, "wood")
                          for sample in SAMPLES if is_inside(sample, outline)]
        self.assert_solid(self.write("a.obj", obj(faces)), crossings)

    def test_a_face_of_two_thousand_corners(self):
        def arc(radius):
            return [(radius * math.cos(i / 200), radius * math.sin(i / 200), 0) for i in range(1000)]

        curved_road = arc(10_000) + arc(9000)[::-1]
        self.assertIn("OK: 1998 triangles", self.summary(self.write("a.obj", obj([curved_road]))))

    def test_a_byte_order_mark_where_two_files_were_joined_loses_no_vertex(self):
        first = "\ufeffv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
        second = "\ufeffv 0 0 5\nv 1 0 5\nv 0 1 5\nv 90 90 90\nf 4 5 6\n"
        self.assert_bounds(self.write("a.obj", first + second), (0, 0, 0), (1, 1, 5))

    def test_a_face_that_crosses_itself_is_warned_of(self):
        face = [(0, 0, 0), (4, 0, 0), (0, 4, 0), (2, 5, 0), (4, 4, 0)]
        self.assert_warns(self.write("a.obj", obj([face])), "crosses itself", "line 7")


if __name__ == "__main__":
    support.main()

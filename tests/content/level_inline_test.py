"""The spheres, capsules and hulls of a level that a match sends with its setup."""

import random

from level_case import LevelCase, support
from level_shapes import CUBE_CORNERS, along, box_crossings, place, placed, rotation

NODE = {"translation": [5, -3, 2], "rotation": rotation((1, 2, 3), 40)}


def hull(points):
    return {"hulls": [{"vertices": [coordinate for point in points for coordinate in point], "surface": "rock"}]}


class Inline(LevelCase):
    def test_a_sphere(self):
        level = {"spheres": [{"sphere": {"center": [10, 0, 0], "radius": 5}, "surface": "rock"}]}
        self.assert_solid(level, [along(0, (0, 0, 0), 5, 15, "rock"), along(1, (13, 0, 0), 4, -4, "rock")],
                          [((14, -9, 4), (14, 9, 4))])

    def test_a_capsule(self):
        capsule = {"a": place((0, -4, 0), NODE), "b": place((0, 4, 0), NODE), "radius": 5}
        crossings = [along(0, (0, 2, 3), -4, 4, "bark"), along(1, (3, 0, 0), 8, -8, "bark"),
                     along(2, (0, 8, 0), -3, 3, "bark")]
        self.assert_solid({"capsules": [{"capsule": capsule, "surface": "bark"}]}, placed(crossings, NODE),
                          [(place((-9, 8, 4), NODE), place((9, 8, 4), NODE))])

    def test_a_hull_of_points_in_any_order_with_some_inside_and_some_twice(self):
        generator = random.Random(1)
        inside = [[generator.uniform(-1, 1) for _ in range(3)] for _ in range(50)]
        points = CUBE_CORNERS * 2 + [(1, 0, 0), (1, 1, 0)] + inside
        generator.shuffle(points)
        self.assert_solid(hull(place(point, NODE) for point in points), placed(box_crossings("rock"), NODE),
                          [(place((1.01, -3, 0), NODE), place((1.01, 3, 0), NODE))])

    def test_a_flat_hull_is_a_sheet(self):
        level = hull([(0, 0, 1), (4, 4, 1), (4, 0, 1), (3, 1, 1)])
        self.assert_struck(level, [along(2, (3, 2, 0), 1, 1, "rock")], [((1, 2, 0), (1, 2, 2))])

    def test_each_kind_keeps_its_surface_among_the_others(self):
        level = hull(CUBE_CORNERS) | {
            "blocks": [{"box": {"center": [10, 0, 0], "half_extents": [1, 1, 1]}, "surface": "brick"}],
            "spheres": [{"sphere": {"center": [20, 0, 0], "radius": 1}, "surface": "glass"}],
            "capsules": [{"capsule": {"a": [30, -1, 0], "b": [30, 1, 0], "radius": 1}, "surface": "bark"}]}
        self.assert_solid(level, [along(2, (10 * i, 0, 0), -1, 1, surface)
                                  for i, surface in enumerate(("rock", "brick", "glass", "bark"))])

    def test_refusals(self):
        cases = [({"spheres": [{"sphere": {"radius": 0}}]}, "spheres[0]", "radius"),
                 ({"capsules": [{"capsule": {"b": [1, 0, 0]}}]}, "capsules[0]", "radius"),
                 (hull([(0, 0, 0), (1, 1, 1), (2, 2, 2)]), "hulls[0]", "one line"),
                 (hull([(0, 0, 0, 0)]), "hulls[0]", "threes"),
                 (hull([(0, 0, 0), (1, 0, 0), (0, 2e9, 0)]), "hulls[0]", "1e9"),
                 (hull((i, i % 7, i % 11) for i in range(4097)), "hulls[0]", "4096")]
        for level, *phrases in cases:
            with self.subTest(phrases):
                self.assert_refused(level, *phrases)


if __name__ == "__main__":
    support.main()

"""What `hindsight check` prints of a level, and what `--strict` makes of its warnings."""

import json
import re

from level_case import LevelCase, support
from level_writers import Gltf, cube_gltf, obj

FLOOR = [(-2, 0, 3), (4, 0, 3), (4, 0.5, -1), (-2, 0.5, -1)]


def visible_and_collision():
    gltf = cube_gltf()
    gltf.collider(gltf.body("Wall"), "box", {})
    return gltf.glb()


class Summary(LevelCase):
    def lines(self, level):
        return re.sub(r"hash [0-9a-f]{16}$", "hash HASH", self.summary(level), flags=re.MULTILINE).splitlines()

    def test_bounds_and_surfaces_are_those_after_the_settings(self):
        text = obj([FLOOR[:3]], "Brick") + obj([FLOOR], "Planks") + obj([[(0, 90, 0), *FLOOR[:2]]], "Sky")
        settings = {"scale": 100, "axes": ["x", "-z", "y"], "surfaces": {"Planks": "wood"}, "ignore_materials": ["Sky"]}
        self.assertEqual(self.lines(self.write("a.obj", text, settings)),
                         ["OK: 3 triangles, hash HASH",
                          "  bounds: [-200, -300, 0] to [400, 100, 50], size [600, 400, 50]",
                          '  surfaces: "wood" (2), "Brick" (1)'])

    def test_solids_are_counted_by_kind(self):
        gltf = Gltf()
        crates = gltf.body("Crates")
        gltf.collider(crates, "box", {"size": [2, 2, 2]})
        gltf.collider(crates, "box", {"size": [2, 2, 2]}, translation=[-5, 0, 0])
        gltf.collider(crates, "sphere", {"radius": 3})
        gltf.collider(gltf.body("Tree"), "capsule", {"radius": 1, "height": 10})
        self.assertEqual(self.lines(self.write("a.glb", gltf.glb())),
                         ["OK: 0 triangles, 2 blocks, 1 capsule, 1 sphere, hash HASH",
                          "  bounds: [-6, -5, -3] to [3, 5, 3], size [9, 10, 6]",
                          '  surfaces: "Crates" (3), "Tree" (1)'])

    def test_terrain_is_given_as_columns_by_rows(self):
        heightmap = {"file": "a.r16", "columns": 3, "rows": 2, "column_step": [2, 0, 0], "row_step": [0, 0, 5],
                     "height_step": [0, 7, 0], "surface": "grass"}
        level = self.write("a.yaml", json.dumps({"heightmaps": [heightmap]}), beside={"a.r16": bytes(10) + b"\xff\xff"})
        self.assertEqual(self.lines(level),
                         ["OK: 0 triangles, 3 x 2 heights, hash HASH",
                          "  bounds: [0, 0, 0] to [4, 7, 5], size [4, 7, 5]",
                          '  surfaces: "grass" (4)'])


class Warnings(LevelCase):
    def test_a_warning_is_on_standard_error_and_strict_makes_it_an_error(self):
        level = self.write("a.glb", visible_and_collision())
        for path in (level, level.parent.parent):
            with self.subTest(path.name):
                lenient = self.hindsight("check", path)
                self.assertEqual(lenient.returncode, 0)
                self.assertRegex(lenient.stderr, r"a\.glb: warning: .*geometry")
                self.assertNotIn("warning", lenient.stdout)
                strict = self.hindsight("check", "--strict", path)
                self.assertEqual(strict.returncode, 1)
                self.assertRegex(strict.stderr, r"a\.glb: .*geometry")

    def test_strict_passes_once_the_warning_is_settled(self):
        result = self.hindsight("check", "--strict", self.write("a.glb", visible_and_collision(), {"geometry": "BOTH"}))
        self.assertEqual((result.returncode, result.stderr), (0, ""))

    def test_several_scenes_with_no_default(self):
        gltf = cube_gltf()
        gltf.add("scenes", {"nodes": [0]})
        del gltf.json["scene"]
        self.assert_warns(self.write("a.glb", gltf.glb()), "several scenes")

    def test_collision_shapes_that_are_not_read(self):
        gltf = cube_gltf()
        gltf.use("KHR_physics_rigid_bodies")
        self.assert_warns(self.write("a.glb", gltf.glb()), "KHR_physics_rigid_bodies")

    def test_a_collision_shape_with_no_area(self):
        gltf = Gltf()
        body = gltf.body("Wall")
        gltf.collider(body, "box", {})
        gltf.collider(body, "sphere", {"radius": 0}, name="Dot")
        self.assert_warns(self.write("a.glb", gltf.glb()), '"Dot"', "no area")


if __name__ == "__main__":
    support.main()

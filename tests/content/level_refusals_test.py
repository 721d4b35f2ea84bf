"""A mesh that cannot be read right is refused, with its name and the true cause."""

import math
import struct

from level_case import LevelCase, support
from level_shapes import CUBE_CORNERS, CUBE_INDICES
from level_writers import COMPONENT_TYPES, LINES, Gltf, cube_gltf, obj

TRIANGLE = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]


def skinned_gltf():
    gltf = cube_gltf()
    skin = gltf.add("skins", {"joints": [gltf.node(name="Hips")]})
    gltf.node(name="Hero", mesh=gltf.cube("cloth"), skin=skin, translation=[10, 0, 0])
    return gltf


class Unsupported(LevelCase):
    def test_an_unknown_required_extension(self):
        gltf = cube_gltf()
        gltf.use("ACME_bent_walls", required=True)
        self.assert_refused(self.write("a.glb", gltf.glb()), "a.glb", '"ACME_bent_walls"')

    def test_a_later_version_of_gltf(self):
        gltf = cube_gltf()
        gltf.json["asset"]["version"] = "3.0"
        self.assert_refused(self.write("a.gltf", gltf.text()), "version 2")

    def test_no_triangles(self):
        lines = Gltf()
        lines.node(mesh=lines.cube(mode=LINES))
        levels = {"empty": self.write("a.glb", Gltf().glb()),
                  "lines": self.write("a.glb", lines.glb()),
                  "vertices": self.write("a.obj", "v 0 0 0\nv 1 0 0\nl 1 2\n"),
                  "no area": self.write("a.obj", obj([[(0, 0, 0), (1, 1, 1), (2, 2, 2)]])),
                  "ignored": self.write("a.obj", obj([TRIANGLE]), {"ignore_materials": ["wood"]})}
        for name, level in levels.items():
            with self.subTest(name):
                self.assert_refused(level, level.name, "no triangles")

    def test_a_skinned_mesh(self):
        self.assert_refused(self.write("a.glb", skinned_gltf().glb()), '"Hero" is skinned', '"cloth"')

    def test_a_skinned_mesh_may_be_ignored(self):
        level = self.write("a.glb", skinned_gltf().glb(), {"ignore_materials": ["cloth"]})
        self.assert_bounds(level, (-1, -1, -1), (1, 1, 1))

    def test_a_curved_surface(self):
        self.assert_refused(self.write("a.obj", obj([TRIANGLE]) + "surf 0 1 0 1 1 2 3 1\n"), "line 6", "curved")

    def test_a_collision_shape_that_is_unknown_or_impossible(self):
        for kind, sizes, phrase in (("heightmap", {}, '"heightmap"'), ("sphere", {"radius": -1}, "out of range"),
                                    ("box", {"size": [1, 1e12, 1]}, "out of range")):
            with self.subTest(kind):
                gltf = Gltf()
                gltf.collider(gltf.body("Body"), kind, sizes, name="Ground")
                self.assert_refused(self.write("a.glb", gltf.glb()), '"Ground"', phrase)

    def test_collision_shapes_alone_where_there_are_none(self):
        for name, content in (("a.glb", cube_gltf().glb()), ("a.obj", obj([TRIANGLE]))):
            with self.subTest(name):
                self.assert_refused(self.write(name, content, {"geometry": "COLLISION"}), "collision shapes")

    def test_settings_with_no_mesh(self):
        self.assert_refused(self.write("a.yaml", "scale: 100"), "no mesh")


class Damaged(LevelCase):
    def test_a_file_that_is_cut_short(self):
        gltf = cube_gltf()
        self.assert_refused(self.write("a.glb", gltf.glb()[:-10]), "a.glb", "cut short")
        self.assert_refused(self.write("a.gltf", gltf.text()[:-10]), "a.gltf", "damaged")
        self.assert_refused(self.write("a.gltf", gltf.text("a.bin"), beside={"a.bin": gltf.buffer[:-10]}), "cut short")

    def test_a_buffer_that_is_not_there(self):
        gltf = cube_gltf()
        self.assert_refused(self.write("a.gltf", gltf.text("gone.bin")), '"gone.bin" is missing')
        self.assert_refused(self.write("a.gltf", gltf.text("data:;base64,?")), "base64")
        pointer = {"a.bin": "version https://git-lfs.github.com/spec/v1\n"}
        self.assert_refused(self.write("a.gltf", gltf.text("a.bin"), beside=pointer), '"a.bin"', "git lfs pull")

    def test_json_that_is_not_gltf(self):
        self.assert_refused(self.write("a.gltf", '{"weapons": []}'), "not a glTF file")

    def test_a_field_that_is_wrong(self):
        cases = [("nodes", {"children": [0]}, '"Wall" is inside itself'),
                 ("nodes", {"children": [7]}, "no node 7"),
                 ("nodes", {"mesh": 7}, "no mesh 7"),
                 ("nodes", {"mesh": 1 << 32}, "damaged"),
                 ("nodes", {"mesh": "0"}, "damaged"),
                 ("nodes", {"translation": [1, 2]}, "wrong length"),
                 ("nodes", {"translation": ["1", "2", "3"]}, "damaged"),
                 ("nodes", {"translation": [2e9, 0, 0]}, "1e9"),
                 ("accessors", {"count": 9}, "too short"),
                 ("accessors", {"count": 7}, "fewer vertices"),
                 ("accessors", {"type": "VEC2"}, "wrong type"),
                 ("bufferViews", {"byteOffset": 1 << 40}, "cut short")]
        for kind, fields, phrase in cases:
            with self.subTest(fields):
                gltf = cube_gltf(name="Wall")
                gltf.json[kind][0] |= fields
                self.assert_refused(self.write("a.glb", gltf.glb()), "a.glb", phrase)

    def test_a_vertex_that_is_not_a_number(self):
        gltf = cube_gltf()
        gltf.buffer = struct.pack("<f", math.nan) + gltf.buffer[4:]
        self.assert_refused(self.write("a.glb", gltf.glb()), "not finite")

    def test_a_sparse_accessor_that_reaches_past_its_end(self):
        gltf = Gltf()
        gltf.node(mesh=gltf.mesh(gltf.accessor(CUBE_CORNERS, sparse=gltf.sparse({8: (0, 0, 0)})), CUBE_INDICES))
        self.assert_refused(self.write("a.glb", gltf.glb()), "damaged", "accessor 0")

    def test_instance_attributes_that_differ_in_number(self):
        gltf = Gltf()
        gltf.instances(gltf.cube(), TRANSLATION=gltf.accessor(TRIANGLE), SCALE=gltf.accessor([(1, 1, 1)]))
        self.assert_refused(self.write("a.glb", gltf.glb()), "differ in number")


class TooLarge(LevelCase):
    def test_instances_that_multiply_past_the_limit(self):
        gltf = Gltf()
        mesh = gltf.mesh(TRIANGLE, [0, 1, 2] * 5000)
        gltf.instances(mesh, TRANSLATION=gltf.accessor([(i, 0, 0) for i in range(4001)]))
        self.assert_refused(self.write("a.glb", gltf.glb()), "20000000 primitives", "instance")

    def test_a_billion_instances_in_a_sparse_accessor(self):
        gltf = Gltf()
        accessor = {"componentType": COMPONENT_TYPES["f"], "type": "VEC3", "count": 10**9,
                    "sparse": gltf.sparse({0: (1, 2, 3)})}
        gltf.instances(gltf.cube(), TRANSLATION=gltf.add("accessors", accessor))
        self.assert_refused(self.write("a.glb", gltf.glb()), "20000000 primitives")

    def test_nodes_that_double_at_each_level(self):
        gltf = cube_gltf()
        for child in range(40):
            gltf.json["scenes"][0]["nodes"] = [gltf.add("nodes", {"children": [child, child]})]
        self.assert_refused(self.write("a.glb", gltf.glb()), "node")

    def test_a_convex_shape_of_too_many_points(self):
        gltf = Gltf()
        mesh = gltf.mesh([(i, i % 7, i % 11) for i in range(4098)])
        gltf.collider(gltf.body("Body"), "convex", {"mesh": mesh}, name="Rock")
        self.assert_refused(self.write("a.glb", gltf.glb()), '"Rock"', "4096 points")

    def test_a_face_of_too_many_corners(self):
        corners = 20_000
        circle = [(1e4 * math.cos(math.tau * i / corners), 1e4 * math.sin(math.tau * i / corners), 0)
                  for i in range(corners)]
        self.assert_refused(self.write("a.obj", obj([circle])), "too many corners")

    def test_a_file_over_the_size_limit(self):
        level = self.write("a.glb", cube_gltf().glb())
        with level.open("ab") as file:
            file.truncate((2 << 30) + 1)
        self.assert_refused(level, "2048 MiB")


if __name__ == "__main__":
    support.main()

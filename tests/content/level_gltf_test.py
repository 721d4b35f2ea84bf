"""A glTF file's nodes, instances, accessors and buffers put each wall where the file says."""

import itertools
import struct

from level_case import LevelCase, support
from level_shapes import CUBE_CORNERS, CUBE_INDICES, CUBE_QUADS, along, box_crossings, place, placed, rotation
from level_writers import FAN, LINES, POINTS, STRIP, Gltf, cube_gltf

CUBE = box_crossings("wood")
PARENT = {"translation": [5, -3, 2], "rotation": rotation((1, 2, 3), 40), "scale": [2, 1, 1.5]}
INSTANCES = [{"translation": [10, 0, 0], "rotation": rotation((0, 1, 0), 30), "scale": [0.25, 2, 3]},
             {"translation": [20, 5, 0], "rotation": rotation((1, 1, 0), 200), "scale": [1, 1, 1]},
             {"translation": [30, 0, -4], "rotation": rotation((0, 0, 1), 75), "scale": [-1, 0.5, 2]}]


class Nodes(LevelCase):
    def test_a_cube_that_is_inside_out_fails_the_measure_of_thickness(self):
        gltf = Gltf()
        gltf.node(mesh=gltf.mesh(CUBE_CORNERS, CUBE_INDICES[::-1]))
        with self.assertRaisesRegex(AssertionError, "the thickness of"):
            self.assert_solid(self.write("a.glb", gltf.glb()), CUBE)

    def test_nested_nodes_keep_faces_outwards_however_many_mirror(self):
        gltf = Gltf()
        cube = gltf.cube()
        crossings = []
        for i, (outer, inner) in enumerate(itertools.product((1, -1), repeat=2)):
            parent = PARENT | {"translation": [0, 50 * i, 0], "scale": [2, outer, 1.5]}
            child = INSTANCES[0] | {"scale": [0.25, 2, 3 * inner]}
            gltf.node(gltf.node(**parent), mesh=cube, **child)
            crossings += placed(CUBE, child, parent)
        self.assert_solid(self.write("a.glb", gltf.glb()), crossings)

    def test_a_matrix_is_in_columns(self):
        gltf = cube_gltf(matrix=[0, 2, 0, 0, -3, 0, 0, 0, 0, 0, 4, 0, 10, 20, 30, 1])
        same = {"translation": [10, 20, 30], "rotation": rotation((0, 0, 1), 90), "scale": [2, 3, 4]}
        self.assert_solid(self.write("a.glb", gltf.glb()), placed(CUBE, same))

    def test_only_the_default_scene_is_read(self):
        gltf = cube_gltf()
        gltf.add("nodes", {"mesh": 0, "translation": [-10, 0, 0]})
        gltf.json["scene"] = gltf.add("scenes", {"nodes": [gltf.add("nodes", {"mesh": 0, "translation": [10, 0, 0]})]})
        self.assert_bounds(self.write("a.glb", gltf.glb()), (9, -1, -1), (11, 1, 1))

    def test_an_animated_node_is_at_rest(self):
        gltf = cube_gltf()
        sampler = {"input": gltf.accessor([0, 1]), "output": gltf.accessor([(5, 0, 0), (9, 0, 0)])}
        gltf.add("animations", {"samplers": [sampler],
                                "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]})
        self.assert_bounds(self.write("a.glb", gltf.glb()), (-1, -1, -1), (1, 1, 1))


class Instances(LevelCase):
    def test_each_is_placed_under_its_node_and_none_is_at_the_node_itself(self):
        gltf = Gltf()
        attributes = {key.upper(): gltf.accessor([instance[key] for instance in INSTANCES]) for key in INSTANCES[0]}
        own = {"translation": [0, 7, 0], "rotation": rotation((1, 0, 0), 90)}
        node = gltf.instances(gltf.cube(), gltf.node(**PARENT), **attributes)
        gltf.json["nodes"][node] |= own
        crossings = [crossing for instance in INSTANCES for crossing in placed(CUBE, instance, own, PARENT)]
        phantom = (place((-2, 0, 0), own, PARENT), place((2, 0, 0), own, PARENT))
        self.assert_solid(self.write("a.glb", gltf.glb()), crossings, [phantom])

    def test_a_rotation_may_be_quantised_and_an_attribute_may_be_absent(self):
        gltf = Gltf()
        turn = rotation((1, -2, 3), 50)
        gltf.instances(gltf.cube(), ROTATION=gltf.accessor([[round(32767 * q) for q in turn]], "h", normalized=True))
        self.assert_solid(self.write("a.glb", gltf.glb()), placed(CUBE, {"rotation": turn}))

    def test_a_child_of_the_node_is_not_repeated(self):
        gltf = Gltf()
        node = gltf.instances(gltf.cube(), TRANSLATION=gltf.accessor([(10, 0, 0), (20, 0, 0)]))
        gltf.node(node, mesh=gltf.cube("brick"))
        self.assertIn('"wood" (24), "brick" (12)', self.summary(self.write("a.glb", gltf.glb())))


class Accessors(LevelCase):
    def test_every_type_of_quantised_position(self):
        gltf = Gltf()
        crossings = []
        ranges = {"b": (-127, 127), "B": (51, 255), "h": (-32767, 32767), "H": (13107, 65535)}
        for i, ((code, (low, high)), normalized) in enumerate(itertools.product(ranges.items(), (False, True))):
            corners = [tuple(high if part > 0 else low for part in corner) for corner in CUBE_CORNERS]
            mesh = gltf.mesh(gltf.accessor(corners, code, normalized=normalized), CUBE_INDICES)
            scale = 2 / (high - low) * (high if normalized else 1)
            centre = (high + low) / (high - low)
            gltf.node(mesh=mesh, scale=[scale] * 3, translation=[10 * i - centre, -centre, -centre])
            crossings += placed(CUBE, {"translation": [10 * i, 0, 0]})
        gltf.use("KHR_mesh_quantization", required=True)
        self.assert_solid(self.write("a.glb", gltf.glb()), crossings)

    def test_every_way_to_list_triangles(self):
        gltf = Gltf()
        strip = [3, 7, 1, 5, 4, 7, 6, 3, 2, 1, 0, 4, 2, 6]
        ways = [[gltf.cube(index_code=code)] for code in "BHI"]
        ways += [[gltf.mesh([CUBE_CORNERS[index] for index in CUBE_INDICES])],
                 [gltf.mesh(CUBE_CORNERS, [index ^ 4 for index in strip], mode=STRIP)],
                 [gltf.mesh([CUBE_CORNERS[index] for index in quad], mode=FAN) for quad in CUBE_QUADS]]
        crossings = []
        for i, meshes in enumerate(ways):
            for mesh in meshes:
                gltf.node(mesh=mesh, translation=[10 * i, 0, 0])
            crossings += placed(CUBE + placed(CUBE, {"scale": [-1, -1, -1]}), {"translation": [10 * i, 0, 0]})
        self.assert_solid(self.write("a.glb", gltf.glb()), crossings)

    def test_points_and_lines_are_dropped(self):
        gltf = cube_gltf()
        for mode in (POINTS, LINES):
            gltf.node(mesh=gltf.cube(mode=mode), translation=[10, 0, 0])
        self.assert_bounds(self.write("a.glb", gltf.glb()), (-1, -1, -1), (1, 1, 1))

    def test_interleaved_positions(self):
        gltf = Gltf()
        view = gltf.view(b"".join(struct.pack("<5f", 77, 88, *corner) for corner in CUBE_CORNERS), byteStride=20)
        gltf.node(mesh=gltf.mesh(gltf.accessor(CUBE_CORNERS, bufferView=view, byteOffset=8), CUBE_INDICES))
        self.assert_solid(self.write("a.glb", gltf.glb()), CUBE)

    def test_a_sparse_accessor_replaces_stored_points_or_zeros(self):
        gltf = Gltf()
        stretched = gltf.sparse({i: (3, y, z) for i, (x, y, z) in enumerate(CUBE_CORNERS) if x > 0})
        gltf.node(mesh=gltf.mesh(gltf.accessor(CUBE_CORNERS, sparse=stretched), CUBE_INDICES))
        all_but_the_origin = {i: (x + 1, y + 1, z + 1) for i, (x, y, z) in enumerate(CUBE_CORNERS) if i > 0}
        accessor = gltf.accessor(CUBE_CORNERS, sparse=gltf.sparse(all_but_the_origin))
        del gltf.json["accessors"][accessor]["bufferView"]
        gltf.node(mesh=gltf.mesh(accessor, CUBE_INDICES), translation=[9, -1, -1])
        crossings = [along(0, (0, 0.2, 0.5), 3, -1, "wood"), *placed(CUBE, {"translation": [10, 0, 0]})]
        self.assert_solid(self.write("a.glb", gltf.glb()), crossings)

    def test_morph_weights_are_the_nodes_or_else_the_meshs(self):
        gltf = Gltf()
        widen = gltf.accessor([(2 * x, 0, 0) for x, _, _ in CUBE_CORNERS])
        lift = gltf.accessor([(0, 4, 0)] * len(CUBE_CORNERS))
        mesh = gltf.cube(targets=[{"POSITION": widen}, {"POSITION": lift}])
        gltf.json["meshes"][mesh]["weights"] = [0.5, 0]
        gltf.node(mesh=mesh)
        gltf.node(mesh=mesh, weights=[1, 0.25], translation=[0, 0, 10])
        gltf.node(mesh=mesh, weights=[0, 0], translation=[0, 0, 20])
        expected = [{"scale": [2, 1, 1]}, {"scale": [3, 1, 1], "translation": [0, 1, 10]}, {"translation": [0, 0, 20]}]
        self.assert_solid(self.write("a.glb", gltf.glb()), [c for node in expected for c in placed(CUBE, node)])


class Files(LevelCase):
    def test_a_buffer_reads_the_same_wherever_it_is(self):
        gltf = cube_gltf()
        expected = self.hash_of(self.write("a.glb", gltf.glb()))
        self.assertEqual(self.hash_of(self.write("a.gltf", gltf.text())), expected)
        files = {"a.bin": "a.bin", "data/my%20w%C3%A4ll.bin": "data/my wäll.bin", "100% a+b.bin": "100% a+b.bin",
                 "a%20b.bin": "a%20b.bin"}
        for uri, name in files.items():
            with self.subTest(uri):
                level = self.write("a.gltf", gltf.text(uri), beside={name: gltf.buffer})
                self.assertEqual(self.hash_of(level), expected)

    def test_a_buffers_path_may_have_backslashes(self):
        gltf = cube_gltf()
        level = self.write("a.gltf", gltf.text("data\\a.bin"), beside={"data/a.bin": gltf.buffer})
        self.assert_bounds(level, (-1, -1, -1), (1, 1, 1))

    def test_a_name_may_be_null(self):
        gltf = cube_gltf(name=None)
        gltf.json["materials"][0]["name"] = None
        self.assert_struck(self.write("a.glb", gltf.glb()), box_crossings(""))

    def test_textures_and_lights_are_not_needed(self):
        gltf = cube_gltf()
        gltf.json |= {"images": [{"uri": "missing.png"}, {"bufferView": gltf.view(b"junk"), "mimeType": "image/ktx2"}],
                      "textures": [{"source": 0}, {"extensions": {"KHR_texture_basisu": {"source": 1}}}],
                      "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point"}]}}}
        gltf.json["materials"][0]["pbrMetallicRoughness"] = {"baseColorTexture": {"index": 0}}
        gltf.node(extensions={"KHR_lights_punctual": {"light": 0}})
        for extension in ("KHR_texture_basisu", "EXT_texture_webp", "KHR_materials_unlit", "KHR_lights_punctual"):
            gltf.use(extension, required=True)
        gltf.use("ACME_optional")
        self.assert_bounds(self.write("a.gltf", gltf.text()), (-1, -1, -1), (1, 1, 1))


if __name__ == "__main__":
    support.main()

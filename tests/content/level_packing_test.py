"""What gltfpack and draco_encoder make of a level has the same walls as the level."""

import json

from level_case import LevelCase, support
from level_shapes import CUBE_CORNERS, CUBE_INDICES, box_crossings, place, placed, rotation
from level_writers import COMPONENT_TYPES, Gltf, obj

# They are scaled evenly, since gltfpack 0.18 writes wrong instances for nodes that are not.
WALLS = [{"translation": [10 * i, i, -2 * i], "rotation": rotation((1, i, 2), 25 * i), "scale": [0.5 + i / 4] * 3}
         for i in range(1, 7)]
PILLAR = {"translation": [-10, 0, 0], "scale": [1, 3, -1]}
CROSSINGS = [c for wall in WALLS for c in placed(box_crossings("wood"), wall)] + placed(box_crossings("brick"), PILLAR)
THROUGH_THE_ORIGIN = ((0, -5, 0), (0, 5, 0))
# Positions have 14 bits, and instances' rotations 12.
QUANTISED_TOLERANCE = 0.01


class Gltfpack(LevelCase):
    def packed(self, name, *flags):
        gltf = Gltf()
        wall = gltf.cube()
        for node in WALLS:
            gltf.node(mesh=wall, **node)
        gltf.node(mesh=gltf.cube("brick"), **PILLAR)
        return self.convert("gltfpack", self.write("source.glb", gltf.glb()), name, "-km", *flags)

    def assert_packs(self, extension, name, *flags):
        level = self.packed(name, *flags)
        self.assertIn(extension.encode(), level.read_bytes())
        self.assertIn(f"OK: {12 * (len(WALLS) + 1)} triangles", self.summary(level))
        self.assert_solid(level, CROSSINGS, [THROUGH_THE_ORIGIN], QUANTISED_TOLERANCE)

    def test_quantised(self):
        self.assert_packs("KHR_mesh_quantization", "a.glb")

    def test_quantised_and_normalised(self):
        self.assert_packs("normalized", "a.glb", "-vpn")

    def test_meshopt(self):
        self.assert_packs("EXT_meshopt_compression", "a.glb", "-c")

    def test_meshopt_of_floats_in_a_buffer_file(self):
        self.assert_packs("EXT_meshopt_compression", "a.gltf", "-cc", "-noq")

    def test_instanced(self):
        self.assert_packs("EXT_mesh_gpu_instancing", "a.glb", "-mi")

    def test_instanced_with_meshopts_filters(self):
        self.assert_packs("QUATERNION", "a.glb", "-mi", "-cc")

    def test_meshopts_fallback_file_is_not_needed(self):
        level = self.packed("a.gltf", "-cf")
        level.with_suffix(".fallback.bin").unlink()
        self.assert_struck(level, CROSSINGS, tolerance=QUANTISED_TOLERANCE)

    def test_damaged_meshopt_data_is_refused(self):
        level = self.packed("a.gltf", "-c")
        buffer = level.with_suffix(".bin")
        buffer.write_bytes(bytes(buffer.stat().st_size))
        self.assert_refused(level, "EXT_meshopt_compression", "damaged")

    def test_meshopt_data_that_claims_gigabytes_is_refused(self):
        level = self.packed("a.gltf", "-c")
        document = json.loads(level.read_text())
        for view in document["bufferViews"]:
            view["extensions"]["EXT_meshopt_compression"]["count"] = 3_000_000_000
        level.write_text(json.dumps(document))
        self.assert_refused(level, "EXT_meshopt_compression", "damaged")


class Draco(LevelCase):
    def encoded(self, *flags):
        corners = [place(CUBE_CORNERS[index], WALLS[0]) for index in CUBE_INDICES]
        source = self.write("source.obj", obj([corners[i:i + 3] for i in range(0, len(corners), 3)]))
        return self.convert("draco_encoder", source, "a.drc", *flags).read_bytes()

    def level_of(self, data, **node):
        """As exporters write it, the accessors have no buffer views."""
        gltf = Gltf()
        gltf.use("KHR_draco_mesh_compression", required=True)
        positions = gltf.add("accessors", {"componentType": COMPONENT_TYPES["f"], "count": 8, "type": "VEC3"})
        indices = gltf.add("accessors", {"componentType": COMPONENT_TYPES["H"], "count": 36, "type": "SCALAR"})
        draco = {"bufferView": gltf.view(data), "attributes": {"POSITION": 0}}
        mesh = gltf.mesh(positions, extensions={"KHR_draco_mesh_compression": draco})
        gltf.json["meshes"][mesh]["primitives"][0]["indices"] = indices
        gltf.node(mesh=mesh, **node)
        return self.write("a.glb", gltf.glb())

    def test_each_encoding(self):
        for flags in (["-cl", "0", "-qp", "14"], ["-cl", "10", "-qp", "14"], ["-qp", "0"]):
            with self.subTest(flags):
                self.assert_solid(self.level_of(self.encoded(*flags), **PILLAR),
                                  placed(box_crossings("wood"), WALLS[0], PILLAR), tolerance=QUANTISED_TOLERANCE)

    def test_data_that_is_cut_short_is_refused(self):
        data = self.encoded()
        self.assert_refused(self.level_of(data[:len(data) // 2]), "KHR_draco_mesh_compression", "damaged")


if __name__ == "__main__":
    support.main()

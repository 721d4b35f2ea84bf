"""An FBX level is where its file puts it, or is refused with the cause."""

import struct

from fbx_writer import Fbx, Record, fbx, properties70, record
from level_case import LevelCase, support
from level_shapes import CONCAVE_OUTLINES, CUBE_CORNERS, CUBE_QUADS, along, box_crossings, placed, prism, rotation

CUBE = [[CUBE_CORNERS[corner] for corner in quad] for quad in CUBE_QUADS]
TRIANGLE = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]
X, Y, Z = (1, 0, 0), (0, 1, 0), (0, 0, 1)
# It lifts a mesh's first vertex by 8.
LIFT = (record("Indexes", [0]), record("Vertices", [0, 0, 8]))


def turn(axis, degrees):
    return {"rotation": rotation(axis, degrees)}


def shift(*by):
    return {"translation": by}


class FbxCase(LevelCase):
    def level(self, scene):
        return self.write("a.fbx", scene.binary())

    def triangle(self, *extras):
        """A scene, and the ids of its model and its mesh."""
        scene = Fbx()
        model = scene.model("Wall")
        mesh = scene.mesh([TRIANGLE], *extras)
        scene.link(mesh, model)
        return scene, model, mesh


class Forms(FbxCase):
    def test_every_form_gives_one_level(self):
        scene = Fbx()
        scene.solid("Wall", CUBE, {"Lcl Translation": (1.5, -2, 0.25)})
        text = scene.text()
        expected = self.summary(self.write("a.fbx", text))
        self.assertIn("[0.5, -3, -0.75] to [2.5, -1, 1.25]", expected)
        forms = [scene.binary(), scene.binary(deflate=False), scene.binary(7500), text.replace("\n", "\r\n"),
                 text.replace("\n", "\r"), text.encode("utf-8-sig"), text.encode("utf-16"),
                 text.replace("1,1", "1, ; a comment }\n1")]
        for i, form in enumerate(forms):
            self.assertEqual(self.summary(self.write("a.fbx", form)), expected, i)

    def test_names_in_two_encodings(self):
        scene = Fbx()
        model = scene.model("Wall")
        scene.link(scene.mesh(CUBE, slots=[0, 0, 0, 1, 1, 1]), model)
        scene.materials(model, "béton", "LEGACY")
        summary = self.summary(self.write("a.fbx", scene.text().encode().replace(b"LEGACY", b"gr\xe8s")))
        self.assertIn('"béton" (6), "grès" (6)', summary)

    def test_its_up_axis_and_unit_change_nothing(self):
        faces = prism(CONCAVE_OUTLINES["L"], 0, 9)
        level = self.write("a.fbx", fbx(faces, z_up=True, unit_scale=100))
        self.assert_bounds(level, (0, 0, 0), (4, 4, 9))
        self.assert_solid(level, [along(2, (3.5, 0.4, 0), 9, 0, "wood"), along(0, (0, 3, 1), 2, 0, "wood")],
                          [((2.4, 2.6, -1), (2.4, 2.6, 10))])
        self.assertEqual(self.hash_of(level), self.hash_of(self.write("a.fbx", fbx(faces))))


class Placement(FbxCase):
    def assert_cube(self, properties, *nodes, parent=None, defaults=None):
        """`nodes` are what the properties should do to a cube, in that order."""
        scene = Fbx(model_defaults=defaults)
        scene.solid("Wall", CUBE, properties, scene.model("Group", parent))
        self.assert_solid(self.level(scene), placed(box_crossings("wood"), *nodes))

    def test_a_mirror_keeps_its_outside(self):
        self.assert_cube({"Lcl Translation": (5, 6, 7), "Lcl Rotation": (0, 0, 30), "Lcl Scaling": (1, -2, 3)},
                         {"scale": (1, -2, 3)}, turn(Z, 30), shift(5, 6, 7))

    def test_each_order_of_rotation(self):
        turns = {"X": turn(X, 20), "Y": turn(Y, 30), "Z": turn(Z, 40)}
        # The last is spherical, which differs only between keys.
        for number, order in enumerate(["XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX", "XYZ"]):
            with self.subTest(number):
                self.assert_cube({"Lcl Rotation": (20, 30, 40), "RotationOrder": number}, *map(turns.get, order))

    def test_pivots_and_offsets(self):
        self.assert_cube({"ScalingPivot": (1, 0, 0), "Lcl Scaling": (2, 3, 4), "ScalingOffset": (0, 1, 0),
                          "RotationPivot": (0, 0, 2), "PostRotation": (10, 0, 0), "Lcl Rotation": (0, 20, 0),
                          "PreRotation": (0, 0, 30), "RotationOffset": (3, 0, 0), "Lcl Translation": (0, 5, 0)},
                         shift(-1, 0, 0), {"scale": (2, 3, 4)}, shift(1, 1, -2), turn(X, -10), turn(Y, 20),
                         turn(Z, 30), shift(3, 5, 2))

    def test_a_model_takes_the_files_defaults(self):
        properties = {"PreRotation": (0, 0, 30), "RotationOrder": 5, "Lcl Rotation": (20, 30, 0)}
        inactive = {"RotationActive": 0}
        self.assert_cube(properties, turn(X, 20), turn(Y, 30), defaults=inactive)
        self.assert_cube(properties | {"RotationActive": 1}, turn(Y, 30), turn(X, 20), turn(Z, 30), defaults=inactive)

    def test_a_geometric_transform_moves_the_mesh_and_not_the_children(self):
        geometric = {"GeometricScaling": (1, 2, 3), "GeometricRotation": (20, 30, 0), "RotationOrder": 5,
                     "GeometricTranslation": (4, 0, 0)}
        self.assert_cube(geometric, {"scale": (1, 2, 3)}, turn(X, 20), turn(Y, 30), shift(4, 0, 0))
        self.assert_cube({}, parent=geometric)
        self.assert_cube({}, parent=geometric | {"GeometricScaling": (1, 0, 1)})

    def test_each_way_to_inherit_scale(self):
        stretch = {"scale": (2, 3, 4)}
        for kind, nodes in enumerate([(stretch, turn(Z, 30)), (turn(Z, 30), stretch), (turn(Z, 30),)]):
            with self.subTest(kind):
                self.assert_cube({"InheritType": kind, "Lcl Rotation": (0, 0, 30), "Lcl Translation": (1, 1, 1)},
                                 *nodes, shift(2, 3, 4), parent={"Lcl Scaling": (2, 3, 4)})

    def test_models_nested_thousands_deep(self):
        scene, parent = Fbx(), Fbx.ROOT
        for _ in range(20_000):
            parent = scene.model("Group", {"Lcl Translation": (1, 0, 0)}, parent)
        scene.solid("Wall", CUBE, parent=parent)
        self.assert_bounds(self.level(scene), (19_999, -1, -1), (20_001, 1, 1))

    def test_a_model_with_no_parent_is_at_the_top(self):
        scene = Fbx()
        scene.solid("Wall", CUBE, parent=None)
        self.assert_bounds(self.level(scene), (-1, -1, -1), (1, 1, 1))

    def test_a_connection_that_is_repeated_adds_nothing(self):
        scene, model, mesh = self.triangle()
        once = self.hash_of(self.level(scene))
        scene.link(model, Fbx.ROOT)
        scene.link(mesh, model)
        self.assertEqual(self.hash_of(self.level(scene)), once)


class Meshes(FbxCase):
    def test_models_that_share_a_mesh_keep_their_own_materials(self):
        scene = Fbx()
        mesh = scene.mesh(CUBE)
        crossings = []
        for x, material in ((0, "wood"), (9, "brick")):
            model = scene.model("Crate", {"Lcl Translation": (x, 0, 0)})
            scene.link(mesh, model)
            scene.materials(model, material)
            crossings += placed(box_crossings(material), shift(x, 0, 0))
        self.assert_solid(self.level(scene), crossings)

    def test_a_blend_shape_applies_as_far_as_it_rests(self):
        for weight in (properties70({"DeformPercent": 25.0}), record("DeformPercent", 25.0)):
            scene, _, mesh = self.triangle()
            channel = scene.add("Deformer", "", "BlendShapeChannel", weight,
                                to=scene.add("Deformer", "", "BlendShape", to=mesh))
            scene.add("Geometry", "", "Shape", *LIFT, to=channel)
            self.assert_bounds(self.level(scene), (0, 0, 0), (1, 1, 2))
        scene.add("Geometry", "", "Shape", *LIFT, to=channel)
        self.assert_refused(self.level(scene), '"Wall"', "in-between")

    def test_a_blend_shape_of_fbx_2011(self):
        scene, _, _ = self.triangle(properties70({"Lift": 50.0}), Record("Shape", ("Lift",), LIFT))
        self.assert_bounds(self.write("a.fbx", scene.text(7100)), (0, 0, 0), (1, 1, 4))

    def test_curves_and_empty_meshes_are_dropped(self):
        scene, _, _ = self.triangle()
        for kind in ("Line", "NurbsCurve", "Mesh"):
            scene.add("Geometry", "", kind, to=scene.model(kind))
        self.assertIn("1 triangle", self.summary(self.level(scene)))


class Refusals(FbxCase):
    def test_a_skinned_mesh(self):
        scene, _, mesh = self.triangle()
        skin = scene.add("Deformer", "", "Skin", to=mesh)
        scene.link(scene.model("Bone"), scene.add("Deformer", "", "Cluster", record("Indexes", [0]), to=skin))
        self.assert_refused(self.level(scene), '"Wall" is skinned')

    def test_a_curved_surface(self):
        scene, _, _ = self.triangle()
        scene.add("Geometry", "", "NurbsSurface", to=scene.model("Roof"))
        self.assert_refused(self.level(scene), '"Roof"', "export it as polygons")

    def test_a_damaged_mesh_beside_a_good_one(self):
        good = {"Vertices": [0, 0, 5, 1, 0, 5, 0, 1, 5], "PolygonVertexIndex": [0, 1, ~2]}
        cases = [({"PolygonVertexIndex": [0, 1, ~8]}, "uses vertex 8, but has 3"),
                 ({"Vertices": [0] * 10}, "three numbers"),
                 ({"Vertices": ["0,5"] * 9}, "decimal commas"),
                 ({"Vertices": ["-1.#IND"] * 9}, '"-1.#IND" is not a number')]
        for fields, phrase in cases:
            with self.subTest(phrase):
                scene, _, _ = self.triangle()
                scene.add("Geometry", "", "Mesh", *(record(*item) for item in (good | fields).items()),
                          to=scene.model("Roof"))
                self.assert_refused(self.write("a.fbx", scene.text()), '"Roof"', phrase)

    def test_a_model_inside_itself(self):
        scene, _, _ = self.triangle()
        roof = scene.solid("Roof", CUBE, parent=None)
        scene.link(roof, scene.model("Tile", parent=roof))
        self.assert_refused(self.level(scene), '"Roof" is inside itself')

    def test_models_that_multiply(self):
        scene, parents = Fbx(), [Fbx.ROOT]
        for _ in range(60):
            pair = [scene.model("Group", parent=None) for _ in range(2)]
            for child in pair:
                for parent in parents:
                    scene.link(child, parent)
            parents = pair
        scene.solid("Floor", CUBE)
        self.assert_bounds(self.level(scene), (-1, -1, -1), (1, 1, 1))
        scene.solid("Wall", CUBE, parent=parents[0])
        self.assert_refused(self.level(scene), '"Wall" has two parents')

    def test_two_models_with_one_id(self):
        scene, _, _ = self.triangle()
        scene.objects.append(scene.objects[0])
        self.assert_refused(self.level(scene), "two objects have the id")

    def test_a_file_that_is_cut_short_anywhere(self):
        scene, _, _ = self.triangle()
        text, binary = scene.text(), scene.binary()
        cuts = [text[:text.index("Connections")], text[:text.rindex("C:")], text[:text.index("Wall")],
                text[:text.index("a: 0") + 6], *(binary[:size] for size in range(20, len(binary) - 13, 97))]
        for cut in cuts:
            self.assert_refused(self.write("a.fbx", cut), "a.fbx", "cut short")

    def test_other_kinds_of_file(self):
        scene, _, _ = self.triangle()
        self.assert_refused(self.write("a.fbx", scene.text(6100)), "FBX 2011 or later")
        self.assert_refused(self.write("a.fbx", scene.binary().replace(b"\x1a\0", b"\x1a\1", 1)), "big-endian")
        for text in ("", "v 0 0 0\n", "scale: 2\n"):
            self.assert_refused(self.write("a.fbx", text), "not an FBX file")

    def test_a_small_file_that_claims_a_great_deal(self):
        scene, _, _ = self.triangle()
        for count, phrase in ((1 << 31, "over 200000000 numbers"), (99_999_999, "damaged")):
            claim = scene.binary().replace(b"d" + struct.pack("<2I", 9, 1), b"d" + struct.pack("<2I", count, 1))
            self.assert_refused(self.write("a.fbx", claim), phrase)
        self.assert_refused(self.write("a.fbx", "A: {" * 100_000), "nested too deeply")


if __name__ == "__main__":
    support.main()

"""Godot's collision shapes stop shots where Godot's physics would."""

import math
import random

from level_case import LevelCase, support
from level_shapes import CUBE_CORNERS, CUBE_INDICES, along, box_crossings, moved, place, placed, rotation
from level_writers import Gltf, cube_gltf

# A shape with 64 sides lies a little inside the true one.
FACETED_TOLERANCE = 0.03
UNIT_BOX = {"size": [2, 2, 2]}
ORIGIN = (0, 0, 0)


def add_shapes(gltf):
    """Each shape as (name, kind, sizes, crossings, a segment that only a box around it would stop)."""
    def round_crossings(name, half_height):
        """Of a capsule of radius 1 along y. At 0.6 from its axis, each end is 0.8 high."""
        return [along(0, (0, half_height / 2, 0), -1, 1, name),
                along(1, (0.6, 0, 0), half_height + 0.8, -half_height - 0.8, name)]

    past_the_side = ((0.8, -3, 0.8), (0.8, 3, 0.8))
    # An octahedron with a point inside it. Its triangles are only a list of the points.
    points = [(2, 0, 0), (-2, 0, 0), (0, 2, 0), (0, -2, 0), (0, 0, 2), (0, 0, -2),
              (0.1, 0.2, 0.3), (2, 0, 0), (0, 2, 0)]
    random.Random(1).shuffle(points)
    return [
        ("Box", "box", {"size": [1, 2, 4]}, box_crossings("Box", (0.5, 1, 2)), ((0.6, -3, 0), (0.6, 3, 0))),
        ("Sphere", "sphere", {"radius": 1}, round_crossings("Sphere", 0), past_the_side),
        ("Capsule", "capsule", {"radius": 1, "height": 5}, round_crossings("Capsule", 1.5), past_the_side),
        ("Pill", "capsule", {"radiusBottom": 1, "radiusTop": 1, "height": 3}, round_crossings("Pill", 1.5),
         past_the_side),
        ("Pear", "capsule", {"radiusBottom": 1, "radiusTop": 0.5, "height": 2}, [along(1, ORIGIN, 1.5, -2, "Pear")],
         ((-3, 1, 0.7), (3, 1, 0.7))),
        ("Cylinder", "cylinder", {"radius": 1, "height": 3},
         [along(0, (0, 1.4, 0.6), -0.8, 0.8, "Cylinder"), along(1, (0.9, 0, 0.1), 1.5, -1.5, "Cylinder")],
         past_the_side),
        ("Cone", "cylinder", {"radiusBottom": 1, "radiusTop": 0, "height": 2},
         [along(0, (0, -0.5, 0), -0.75, 0.75, "Cone"), along(1, (0.5, 0, 0), 0, -1, "Cone")], past_the_side),
        ("Convex", "convex", {"mesh": gltf.mesh(points, material=None)},
         [along(axis, (0.25, 0.25, 0.25), 1.5, -1.5, "Convex") for axis in range(3)], ((1.1, -3, 1.1), (1.1, 3, 1.1))),
        ("Trimesh", "trimesh", {"mesh": gltf.cube("paint")}, box_crossings("Trimesh"), ((1.1, -3, 0), (1.1, 3, 0))),
    ]


class Shapes(LevelCase):
    def assert_every_shape(self, own, parent, settings=None, to_game=tuple, scale=1):
        gltf = Gltf()
        crossings, clear = [], []
        for i, (name, kind, sizes, through, past) in enumerate(add_shapes(gltf)):
            body = parent | {"translation": [30 * i, 2, -3]}
            gltf.collider(gltf.body(name, **body), kind, sizes, **own)
            crossings += moved(placed(through, own, body), to_game)
            clear.append([to_game(place(point, own, body)) for point in past])
        self.assert_solid(self.write("a.glb", gltf.glb(), settings), crossings, clear, FACETED_TOLERANCE * scale)

    def test_upright(self):
        self.assert_every_shape({}, {})

    def test_rotated_and_evenly_scaled(self):
        self.assert_every_shape({"rotation": rotation((1, 2, 3), 70), "translation": [1, 2, 0]},
                                {"rotation": rotation((0, 1, 0), 180), "scale": [1.5, 1.5, 1.5]})

    def test_mirrored(self):
        self.assert_every_shape({"rotation": rotation((3, 1, -1), 130)}, {"scale": [1, -1, 1]})

    def test_unevenly_scaled(self):
        self.assert_every_shape({"scale": [1.5, 0.5, 1]}, {"rotation": rotation((1, 0, 1), 60)})

    def test_sheared_and_mirrored(self):
        self.assert_every_shape({"rotation": rotation((1, 1, 0), 45)}, {"scale": [-1.5, 0.5, 1]})

    def test_with_scale_and_axes(self):
        self.assert_every_shape({"rotation": rotation((1, 2, 3), 70)}, {}, {"scale": 100, "axes": ["x", "-z", "y"]},
                                lambda p: (100 * p[0], -100 * p[2], 100 * p[1]), scale=100)

    def test_with_axes_that_mirror(self):
        self.assert_every_shape({"rotation": rotation((1, 2, 3), 70)}, {}, {"axes": ["x", "z", "y"]},
                                lambda p: (p[0], p[2], p[1]))

    def test_a_box_is_right_at_any_rotation(self):
        gltf = Gltf()
        body = gltf.body("Box")
        crossings = []
        for i, turn in enumerate(rotation(axis, degrees) for axis in ((1, 0, 0), (0, 1, 0), (0, 0, 1), (1, -1, 1))
                                 for degrees in (90, 170, 180)):
            node = {"rotation": turn, "translation": [10 * i, 0, 0]}
            gltf.collider(body, "box", {"size": [1, 2, 4]}, **node)
            crossings += placed(box_crossings("Box", (0.5, 1, 2))[::2], node)
        self.assert_solid(self.write("a.glb", gltf.glb()), crossings)

    def test_an_evenly_scaled_sphere_is_exact(self):
        gltf = Gltf()
        gltf.collider(gltf.body("Ball"), "sphere", {"radius": 50}, scale=[2, 2, 2], rotation=rotation((1, 2, 3), 10))
        half = math.sqrt(100**2 - 30**2 - 20**2)
        self.assert_solid(self.write("a.glb", gltf.glb()), [along(0, (0, 30, 20), -half, half, "Ball")])

    def test_a_trimesh_keeps_its_gaps_and_a_convex_shape_fills_them(self):
        gltf = Gltf()
        two_cubes = gltf.mesh([(x + shift, y, z) for shift in (-3, 3) for x, y, z in CUBE_CORNERS],
                              CUBE_INDICES + [index + 8 for index in CUBE_INDICES])
        gltf.collider(gltf.body("Arch"), "trimesh", {"mesh": two_cubes})
        gltf.collider(gltf.body("Slab", translation=[0, 10, 0]), "convex", {"mesh": two_cubes})
        crossings = [along(2, (3.2, 0.5, 0), -1, 1, "Arch"), along(2, (0.2, 10.5, 0), -1, 1, "Slab")]
        self.assert_solid(self.write("a.glb", gltf.glb()), crossings, [((0, 0, -5), (0, 0, 5))])

    def test_a_convex_shape_is_around_only_the_vertices_that_its_mesh_uses(self):
        gltf = Gltf()
        shared = gltf.accessor(CUBE_CORNERS + [(x + 20, y, z) for x, y, z in CUBE_CORNERS])
        gltf.collider(gltf.body("Rock"), "convex", {"mesh": gltf.mesh(shared, CUBE_INDICES)})
        self.assert_bounds(self.write("a.glb", gltf.glb()), (-1, -1, -1), (1, 1, 1))

    def test_the_older_omi_collider(self):
        gltf = Gltf()
        colliders = [{"type": "box", "size": [2, 2, 2]}, {"type": "hull", "mesh": gltf.cube()},
                     {"type": "trimesh", "mesh": gltf.cube()}, {"type": "sphere", "radius": 1},
                     {"type": "capsule", "radius": 0.5, "height": 2}, {"type": "box", "isTrigger": True}]
        gltf.json["extensions"] = {"OMI_collider": {"colliders": colliders}}
        gltf.use("OMI_collider", required=True)
        body = gltf.node(name="Old", extensions={"OMI_physics_body": {"type": "static"}})
        for i in range(len(colliders)):
            gltf.node(body, translation=[10 * i, 0, 0], extensions={"OMI_collider": {"collider": i}})
        crossings = [along(1, (10 * i, 0, 0), 1, -1, "Old") for i in range(5)]
        self.assert_solid(self.write("a.glb", gltf.glb()), crossings, [((50, 5, 0), (50, -5, 0))])


class Bodies(LevelCase):
    def with_wall(self):
        gltf = Gltf()
        gltf.collider(gltf.body("Wall"), "box", UNIT_BOX)
        return gltf

    def test_triggers_are_left_out_with_no_warning(self):
        gltf = self.with_wall()
        area = gltf.node(name="Area", translation=[10, 0, 0], extensions={"OMI_physics_body": {"trigger": {}}})
        gltf.collider(area, "box", UNIT_BOX, role="trigger")
        old_area = gltf.node(name="Area", translation=[20, 0, 0], extensions={"OMI_physics_body": {"type": "trigger"}})
        gltf.node(old_area, extensions={"OMI_physics_shape": {"shape": 0}})
        self.assert_bounds(self.write("a.glb", gltf.glb()), (-1, -1, -1), (1, 1, 1))

    def test_bodies_that_move_are_left_out_with_a_warning(self):
        for motion in ("dynamic", "kinematic"):
            with self.subTest(motion):
                gltf = self.with_wall()
                gltf.collider(gltf.node(gltf.body("Lift", motion, translation=[10, 0, 0])), "box", UNIT_BOX)
                level = self.write("a.glb", gltf.glb())
                self.assert_warns(level, "move", '"Lift"')
                self.assert_struck(level, box_crossings("Wall"), [((5, 0, 0), (15, 0, 0))])

    def test_a_shapes_material_is_its_nearest_bodys_name(self):
        gltf = self.with_wall()
        gltf.collider(gltf.body("Crates", parent=0, translation=[10, 0, 0]), "box", UNIT_BOX, name="Shape")
        gltf.collider(gltf.body("Clip", translation=[20, 0, 0]), "box", UNIT_BOX)
        gltf.collider(gltf.body("Clip", translation=[25, 0, 0]), "cylinder", {})
        level = self.write("a.glb", gltf.glb(), {"surfaces": {"Crates": "wood"}, "ignore_materials": ["Clip"]})
        crossings = box_crossings("Wall") + placed(box_crossings("wood"), {"translation": [10, 0, 0]})
        self.assert_struck(level, crossings, [((15, 0, 0), (30, 0, 0))])

    def test_geometry_chooses_what_stops_shots(self):
        gltf = cube_gltf(translation=[10, 0, 0])
        gltf.collider(gltf.body("Wall"), "box", UNIT_BOX)
        for geometry, (low, high) in {"COLLISION": (-1, 1), "VISIBLE": (9, 11), "BOTH": (-1, 11)}.items():
            with self.subTest(geometry):
                self.assert_bounds(self.write("a.glb", gltf.glb(), {"geometry": geometry}), (low, -1, -1), (high, 1, 1))
        unset = self.write("a.glb", gltf.glb())
        self.assert_warns(unset, "geometry")
        self.assert_struck(unset, box_crossings("Wall") + placed(box_crossings("wood"), {"translation": [10, 0, 0]}))


if __name__ == "__main__":
    support.main()

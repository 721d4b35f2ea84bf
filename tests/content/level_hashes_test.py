"""A level that release 1.0 read right keeps its hash, since checkpoints and recordings name it.

Every hash here is what 1.0 printed for the file. If one differs, the reader is wrong, or the file has changed.
"""

import random

from fbx_writer import Fbx, fbx
from level_case import LevelCase, support
from level_shapes import CUBE_CORNERS, CUBE_INDICES, CUBE_QUADS
from level_writers import FAN, STRIP, Gltf, obj

# Each has length 1. Sines would make the files depend on the maths library.
ROTATIONS = [[0.1, 0.7, 0.1, 0.7], [0.36, 0.48, 0, 0.8], [-0.5, 0.5, 0.5, 0.5], [0.2, -0.4, 0.4, 0.8]]
# Counter-clockwise round a circle of radius 25.
CIRCLE = [(25, 0), (24, 7), (20, 15), (15, 20), (7, 24), (0, 25), (-15, 20), (-24, 7), (-20, -15), (0, -25), (20, -15)]


def numbers(seed):
    """From -1 to 1. Of the generator's methods, only `random` is promised never to change."""
    generator = random.Random(seed)
    while True:
        yield 2 * generator.random() - 1


def polygons(outline, seed):
    """The outline from each starting corner, each in a plane of its own."""
    source = numbers(seed)
    faces = []
    for first in range(len(outline)):
        origin, right, up = ([size * next(source) for _ in range(3)] for size in (100, 1, 1))
        faces.append([[round(origin[i] + x * right[i] + y * up[i], 6) for i in range(3)]
                      for x, y in outline[first:] + outline[:first]])
    return faces


def pivoted_models():
    """A tree of models. Each has some of the properties that place one, and some are animated."""
    source = numbers(7)
    sizes = {"Lcl Translation": 50, "Lcl Rotation": 180, "Lcl Scaling": 2, "PreRotation": 90, "PostRotation": 90,
             "RotationPivot": 5, "RotationOffset": 5, "ScalingPivot": 5, "ScalingOffset": 5,
             "GeometricTranslation": 5, "GeometricRotation": 90, "GeometricScaling": 2}
    scene = Fbx(z_up=True)
    models = [Fbx.ROOT]
    for i in range(40):
        properties = {name: [size * next(source) for _ in range(3)] for name, size in sizes.items()
                      if next(source) > (0 if name.startswith("Lcl") else 0.6)}
        if "GeometricRotation" not in properties:
            properties["RotationOrder"] = i % 6
        model = scene.model(f"m{i}", properties, parent=models[i // 3])
        triangles = [[[9 * next(source) for _ in range(3)] for _ in range(3)] for _ in range(4)]
        scene.link(scene.mesh(triangles, slots=[1, 0, 1, 2]), model)
        scene.materials(model, "wood", "brick")
        if i % 2:
            scene.animate(model, "Lcl Translation", keys=[0, 1] if i % 4 == 1 else [0])
        models.append(model)
    return scene


class Hashes(LevelCase):
    def test_numbers_in_every_spelling(self):
        spellings = ["{:.6f}", "{:+.3f}", "{!r}", "{:.9e}", "{:.2E}", "{:.20f}", "{:014.5f}", "{:.12g}", "{:#.0f}"]
        source = numbers(1)
        words = [spelling.format(next(source) * size)
                 for size in (1e-7, 1e-4, 0.01, 1, 30, 1e4, 1e6, 1e8) for spelling in spellings * 9]
        words += [".5", "-.25", "-0", "1,5", "16777217", "0.1", "-0.00001", "1e2", "000.1250"]
        points = [words[i:i + 3] for i in range(0, len(words), 3)]
        faces = [points[i:i + 3] for i in range(0, len(points), 3)]
        self.assertEqual(self.hash_of(self.write("a.obj", obj(faces))), "becfd71931b535e9")

    def test_quads_that_are_plain_concave_twisted_or_have_a_straight_corner(self):
        outlines = [[(0, 0), (3, 0), (4, 2), (0, 1)], [(0, 0), (4, 0), (1, 1), (0, 4)]]
        faces = [face for seed, outline in enumerate(outlines) for face in polygons(outline, seed)]
        for quad in ([(0, 0, 0), (2, 0, 0), (4, 0, 0), (1, 3, 0)], [(0, 0, 0), (4, 0, 1), (4, 4, 0), (0, 4, 1)]):
            faces += [quad[first:] + quad[:first] for first in range(4)]
        self.assertEqual(self.hash_of(self.write("a.obj", obj(faces))), "dce1ae7cee46ee7b")

    def test_convex_faces(self):
        faces = [face for corners in (5, 6, len(CIRCLE)) for face in polygons(CIRCLE[:corners], corners)]
        self.assertEqual(self.hash_of(self.write("a.obj", obj(faces))), "72cd33b8da3393f5")

    def test_concave_faces(self):
        star = [(x * size, y * size) for (x, y), size in zip(CIRCLE, [1, 0.43, 0.91, 0.57] * 3, strict=False)]
        self.assertEqual(self.hash_of(self.write("a.obj", obj(polygons(star, 1)))), "b4d9ba809c8d0803")

    def test_materials_and_settings(self):
        text = "".join(obj(polygons(CIRCLE[:3], seed), material)
                       for seed, material in enumerate(("Planks", "Sky", "brick", "Planks")))
        settings = {"scale": 2.54, "axes": ["x", "z", "y"], "surfaces": {"Planks": "wood"}, "ignore_materials": ["Sky"]}
        self.assertEqual(self.hash_of(self.write("a.obj", text, settings)), "7ae940e77d26dc89")

    def test_nested_gltf_nodes(self):
        gltf = Gltf()
        meshes = [gltf.cube("wood"), gltf.cube("brick"), gltf.cube(None)]
        source = numbers(2)
        for i, parent in enumerate((None, 0, 1, 0, None, 4, 2, 5)):
            gltf.node(parent, mesh=meshes[i % 3], translation=[30 * next(source) for _ in range(3)],
                      rotation=ROTATIONS[i % 4], scale=[1.5 + next(source), 1.5 + next(source), -1.1 if i % 3 else 0.7])
        gltf.node(3, mesh=meshes[0], matrix=[0, 2.1, 0, 0, -0.3, 0, 0, 0, 0, 0, 4.7, 0, 10.1, 20.2, 30.3, 1])
        self.assertEqual(self.hash_of(self.write("a.glb", gltf.glb())), "275c19a92e15bb4f")

    def test_gltf_strips_fans_and_sparse_accessors(self):
        gltf = Gltf()
        source = numbers(3)
        points = [[10 * next(source) for _ in range(3)] for _ in range(9)]
        for mode in (STRIP, FAN):
            gltf.node(mesh=gltf.mesh(points, mode=mode))
            gltf.node(mesh=gltf.mesh(points, [8, 1, 6, 3, 4, 5, 2], mode=mode))
        sparse = gltf.accessor(CUBE_CORNERS, sparse=gltf.sparse({1: points[0], 6: points[1]}))
        gltf.node(mesh=gltf.mesh(sparse, CUBE_INDICES, "brick"))
        self.assertEqual(self.hash_of(self.write("a.gltf", gltf.text())), "e7e3804788ce6ddb")

    def test_an_fbx_file(self):
        faces = [[CUBE_CORNERS[index] for index in quad] for quad in CUBE_QUADS] + polygons(CIRCLE[:6], 4)
        text = fbx(faces, z_up=True, unit_scale=2.54, translation=(1.1, 2.2, 3.3), scale=(0.7, -2, 3))
        self.assertEqual(self.hash_of(self.write("a.fbx", text)), "aeb34e8adb03018f")

    def test_an_fbx_model_turned_by_under_a_millionth_of_a_degree(self):
        # Assimp 5.4 drops such a turn. Lying flat at zero, the face shows it.
        text = fbx([[(0, 0, 0), (900, 0, 0), (0, 900, 0)]], z_up=True, degrees=(5e-7, 0, 30))
        self.assertEqual(self.hash_of(self.write("a.fbx", text)), "b330483c53385817")

    def test_fbx_models_with_pivots_materials_and_animation(self):
        scene = pivoted_models()
        self.assertEqual(self.hash_of(self.write("a.fbx", scene.text())), "fd12d91a3fa4d96f")
        self.assertEqual(self.hash_of(self.write("a.fbx", scene.binary())), "10e90f453d373fc1")


if __name__ == "__main__":
    support.main()

"""Writes FBX files, as text or binary."""

import itertools
import struct
import zlib
from typing import NamedTuple

TICKS_PER_SECOND = 46_186_158_000
# A key's flags.
CONSTANT, LINEAR = 0x2, 0x4
CONSTANT_NEXT = CONSTANT | 0x100
CUBIC = 0x8 | 0x400
WEIGHTED = CUBIC | 0x3000000
AUTOMATIC = 0x8 | 0x100 | 0x2000
CLAMPED = AUTOMATIC | 0x4000

# What a text file puts before an object's name, where that is not its record's name.
NAME_PREFIXES = {"AnimationStack": "AnimStack", "AnimationLayer": "AnimLayer", "AnimationCurve": "AnimCurve",
                 "AnimationCurveNode": "AnimCurveNode"}
# An array's type in the file, and as `struct` spells it. Others hold doubles.
ARRAY_TYPES = {"PolygonVertexIndex": "ii", "Materials": "ii", "Indexes": "ii", "KeyTime": "lq", "KeyValueFloat": "ff",
               "KeyAttrFlags": "ii", "KeyAttrRefCount": "ii", "KeyAttrDataFloat": "fi"}


class Key(NamedTuple):
    """All but the first two fields are about the way to the next key. Slopes are for a second."""

    seconds: float
    value: float
    flags: int = LINEAR
    slopes: tuple = (0, 0)
    weights: tuple = (1 / 3, 1 / 3)

    def attribute_bits(self):
        weights = [round(weight * 9999) for weight in self.weights]
        return struct.unpack("<4i", struct.pack("<2f2Hi", *self.slopes, *weights, 0))


def ticks(seconds):
    return round(seconds * TICKS_PER_SECOND)


class Record(NamedTuple):
    """A value is a number, a string, bytes that stand for an object's name, or a list of numbers."""

    name: str
    values: tuple = ()
    children: tuple = ()


def record(name, *values):
    return Record(name, values)


def properties70(properties):
    def entry(name, value):
        if isinstance(value, int):
            return record("P", name, "int", "", "", value)
        if isinstance(value, float):
            return record("P", name, "double", "", "", value)
        return record("P", name, name if name.startswith("Lcl") else "Vector3D", "", "", *map(float, value))
    return Record("Properties70", (), [entry(*item) for item in properties.items()])


def as_text(item):
    def value(v):
        if isinstance(v, list):
            return f"*{len(v)} {{\n a: {','.join(map(str, v))}\n}}"
        if isinstance(v, bytes):
            return f'"{NAME_PREFIXES.get(item.name, item.name)}::{v.decode()}"'
        return f'"{v}"' if isinstance(v, str) else str(v)
    children = " {\n" + "".join(map(as_text, item.children)) + "}" if item.children else ""
    return f"{item.name}: {', '.join(map(value, item.values))}{children}\n"


def binary_value(owner, value, deflate):
    if isinstance(value, list):
        letter, code = ARRAY_TYPES.get(owner, "dd")
        data = struct.pack(f"<{len(value)}{code}", *value)
        data = zlib.compress(data) if deflate else data
        return letter.encode() + struct.pack("<3I", len(value), deflate, len(data)) + data
    if isinstance(value, str | bytes):
        data = value.encode() if isinstance(value, str) else value + b"\0\1" + owner.encode()
        return b"S" + struct.pack("<I", len(data)) + data
    if isinstance(value, float):
        return b"D" + struct.pack("<d", value)
    is_long = abs(value) >= Fbx.FIRST_ID or owner == "C"
    return b"L" + struct.pack("<q", value) if is_long else b"I" + struct.pack("<i", value)


def append_binary(items, file, header, deflate):
    for item in items:
        values = b"".join(binary_value(item.name, value, deflate) for value in item.values)
        start = len(file)
        file += bytes(header.size) + item.name.encode() + values
        if item.children:
            append_binary(item.children, file, header, deflate)
        header.pack_into(file, start, len(file), len(item.values), len(values), len(item.name))
    file += bytes(header.size)


class Fbx:
    """What adds an object returns its id."""

    ROOT = 0
    FIRST_ID = 1 << 20

    def __init__(self, z_up=False, unit_scale=1, model_defaults=None):
        self.settings = {"UpAxis": 2 if z_up else 1, "UpAxisSign": 1, "FrontAxis": 1 if z_up else 2,
                         "FrontAxisSign": -1 if z_up else 1, "CoordAxis": 0, "CoordAxisSign": 1,
                         "UnitScaleFactor": float(unit_scale)}
        self.model_defaults = model_defaults or {"Show": 1}
        self.objects = []
        self.connections = []
        self.layer = None

    def add(self, kind, name, subtype, *children, to=None):
        number = self.FIRST_ID + len(self.objects)
        self.objects.append(Record(kind, (number, name.encode(), subtype), [record("Version", 100), *children]))
        if to is not None:
            self.link(number, to)
        return number

    def link(self, source, target, *driven_property):
        self.connections.append(record("C", "OP" if driven_property else "OO", source, target, *driven_property))

    def model(self, name, properties=None, parent=ROOT):
        return self.add("Model", name, "Mesh", properties70(properties or {"Show": 1}), to=parent)

    def mesh(self, faces, *extras, slots=(0,)):
        """Each face is a list of points. `slots` has one material for each, or one for all."""
        coordinates, indices = [], []
        for face in faces:
            first = len(indices)
            coordinates += [coordinate for point in face for coordinate in point]
            indices += [*range(first, first + len(face) - 1), ~(first + len(face) - 1)]
        materials = [record("MappingInformationType", "AllSame" if len(slots) == 1 else "ByPolygon"),
                     record("ReferenceInformationType", "IndexToDirect"), record("Materials", list(slots))]
        reference = Record("LayerElement", (), [record("Type", "LayerElementMaterial"), record("TypedIndex", 0)])
        return self.add("Geometry", "", "Mesh", record("Vertices", coordinates), record("PolygonVertexIndex", indices),
                        Record("LayerElementMaterial", (0,), materials), Record("Layer", (0,), [reference]), *extras)

    def materials(self, model, *names):
        for name in names:
            self.add("Material", name, "", record("ShadingModel", "phong"), to=model)

    def solid(self, name, faces, properties=None, parent=ROOT):
        """A model with a mesh of wood."""
        model = self.model(name, properties, parent)
        self.link(self.mesh(faces), model)
        self.materials(model, "wood")
        return model

    def animate(self, model, name, keys):
        if self.layer is None:
            self.layer = self.add("AnimationLayer", "", "", to=self.add("AnimationStack", "Take", ""))
        curves = self.add("AnimationCurveNode", "", "", to=self.layer)
        self.link(curves, model, name)
        for axis in "XYZ":
            curve = self.add("AnimationCurve", "", "", record("KeyTime", [i << 32 for i in range(len(keys))]),
                             record("KeyValueFloat", keys))
            self.link(curve, curves, f"d|{axis}")

    def joint(self, name, properties=None, parent=ROOT):
        given = {"RotationActive": 1, "InheritType": 1} | (properties or {})
        return self.add("Model", name, "LimbNode", properties70(given), to=parent)

    def skin(self, geometry, clusters):
        """Each cluster is a joint, its weights by vertex, and the matrix from the mesh to the joint, by columns."""
        skin = self.add("Deformer", "", "Skin", to=geometry)
        for joint, weights, matrix in clusters:
            cluster = self.add("Deformer", "", "Cluster", record("Indexes", list(weights)),
                               record("Weights", list(weights.values())), record("Transform", matrix), to=skin)
            self.link(joint, cluster)

    def take(self, name, span=(0, 0)):
        """Makes a take with one layer, which `curves` then adds to."""
        start, stop = map(ticks, span)
        take = self.add("AnimationStack", name, "", properties70({"LocalStart": start, "LocalStop": stop}))
        self.layer = self.add("AnimationLayer", "Base", "", to=take)
        return take

    def curves(self, model, name, **axes):
        """Each of X, Y and Z may be a list of keys, or one number for the whole take."""
        held = {f"d|{axis}": float(value) for axis, value in axes.items() if not isinstance(value, list)}
        node = self.add("AnimationCurveNode", "", "", properties70(held), to=self.layer)
        self.link(node, model, name)
        for axis, keys in axes.items():
            if isinstance(keys, list):
                self.link(self.curve([Key(*key) for key in keys]), node, f"d|{axis}")

    def curve(self, keys):
        # Keys that follow each other share their attributes, if those are the same.
        groups = itertools.groupby(keys, lambda key: (key.flags, key.attribute_bits()))
        runs = [(flags, bits, len(list(run))) for (flags, bits), run in groups]
        return self.add("AnimationCurve", "", "", record("KeyTime", [ticks(key.seconds) for key in keys]),
                        record("KeyValueFloat", [key.value for key in keys]),
                        record("KeyAttrFlags", [flags for flags, _, _ in runs]),
                        record("KeyAttrDataFloat", [word for _, bits, _ in runs for word in bits]),
                        record("KeyAttrRefCount", [count for _, _, count in runs]))

    def records(self, version):
        template = Record("PropertyTemplate", ("FbxNode",), [properties70(self.model_defaults)])
        return [Record("FBXHeaderExtension", (), [record("FBXVersion", version)]),
                Record("GlobalSettings", (), [properties70(self.settings)]),
                Record("Definitions", (), [Record("ObjectType", ("Model",), [template])]),
                Record("Objects", (), self.objects), Record("Connections", (), self.connections)]

    def text(self, version=7400):
        return "; FBX project file\n" + "".join(map(as_text, self.records(version)))

    def binary(self, version=7400, deflate=True):
        file = bytearray(b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", version))
        append_binary(self.records(version), file, struct.Struct("<3QB" if version >= 7500 else "<3IB"), deflate)
        return bytes(file)


def fbx(faces, z_up=False, unit_scale=1, translation=(0, 0, 0), degrees=(0, 0, 0), scale=(1, 1, 1)):
    """The text of a file with one model, called Wall."""
    scene = Fbx(z_up, unit_scale)
    scene.solid("Wall", faces, {"Lcl Translation": translation, "Lcl Rotation": degrees, "Lcl Scaling": scale})
    return scene.text()

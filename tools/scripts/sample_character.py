"""Writes the sample character: a skinned glTF 2 file with the bones of rulesets/parts/humanoid.yaml, and its clips.

From the repository's root:

    python3 -B tools/scripts/sample_character.py deploy/content/characters/humanoid.glb
"""

import json
import math
import struct
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import sample_mesh
from sample_clips import CLIPS, Clip
from sample_skeleton import FORWARD, JOINTS, LEFT, UP, Pose, Quat, Vec

Json = dict[str, Any]
Row = tuple[float, ...]

KEYS_PER_SECOND = 30
# Numbers are rounded to multiples of this, so that the last bits of a system's sines cannot reach the file. A
# power of two is exact in single precision, and leaves no short decimal halfway between two multiples.
GRID = 2**-18
COMPONENT_TYPES = {"B": 5121, "H": 5123, "f": 5126}
ELEMENT_TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
VERTEX_BUFFER, INDEX_BUFFER = 34962, 34963
# The joints come first, so a joint's index in the skin is also its node's.
NODES = {name: index for index, name in enumerate([*JOINTS, "root", "body"])}


def rounded(*numbers: float) -> Row:
    return tuple(round(number / GRID) * GRID for number in numbers)


def vector(v: Vec) -> Row:
    """From the game's axes to glTF's, which undoes the `axes` of humanoid.yaml."""
    return rounded(v.y, v.z, v.x)


def quaternion(q: Quat) -> Row:
    return vector(q.v) + rounded(q.w)


class Buffer:
    def __init__(self) -> None:
        self.data = b""
        self.views: list[Json] = []
        self.accessors: list[Json] = []
        self._known: dict[tuple[tuple[Row, ...], str], int] = {}

    def add(self, rows: Sequence[Row], code: str = "f", target: int | None = None, bounds: bool = False) -> int:
        """An accessor's index. `code` is the numbers' type, as `struct` spells it."""
        key = (tuple(rows), code)
        if key in self._known:
            return self._known[key]
        layout = struct.Struct(f"<{len(rows[0])}{code}")
        packed = b"".join(layout.pack(*row) for row in rows)
        view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(packed)}
        accessor: Json = {"bufferView": len(self.views), "componentType": COMPONENT_TYPES[code], "count": len(rows),
                          "type": ELEMENT_TYPES[len(rows[0])]}
        if bounds:
            columns = list(zip(*layout.iter_unpack(packed), strict=True))
            accessor |= {"min": [min(column) for column in columns], "max": [max(column) for column in columns]}
        self.data += packed + bytes(-len(packed) % 4)
        self.views.append(view | ({"target": target} if target else {}))
        self._known[key] = len(self.accessors)
        self.accessors.append(accessor)
        return self._known[key]


def nodes() -> list[Json]:
    found: list[Json] = [{"name": name, "translation": vector(joint.offset), "rotation": quaternion(joint.rest)}
                         for name, joint in JOINTS.items()]
    found += [{"name": "root"}, {"name": "body", "mesh": 0, "skin": 0}]
    for name, joint in JOINTS.items():
        found[NODES[joint.parent]].setdefault("children", []).append(NODES[name])
    return found


def inverse_bind_matrix(joint: str) -> Row:
    position, rotation = Pose().in_root(joint)
    inverse = rotation.inverse()
    x, y, z = (vector(inverse.rotate(axis)) for axis in (LEFT, UP, FORWARD))
    return (*x, 0, *y, 0, *z, 0, *vector(inverse.rotate(position * -1)), 1)


def primitive(buffer: Buffer, mesh: sample_mesh.Mesh, material: int) -> Json:
    """It has no normals, so it is drawn with flat faces."""
    joints = [(*(NODES[name] for name in weights), 0, 0, 0)[:4] for weights in mesh.weights]
    shares = [(*weights.values(), 0, 0, 0)[:4] for weights in mesh.weights]
    attributes = {"POSITION": buffer.add([vector(point) for point in mesh.positions], "f", VERTEX_BUFFER, bounds=True),
                  "JOINTS_0": buffer.add(joints, "B", VERTEX_BUFFER),
                  "WEIGHTS_0": buffer.add(shares, "f", VERTEX_BUFFER)}
    indices = buffer.add([(index,) for index in mesh.indices], "H", INDEX_BUFFER)
    return {"attributes": attributes, "indices": indices, "material": material}


def material(name: str, red: float, green: float, blue: float) -> Json:
    return {"name": name, "pbrMetallicRoughness": {"baseColorFactor": [red, green, blue, 1], "metallicFactor": 0}}


def animation(buffer: Buffer, name: str, clip: Clip) -> Json:
    """Every clip has the same tracks, since engines differ on how to mix a joint that a clip leaves out."""
    steps = math.ceil(clip.seconds * KEYS_PER_SECOND)
    phases = sorted([step / steps for step in range(steps + 1)] + [time / clip.seconds for time in clip.corners])
    poses = [clip.pose_at(phase) for phase in phases]
    tracks = {(joint, "rotation"): [quaternion(pose.rotations[joint]) for pose in poses] for joint in JOINTS}
    tracks["pelvis", "translation"] = [vector(pose.offsets["pelvis"]) for pose in poses]
    channels: list[Json] = []
    samplers: list[Json] = []
    for (joint, path), values in tracks.items():
        keys = [0, -1] if len(set(values)) == 1 else range(len(values))
        channels.append({"sampler": len(samplers), "target": {"node": NODES[joint], "path": path}})
        samplers.append({"input": buffer.add([(phases[key] * clip.seconds,) for key in keys], bounds=True),
                         "output": buffer.add([values[key] for key in keys])})
    return {"name": name, "channels": channels, "samplers": samplers}


def glb() -> bytes:
    buffer = Buffer()
    document = {
        "asset": {"version": "2.0", "generator": "Hindsight, tools/scripts/sample_character.py"},
        "scene": 0,
        "scenes": [{"nodes": [NODES["root"], NODES["body"]]}],
        "nodes": nodes(),
        "skins": [{"skeleton": NODES["root"], "joints": [NODES[name] for name in JOINTS],
                   "inverseBindMatrices": buffer.add([inverse_bind_matrix(name) for name in JOINTS])}],
        "materials": [material("suit", 0.45, 0.5, 0.55), material("visor", 0.9, 0.35, 0.05)],
        "meshes": [{"name": "body", "primitives": [primitive(buffer, sample_mesh.body(), material=0),
                                                   primitive(buffer, sample_mesh.visor(), material=1)]}],
        "animations": [animation(buffer, name, clip) for name, clip in CLIPS.items()],
    }
    document |= {"accessors": buffer.accessors, "bufferViews": buffer.views,
                 "buffers": [{"byteLength": len(buffer.data)}]}
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = b"".join(struct.pack("<I4s", len(data), kind) + data
                      for kind, data in ((b"JSON", text), (b"BIN", buffer.data)))
    header = struct.Struct("<4sII")
    return header.pack(b"glTF", 2, header.size + len(chunks)) + chunks


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    Path(sys.argv[1]).write_bytes(glb())

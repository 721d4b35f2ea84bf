"""Short writers of OBJ and glTF files."""

import base64
import json
import struct

from level_shapes import CUBE_CORNERS, CUBE_INDICES

COMPONENT_TYPES = {"b": 5120, "B": 5121, "h": 5122, "H": 5123, "I": 5125, "f": 5126}
ELEMENT_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4"}
POINTS, LINES, TRIANGLES, STRIP, FAN = 0, 1, 4, 5, 6


def obj(faces, material="wood"):
    """Each face is a list of points."""
    lines = [f"usemtl {material}"]
    for face in faces:
        lines += [f"v {x} {y} {z}" for x, y, z in face]
        lines.append("f " + " ".join(str(index) for index in range(-len(face), 0)))
    return "\n".join(lines) + "\n"


class Gltf:
    """Each method that adds something returns its index. `json` is there to be edited."""

    def __init__(self):
        self.json = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": []}]}
        self.buffer = b""

    def add(self, kind, item):
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def use(self, extension, required=False):
        for kind in ["extensionsUsed"] + ["extensionsRequired"] * required:
            if extension not in self.json.get(kind, []):
                self.add(kind, extension)

    def view(self, data, **fields):
        view = {"buffer": 0, "byteOffset": len(self.buffer), "byteLength": len(data)}
        self.buffer += data + bytes(-len(data) % 4)
        return self.add("bufferViews", view | fields)

    def accessor(self, elements, code="f", **fields):
        """`elements` are numbers or tuples, and `code` is their type as `struct` spells it."""
        rows = [element if isinstance(element, tuple | list) else (element,) for element in elements]
        width = len(rows[0])
        # glTF aligns each vertex to four bytes.
        padding = -width * struct.calcsize(code) % 4 if width > 1 else 0
        layout = struct.Struct(f"<{width}{code}{padding}x")
        stride = {"byteStride": layout.size} if padding else {}
        view = self.view(b"".join(layout.pack(*row) for row in rows), **stride)
        columns = list(zip(*rows, strict=True))
        return self.add("accessors", {"bufferView": view, "componentType": COMPONENT_TYPES[code], "count": len(rows),
                                      "type": ELEMENT_TYPES[width], "min": [*map(min, columns)],
                                      "max": [*map(max, columns)]} | fields)

    def sparse(self, points):
        """An accessor's `sparse` field, which replaces the points at the keys of `points`."""
        indices = self.view(struct.pack(f"<{len(points)}H", *points))
        values = self.view(b"".join(struct.pack("<3f", *point) for point in points.values()))
        return {"count": len(points), "indices": {"bufferView": indices, "componentType": COMPONENT_TYPES["H"]},
                "values": {"bufferView": values}}

    def mesh(self, positions, indices=None, material="wood", index_code="H", **fields):
        """`positions` are points, or the index of an accessor. `fields` go in its one primitive."""
        accessor = positions if isinstance(positions, int) else self.accessor(positions)
        primitive = {"attributes": {"POSITION": accessor}} | fields
        if indices is not None:
            primitive["indices"] = self.accessor(indices, index_code)
        if material is not None:
            primitive["material"] = self.add("materials", {"name": material})
        return self.add("meshes", {"primitives": [primitive]})

    def cube(self, material="wood", **fields):
        return self.mesh(CUBE_CORNERS, CUBE_INDICES, material, **fields)

    def node(self, parent=None, **fields):
        index = self.add("nodes", fields)
        if parent is None:
            self.json["scenes"][0]["nodes"].append(index)
        else:
            self.json["nodes"][parent].setdefault("children", []).append(index)
        return index

    def instances(self, mesh, parent=None, **attributes):
        self.use("EXT_mesh_gpu_instancing")
        return self.node(parent, mesh=mesh, extensions={"EXT_mesh_gpu_instancing": {"attributes": attributes}})

    def body(self, name, motion="static", parent=None, **fields):
        self.use("OMI_physics_body")
        return self.node(parent, name=name, extensions={"OMI_physics_body": {"motion": {"type": motion}}}, **fields)

    def shape(self, kind, sizes):
        self.use("OMI_physics_shape")
        shapes = self.json.setdefault("extensions", {}).setdefault("OMI_physics_shape", {"shapes": []})["shapes"]
        shapes.append({"type": kind, kind: sizes})
        return len(shapes) - 1

    def collider(self, body, kind, sizes, role="collider", **fields):
        return self.node(body, extensions={"OMI_physics_body": {role: {"shape": self.shape(kind, sizes)}}}, **fields)

    def text(self, uri=None):
        """A .gltf file. With no `uri`, the buffer is in it."""
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.buffer).decode()
        return json.dumps(self._with_buffer(uri=uri))

    def glb(self):
        text = json.dumps(self._with_buffer()).encode()
        chunks = [(b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", self.buffer)]
        body = b"".join(struct.pack("<I", len(data)) + kind + data for kind, data in chunks if data)
        return b"glTF" + struct.pack("<2I", 2, 12 + len(body)) + body

    def _with_buffer(self, **fields):
        return self.json | ({"buffers": [{"byteLength": len(self.buffer)} | fields]} if self.buffer else {})


def cube_gltf(**node):
    """A file with one wooden cube."""
    gltf = Gltf()
    gltf.node(mesh=gltf.cube(), **node)
    return gltf

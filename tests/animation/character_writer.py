"""A short writer of skinned glTF files."""

import sys
from dataclasses import dataclass, field
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "content"))
from level_writers import Gltf  # noqa: E402


@dataclass
class Track:
    joint: str
    path: str
    times: list
    values: list
    interpolation: str = "LINEAR"
    # The values' type, as `struct` spells it. Integers are normalised.
    code: str = "f"


@dataclass
class Character:
    # By name, parents first: a glTF node's fields, and the name of its `parent` if it has one.
    joints: dict
    # Lists of tracks, by name.
    clips: dict = field(default_factory=dict)
    # The fields of a node above the joints, which is not in the skin.
    armature: dict = field(default_factory=dict)

    def glb(self):
        gltf = Gltf()
        nodes = {"armature": gltf.node(name="armature", **self.armature)}
        for name, joint in self.joints.items():
            fields = dict(joint)
            parent = nodes[fields.pop("parent", "armature")]
            nodes[name] = gltf.node(parent, name=name, **fields)
        skin = gltf.add("skins", {"joints": [nodes[name] for name in self.joints]})
        gltf.node(name="skin", mesh=_skinned_triangle(gltf), skin=skin)
        for name, tracks in self.clips.items():
            channels = [{"sampler": i, "target": {"node": nodes[track.joint], "path": track.path}}
                        for i, track in enumerate(tracks)]
            samplers = [_sampler(gltf, track) for track in tracks]
            gltf.add("animations", {"name": name, "channels": channels, "samplers": samplers})
        return gltf.glb()


def _skinned_triangle(gltf):
    attributes = {"POSITION": gltf.accessor([(0, 0, 0), (1, 0, 0), (0, 1, 0)]),
                  "JOINTS_0": gltf.accessor([(0, 0, 0, 0)] * 3, "B"), "WEIGHTS_0": gltf.accessor([(1, 0, 0, 0)] * 3)}
    return gltf.add("meshes", {"primitives": [{"attributes": attributes}]})


def _sampler(gltf, track):
    normalized = {} if track.code == "f" else {"normalized": True}
    return {"input": gltf.accessor(track.times), "output": gltf.accessor(track.values, track.code, **normalized),
            "interpolation": track.interpolation}

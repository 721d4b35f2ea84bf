"""Rewrites the sample character as other tools would have exported it, and builds bodies out of boxes."""

import itertools
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2] / "content"))
from character_case import read_glb  # noqa: E402
from level_shapes import CUBE_CORNERS, CUBE_INDICES  # noqa: E402
from level_writers import Gltf  # noqa: E402

# In metres, Y up and facing +Z.
SAMPLE = Path("deploy/content/characters/humanoid.glb")
TRUNK = ["pelvis", "spine", "chest", "neck", "head"]
LIMBS = ["clavicle", "upperarm", "forearm", "hand", "thigh", "calf", "foot"]
# What `Body.add_helpers` puts on each side.
HELPERS = ["twist", "thumb", "finger"]
JOINTS = TRUNK + [f"{part}_{side}" for part in LIMBS + HELPERS for side in "lr"]


def naming(trunk, limbs, left, right, prefix=""):
    """New names by the sample's. `limbs` has those of LIMBS and HELPERS, with {} for the side."""
    names = trunk.split(", ") + [limb.format(side) for limb in limbs.split(", ") for side in (left, right)]
    return {joint: prefix + name for joint, name in zip(JOINTS, names, strict=True)}


MIXAMO = naming("Hips, Spine, Spine1, Neck, Head",
                "{}Shoulder, {}Arm, {}ForeArm, {}Hand, {}UpLeg, {}Leg, {}Foot, {}ForeArmRoll, {}HandThumb1, "
                "{}HandIndex1", "Left", "Right", "mixamorig:")
UNREAL = naming("pelvis, spine_01, spine_02, neck_01, head",
                "clavicle_{}, upperarm_{}, lowerarm_{}, hand_{}, thigh_{}, calf_{}, foot_{}, lowerarm_twist_01_{}, "
                "thumb_01_{}, index_01_{}", "l", "r")
# Rigify calls even the head a part of the spine.
RIGIFY = naming("spine, spine.001, spine.003, spine.004, spine.006",
                "shoulder.{}, upper_arm.{}, forearm.{}, hand.{}, thigh.{}, shin.{}, foot.{}, forearm.{}.001, "
                "thumb.01.{}, f_index.01.{}", "L", "R", "DEF-")
GODOT = naming("Hips, Spine, Chest, Neck, Head",
               "{}Shoulder, {}UpperArm, {}LowerArm, {}Hand, {}UpperLeg, {}LowerLeg, {}Foot, {}LowerArmTwist, "
               "{}ThumbMetacarpal, {}IndexProximal", "Left", "Right")
BIPED = naming("Pelvis, Spine, Spine1, Neck, Head",
               "{} Clavicle, {} UpperArm, {} Forearm, {} Hand, {} Thigh, {} Calf, {} Foot, {} ForeTwist, {} Finger0, "
               "{} Finger1", "L", "R", "Bip01 ")
MEANINGLESS = {joint: f"Bone.{7 * i % len(JOINTS):03}" for i, joint in enumerate(JOINTS)}


class Body(Gltf):
    """A glTF file whose nodes are found by name."""

    @classmethod
    def sample(cls):
        return read_glb(SAMPLE.read_bytes(), cls())

    def index(self, name):
        return [node.get("name") for node in self.json["nodes"]].index(name)

    def __getitem__(self, name):
        return self.json["nodes"][self.index(name)]

    def box(self, center, half_extents, **attributes):
        corners = [[middle + half * sign for middle, half, sign in zip(center, half_extents, corner, strict=True)]
                   for corner in CUBE_CORNERS]
        mesh = self.mesh(corners, CUBE_INDICES, material=None)
        self.json["meshes"][mesh]["primitives"][0]["attributes"] |= attributes
        return mesh

    def add_skin(self, name, joint, center, half_extents):
        """A box, given in the joint's space."""
        mesh = self.box(center, half_extents, JOINTS_0=self.accessor([(0, 0, 0, 0)] * 8, "B"),
                        WEIGHTS_0=self.accessor([(1, 0, 0, 0)] * 8))
        self.node(name=name, mesh=mesh, skin=self.add("skins", {"joints": [self.index(joint)]}))

    def add_rigid(self, name, parent, center, half_extents):
        self.node(parent and self.index(parent), name=name, mesh=self.box(center, half_extents))

    def add_joint(self, name, parent, translation, half_extents, center=(0, 0, 0)):
        """A joint with a box for its skin."""
        self.node(parent and self.index(parent), name=name, translation=translation)
        self.add_skin(f"mesh{len(self.json['nodes'])}", name, center, half_extents)

    def add_helpers(self):
        for side in "lr":
            self.add_joint(f"twist_{side}", f"forearm_{side}", (0, 0.16, 0), (0.035, 0.09, 0.035))
            self.add_joint(f"thumb_{side}", f"hand_{side}", (0, 0.05, 0.04), (0.01, 0.025, 0.01))
            self.add_joint(f"finger_{side}", f"hand_{side}", (0, 0.11, 0), (0.01, 0.03, 0.01))

    def rename(self, names):
        for node in self.json["nodes"]:
            node["name"] = names.get(node["name"], node["name"])

    def move_below(self, name, parent, translation):
        for node in self.json["nodes"]:
            if self.index(name) in node.get("children", []):
                node["children"].remove(self.index(name))
        self[parent].setdefault("children", []).append(self.index(name))
        self[name]["translation"] = translation


def post(half_width=0.1, top="top"):
    """Two boxes, one on the other. It is the quickest body to fit."""
    body = Body()
    body.add_joint("base", None, (0, 0.5, 0), (half_width, 0.5, half_width))
    body.add_joint(top, "base", (0, 1, 0), (half_width, 0.5, half_width))
    return body


def cat():
    """It faces +Z and carries its tail higher than its head. Returns it, and its joints' names by their parts."""
    body = Body()
    body.add_joint("rump", None, (0, 0.6, -0.25), (0.13, 0.13, 0.25))
    body.add_joint("ribs", "rump", (0, 0, 0.5), (0.14, 0.14, 0.25))
    body.add_joint("neck", "ribs", (0, 0.05, 0.3), (0.06, 0.06, 0.06))
    body.add_joint("head", "neck", (0, 0.03, 0.16), (0.11, 0.1, 0.12))
    parent = "rump"
    for link in range(4):
        step = (0, 0.08, -0.13 if link else -0.31)
        body.add_joint(f"tail{link}", parent, step, (0.025, 0.04, 0.07))
        parent = f"tail{link}"
    for (trunk, z), x in itertools.product((("rump", -0.15), ("ribs", 0.15)), (-0.12, 0.12)):
        leg = f"{trunk}{x}"
        body.add_joint(f"{leg}upper", trunk, (x, -0.08, z), (0.045, 0.125, 0.045), (0, -0.125, 0))
        body.add_joint(f"{leg}lower", f"{leg}upper", (0, -0.25, 0), (0.035, 0.11, 0.035), (0, -0.11, 0))
        body.add_joint(f"{leg}paw", f"{leg}lower", (0, -0.22, 0), (0.04, 0.025, 0.06), (0, -0.025, 0.025))
    names = {node["name"]: f"Bone.{i:03}" for i, node in enumerate(body.json["nodes"]) if "mesh" not in node}
    body.rename(names)
    return body, names

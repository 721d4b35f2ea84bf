// preview.proto as protobuf JSON: defaults are left out, and bytes are in base64.

interface Rig { bones?: string[]; hitboxes?: Hitbox[]; eyeBone?: string; eye?: Vec3 }
interface Clip { name?: string; duration?: number; frameCount?: number; joints?: string; bones?: string }
interface Fit { silhouette?: number; head?: number; air?: number }

interface CharacterPreview extends SkinData {
  name?: string;
  rig?: Rig;
  up?: Vec3;
  forward?: Vec3;
  jointCount?: number;
  clips?: Clip[];
  fit?: Fit;
}

// Shapes as protobuf JSON, which leaves defaults out.

interface Vec3 { x?: number; y?: number; z?: number }
interface Quat extends Vec3 { w?: number }
interface Box { center?: Vec3; halfExtents?: Vec3; rotation?: Quat }

interface Hitbox {
  name?: string;
  bone?: string;
  sphere?: {center?: Vec3; radius?: number};
  capsule?: {a?: Vec3; b?: Vec3; radius?: number};
  box?: Box;
  tags?: string[];
  priority?: number;
}

interface SkinData { influenceCounts?: string; influences?: string; triangles?: string }

// inspection.proto as protobuf JSON: defaults are left out, and 64-bit integers are strings.

type Int64 = string;

interface Level {
  blocks?: {box?: Box}[];
  spheres?: Hitbox[];
  capsules?: Hitbox[];
  meshes?: {vertices?: number[]; indices?: number[]}[];
}

interface Verdict {
  outcome?: string;
  detail?: string;
  rewind?: {askedUs?: Int64; usedUs?: Int64; limit?: string};
  ammoLeft?: number;
  halfAngleDegrees?: number;
}

interface Factor { name?: string; value?: number; damageAfter?: number }

interface Hit {
  targetId?: number;
  cause?: string;
  weapon?: string;
  pellet?: number;
  hitbox?: string;
  zone?: string;
  point?: Vec3;
  distance?: number;
  damage?: number;
  factors?: Factor[];
}

interface Damage {
  targetId?: number;
  weapon?: string;
  amount?: number;
  healthLeft?: number;
  fatal?: boolean;
  damageType?: string;
}

interface NearMiss {
  actorId?: number;
  hitbox?: string;
  gap?: number;
  onPath?: Vec3;
  onHitbox?: Vec3;
  wouldHitOffsetUs?: Int64;
}

interface Path { cause?: string; points?: string }
interface Sphere { center?: Vec3; radius?: number; area?: string }
interface Moment { timeUs?: Int64; bones?: string; scale?: number; hidden?: number[] }

interface ShotBody {
  actorId?: number;
  rig?: number;
  role?: 'ROLE_SHOOTER' | 'ROLE_CARRIER' | 'ROLE_BYSTANDER';
  archetype?: string;
  carrierId?: number;
  moments?: Moment[];
}

interface Shot {
  commandId?: Int64;
  shooterId?: number;
  weapon?: string;
  action?: string;
  frameTimeUs?: Int64;
  outcome?: string;
  reason?: string;
  headline?: string;
  mirroredHeadline?: string;
  dealt?: number;
  verdict?: Verdict;
  rewindReason?: string;
  origin?: Vec3;
  hits?: Hit[];
  damages?: Damage[];
  nearMiss?: NearMiss;
  reruns?: {account?: string; skipped?: boolean};
  seenUs?: Int64;
  serverUs?: Int64;
  askedUs?: Int64;
  wouldHitUs?: Int64;
  bodies?: ShotBody[];
  paths?: Path[];
  spheres?: Sphere[];
}

interface Inspection {
  matchId?: string;
  rulesetName?: string;
  startUs?: Int64;
  up?: Vec3;
  unitsPerMeter?: number;
  leftHanded?: boolean;
  selectedShots?: number;
  shots?: Shot[];
  rigs?: {id?: string; bones?: string[]; hitboxes?: Hitbox[]}[];
  skins?: (SkinData & {rig?: number})[];
  level?: Level;
  warnings?: string[];
}

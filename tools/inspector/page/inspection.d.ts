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

interface Segment { pellet?: number; from?: Vec3; to?: Vec3; cause?: string }
interface Moment { timeUs?: Int64; bones?: string; scale?: number; hidden?: number[] }
interface ShotBody { actorId?: number; rig?: number; moments?: Moment[] }

interface Shot {
  commandId?: Int64;
  shooterId?: number;
  weapon?: string;
  frameTimeUs?: Int64;
  outcome?: string;
  verdict?: Verdict;
  rewindReason?: string;
  origin?: Vec3;
  segments?: Segment[];
  hits?: Hit[];
  damages?: Damage[];
  nearMiss?: NearMiss;
  seenUs?: Int64;
  serverUs?: Int64;
  bodies?: ShotBody[];
}

interface Inspection {
  matchId?: string;
  rulesetName?: string;
  startUs?: Int64;
  up?: Vec3;
  unitsPerMeter?: number;
  selectedShots?: number;
  shots?: Shot[];
  rigs?: {id?: string; hitboxes?: Hitbox[]}[];
  level?: Level;
  warnings?: string[];
}

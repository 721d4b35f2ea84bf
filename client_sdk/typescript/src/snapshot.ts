// What passes between a game's server and its clients. All of it is plain data, for JSON or MessagePack.
import type {Playback} from './animation/playback.js';
import type {AimAngles, Mask, Quat, TimeSpan, Vec3} from './generated/responses.js';

export type Aim = AimAngles;

/** Where every posed actor was in one frame. */
export interface Snapshot {
  timeUs: number;
  bodies: BodyState[];
}

export interface BodyState {
  actorId: number;
  life: number;
  /** When this life was first posed, or last teleported. Nothing blends across that time. */
  placedUs: number;
  position: Vec3;
  rotation: Quat;
  scale: number;
  aim: Aim;
  /** All that it has played since the last snapshot, the earliest first. */
  playbacks: Playback[];
}

/** The fields of a `Command` that say what the player's screen showed. */
export interface Stamp {
  clientTimeUs: number;
  drawnBetween?: TimeSpan;
}

/** What a client needs of a rig to pose its model. */
export interface Skeleton {
  up: Vec3;
  forward: Vec3;
  aimJoints: string[];
  masks: Mask[];
}

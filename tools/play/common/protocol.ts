// What the room and its clients say to each other.
import type {Received} from '@hindsight/sdk';
import type {Skeleton, Snapshot, Stamp, Vec3} from '@hindsight/sdk/browser';

import type {Input, Motion} from './movement.js';

export const SNAPSHOT_RATES = [10, 20, 30, 60] as const;

export interface Settings {
  snapshotsPerSecond: typeof SNAPSHOT_RATES[number];
  rewinds: boolean;
  showsHitboxes: boolean;
}

export const DEFAULT_SETTINGS: Settings = {snapshotsPerSecond: 20, rewinds: true, showsHitboxes: false};

/** The time between snapshots, and room for jitter. Both ends work it out, so the room takes no client's word. */
export function interpolationDelayMs({snapshotsPerSecond}: Settings): number {
  return 1000 / snapshotsPerSecond + 50;
}

/** All that a player may say about a shot. */
export interface FireMessage extends Stamp {
  weapon: string;
  origin: Vec3;
  direction: Vec3;
}

export interface ToRoom {
  /** The next ticks' inputs, which the room counts. */
  inputs: Input[];
  fire: FireMessage;
  settings: Settings;
  pong: number;
}

/** How to draw the character that everyone plays. */
export interface Look {
  url: string;
  /** From the file's units and axes to the rig's. */
  scale: number;
  axes: string[];
  /** They have no hitboxes. */
  hiddenMeshes: string[];
  skeleton: Skeleton;
  /** The joint that holds a gun, if it has a clip for that. */
  gunHand?: string;
}

export interface FighterState {
  actorId: number;
  name: string;
  color: number;
  /** Unset for the runner. */
  health?: number;
  kills: number;
  deaths: number;
  /** Set while it is dead. */
  diedUs?: number;
}

export interface GameSnapshot extends Snapshot {
  fighters: FighterState[];
  you: {life: number; motion: Motion; yaw: number; inputsApplied: number; roundTripMs: number};
}

export interface ShotReport {
  commandId: number;
  weapon: string;
  /** Why it was refused, if it was. */
  refusal?: string;
  wasRewound: boolean;
  /** Whether a limit gave it another time than it asked for. */
  wasClamped: boolean;
  rewindMs: number;
  isHit: boolean;
  isHeadshot: boolean;
}

export interface DamageReport {
  amount: number;
  point: Vec3;
  isHeadshot: boolean;
  isFatal: boolean;
}

export interface HitboxSample {
  timeUs: number;
  actorId: number;
  hitboxes: Received.QueryAnswer_PosedHitbox[];
}

export interface ToClient {
  welcome: {actorId: number; matchId: string; look: Look; fireIntervalsMs: Record<string, number>};
  ping: number;
  snapshot: GameSnapshot;
  cosmetics: {timeUs: number; packets: Uint8Array[]};
  shot: ShotReport;
  damage: DamageReport;
  hitboxes: HitboxSample[];
}

import {clipsAt, type ClipSample} from '../animation/playback.js';
import type {BodyState, Snapshot, Stamp} from '../snapshot.js';
import {clamp, lerp, lerpRotations, lerpVectors} from '../vectors.js';
import {MatchClock} from './match_clock.js';

const US_PER_MS = 1000;
/** A tab that is hidden gets snapshots, and draws none. */
const MOST_SNAPSHOTS = 256;
/** More than this is in another unit. */
const MAX_DELAY_MS = 5000;

/** An actor as it should be drawn. */
export interface DrawnBody extends Omit<BodyState, 'placedUs' | 'playbacks'> {
  clips: ClipSample[];
}

/** One frame's picture. */
export interface View<S extends Snapshot = Snapshot> {
  bodies: DrawnBody[];
  /** Send it with each shot that is aimed at this picture. */
  stamp: Stamp;
  /** The snapshots either side, for whatever else your game has put in them. */
  from: S;
  to: S;
}

function blend(from: BodyState, to: BodyState, share: number, timeUs: number): DrawnBody {
  const playback = [...from.playbacks, ...to.playbacks].filter(({startUs}) => startUs <= timeUs).at(-1);
  return {
    actorId: to.actorId,
    life: to.life,
    position: lerpVectors(from.position, to.position, share),
    rotation: lerpRotations(from.rotation, to.rotation, share),
    scale: lerp(from.scale, to.scale, share),
    aim: {
      pitchDegrees: lerp(from.aim.pitchDegrees, to.aim.pitchDegrees, share),
      yawDegrees: lerp(from.aim.yawDegrees, to.aim.yawDegrees, share),
    },
    clips: playback && to.playbacks.length > 0 ? clipsAt(playback, timeUs) : [],
  };
}

function bodiesBetween(from: Snapshot, to: Snapshot, timeUs: number): DrawnBody[] {
  const share = from === to ? 0 : (timeUs - from.timeUs) / (to.timeUs - from.timeUs);
  const drawn = new Map<number, [BodyState, BodyState]>(from.bodies.map((body) => [body.actorId, [body, body]]));
  for (const later of to.bodies) {
    // Nothing blends into a spawn or a teleport: what was before holds until then.
    if (later.placedUs > timeUs) continue;
    const earlier = drawn.get(later.actorId)?.[0];
    drawn.set(later.actorId, [earlier?.placedUs === later.placedUs ? earlier : later, later]);
  }
  return Array.from(drawn.values(), ([earlier, later]) => blend(earlier, later, share, timeUs));
}

/** Holds snapshots back, so that there are always two to blend, and says what to draw and what to send. */
export class SnapshotBuffer<S extends Snapshot = Snapshot> {
  readonly clock = new MatchClock();
  /** In order of time. */
  private snapshots: S[] = [];
  private drawnUs = -Infinity;

  /** `delayMs` is the interpolation delay: the time between snapshots, and room for jitter. It may be changed. */
  constructor(public delayMs = 100) {}

  /** Call it as each snapshot arrives. They may be lost, repeated or out of order. */
  add(snapshot: S, localMs = performance.now()): void {
    if (typeof snapshot.timeUs !== 'number' || !Array.isArray(snapshot.bodies)) {
      throw new TypeError('a snapshot must be the object that `SnapshotWriter.take` gave, with `timeUs` and `bodies`');
    }
    this.clock.observe(snapshot.timeUs, localMs);
    const others = this.snapshots.filter(({timeUs}) => timeUs !== snapshot.timeUs);
    this.snapshots = [...others, snapshot].sort((a, b) => a.timeUs - b.timeUs).slice(-MOST_SNAPSHOTS);
  }

  /** Call it once a frame. When snapshots run out, the picture stands still. Undefined before the first. */
  view(localMs = performance.now()): View<S> | undefined {
    if (!(this.delayMs >= 0 && this.delayMs <= MAX_DELAY_MS)) {
      throw new RangeError(`delayMs is ${this.delayMs}, and must be from 0 to ${MAX_DELAY_MS} milliseconds`);
    }
    const nowUs = this.clock.nowUs(localMs);
    const [oldest] = this.snapshots;
    const newest = this.snapshots.at(-1);
    if (nowUs === undefined || !oldest || !newest) return undefined;
    const wantedUs = Math.round(nowUs - this.delayMs * US_PER_MS);
    const timeUs = clamp(Math.max(wantedUs, this.drawnUs), oldest.timeUs, newest.timeUs);
    this.drawnUs = timeUs;

    const passed = this.snapshots.filter((snapshot) => snapshot.timeUs <= timeUs).length;
    this.snapshots.splice(0, passed - 1);
    const [from = newest, to = from] = this.snapshots;
    const stamp: Stamp = {clientTimeUs: timeUs};
    if (from !== to) stamp.drawnBetween = {fromUs: from.timeUs, toUs: to.timeUs};
    return {bodies: bodiesBetween(from, to, timeUs), stamp, from, to};
  }
}

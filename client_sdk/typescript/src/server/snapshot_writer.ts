import type {Animator} from '../animation/animator.js';
import type {Frame, Pose} from '../generated/requests.js';
import type {MatchReady} from '../generated/responses.js';
import type {NameTable} from '../names.js';
import type {BodyState, Snapshot} from '../snapshot.js';
import {maxAbs, normalized} from '../vectors.js';
import {checkFrame} from './frames.js';
import {animatorsOf} from './rigs.js';

/** These are the service's limits for a pose. */
const MAX_COORDINATE = 1e9;
const MAX_AIM_DEGREES = 180;
const MAX_SCALE = 1000;
/** Enough for a body whose animation changes in every tick between two snapshots. */
const MAX_PLAYBACKS_KEPT = 32;

interface Life {
  life: number;
  animator: Animator | undefined;
  /** Unset before its first pose. */
  body?: BodyState;
}

/**
 * Follows a match's frames as the service does, and sums them up for clients. So a client draws what a shot will
 * meet, even if it joins in the middle of a fade. Bones and packed poses are the game's to replicate.
 */
export class SnapshotWriter {
  private readonly animators: NameTable<Animator | undefined>;
  private readonly lives = new Map<number, Life>();
  private timeUs = -Infinity;
  private takenUs = -Infinity;

  constructor(ready: MatchReady) {
    this.animators = animatorsOf(ready);
  }

  /** Give it every frame that you submit, from the first. */
  add(given: Frame): void {
    const {timeUs = 0, despawns = [], spawns = [], poses = []} = checkFrame({...given, commands: undefined}).frame;
    this.timeUs = Math.max(this.timeUs, timeUs);
    for (const actorId of despawns) this.lives.delete(actorId);
    for (const {actorId = 0, archetype, life = 0, saved} of spawns) {
      const name = [archetype, saved?.archetype].find(Boolean) ?? '';
      if (actorId !== 0 && this.animators.has(name)) {
        this.lives.set(actorId, {life, animator: this.animators.get(name)});
      }
    }
    for (const pose of poses) {
      const life = this.lives.get(pose.actorId ?? 0);
      if (life) life.body = this.posed(life, pose) ?? life.body;
    }
  }

  /**
   * The last frame's snapshot, which will do for every client. If clients get theirs at different rates, give the time
   * of the one that this client had last.
   */
  take(sinceUs = this.takenUs): Snapshot {
    if (this.timeUs === -Infinity) throw new TypeError('there has been no frame to take a snapshot of');
    this.takenUs = this.timeUs;
    const bodies: BodyState[] = [];
    for (const {body} of this.lives.values()) {
      if (!body) continue;
      const playbacks = body.playbacks.filter((_, index) => (body.playbacks[index + 1]?.startUs ?? Infinity) > sinceUs);
      bodies.push({...body, playbacks});
    }
    return {timeUs: this.timeUs, bodies};
  }

  /** Undefined for a pose that the service skips. */
  private posed({life, animator, body}: Life, pose: Pose): BodyState | undefined {
    const position = {x: pose.position?.x ?? 0, y: pose.position?.y ?? 0, z: pose.position?.z ?? 0};
    const rotation = normalized(pose.rotation ?? {});
    const {pitchDegrees = 0, yawDegrees = 0} = pose.aim ?? body?.aim ?? {};
    const scale = pose.scale ?? body?.scale ?? 1;
    const isValid = maxAbs(position) <= MAX_COORDINATE && Number.isFinite(rotation.x + rotation.y + rotation.z) &&
        Math.max(Math.abs(pitchDegrees), Math.abs(yawDegrees)) <= MAX_AIM_DEGREES &&
        scale >= 1 / MAX_SCALE && scale <= MAX_SCALE;
    if (!isValid) return undefined;

    let playbacks = pose.bones?.length ? [] : body?.playbacks ?? [];
    if (pose.animation) {
      const last = playbacks.at(-1);
      const next = animator?.change(last, pose.animation, this.timeUs);
      if (!next || pose.bones?.length) return undefined;
      if (next !== last) playbacks = [...playbacks, next].slice(-MAX_PLAYBACKS_KEPT);
    } else if (!body && !pose.bones?.length) {
      // It starts at rest, which its first animation can fade from.
      const rest = animator?.change(undefined, {}, this.timeUs);
      if (rest) playbacks = [rest];
    }
    const placedUs = body && !pose.teleported ? body.placedUs : this.timeUs;
    const aim = {pitchDegrees, yawDegrees};
    return {actorId: pose.actorId ?? 0, life, placedUs, position, rotation, scale, aim, playbacks};
  }
}

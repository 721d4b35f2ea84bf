import type {Animation, Pose, Vec3} from '@hindsight/sdk';
import {MathUtils, Quaternion, Vector3} from 'three';

import {type Input, type Motion, move, standingAt, wrapAngle, yawTowards} from '../common/movement.js';
import type {FighterState} from '../common/protocol.js';
import type {Hero} from './hero.js';

const UP = new Vector3(0, 1, 0);
const CENTER = {x: 0, y: 0, z: 0};
const MAX_HEALTH = 100;
const FADE_S = 0.15;
const SLOWEST_RUN = 1;
/** Further than this from where it looks, a body runs backwards. */
const WIDEST_FORWARD_RADIANS = MathUtils.degToRad(100);
/** The share of the way to its course that the legs turn, and how much of that each tick. */
const LEG_TURN = 0.75;
const LEG_TURN_PER_TICK = 0.2;
/** The neck and the eyes would do the rest. */
const SPINE_SHARE_OF_PITCH = 0.6;

type Gait = 'idle' | 'run' | 'back';

/** A player's or a bot's body and score. */
export class Fighter implements FighterState {
  life = 0;
  health?: number;
  kills = 0;
  deaths = 0;
  diedUs?: number;
  motion: Motion = standingAt(CENTER);
  yaw = 0;
  pitch = 0;
  /** Bots leave alone a player who is busy with the settings. */
  isFairGame = true;
  private legsYaw = 0;
  private gait?: Gait;

  constructor(
    readonly actorId: number,
    readonly archetype: 'fighter' | 'runner',
    readonly name: string,
    readonly color: number,
  ) {}

  get isAlive(): boolean {
    return this.diedUs === undefined;
  }

  get state(): FighterState {
    const {actorId, name, color, health, kills, deaths, diedUs} = this;
    return {actorId, name, color, health, kills, deaths, diedUs};
  }

  beginLife(position: Vec3, yaw = yawTowards(position, CENTER)): void {
    this.life += 1;
    this.health = this.archetype === 'fighter' ? MAX_HEALTH : undefined;
    this.diedUs = undefined;
    this.motion = standingAt(position);
    this.yaw = yaw;
    // A new life keeps nothing of the last one's poses.
    this.gait = undefined;
  }

  die(timeUs: number, killer: Fighter | undefined): void {
    this.diedUs = timeUs;
    this.deaths += 1;
    if (killer && killer !== this) killer.kills += 1;
  }

  step(input: Input): void {
    if (!this.isAlive) return;
    this.motion = move(this.motion, input);
    this.yaw = input.yaw;
    this.pitch = input.pitch;
  }

  /** The legs follow its course and the spine twists back, so one running clip serves every direction. */
  nextPose(hero: Hero, timeUs: number): Pose {
    const {position, velocity} = this.motion;
    const course = wrapAngle(yawTowards(CENTER, velocity) - this.yaw);
    let gait: Gait = Math.abs(course) > WIDEST_FORWARD_RADIANS ? 'back' : 'run';
    if (Math.hypot(velocity.x, velocity.z) < SLOWEST_RUN || !this.isAlive) gait = 'idle';
    const wantedLegsYaw = {idle: 0, run: course, back: wrapAngle(course + Math.PI)}[gait] * LEG_TURN;
    this.legsYaw = MathUtils.lerp(this.legsYaw, wantedLegsYaw, LEG_TURN_PER_TICK);

    // Clips play on by themselves, so they are sent only when they change.
    const animation = gait === this.gait ? undefined : this.animationOf(hero, gait, timeUs);
    this.gait = gait;
    return {
      actorId: this.actorId,
      position,
      rotation: new Quaternion().setFromAxisAngle(UP, this.yaw + this.legsYaw).multiply(hero.upright),
      scale: hero.scale,
      aim: {
        pitchDegrees: MathUtils.radToDeg(this.pitch) * SPINE_SHARE_OF_PITCH,
        yawDegrees: MathUtils.radToDeg(-this.legsYaw),
      },
      animation,
    };
  }

  private animationOf({clips}: Hero, gait: Gait, timeUs: number): Animation {
    const legs = {clip: gait === 'idle' ? clips.idle : clips.run, rate: gait === 'back' ? -1 : 1};
    const arms = {clip: this.archetype === 'fighter' ? clips.aim : undefined, mask: 'upper_body', timeS: timeUs / 1e6};
    return {fadeS: FADE_S, layers: [legs, arms].filter(({clip}) => clip !== undefined)};
  }
}

import type {Command, Vec3} from '@hindsight/sdk';
import {MathUtils, Vector3} from 'three';

import {HALF_SIZE, isClear, TRACK} from '../common/arena.js';
import {directionOf, eyeOf, RADIUS, TICKS_PER_SECOND, wrapAngle, yawTowards} from '../common/movement.js';
import type {Fighter} from './fighter.js';

const TURN_PER_TICK = 0.12;
const SIGHT_RANGE = 24;
const SHOTGUN_RANGE = 7;
const GRENADE_RANGE = 12;
const GRENADE_CHANCE = 0.02;
const GRENADE_LOFT_RADIANS = 0.35;
/** They are meant to be shot at, more than to win. */
const AIM_ERROR_RADIANS = 0.16;
const TICKS_PER_SHOT = 20;
const KNEE_HEIGHT = 0.5;

export interface Brain {
  /** Moves its fighter by one tick, and may fire. A bot sees the present, so its commands have no stamp. */
  think(others: Fighter[]): Command | undefined;
}

function distance(a: Vec3, b: Vec3): number {
  return new Vector3().copy(a).distanceTo(b);
}

function turnTowards(yaw: number, wanted: number): number {
  return wrapAngle(yaw + wrapAngle(wanted - yaw) * TURN_PER_TICK);
}

/** Runs up and down the track, as a target. */
export class Runner implements Brain {
  private way = 1;

  constructor(private readonly self: Fighter) {}

  think(): undefined {
    const {position} = this.self.motion;
    if (position.x * this.way > TRACK.halfLength) this.way = -this.way;
    const course = yawTowards(position, {x: position.x + this.way, y: 0, z: TRACK.z});
    const yaw = turnTowards(this.self.yaw, course);
    this.self.step({forward: Math.cos(course - yaw), right: -Math.sin(course - yaw), jump: false, yaw, pitch: 0});
  }
}

/** Runs from one open spot to the next, and fires at the nearest fighter in sight. */
export class Bot implements Brain {
  private goal?: Vec3;
  private ticksToGoal = 0;
  private ticksToShot = 0;

  constructor(private readonly self: Fighter) {}

  think(others: Fighter[]): Command | undefined {
    const {self} = this;
    if (!self.isAlive) return undefined;
    const {position} = self.motion;
    this.ticksToGoal -= 1;
    this.ticksToShot -= 1;
    if (!this.goal || this.ticksToGoal < 0 || distance(position, this.goal) < 1) this.chooseGoal();

    const target = this.nearestInSight(others)?.motion.position;
    const course = this.goal ? yawTowards(position, this.goal) : self.yaw + Math.PI;
    const yaw = turnTowards(self.yaw, target ? yawTowards(position, target) : course);
    const pitch = target ? Math.atan2(target.y - position.y - KNEE_HEIGHT, distance(position, target)) : 0;
    self.step({forward: Math.cos(course - yaw), right: -Math.sin(course - yaw), jump: false, yaw, pitch});
    if (!target || this.ticksToShot > 0) return undefined;
    return Math.abs(wrapAngle(yawTowards(position, target) - yaw)) < AIM_ERROR_RADIANS ? this.fire(target) : undefined;
  }

  private chooseGoal(): void {
    const from = {...this.self.motion.position, y: KNEE_HEIGHT};
    const to = {...from, x: MathUtils.randFloat(-HALF_SIZE, HALF_SIZE), z: MathUtils.randFloat(TRACK.z, HALF_SIZE)};
    if (!isClear(from, to, RADIUS * 0.9)) return;
    this.goal = to;
    this.ticksToGoal = MathUtils.randInt(TICKS_PER_SECOND, 4 * TICKS_PER_SECOND);
  }

  private nearestInSight(others: Fighter[]): Fighter | undefined {
    const {position} = this.self.motion;
    const rangeOf = ({motion}: Fighter): number => distance(position, motion.position);
    return others
        .filter((other) => other !== this.self && other.archetype === 'fighter' && other.isAlive && other.isFairGame)
        .filter((other) => rangeOf(other) < SIGHT_RANGE && isClear(eyeOf(position), eyeOf(other.motion.position)))
        .sort((a, b) => rangeOf(a) - rangeOf(b))[0];
  }

  private fire(target: Vec3): Command {
    const {actorId, motion, yaw, pitch} = this.self;
    const range = distance(motion.position, target);
    let weapon = range < SHOTGUN_RANGE ? 'shotgun' : 'rifle';
    if (range > GRENADE_RANGE && Math.random() < GRENADE_CHANCE) weapon = 'grenade';
    this.ticksToShot = weapon === 'rifle' ? TICKS_PER_SHOT : 2 * TICKS_PER_SECOND;
    const error = (): number => MathUtils.randFloatSpread(AIM_ERROR_RADIANS);
    const direction = directionOf(yaw + error(), pitch + (weapon === 'grenade' ? GRENADE_LOFT_RADIANS : error()));
    return {actorId, fire: {weapon, origin: eyeOf(motion.position), direction}};
  }
}

// Hindsight moves nobody. The room runs this for everyone, and each client runs it again to predict itself.
import type {Vec3} from '@hindsight/sdk/browser';

import {type Block, BLOCKS} from './arena.js';

export const TICKS_PER_SECOND = 60;
export const TICK_MS = 1000 / TICKS_PER_SECOND;
export const HEIGHT = 1.8;
export const RADIUS = 0.5;
export const RUN_SPEED = 5;
const EYE_HEIGHT = 1.62;
const JUMP_SPEED = 6;
const GRAVITY = 14;
/** The share of the gap to the wanted velocity that each tick closes. */
const GRIP_ON_GROUND = 0.25;
const GRIP_IN_AIR = 0.04;
const SKIN = 1e-4;

/** One tick of a player's will. Angles are in radians, and a yaw of 0 looks along -Z. */
export interface Input {
  forward: number;
  right: number;
  jump: boolean;
  yaw: number;
  pitch: number;
}

export interface Motion {
  /** Of the feet. */
  position: Vec3;
  velocity: Vec3;
  isGrounded: boolean;
}

export function standingAt(position: Vec3): Motion {
  return {position: {...position}, velocity: {x: 0, y: 0, z: 0}, isGrounded: true};
}

export function eyeOf({x, y, z}: Vec3): Vec3 {
  return {x, y: y + EYE_HEIGHT, z};
}

export function directionOf(yaw: number, pitch: number): Vec3 {
  return {x: -Math.sin(yaw) * Math.cos(pitch), y: Math.sin(pitch), z: -Math.cos(yaw) * Math.cos(pitch)};
}

export function yawTowards(from: Vec3, to: Vec3): number {
  return Math.atan2(from.x - to.x, from.z - to.z);
}

/** From -pi to pi. */
export function wrapAngle(radians: number): number {
  return Math.atan2(Math.sin(radians), Math.cos(radians));
}

/** The places along an axis at which the feet would be inside a block. */
function blockedRange({center, halfExtents}: Block, axis: keyof Vec3): [number, number] {
  const low = center[axis] - halfExtents[axis] - (axis === 'y' ? HEIGHT : RADIUS);
  const high = center[axis] + halfExtents[axis] + (axis === 'y' ? 0 : RADIUS);
  return [low, high];
}

function overlaps(block: Block, position: Vec3): boolean {
  return (['x', 'y', 'z'] as const).every((axis) => {
    const [low, high] = blockedRange(block, axis);
    return position[axis] > low + SKIN && position[axis] < high - SKIN;
  });
}

export function move(motion: Motion, {forward, right, jump, yaw}: Input): Motion {
  const position = {...motion.position};
  const velocity = {...motion.velocity};
  const speed = RUN_SPEED / Math.max(Math.hypot(forward, right), 1);
  const grip = motion.isGrounded ? GRIP_ON_GROUND : GRIP_IN_AIR;
  velocity.x += ((right * Math.cos(yaw) - forward * Math.sin(yaw)) * speed - velocity.x) * grip;
  velocity.z += ((-right * Math.sin(yaw) - forward * Math.cos(yaw)) * speed - velocity.z) * grip;
  velocity.y = jump && motion.isGrounded ? JUMP_SPEED : velocity.y - GRAVITY / TICKS_PER_SECOND;

  let isGrounded = false;
  for (const axis of ['x', 'z', 'y'] as const) {
    const step = velocity[axis] / TICKS_PER_SECOND;
    position[axis] += step;
    for (const block of BLOCKS) {
      if (!overlaps(block, position)) continue;
      const [low, high] = blockedRange(block, axis);
      position[axis] = step > 0 ? low : high;
      velocity[axis] = 0;
      isGrounded ||= axis === 'y' && step < 0;
    }
  }
  return {position, velocity, isGrounded};
}

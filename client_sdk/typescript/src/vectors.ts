// The order of each operation is the service's, so that predictions equal its results to the bit.
import type {Quat, Vec3} from './generated/responses.js';

export function add(a: Vec3, b: Vec3): Vec3 {
  return {x: a.x + b.x, y: a.y + b.y, z: a.z + b.z};
}

export function subtract(a: Vec3, b: Vec3): Vec3 {
  return {x: a.x - b.x, y: a.y - b.y, z: a.z - b.z};
}

export function multiply(v: Vec3, factor: number): Vec3 {
  return {x: v.x * factor, y: v.y * factor, z: v.z * factor};
}

export function divide(v: Vec3, divisor: number): Vec3 {
  return {x: v.x / divisor, y: v.y / divisor, z: v.z / divisor};
}

export function cross(a: Vec3, b: Vec3): Vec3 {
  return {x: a.y * b.z - a.z * b.y, y: a.z * b.x - a.x * b.z, z: a.x * b.y - a.y * b.x};
}

export function length(v: Vec3): number {
  return Math.sqrt(v.x * v.x + v.y * v.y + v.z * v.z);
}

export function maxAbs(v: Vec3): number {
  return Math.max(Math.abs(v.x), Math.abs(v.y), Math.abs(v.z));
}

/** Undefined for a vector that is zero or not finite. */
export function unitVector(v: Vec3): Vec3 | undefined {
  const largest = maxAbs(v);
  if (largest === 0 || !Number.isFinite(largest)) return undefined;
  const scaled = divide(v, largest);
  return divide(scaled, length(scaled));
}

export function lerp(from: number, to: number, share: number): number {
  return from + (to - from) * share;
}

export function lerpVectors(from: Vec3, to: Vec3, share: number): Vec3 {
  return {x: lerp(from.x, to.x, share), y: lerp(from.y, to.y, share), z: lerp(from.z, to.z, share)};
}

/** All zero is the identity. */
export function normalized({x = 0, y = 0, z = 0, w = 0}: Partial<Quat>): Quat {
  const size = Math.sqrt(x * x + y * y + z * z + w * w);
  return size === 0 ? {x: 0, y: 0, z: 0, w: 1} : {x: x / size, y: y / size, z: z / size, w: w / size};
}

/** The short way round, by normalised interpolation, as the service blends roots. */
export function lerpRotations(from: Quat, to: Quat, share: number): Quat {
  const sign = from.x * to.x + from.y * to.y + from.z * to.z + from.w * to.w < 0 ? -1 : 1;
  return normalized({...lerpVectors(from, multiply(to, sign), share), w: lerp(from.w, to.w * sign, share)});
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

// The layout of a cosmetic packet, which docs/sdk.md#cosmetic-packets gives.
import type {Vec3} from '../generated/responses.js';

export const FORMAT_VERSION = 1;

export const SHOT_WITH_FLASH = 1;
export const SHOT_WITHOUT_FLASH = 2;
export const MATERIAL = 3;
export const EVENT = 4;
export const MISS = 5;
export const IMPACT = 6;

export const CENTIMETRES_PER_METER = 100;
export const MARK_BYTES = 9;
export const AXIS_BITS = 20n;
export const AXIS_BIAS = 2 ** 19;
/** A normal is two octahedral coordinates, each a count of steps either side of zero. */
export const NORMAL_FIELD_BITS = 6n;
export const NORMAL_STEPS = 31;

function withSignOf(size: number, signed: number): number {
  return signed < 0 || Object.is(signed, -0) ? -Math.abs(size) : Math.abs(size);
}

/** Folds the octahedron's lower half out to the corners of the unit square. It is its own inverse. */
export function foldLowerHalf({x, y, z}: Vec3): Vec3 {
  return {x: withSignOf(1 - Math.abs(y), x), y: withSignOf(1 - Math.abs(x), y), z};
}

// The service's spread, operation for operation. Math.sin differs between engines, so it is not used.
import type {Curve, Curve_Point as Point, Vec3} from '../generated/responses.js';
import {add, clamp, cross, divide, length, multiply, unitVector} from '../vectors.js';

const BINS = 256;
const RADIANS_PER_DEGREE = Math.PI / 180;
const RADIUS_DRAW = 1;
const AZIMUTH_DRAW = 2;
/** Any axis gives a perpendicular, as long as it is not nearly parallel to the aim. */
const NEARLY_PARALLEL_COS = 0.9;

export interface PredictedShot {
  /** The match's. */
  seed: number | bigint;
  actorId: number;
  commandId: number;
  /** Any length but zero. */
  aim: Vec3;
  /** With bloom and tags, as `Verdict.halfAngleDegrees` reports it. */
  halfAngleDegrees: number;
  /** By default 1. */
  pellets?: number;
}

/** In [0, 1). The constants are SplitMix64's. */
function roll(words: bigint[]): number {
  let state = 0n;
  for (const word of words) {
    let bits = BigInt.asUintN(64, (state ^ word) + 0x9e3779b97f4a7c15n);
    bits = BigInt.asUintN(64, (bits ^ (bits >> 30n)) * 0xbf58476d1ce4e5b9n);
    bits = BigInt.asUintN(64, (bits ^ (bits >> 27n)) * 0x94d049bb133111ebn);
    state = bits ^ (bits >> 31n);
  }
  return Number(state >> 11n) * 2 ** -53;
}

/** By Taylor series about the nearest quarter turn. `radians` must not be negative. */
function sinCos(radians: number): {sin: number; cos: number} {
  const quarters = Math.floor(radians / (Math.PI / 2) + 0.5);
  const rest = radians - quarters * (Math.PI / 2);
  let sin = 1;
  let cos = 1;
  for (let n = 16; n >= 2; n -= 2) {
    sin = 1 - sin * (rest * rest * (1 / (n * (n + 1))));
    cos = 1 - cos * (rest * rest * (1 / (n * (n - 1))));
  }
  sin *= rest;
  for (let turned = 0; turned < quarters % 4; turned += 1) [sin, cos] = [cos, -sin];
  return {sin, cos};
}

function areaBetween(from: Point, to: Point, x: number, interpolation: Curve['interpolation']): number {
  if (x === from.x) return 0;
  const t = (x - from.x) / (to.x - from.x);
  let meanRise = t / 2;
  if (interpolation === 'INTERPOLATION_SMOOTH') meanRise = t * t * (1 - t / 2);
  if (interpolation === 'INTERPOLATION_STEP') meanRise = 0;
  return (x - from.x) * (from.y + (to.y - from.y) * meanRise);
}

/** From the curve's first point. With no points, it is flat. */
function areaUpTo({points, interpolation}: Curve, x: number): number {
  let [from] = points;
  if (!from) return x;
  if (x < from.x) return (x - from.x) * from.y;
  let area = 0;
  for (const to of points) {
    area += areaBetween(from, to, Math.min(x, to.x), interpolation);
    if (x < to.x) return area;
    from = to;
  }
  return area + (x - from.x) * from.y;
}

/**
 * Lets a client draw the very pellets that the service will fire. A client that knows the seed and its next command
 * id can also aim to cancel the spread, so share them only if that is a price that you accept.
 */
export class SpreadSampler {
  /** The share of pellets up to the outer edge of each bin. */
  private readonly cumulative: number[] = [];

  /** Takes the weapon's `spread.density`, from the ruleset in `MatchReady`. */
  constructor(density: Curve = {points: [], interpolation: 'INTERPOLATION_UNSPECIFIED'}) {
    const start = areaUpTo(density, 0);
    const total = areaUpTo(density, 1) - start;
    if (!(total > 0)) throw new RangeError('the density must be above 0 somewhere between x = 0 and 1');
    let share = 0;
    for (let bin = 1; bin <= BINS; bin += 1) {
      share = clamp((areaUpTo(density, bin / BINS) - start) / total, share, 1);
      this.cumulative.push(share);
    }
  }

  /** Of length 1, and equal to the service's to the bit. There are none if the aim or the angle is malformed. */
  pellets({seed, actorId, commandId, aim: givenAim, halfAngleDegrees, pellets = 1}: PredictedShot): Vec3[] {
    const aim = unitVector(givenAim);
    if (!aim || !(halfAngleDegrees >= 0 && halfAngleDegrees <= 180)) return [];
    const axis = Math.abs(aim.z) < NEARLY_PARALLEL_COS ? {x: 0, y: 0, z: 1} : {x: 1, y: 0, z: 0};
    const side = cross(axis, aim);
    const right = divide(side, length(side));
    const count = Math.max(pellets, 1);
    return Array.from({length: count}, (_, pellet) => {
      if (halfAngleDegrees === 0) return aim;
      const draw = (purpose: number): number => roll([seed, purpose, actorId, commandId, pellet].map(BigInt));
      const offAim = sinCos(halfAngleDegrees * RADIANS_PER_DEGREE * this.radiusRatio(draw(RADIUS_DRAW)));
      // Each pellet has a sector of its own, so a shot never clumps.
      const around = sinCos(360 * RADIANS_PER_DEGREE * ((pellet + draw(AZIMUTH_DRAW)) / count));
      const outwards = add(multiply(right, around.cos), multiply(cross(aim, right), around.sin));
      return add(multiply(aim, offAim.cos), multiply(outwards, offAim.sin));
    });
  }

  /** The radius, from 0 to 1, within which this share of the pellets fall. */
  private radiusRatio(share: number): number {
    const bin = this.cumulative.findIndex((edge) => edge > share);
    const above = this.cumulative[bin];
    if (above === undefined) return 1;
    const below = this.cumulative[bin - 1] ?? 0;
    return (bin + (share - below) / (above - below)) / BINS;
  }
}

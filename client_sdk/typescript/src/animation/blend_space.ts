// Picks and weighs clips by the rule in the comment on `BlendSpace`.
import assert from 'node:assert';

import type {BlendSpace_Clip as Entry} from '../generated/responses.js';

const FULL_TURN_DEGREES = 360;
const WIDEST_BLEND_DEGREES = 180;
const FADE_OUT_DEGREES = 90;

/** The clips of one speed, in order of direction. */
interface Ring {
  speed: number;
  entries: Entry[];
}

/** From 0 up to a full turn. */
function wrapped(degrees: number): number {
  const rest = degrees % FULL_TURN_DEGREES;
  return rest < 0 ? (rest + FULL_TURN_DEGREES) % FULL_TURN_DEGREES : rest;
}

function degreesOf(entry: Entry): number {
  return wrapped(entry.directionDegrees ?? 0);
}

export class BlendSpace {
  private readonly rings: Ring[];

  constructor(entries: Entry[]) {
    const speeds = [...new Set(entries.map(({speed}) => speed))].sort((a, b) => a - b);
    const sorted = [...entries].sort((a, b) => degreesOf(a) - degreesOf(b));
    this.rings = speeds.map((speed) => ({speed, entries: sorted.filter((entry) => entry.speed === speed)}));
  }

  /** By clip. They come to 1. */
  weightsAt(directionDegrees: number, speed: number): Map<string, number> {
    const found = this.rings.findIndex((ring) => ring.speed >= speed);
    let index = found >= 0 ? found : this.rings.length - 1;
    const faster = this.rings[index];
    const slower = this.rings[index - 1];
    const isBetween = faster && slower && speed < faster.speed;
    const ofSlower = isBetween ? (faster.speed - speed) / (faster.speed - slower.speed) : 0;
    const weights = new Map<string, number>();
    let left = ofSlower + this.share(index, wrapped(directionDegrees), 1 - ofSlower, weights);
    while (left > 0 && index > 0) {
      index -= 1;
      left = this.share(index, wrapped(directionDegrees), left, weights);
    }
    return weights;
  }

  /** Shares a weight among one ring's clips, and returns what is left for the next slower ring. */
  private share(index: number, direction: number, weight: number, weights: Map<string, number>): number {
    const add = ({clip}: Entry, share: number): void => {
      if (weight * share > 0) weights.set(clip, (weights.get(clip) ?? 0) + weight * share);
    };
    const entries = this.rings[index]?.entries ?? [];
    const later = Math.max(entries.findIndex((entry) => degreesOf(entry) > direction), 0);
    const before = entries.at(later - 1);
    const after = entries[later];
    assert(before && after);
    if (entries.length === 1 && (index === 0 || before.directionDegrees === undefined)) {
      add(before, 1);
      return 0;
    }
    const past = wrapped(direction - degreesOf(before));
    const gap = entries.length === 1 ? FULL_TURN_DEGREES : wrapped(degreesOf(after) - degreesOf(before));
    const blends = index === 0 || gap <= WIDEST_BLEND_DEGREES;
    const width = blends ? gap : FADE_OUT_DEGREES;
    const ofBefore = Math.max(1 - past / width, 0);
    const ofAfter = blends ? 1 - ofBefore : Math.max(1 - (gap - past) / width, 0);
    add(before, ofBefore);
    add(after, ofAfter);
    return blends ? 0 : weight * (1 - ofBefore - ofAfter);
  }
}

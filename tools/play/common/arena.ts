// The level, which the service, the movement code and the scenery all read.
import type {Vec3} from '@hindsight/sdk/browser';

export type Surface = 'floor' | 'wall' | 'pillar' | 'crate' | 'barrier';

export interface Block {
  surface: Surface;
  center: Vec3;
  halfExtents: Vec3;
}

export const HALF_SIZE = 20;
const WALL_HEIGHT = 4;

function block(surface: Surface, x: number, z: number, width: number, depth: number, height: number, base = 0): Block {
  return {surface, center: {x, y: base + height / 2, z}, halfExtents: {x: width / 2, y: height / 2, z: depth / 2}};
}

export const BLOCKS: Block[] = [
  block('floor', 0, 0, 2 * HALF_SIZE + 2, 2 * HALF_SIZE + 2, 1, -1),
  ...[-1, 1].flatMap((side) => [
    block('wall', side * (HALF_SIZE + 0.5), 0, 1, 2 * HALF_SIZE + 2, WALL_HEIGHT),
    block('wall', 0, side * (HALF_SIZE + 0.5), 2 * HALF_SIZE, 1, WALL_HEIGHT),
    block('pillar', side * 12, -10, 2, 2, 6),
    block('pillar', side * 12, 10, 2, 2, 6),
    block('pillar', side * 5, 3, 1.6, 1.6, 6),
    block('barrier', side * 6.5, -8.5, 4, 0.6, 0.9),
    block('barrier', side * 12, 0, 0.6, 6, 0.9),
    block('crate', side * 16.5, -14, 2, 2, 2),
    block('crate', side * 15, -14.5, 1, 1, 1),
    block('crate', side * 16, 5, 2, 2, 2),
    block('crate', side * 6, 13, 2, 2, 2),
    block('crate', side * 4.5, 13.5, 1, 1, 1),
  ]),
  block('barrier', 0, 8, 5, 0.6, 0.9),
];

/** Where the runner goes back and forth. */
export const TRACK = {z: -16, halfLength: 8};

/** A newcomer starts here, in sight of the whole track. */
export const FIRST_SPAWN: Vec3 = {x: 0, y: 0, z: -4};
export const SPAWNS: Vec3[] = [
  {x: 0, y: 0, z: 4},
  {x: 0, y: 0, z: 17},
  ...[-1, 1].flatMap((side) => [{x: side * 17, y: 0, z: -6}, {x: side * 16, y: 0, z: 16}, {x: side * 9, y: 0, z: 5}]),
];

/** Whether a line misses every block, by `margin` sideways. */
export function isClear(from: Vec3, to: Vec3, margin = 0): boolean {
  return !BLOCKS.some(({center, halfExtents}) => {
    let enter = 0;
    let leave = 1;
    for (const axis of ['x', 'y', 'z'] as const) {
      const half = halfExtents[axis] + (axis === 'y' ? 0 : margin);
      const crossings = [-half, half].map((face) => (center[axis] + face - from[axis]) / (to[axis] - from[axis]));
      enter = Math.max(enter, Math.min(...crossings));
      leave = Math.min(leave, Math.max(...crossings));
    }
    return enter <= leave;
  });
}

import {TICK_MS} from '../common/movement.js';
import type {HitboxSample} from '../common/protocol.js';
import type {Combat} from './combat.js';
import type {Player} from './player.js';

/**
 * Asks what a shot would meet at each tick's time between two snapshots. The answers reach the player before it draws
 * those moments. They show bodies through walls, so a real game gives them only to its developers.
 */
export function askForHitboxes(combat: Combat, player: Player, actorIds: number[], fromUs: number, toUs: number): void {
  const steps = Math.max(Math.round((toUs - fromUs) / 1000 / TICK_MS), 1);
  const samples: HitboxSample[] = [];
  for (let step = 1; step <= steps; step += 1) {
    const timeUs = fromUs + (toUs - fromUs) * step / steps;
    for (const actorId of actorIds) {
      combat.ask({clientTimeUs: timeUs, drawnBetween: {fromUs, toUs}, query: {hitboxes: {actorId}}}, ({query}) => {
        samples.push({timeUs, actorId, hitboxes: query?.hitboxes ?? []});
        if (samples.length === steps * actorIds.length) player.send('hitboxes', samples);
      });
    }
  }
}

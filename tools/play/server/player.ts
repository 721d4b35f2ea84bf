import {randomInt} from 'node:crypto';

import type {Client} from '@colyseus/core';
import {z} from 'zod';

import {type Input, TICK_MS, TICKS_PER_SECOND} from '../common/movement.js';
import {DEFAULT_SETTINGS, SNAPSHOT_RATES, type ToClient} from '../common/protocol.js';
import type {Fighter} from './fighter.js';

const TICKS_PER_PING = 12;
const ROUND_TRIPS_KEPT = 8;
const MOST_PINGS_OWED = 50;
/** A client may catch up by this many inputs after a stall, but never gets ahead of the clock. */
const MOST_INPUTS_OWED = TICKS_PER_SECOND;
const TICKS_UNTIL_IDLE = 2 * TICKS_PER_SECOND;

const axis = z.number().min(-1).max(1);
export const INPUTS = z.array(z.object({
  forward: axis, right: axis, jump: z.boolean(), yaw: z.number().min(-4).max(4), pitch: z.number().min(-2).max(2),
})).max(MOST_INPUTS_OWED);
export const SETTINGS = z.object({
  snapshotsPerSecond: z.literal(SNAPSHOT_RATES), rewinds: z.boolean(), showsHitboxes: z.boolean(),
});

/** One connection: its inputs, its settings, and its round trip as the room measures it. */
export class Player {
  settings = DEFAULT_SETTINGS;
  inputsApplied = 0;
  lastSnapshotUs?: number;
  private inputsOwed = 0;
  private idleTicks = TICKS_UNTIL_IDLE;
  /** When each was sent, by a number that a client cannot answer early. */
  private readonly pings = new Map<number, number>();
  private roundTripsMs: number[] = [];

  constructor(private readonly client: Client, readonly fighter: Fighter) {
    fighter.isFairGame = false;
  }

  /** The longest of late, which covers jitter, with the wait for the next tick. */
  get roundTripMs(): number {
    return Math.max(0, ...this.roundTripsMs) + TICK_MS;
  }

  send<Type extends keyof ToClient>(type: Type, message: ToClient[Type]): void {
    this.client.send(type as string, message);
  }

  onTick(tick: number): void {
    this.inputsOwed = Math.min(this.inputsOwed + 1, MOST_INPUTS_OWED);
    this.idleTicks += 1;
    this.fighter.isFairGame = this.idleTicks < TICKS_UNTIL_IDLE;
    if (tick % TICKS_PER_PING !== 0 || this.pings.size >= MOST_PINGS_OWED) return;
    const token = randomInt(2 ** 31);
    this.pings.set(token, performance.now());
    this.send('ping', token);
  }

  onPong(token: number): void {
    const sentMs = this.pings.get(token);
    if (sentMs === undefined) return;
    this.pings.delete(token);
    this.roundTripsMs = [...this.roundTripsMs, performance.now() - sentMs].slice(-ROUND_TRIPS_KEPT);
  }

  onInputs(inputs: Input[]): void {
    for (const input of inputs) {
      this.inputsApplied += 1;
      if (this.inputsOwed === 0) continue;
      this.inputsOwed -= 1;
      if (input.forward !== 0 || input.right !== 0 || input.yaw !== this.fighter.yaw) this.idleTicks = 0;
      this.fighter.step(input);
    }
  }
}

import {Vector3} from 'three';

import {FIRST_SPAWN} from '../common/arena.js';
import {eyeOf, type Input, move, standingAt, TICK_MS} from '../common/movement.js';
import type {GameSnapshot} from '../common/protocol.js';
import type {Controls} from './controls.js';
import type {Link} from './link.js';

/** A longer frame than this loses time. */
const MOST_TICKS_IN_A_FRAME = 15;

/** Moves the player at once, and plays its unanswered inputs again over each correction. */
export class PredictedSelf {
  readonly eye = new Vector3();
  isAlive = true;
  private motion = standingAt(FIRST_SPAWN);
  private previous = this.motion;
  private life = 0;
  private unanswered: Input[] = [];
  private inputsSent = 0;
  private spareMs = 0;

  constructor(private readonly link: Link, private readonly controls: Controls, private readonly actorId: number) {
    link.on('snapshot', (snapshot) => {
      this.correct(snapshot);
    });
  }

  get speed(): number {
    return this.motion.isGrounded ? Math.hypot(this.motion.velocity.x, this.motion.velocity.z) : 0;
  }

  update(elapsedMs: number): void {
    this.spareMs = Math.min(this.spareMs + elapsedMs, MOST_TICKS_IN_A_FRAME * TICK_MS);
    const inputs: Input[] = [];
    // Until it knows which way it was spawned, it has nothing to say.
    for (; this.spareMs >= TICK_MS && this.life > 0; this.spareMs -= TICK_MS) inputs.push(this.controls.input);
    for (const input of inputs) this.step(input);
    this.unanswered.push(...inputs);
    this.inputsSent += inputs.length;
    if (inputs.length > 0) this.link.send('inputs', inputs);
    this.eye.copy(eyeOf(this.previous.position)).lerp(eyeOf(this.motion.position), this.spareMs / TICK_MS);
  }

  private step(input: Input): void {
    this.previous = this.motion;
    if (this.isAlive) this.motion = move(this.motion, input);
  }

  private correct({you, fighters}: GameSnapshot): void {
    this.isAlive = fighters.find(({actorId}) => actorId === this.actorId)?.diedUs === undefined;
    this.unanswered.splice(0, this.unanswered.length - (this.inputsSent - you.inputsApplied));
    if (you.life !== this.life) {
      this.life = you.life;
      this.controls.yaw = you.yaw;
      this.controls.pitch = 0;
    }
    this.motion = you.motion;
    this.previous = you.motion;
    for (const input of this.unanswered) this.step(input);
  }
}

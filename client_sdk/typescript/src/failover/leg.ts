import type {MatchReady} from '../generated/responses.js';
import {EXTRA_ATTEMPTS, type LevelDownload, LevelPlan, type LevelStep} from './levels.js';
import type {PinnedRules} from './wire.js';

// Retries are immediate for these rounds of the address list and a few attempts more. Then they back off linearly.
const IMMEDIATE_ROUNDS = 2;
const BACKOFF_STEP_MS = 10;
const MAX_BACKOFF_MS = 250;

/** A match's time on one stream. */
export class Leg {
  bytesWritten = 0;
  answer?: {ready: MatchReady; rules: PinnedRules};
  isDraining = false;
  /** Once its results have come this far, it can take over with no pause. */
  caughtUpAt = 0;
  /** On top of the silence limit, for a large message that has been announced. */
  timeForNextMessageMs = 0;
  download?: LevelDownload;

  constructor(
    readonly id: number,
    readonly address: string,
    readonly levelStep: LevelStep,
    public nextResult: number,
    public lastHeardMs: number,
    public silenceLimitMs: number,
  ) {}

  owesAnswer(framesSubmitted: number): boolean {
    return !this.answer || this.nextResult < framesSubmitted || this.download?.awaitsPart === true;
  }

  isSilent(framesSubmitted: number, nowMs: number): boolean {
    const limitMs = this.silenceLimitMs + this.timeForNextMessageMs;
    return this.owesAnswer(framesSubmitted) && nowMs - this.lastHeardMs > limitMs;
  }
}

/** The search for a replica. It begins afresh with each new result, unless that comes from one that is draining. */
export class Search {
  attempts = 0;
  silentAttempts = 0;
  refusedTokens = 0;
  level = new LevelPlan();

  backoffMs(addressCount: number): number {
    const slowAttempts = this.attempts - IMMEDIATE_ROUNDS * addressCount - EXTRA_ATTEMPTS;
    return Math.min(Math.max(BACKOFF_STEP_MS * slowAttempts, 0), MAX_BACKOFF_MS);
  }
}

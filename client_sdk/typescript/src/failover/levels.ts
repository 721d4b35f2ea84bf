// A client's copies of the levels that its matches only name, to hand to a replica that lacks one.
import type {LevelPart} from '../generated/responses.js';

/** A balancer may need this many more tries than it has addresses. */
export const EXTRA_ATTEMPTS = 2;
const WAIT_WHILE_PACKING_MS = 20;

/** One packed level, shared by the matches that are on it. */
export interface LevelCopy {
  packed?: Uint8Array;
  isBeingFetched: boolean;
}

/** A copy lives for as long as some match holds it. */
export class LevelCopies {
  private readonly copies = new Map<string, WeakRef<LevelCopy>>();

  for(hash: string): LevelCopy {
    for (const [other, copy] of this.copies) {
      if (!copy.deref()) this.copies.delete(other);
    }
    const copy = this.copies.get(hash)?.deref() ?? {isBeingFetched: false};
    this.copies.set(hash, new WeakRef(copy));
    return copy;
  }
}

/** Fetches a level over one stream, a piece at a time. */
export class LevelDownload {
  awaitsPart = false;
  private readonly parts: Uint8Array[] = [];
  private offset = 0;
  private askAtMs = -Infinity;

  constructor(private readonly copy: LevelCopy) {
    copy.isBeingFetched = true;
  }

  /** The offset to ask for. Undefined while the last request is unanswered, or it is too soon. */
  nextRequest(nowMs: number): number | undefined {
    if (this.awaitsPart || nowMs < this.askAtMs) return undefined;
    this.awaitsPart = true;
    return this.offset;
  }

  /** True once the copy is whole. */
  add({data, totalBytes}: LevelPart, nowMs: number): boolean {
    this.awaitsPart = false;
    if (data.length === 0) this.askAtMs = nowMs + WAIT_WHILE_PACKING_MS;
    this.parts.push(data);
    this.offset += data.length;
    if (totalBytes === 0 || this.offset < totalBytes) return false;
    this.copy.packed = Buffer.concat(this.parts);
    this.stop();
    return true;
  }

  stop(): void {
    this.copy.isBeingFetched = false;
  }
}

/** Ask for the level by its hash, send it, take the replica's own version, or ask with nothing to fall back on. */
export type LevelStep = 'ask' | 'handOver' | 'takeOther' | 'insist';
export type CopyState = 'inHand' | 'stillToBeHad' | 'outOfReach';

/** What a match does about replicas that lack its level, during one move. */
export class LevelPlan {
  private refusals = 0;
  private refusedHandovers = 0;

  get wasRefused(): boolean {
    return this.refusals > 0;
  }

  next(copy: CopyState, isPinned: boolean, addressCount: number): LevelStep {
    if (this.refusals === 0 || copy === 'stillToBeHad') return 'ask';
    if (copy === 'inHand' && this.refusedHandovers < addressCount) return 'handOver';
    // Some replica may still have it.
    if (this.refusals < addressCount + EXTRA_ATTEMPTS) return 'ask';
    return isPinned ? 'insist' : 'takeOther';
  }

  noteRefusal(step: LevelStep): void {
    this.refusals += 1;
    if (step === 'handOver') this.refusedHandovers += 1;
  }
}

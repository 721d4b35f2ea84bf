import assert from 'node:assert';

/** About what V8 spends on an entry, its array and its buffer. */
const ENTRY_OVERHEAD_BYTES = 256;

export interface Entry {
  /** A RunMatchRequest with the frame. */
  request: Uint8Array;
  submittedMs: number;
  /** Of its result, once that has come. */
  stateDigest: string;
}

export interface KeptCheckpoint {
  bytes: Uint8Array;
  nextFrameIndex: number;
  refillFrameIndex: number;
}

export function costOf(request: Uint8Array): number {
  return request.length + ENTRY_OVERHEAD_BYTES;
}

/** All that is needed to resume a match: the newest checkpoint, the frames that refill it, and the frames since. */
export class Journal {
  first = 0;
  answered = 0;
  end = 0;
  unansweredBytes = 0;
  checkpoint?: KeptCheckpoint;
  private readonly entries = new Map<number, Entry>();
  private frameBytes = 0;

  get bytes(): number {
    return this.frameBytes + (this.checkpoint?.bytes.length ?? 0);
  }

  get canResume(): boolean {
    return this.first <= (this.checkpoint?.refillFrameIndex ?? 0);
  }

  at(index: number): Entry {
    const entry = this.entries.get(index);
    assert(entry, 'the journal has let that frame go');
    return entry;
  }

  add(request: Uint8Array, submittedMs: number): void {
    this.entries.set(this.end, {request, submittedMs, stateDigest: ''});
    this.end += 1;
    this.frameBytes += costOf(request);
    this.unansweredBytes += costOf(request);
  }

  /** The first result for the frame at `answered`. */
  answer(stateDigest: string): void {
    const entry = this.at(this.answered);
    entry.stateDigest = stateDigest;
    this.answered += 1;
    this.unansweredBytes -= costOf(entry.request);
  }

  /** Drops the frames that a resume no longer needs. A checkpoint that is stale or inconsistent is ignored. */
  keep(checkpoint: KeptCheckpoint): void {
    const {nextFrameIndex, refillFrameIndex} = checkpoint;
    if (nextFrameIndex > this.answered || refillFrameIndex > nextFrameIndex) return;
    if (this.checkpoint && nextFrameIndex <= this.checkpoint.nextFrameIndex) return;
    this.forgetBefore(refillFrameIndex);
    this.checkpoint = checkpoint;
  }

  /** Gives up the means to resume, until a checkpoint that needs none of these frames. */
  forgetAnswered(): void {
    this.forgetBefore(this.answered);
  }

  /** What a failed match adds to its cause. Empty if every frame has its result. */
  unresolvedNote(): string {
    if (this.answered === this.end) return '';
    if (this.answered + 1 === this.end) return ` (frame ${this.answered} is unresolved)`;
    return ` (frames ${this.answered} to ${this.end - 1} are unresolved)`;
  }

  /** For a match that is over. */
  release(): void {
    this.forgetBefore(this.end);
    this.checkpoint = undefined;
  }

  private forgetBefore(index: number): void {
    for (; this.first < index; this.first += 1) {
      this.frameBytes -= costOf(this.at(this.first).request);
      this.entries.delete(this.first);
    }
  }
}

const LONGEST_USUAL_TICK_GAP_MS = 100;
/** A level that is being written without end must not keep a match waiting for ever. */
const LONGEST_HEARTBEATS_MS = 180_000;

/** How long a match has been owed an answer, less the time that is no replica's fault. */
export class Wait {
  private lastTickMs: number;
  private forgivenForHeartbeatsMs = 0;

  constructor(private sinceMs: number) {
    this.lastTickMs = sinceMs;
  }

  lengthMs(nowMs: number): number {
    return nowMs - this.sinceMs;
  }

  restart(nowMs: number): void {
    this.sinceMs = nowMs;
    this.forgivenForHeartbeatsMs = 0;
  }

  onHeartbeat(nowMs: number): void {
    const forgivenMs = Math.min(this.lengthMs(nowMs), LONGEST_HEARTBEATS_MS - this.forgivenForHeartbeatsMs);
    this.forgivenForHeartbeatsMs += forgivenMs;
    this.sinceMs += forgivenMs;
  }

  /** Forgives the time that this process has spent stopped or blocked, and returns it. */
  onTick(nowMs: number): number {
    const stoppedMs = Math.max(nowMs - this.lastTickMs - LONGEST_USUAL_TICK_GAP_MS, 0);
    this.lastTickMs = nowMs;
    this.sinceMs = Math.min(this.sinceMs + stoppedMs, nowMs);
    return stoppedMs;
  }
}

const US_PER_MS = 1000;
/** The arrivals of this long vote on the clock, and at least this many of them. */
const WINDOW_MS = 1000;
const FEWEST_ARRIVALS = 5;
const MOST_ARRIVALS = 256;
/** An error shrinks to a third in about this time, which players do not see. */
const SETTLING_MS = 400;
/** A clock that is further behind than this jumps. */
const LONGEST_SLEW_US = 100_000;
/** Delays only ever add, so the quick arrivals are the true ones. The very quickest would follow every fluke. */
const SHARE_OF_SLOWER_ARRIVALS = 0.75;

interface Arrival {
  localMs: number;
  /** From the local clock to the match's. */
  offsetUs: number;
}

/**
 * The match's clock, as its news reaches this client: the time of the snapshot that would be arriving now, had it
 * met little jitter. That is half a round trip behind the server, and is what drawing has to be measured from.
 */
export class MatchClock {
  private arrivals: Arrival[] = [];
  private targetOffsetUs = 0;
  private last?: {localMs: number; offsetUs: number; timeUs: number};

  /** A message that the server stamped with `timeUs` has arrived. */
  observe(timeUs: number, localMs = performance.now()): void {
    this.arrivals.push({localMs, offsetUs: timeUs - localMs * US_PER_MS});
    const recent = this.arrivals.filter((arrival) => localMs - arrival.localMs <= WINDOW_MS).length;
    this.arrivals = this.arrivals.slice(-Math.min(Math.max(recent, FEWEST_ARRIVALS), MOST_ARRIVALS));
    const offsets = this.arrivals.map(({offsetUs}) => offsetUs).sort((a, b) => a - b);
    this.targetOffsetUs = offsets[Math.floor(offsets.length * SHARE_OF_SLOWER_ARRIVALS)] ?? 0;
  }

  /** It follows a change of ping smoothly, and never goes back. Undefined until something has arrived. */
  nowUs(localMs = performance.now()): number | undefined {
    if (this.arrivals.length === 0) return undefined;
    const last = this.last ?? {localMs, offsetUs: this.targetOffsetUs, timeUs: -Infinity};
    const errorUs = this.targetOffsetUs - last.offsetUs;
    const elapsedMs = Math.max(localMs - last.localMs, 0);
    const share = errorUs > LONGEST_SLEW_US ? 1 : 1 - Math.exp(-elapsedMs / SETTLING_MS);
    const offsetUs = last.offsetUs + errorUs * share;
    this.last = {localMs, offsetUs, timeUs: Math.max(last.timeUs, localMs * US_PER_MS + offsetUs)};
    return this.last.timeUs;
  }
}

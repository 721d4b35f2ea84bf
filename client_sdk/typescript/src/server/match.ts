import {EventEmitter} from 'node:events';

import type {Action, Endpoint} from '../failover/actions.js';
import type {HindsightError} from '../failover/error.js';
import type {Failover} from '../failover/failover.js';
import type {Frame} from '../generated/requests.js';
import type * as Received from '../generated/responses.js';
import type {FrameResult, MatchReady} from '../generated/responses.js';
import type {AddressBook} from './address_book.js';
import {addFaults, checkFrame, encodeFrame, type Faults} from './frames.js';
import type {Log} from './options.js';
import type {Stream} from './stream.js';
import type {Applicant, StreamPool} from './stream_pool.js';

const ROUND_TRIPS_KEPT = 1024;

export interface MatchEvents {
  /** Each frame's result, exactly once and in order, whatever becomes of the replicas. */
  result: [result: FrameResult];
  /** The match cannot go on. The error names the frames that will get no result. */
  failed: [error: HindsightError];
}

export type MatchStats = Omit<Received.MatchStats, 'resultsWaiting'>;

/** What a match needs of its client. */
export interface MatchHost {
  addresses: AddressBook;
  log: Log;
  streams: StreamPool;
  /** Calls `tick` every few milliseconds, until the function that it returns is called. */
  watch(tick: () => void): () => void;
}

interface Waiter<T> {
  resolve(value: T): void;
  reject(error: Error): void;
}

/** One match. Until it fails or is closed, it keeps the process alive. */
export class Match extends EventEmitter<MatchEvents> {
  /** Settles when a replica has taken the match, or it has failed. Frames need not wait for it. */
  readonly ready: Promise<MatchReady>;

  private readyWaiter?: Waiter<MatchReady>;
  private readonly streams = new Map<number, Stream>();
  private readonly applicant: Applicant = {isSuspect: false, lastSerial: 0};
  /** These two are by frame index. */
  private readonly waiters = new Map<number, Waiter<FrameResult>>();
  private readonly faults = new Map<number, Faults>();
  private readonly roundTripsMs: number[] = [];
  private readonly stopTicks: () => void;
  private isDriving = false;
  private hasLoggedProblem = false;
  private hasLoggedRefusal = false;

  /** Use `Client.open`. */
  constructor(private readonly failover: Failover, private readonly host: MatchHost) {
    super();
    this.ready = new Promise((resolve, reject) => {
      this.readyWaiter = {resolve, reject};
    });
    // A game that never asks must not crash for it.
    this.ready.catch(() => undefined);
    this.stopTicks = host.watch(() => {
      failover.onTick(performance.now());
      this.drive();
    });
    this.drive();
  }

  /** Why the match is over. Undefined while it goes on. */
  get error(): HindsightError | undefined {
    return this.failover.error;
  }

  /**
   * Sends a frame, and returns its `frameIndex` at once. The frame may be reused afterwards. A command with a value
   * of the wrong type is refused as MALFORMED, and any other such entry is skipped with a problem.
   *
   * If it throws, the frame was not taken: a TypeError for a bad time or field of the frame itself, and a
   * HindsightError if the match is over. One with RESOURCE_EXHAUSTED, while `error` is unset, means that
   * `maxBufferedMib` is used up, and the frame can be offered again.
   */
  submit(frame: Frame): number {
    const index = this.failover.journal.end;
    const checked = checkFrame(frame);
    this.failover.submit(encodeFrame(checked.frame), performance.now());
    if (checked.faults) this.faults.set(index, checked.faults);
    this.drive();
    return index;
  }

  /** The same, with a promise of the result, which is an event as well. */
  step(frame: Frame): Promise<FrameResult> {
    return new Promise((resolve, reject) => {
      this.waiters.set(this.submit(frame), {resolve, reject});
    });
  }

  stats(): MatchStats {
    const sorted = [...this.roundTripsMs].sort((a, b) => a - b);
    const percentile = (percent: number): number => sorted[Math.floor((sorted.length - 1) * percent / 100)] ?? 0;
    return {
      ...this.failover.stats,
      roundTripP50Ms: percentile(50),
      roundTripP99Ms: percentile(99),
      roundTripMaxMs: percentile(100),
    };
  }

  /** Ends the match at once. Results that are still owed never come, and their promises reject with CANCELLED. */
  close(): void {
    this.failover.close();
    this.drive();
    if (this.error) this.finish(this.error);
  }

  private drive(): void {
    // A listener may submit or close, and its actions must wait their turn.
    if (this.isDriving) return;
    this.isDriving = true;
    const {failover} = this;
    if (failover.wantsAddresses) failover.onAddresses(this.host.addresses.endpoints());
    // This also reaches the actions that are added meanwhile.
    for (const action of failover.actions) {
      try {
        this.perform(action);
      } catch (error) {
        // It is a listener's, and must not cost the match its other actions.
        process.nextTick(() => {
          throw error;
        });
      }
    }
    failover.actions.length = 0;
    this.isDriving = false;
  }

  private perform(action: Action): void {
    switch (action.kind) {
      case 'connect':
        this.connect(action.streamId, action.endpoint);
        break;
      case 'write':
        this.streams.get(action.streamId)?.write(action.request);
        break;
      case 'close':
        this.streams.get(action.streamId)?.close(action.gently);
        this.streams.delete(action.streamId);
        break;
      case 'ready':
        this.readyWaiter?.resolve(action.ready);
        this.readyWaiter = undefined;
        break;
      case 'deliver':
        this.deliver(action.result, action.roundTripMs);
        break;
      case 'log':
        this.host.log(action.severity, action.message);
        break;
      case 'fail':
        this.fail(action.error);
        break;
    }
  }

  private connect(streamId: number, endpoint: Endpoint): void {
    this.applicant.isSuspect = this.failover.isSuspect;
    this.streams.set(streamId, this.host.streams.connect(endpoint, this.applicant, {
      onResponse: (bytes) => {
        this.failover.onResponse(streamId, bytes, performance.now());
        this.drive();
      },
      onEnd: (ending) => {
        this.failover.onEnd(streamId, ending, performance.now());
        this.drive();
      },
    }));
  }

  private deliver(result: FrameResult, roundTripMs: number): void {
    const index = result.frameIndex;
    this.roundTripsMs[index % ROUND_TRIPS_KEPT] = roundTripMs;
    const faults = this.faults.get(index);
    this.faults.delete(index);
    if (faults) addFaults(faults, result);
    this.waiters.get(index)?.resolve(result);
    this.waiters.delete(index);
    this.logMistakes(result, faults);
    this.emit('result', result);
  }

  private logMistakes({warnings, problems}: FrameResult, faults: Faults | undefined): void {
    for (const {detail} of warnings) this.host.log('warning', detail);
    // A game may well report a death that the service has already seen.
    const problem = problems.find(({kind}) => kind !== 'KIND_DEATH');
    if (problem && !this.hasLoggedProblem) {
      this.hasLoggedProblem = true;
      const actor = problem.actorId === 0 ? '' : `actor ${problem.actorId}: `;
      this.host.log('warning', `${actor}${problem.detail} (result.problems lists any more)`);
    }
    const [refusal] = faults?.refusals.values() ?? [];
    if (refusal && !this.hasLoggedRefusal) {
      this.hasLoggedRefusal = true;
      this.host.log('warning', `refused: ${refusal} (result.verdicts lists any more)`);
    }
  }

  private fail(error: HindsightError): void {
    this.finish(error);
    const wasHeard = this.emit('failed', error);
    if (!wasHeard) this.host.log('error', `the match has failed with ${error.code}: ${error.message}`);
  }

  private finish(error: HindsightError): void {
    this.stopTicks();
    this.readyWaiter?.reject(error);
    for (const waiter of this.waiters.values()) waiter.reject(error);
    this.waiters.clear();
    this.faults.clear();
  }
}

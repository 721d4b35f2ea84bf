import assert from 'node:assert';

import {Level, type MatchSetup, RunMatchRequest} from '../generated/requests.js';
import {type FrameResult, type MatchReady, type MatchStats, RunMatchResponse} from '../generated/responses.js';
import type {Action, Endpoint, Severity} from './actions.js';
import {causeOf, type Ending, isFinal} from './ending.js';
import {type Code, HindsightError} from './error.js';
import {costOf, Journal} from './journal.js';
import {Leg, Search} from './leg.js';
import {type CopyState, EXTRA_ATTEMPTS, type LevelCopies, LevelDownload, LevelPlan} from './levels.js';
import {PinnedMatch} from './pinned_match.js';
import {Wait} from './wait.js';
import {asRefill, checkpointIn, pinnedRulesIn} from './wire.js';

/** A replica gets an extra millisecond for each this many bytes of level to build, or of checkpoint to carry. */
const LEVEL_BYTES_PER_MS = 1024;
const CHECKPOINT_BYTES_PER_MS = 4096;
/** A frame that brings down this many replicas is taken to be the cause, and is not sent again. */
const MAX_REPLICAS_BROKEN = 2;
const BYTES_PER_MIB = 2 ** 20;

export interface FailoverOptions {
  checkpointIntervalMs: number;
  silenceTimeoutMs: number;
  giveUpMs: number;
  maxBufferedMib: number;
}

export type FailoverStats = Omit<MatchStats, 'resultsWaiting' | `roundTrip${string}`>;

/**
 * The rules of docs/failover.md for one match, as a state machine. It has no socket, clock or timer: each input
 * comes with its time, and what should happen is added to `actions`. failover_traces.yaml holds its cases.
 *
 * After each input, a driver calls `onAddresses` if `wantsAddresses`, and performs the actions.
 */
export class Failover {
  readonly actions: Action[] = [];
  readonly journal = new Journal();
  /** Set once the match has failed or been closed. */
  error?: HindsightError;

  private readonly setup: MatchSetup;
  private readonly moves = {
    address: '', resumes: 0, divergences: 0, engineVersion: 0, engineVersionChanges: 0, levelChanges: 0,
  };
  /** Set by the first `ready`. */
  private pinned?: PinnedMatch;
  /** The stream whose results are delivered, and an attempt to replace it. A match has both during a drain. */
  private current?: Leg;
  private attempt?: Leg;
  private lastStreamId = 0;
  private addressCount = 1;
  private search = new Search();
  /** By the first frame that has no result. */
  private replicasBroken = 0;
  /** Earlier frames were answered under another level, so their digests prove nothing. */
  private firstComparableFrame = 0;
  private lastError = 'there was no reply';
  private retryAtMs: number;
  private readonly wait: Wait;

  /** `nextAddress` indexes the addresses, modulo their count, to spread matches over them. */
  constructor(
    private readonly options: FailoverOptions,
    private readonly levels: LevelCopies,
    setup: MatchSetup,
    private nextAddress: number,
    private nowMs: number,
  ) {
    const {checkpointIntervalMs} = options;
    const asked = {returnRuleset: true, returnLevel: true, returnCharacters: true, heartbeats: true};
    this.setup = {...setup, ...asked, checkpointIntervalMs};
    this.retryAtMs = nowMs;
    this.wait = new Wait(nowMs);
  }

  get stats(): FailoverStats {
    const {end, answered, bytes} = this.journal;
    return {...this.moves, framesSubmitted: end, framesResolved: answered, bufferedBytes: bytes};
  }

  /** Whether the first frame that has no result may have broken a replica. */
  get isSuspect(): boolean {
    return this.replicasBroken > 0;
  }

  get wantsAddresses(): boolean {
    const mustMove = !this.current || (this.current.isDraining && this.journal.canResume);
    return !this.error && mustMove && !this.attempt && this.nowMs >= this.retryAtMs;
  }

  /** `request` is a RunMatchRequest with the frame. It is not taken if this throws. */
  submit(request: Uint8Array, nowMs: number): void {
    this.nowMs = nowMs;
    if (this.error) throw this.error;
    this.makeRoomFor(costOf(request));
    if (!this.awaitsAnswer) this.wait.restart(nowMs);
    for (const leg of this.legs) {
      if (!leg.owesAnswer(this.journal.end)) leg.lastHeardMs = nowMs;
    }
    this.journal.add(request, nowMs);
    for (const leg of this.legs) this.writeFrame(leg, this.journal.end - 1);
  }

  /** `wantsAddresses` must be true. Given why there are none, it goes on wanting them. */
  onAddresses(endpoints: Endpoint[] | string): void {
    assert(this.wantsAddresses);
    if (typeof endpoints !== 'string') {
      this.connect(endpoints);
    } else if (this.search.attempts === 0) {
      this.lastError = endpoints;
    }
  }

  onResponse(streamId: number, bytes: Uint8Array, nowMs: number): void {
    this.nowMs = nowMs;
    const leg = this.legs.find(({id}) => id === streamId);
    if (!leg) return;
    leg.lastHeardMs = nowMs;
    leg.timeForNextMessageMs = 0;
    const response = decodeResponse(bytes);
    if (!response) {
      this.leave(leg, 'its answer cannot be read', true);
    } else if (response.result) {
      this.onResult(leg, response.result);
    } else {
      this.onOtherResponse(leg, response, bytes);
    }
    this.advance();
  }

  onEnd(streamId: number, ending: Ending, nowMs: number): void {
    this.nowMs = nowMs;
    const leg = this.legs.find(({id}) => id === streamId);
    if (!leg) return;
    if (leg === this.attempt) {
      this.onAttemptEnded(leg, ending);
    } else if (isFinal(ending)) {
      this.fail(ending.code, ending.message);
    } else {
      this.leave(leg, causeOf(ending), !ending.tryElsewhere && !leg.isDraining);
    }
    this.advance();
  }

  /** Call it well within every 100 ms. */
  onTick(nowMs: number): void {
    this.nowMs = nowMs;
    if (this.error) return;
    const stoppedMs = this.wait.onTick(nowMs);
    for (const leg of this.legs) leg.lastHeardMs = Math.min(leg.lastHeardMs + stoppedMs, nowMs);
    const {giveUpMs} = this.options;
    // The first attempt gets its whole silence limit, which for a large level may be the longer.
    const firstLimitMs = this.search.attempts <= 1 ? this.legs[0]?.silenceLimitMs ?? 0 : 0;
    if (this.awaitsAnswer && this.wait.lengthMs(nowMs) > Math.max(giveUpMs, firstLimitMs)) {
      this.fail('UNAVAILABLE', `no replica answered within ${giveUpMs} ms; last, ${this.lastError}`);
      return;
    }
    if (this.attempt?.isSilent(this.journal.end, nowMs)) {
      this.search.silentAttempts += 1;
      this.leave(this.attempt, 'it has gone silent', false);
    } else if (this.attempt && this.current && this.attempt.bytesWritten > this.journal.bytes + this.maxBytes / 2) {
      // Its stream holds frames that the journal has let go of. A newer checkpoint needs none of them.
      this.leave(this.attempt, 'it is taking too long to get ready', false);
    }
    if (this.current?.isSilent(this.journal.end, nowMs) && this.journal.canResume) {
      this.leave(this.current, 'it has gone silent', true);
    }
    this.advance();
  }

  close(): void {
    this.drop(this.current, !this.awaitsAnswer);
    this.drop(this.attempt);
    this.journal.release();
    this.error ??= new HindsightError('CANCELLED', 'the match is closed');
  }

  private get legs(): Leg[] {
    return [this.current, this.attempt].filter((leg) => leg !== undefined);
  }

  private get awaitsAnswer(): boolean {
    return !this.pinned || this.journal.answered < this.journal.end;
  }

  private get maxBytes(): number {
    return this.options.maxBufferedMib * BYTES_PER_MIB;
  }

  private makeRoomFor(bytes: number): void {
    const {journal} = this;
    if (journal.unansweredBytes + bytes > this.maxBytes) {
      const unanswered = journal.end - journal.answered;
      throw new HindsightError('RESOURCE_EXHAUSTED', `${unanswered} unanswered frames fill maxBufferedMib`);
    }
    if (journal.bytes + bytes <= this.maxBytes) return;
    // The answered frames may be dropped to make room, but not during a failover, which needs them.
    if (!this.current || this.current.nextResult < journal.answered) {
      throw new HindsightError('RESOURCE_EXHAUSTED', 'the frames kept for a resume fill maxBufferedMib');
    }
    if (journal.canResume) this.log('warning', 'maxBufferedMib is too small for failover, which is paused');
    journal.forgetAnswered();
    this.drop(this.attempt);
  }

  private writeFrame(leg: Leg, index: number): void {
    const {request} = this.journal.at(index);
    leg.bytesWritten += request.length;
    this.write(leg, index < leg.nextResult ? asRefill(request) : request);
  }

  private onResult(leg: Leg, result: FrameResult): void {
    const {journal} = this;
    const index = leg.nextResult;
    leg.nextResult += 1;
    // An attempt takes over before it gets to a frame that has no result.
    if (result.frameIndex !== index || index >= (leg === this.current ? journal.end : journal.answered)) {
      this.fail('INTERNAL', `the result of frame ${result.frameIndex} came in place of ${index}`);
      return;
    }
    // The replica that is draining has gone on meanwhile, and its checkpoints with it.
    if (index < journal.first) return;
    const entry = journal.at(index);
    if (index < journal.answered) {
      if (index < this.firstComparableFrame || result.stateDigest === entry.stateDigest) return;
      this.moves.divergences += 1;
      this.log('error', `the match has diverged: frame ${index} gave another state on ${leg.address} than before`);
      return;
    }

    journal.answer(result.stateDigest);
    this.actions.push({kind: 'deliver', result, roundTripMs: this.nowMs - entry.submittedMs});
    if (this.options.checkpointIntervalMs === 0) journal.forgetAnswered();
    if (!leg.isDraining) this.search = new Search();
    this.replicasBroken = 0;
    this.wait.restart(this.nowMs);
    leg.silenceLimitMs = this.options.silenceTimeoutMs;
  }

  private onOtherResponse(leg: Leg, response: RunMatchResponse, bytes: Uint8Array): void {
    if (response.ready && !leg.answer) {
      leg.answer = {ready: response.ready, rules: pinnedRulesIn(bytes)};
      leg.caughtUpAt = this.journal.answered;
      leg.silenceLimitMs = this.options.silenceTimeoutMs * (1 + this.replicasBroken);
    } else if (response.checkpoint && leg === this.current) {
      const {nextFrameIndex, refillFrameIndex} = response.checkpoint;
      // An attempt under another level takes over without catching up, and so needs its frames still.
      if (this.attempt?.levelStep === 'takeOther') return;
      this.journal.keep({bytes: checkpointIn(bytes), nextFrameIndex, refillFrameIndex});
    } else if (response.draining) {
      leg.isDraining = true;
    } else if (response.heartbeat) {
      leg.timeForNextMessageMs = response.heartbeat.nextMessageBytes / CHECKPOINT_BYTES_PER_MS;
      if (this.awaitsAnswer) this.wait.onHeartbeat(this.nowMs);
    } else if (response.levelPart && leg.download) {
      const isWhole = leg.download.add(response.levelPart, this.nowMs);
      if (isWhole) leg.download = undefined;
    }
  }

  private connect(endpoints: Endpoint[]): void {
    const endpoint = endpoints[this.nextAddress % endpoints.length];
    assert(endpoint);
    this.addressCount = endpoints.length;
    this.nextAddress += 1;
    this.search.attempts += 1;
    this.lastStreamId += 1;
    if (!this.current) this.moves.address = endpoint.address;

    const {checkpoint} = this.journal;
    const isLevelPinned = Number(this.setup.levelHash ?? 0) !== 0;
    const step = this.search.level.next(this.stateOfLevelCopy, isLevelPinned, endpoints.length);
    // A large level takes time to send, and a replica that is only slow needs more on each round.
    const inlineBytes = this.setup.level ? Level.encode(this.setup.level).finish().length : 0;
    const handedBytes = step === 'handOver' ? this.pinned?.levelCopy?.packed?.length ?? 0 : 0;
    const rounds = 1 + Math.floor(this.search.silentAttempts / this.addressCount);
    const silenceLimitMs = this.options.silenceTimeoutMs * rounds + (inlineBytes + handedBytes) / LEVEL_BYTES_PER_MS +
        (checkpoint?.bytes.length ?? 0) / CHECKPOINT_BYTES_PER_MS;
    const nextResult = checkpoint?.nextFrameIndex ?? 0;
    const leg = new Leg(this.lastStreamId, endpoint.address, step, nextResult, this.nowMs, silenceLimitMs);
    this.attempt = leg;

    this.actions.push({kind: 'connect', streamId: leg.id, endpoint});
    const resume = this.pinned?.resumeRequest(step, checkpoint?.bytes);
    this.write(leg, resume ?? RunMatchRequest.encode({setup: this.setup}).finish());
    for (let index = checkpoint?.refillFrameIndex ?? 0; index < this.journal.end; index += 1) {
      this.writeFrame(leg, index);
    }
  }

  /** Takes an attempt over, or fetches the level, as far as each is due. */
  private advance(): void {
    const {attempt} = this;
    if (attempt?.answer) {
      // Under another level it cannot catch up, but only differ.
      const hasCaughtUp = attempt.nextResult >= attempt.caughtUpAt || attempt.levelStep === 'takeOther';
      if (!this.current || hasCaughtUp) this.takeOver(attempt);
    }
    if (this.current) this.fetchLevelIfWanted(this.current);
  }

  private takeOver(leg: Leg): void {
    assert(leg.answer);
    const {ready, rules} = leg.answer;
    if (this.current) this.log('info', `the match is leaving ${this.current.address}: it is draining`);
    this.drop(this.current, true);
    this.current = leg;
    this.attempt = undefined;
    this.moves.address = leg.address;
    this.search.level = new LevelPlan();
    if (!this.awaitsAnswer) this.search = new Search();
    if (this.pinned) {
      this.noteResume(this.pinned, ready);
    } else {
      this.pinned = new PinnedMatch(this.setup, rules, this.levels);
      this.pinned.adoptLevel(ready);
      this.actions.push({kind: 'ready', ready});
    }
    this.moves.engineVersion = ready.engineVersion;
  }

  private noteResume(pinned: PinnedMatch, ready: MatchReady): void {
    const {moves} = this;
    moves.resumes += 1;
    this.log('info', `the match has resumed on ${moves.address}`);
    if (ready.engineVersion !== moves.engineVersion) {
      moves.engineVersionChanges += 1;
      this.log('warning', `the match goes on under engine version ${ready.engineVersion}, not ` +
          `${moves.engineVersion}; results may differ from an unbroken run's`);
    }
    const hasLevelChanged = pinned.adoptLevel(ready);
    if (!hasLevelChanged) return;
    moves.levelChanges += 1;
    this.firstComparableFrame = this.journal.answered;
    this.log('warning', 'the match goes on under another version of its level, since no replica has the one before ' +
        'and it could not be handed over');
  }

  private get stateOfLevelCopy(): CopyState {
    const copy = this.pinned?.levelCopy;
    if (copy?.packed) return 'inHand';
    return copy && this.current?.answer?.ready.level ? 'stillToBeHad' : 'outOfReach';
  }

  private fetchLevelIfWanted(leg: Leg): void {
    // A replica that finds no taker may be the only one, and may come back with another level.
    const isStranded = leg.isDraining && this.search.attempts > this.addressCount;
    const copy = this.pinned?.levelCopy;
    if (!copy || !(this.search.level.wasRefused || isStranded) || this.stateOfLevelCopy !== 'stillToBeHad') return;
    if (!copy.isBeingFetched) leg.download = new LevelDownload(copy);
    const wasIdle = !leg.owesAnswer(this.journal.end);
    const offset = leg.download?.nextRequest(this.nowMs);
    if (offset === undefined) return;
    if (wasIdle) leg.lastHeardMs = this.nowMs;
    this.write(leg, RunMatchRequest.encode({levelRequest: {offset}}).finish());
  }

  private onAttemptEnded(leg: Leg, ending: Ending): void {
    if (!this.pinned && !ending.tryElsewhere) {
      // Replicas take up a new token one by one.
      if (ending.code === 'UNAUTHENTICATED') this.search.refusedTokens += 1;
      if (isFinal(ending) || this.search.refusedTokens >= this.addressCount + EXTRA_ATTEMPTS) {
        this.fail(ending.code, ending.message);
        return;
      }
    }
    const lacksLevel = ending.code === 'FAILED_PRECONDITION' || ending.code === 'NOT_FOUND';
    const cannotTakeLevel = leg.levelStep === 'handOver' && isFinal(ending);
    if (this.pinned?.levelCopy && (lacksLevel || cannotTakeLevel)) this.search.level.noteRefusal(leg.levelStep);
    this.leave(leg, causeOf(ending), false);
  }

  /** Gives up a stream. `isSuspect`: the frame that it was working on may be the cause. */
  private leave(leg: Leg, why: string, isSuspect: boolean): void {
    const wasCurrent = leg === this.current;
    this.lastError = `${leg.address}: ${why}`;
    this.drop(leg);
    if (wasCurrent) {
      this.log('info', `the match is leaving ${this.lastError}`);
      if (isSuspect && this.awaitsAnswer && leg.nextResult === this.journal.answered) this.replicasBroken += 1;
      // Attempts have been slowing down all through the drain, and now the game is waiting.
      if (leg.isDraining) this.search.attempts = 0;
      if (!this.journal.canResume) {
        this.fail('UNAVAILABLE', `failover is off, and ${this.lastError}`);
      } else if (this.replicasBroken === MAX_REPLICAS_BROKEN) {
        this.fail('ABORTED', `frame ${this.journal.answered} broke two replicas; last, ${this.lastError}`);
      }
    }
    this.retryAtMs = this.nowMs + this.search.backoffMs(this.addressCount);
  }

  private drop(leg: Leg | undefined, gently = false): void {
    if (!leg) return;
    leg.download?.stop();
    this.actions.push({kind: 'close', streamId: leg.id, gently});
    if (leg === this.current) this.current = undefined;
    if (leg === this.attempt) this.attempt = undefined;
  }

  private fail(code: Code, why: string): void {
    this.drop(this.current);
    this.drop(this.attempt);
    this.journal.release();
    this.error = new HindsightError(code, why + this.journal.unresolvedNote());
    this.actions.push({kind: 'fail', error: this.error});
  }

  private write(leg: Leg, request: Uint8Array): void {
    this.actions.push({kind: 'write', streamId: leg.id, request});
  }

  private log(severity: Severity, message: string): void {
    this.actions.push({kind: 'log', severity, message});
  }
}

function decodeResponse(bytes: Uint8Array): RunMatchResponse | undefined {
  try {
    return RunMatchResponse.decode(bytes);
  } catch {
    return undefined;
  }
}

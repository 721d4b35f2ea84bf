import type {Endpoint} from '../failover/actions.js';
import type {CompleteOptions} from './options.js';
import type {Secrets} from './secrets.js';
import {SharedStream} from './shared_stream.js';
import {Call, type Destination, type Stream, type StreamListener} from './stream.js';

/** After this a stream takes no more matches, so that a balancer can send them to a new replica. */
const OPEN_TO_MATCHES_FOR_MS = 60_000;
/** So that a balancer spreads the matches of a replica that has gone over the others. */
const MAX_MOVES_PER_STREAM = 32;

/** What the pool needs to know of a match. */
export interface Applicant {
  /** Its frame may have broken a replica. */
  isSuspect: boolean;
  /** Of the last shared stream that it was given, or 0. The pool keeps it up to date. */
  lastSerial: number;
}

/** The newest shared stream to one address. */
interface Newest {
  stream: SharedStream;
  token: string;
  serial: number;
  openedMs: number;
  moves: number;
}

/** Decides which of a client's matches share a stream, by the rules of docs/failover.md#sharing-a-stream. */
export class StreamPool {
  private readonly newest = new Map<string, Newest>();
  private lastSerial = 0;

  constructor(private readonly options: CompleteOptions, private readonly secrets: Secrets) {}

  connect(endpoint: Endpoint, match: Applicant, listener: StreamListener): Stream {
    const {matchesPerStream, tls} = this.options;
    const token = this.secrets.token();
    const destination = (): Destination =>
      ({endpoint, credentials: this.secrets.credentials(), serverName: tls?.serverName, token});
    const nowMs = performance.now();
    for (const [key, {openedMs}] of this.newest) if (nowMs - openedMs > OPEN_TO_MATCHES_FOR_MS) this.newest.delete(key);
    const key = JSON.stringify([endpoint.address, endpoint.name]);
    let newest = this.newest.get(key);
    if (matchesPerStream === 1 || match.isSuspect || newest?.stream.isUnknown) {
      return new Call('RunMatch', destination(), listener);
    }

    const isMoving = match.lastSerial !== 0;
    const mayJoin = ({stream, token: used, serial, moves}: Newest): boolean => stream.hasRoom(matchesPerStream) &&
        used === token && serial > match.lastSerial && (!isMoving || moves < MAX_MOVES_PER_STREAM);
    if (!newest || !mayJoin(newest)) {
      this.lastSerial += 1;
      newest = {stream: new SharedStream(destination()), token, serial: this.lastSerial, openedMs: nowMs, moves: 0};
      this.newest.set(key, newest);
    }
    if (isMoving) newest.moves += 1;
    match.lastSerial = newest.serial;
    return newest.stream.openLane(listener);
  }
}

import type {Ending} from '../failover/ending.js';
import {type RequestPiece, RunMatchesRequest} from '../generated/requests.js';
import {type ResponsePiece, RunMatchesResponse} from '../generated/responses.js';
import {Call, type Destination, nameOfCode, type Stream, type StreamListener} from './stream.js';

// conversation.proto explains these.
const FIRST_CREDIT = 512 * 1024;
const CREDIT_PER_PIECE = 32;
const LARGEST_PART = 64 * 1024;
/** No more pieces are started in a message of this size. */
const FULL_MESSAGE = 256 * 1024;

interface Lane {
  number: number;
  listener: StreamListener;
  requests: Uint8Array[];
  credit: number;
  isOpen: boolean;
  /** Of the response that is on its way. */
  parts: Uint8Array[];
}

/** Undefined if the lane has nothing to send, or no credit for it. */
function takePiece(lane: Lane): RequestPiece & {data: Uint8Array} | undefined {
  const [request] = lane.requests;
  const data = request?.subarray(0, LARGEST_PART);
  if (!request || !data || data.length + CREDIT_PER_PIECE > lane.credit) return undefined;
  lane.credit -= data.length + CREDIT_PER_PIECE;
  const hasMore = data.length < request.length;
  if (hasMore) {
    lane.requests[0] = request.subarray(data.length);
  } else {
    lane.requests.shift();
  }
  const opens = !lane.isOpen;
  lane.isOpen = true;
  return {lane: lane.number, opens, data, hasMore};
}

/**
 * A RunMatches call, which gives each match a lane that is like a call of its own. It ends with its last lane. What
 * the matches write in one turn of the event loop goes together.
 */
export class SharedStream {
  /** Whether the replica turned out to have no RunMatches. */
  isUnknown = false;

  /** Undefined once it has ended. */
  private call?: Call;
  private readonly lanes = new Map<number, Lane>();
  /** The lanes that may have something to send, in turn. */
  private readonly line = new Set<Lane>();
  private lastNumber = 0;
  private isFlushBooked = false;

  constructor(destination: Destination) {
    this.call = new Call('RunMatches', destination, {
      onResponse: (bytes) => {
        this.onResponse(bytes);
      },
      onEnd: (ending) => {
        this.onEnd(ending);
      },
    });
  }

  hasRoom(maxLanes: number): boolean {
    return this.call !== undefined && this.lanes.size < maxLanes;
  }

  openLane(listener: StreamListener): Stream {
    this.lastNumber += 1;
    const number = this.lastNumber;
    const lane: Lane = {number, listener, requests: [], credit: FIRST_CREDIT, isOpen: false, parts: []};
    this.lanes.set(number, lane);
    return {
      write: (request) => {
        lane.requests.push(request);
        this.getInLine(lane);
      },
      close: (gently) => {
        this.leave(lane, gently);
      },
    };
  }

  private getInLine(lane: Lane): void {
    if (lane.requests.length === 0 || !this.lanes.has(lane.number)) return;
    this.line.add(lane);
    if (this.isFlushBooked) return;
    this.isFlushBooked = true;
    setImmediate(() => {
      this.isFlushBooked = false;
      this.sendReady();
    });
  }

  private send(pieces: RequestPiece[]): void {
    this.call?.write(RunMatchesRequest.encode({pieces}).finish());
  }

  /** Lanes take turns, a piece at a time. Credit bounds what any one can put ahead of the others. */
  private sendReady(): void {
    let pieces: RequestPiece[] = [];
    let bytes = 0;
    // This also reaches the lanes that go to the back of the line.
    for (const lane of this.line) {
      this.line.delete(lane);
      const piece = takePiece(lane);
      if (!piece) continue;
      if (lane.requests.length > 0) this.line.add(lane);
      pieces.push(piece);
      bytes += piece.data.length + CREDIT_PER_PIECE;
      if (bytes < FULL_MESSAGE) continue;
      this.send(pieces);
      pieces = [];
      bytes = 0;
    }
    if (pieces.length > 0) this.send(pieces);
  }

  private remove(lane: Lane): boolean {
    this.line.delete(lane);
    return this.lanes.delete(lane.number);
  }

  private leave(lane: Lane, gently: boolean): void {
    const wasThere = this.remove(lane);
    if (wasThere && lane.isOpen) this.send([{lane: lane.number, close: gently ? 'CLOSE_DONE' : 'CLOSE_CANCEL'}]);
    if (this.lanes.size > 0) return;
    this.call?.close(gently);
    this.call = undefined;
  }

  private onResponse(bytes: Uint8Array): void {
    let pieces: ResponsePiece[];
    try {
      ({pieces} = RunMatchesResponse.decode(bytes));
    } catch {
      this.call?.close(false);
      this.onEnd({code: 'INTERNAL', message: 'its answer cannot be read', tryElsewhere: false});
      return;
    }
    for (const piece of pieces) this.deliver(piece);
  }

  private deliver({lane: number, data, hasMore, credit, end}: ResponsePiece): void {
    const lane = this.lanes.get(number);
    if (!lane) return;
    lane.credit += credit;
    this.getInLine(lane);
    if (hasMore) {
      lane.parts.push(data);
    } else if (data.length > 0) {
      const response = lane.parts.length > 0 ? Buffer.concat([...lane.parts, data]) : data;
      lane.parts = [];
      lane.listener.onResponse(response);
    }
    if (!end) return;
    const message = new TextDecoder().decode(end.message);
    this.endLane(lane, {code: nameOfCode(end.code), message, tryElsewhere: end.tryElsewhere});
  }

  private endLane(lane: Lane, ending: Ending): void {
    const wasThere = this.remove(lane);
    if (wasThere) lane.listener.onEnd(ending);
  }

  private onEnd(ending: Ending): void {
    this.call = undefined;
    this.isUnknown ||= ending.code === 'UNIMPLEMENTED';
    const tryElsewhere = ending.tryElsewhere || this.isUnknown;
    for (const lane of [...this.lanes.values()]) this.endLane(lane, {...ending, tryElsewhere});
  }
}

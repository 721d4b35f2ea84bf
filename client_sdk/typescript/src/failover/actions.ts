// What the failover state machine asks its driver to do.
import type {FrameResult, MatchReady} from '../generated/responses.js';
import type {HindsightError} from './error.js';

export type Severity = 'info' | 'warning' | 'error';

/** One replica, or one balancer. */
export interface Endpoint {
  address: string;
  /** The HOST:PORT that it was looked up by, which is what its certificate names. */
  name?: string;
}

export type Action =
  /** Start a call, or a lane of one, on a connection that the match has not tried. */
  | {kind: 'connect'; streamId: number; endpoint: Endpoint}
  | {kind: 'write'; streamId: number; request: Uint8Array}
  /** End the call's writes if `gently`, or else cancel it. Whatever still comes on it is ignored. */
  | {kind: 'close'; streamId: number; gently: boolean}
  | {kind: 'ready'; ready: MatchReady}
  | {kind: 'deliver'; result: FrameResult; roundTripMs: number}
  | {kind: 'log'; severity: Severity; message: string}
  | {kind: 'fail'; error: HindsightError};

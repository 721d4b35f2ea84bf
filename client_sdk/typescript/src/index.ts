// For a game server in Node. A game's client imports browser.ts.
export {packCosmetics, type PacketOptions} from './cosmetics/pack.js';
export {HindsightError, type Code} from './failover/error.js';
export type {Severity} from './failover/actions.js';
export {Client} from './server/client.js';
export type {Match, MatchEvents, MatchStats} from './server/match.js';
export type {ClientOptions} from './server/options.js';
export {clipNamesOf, skeletonOf} from './server/rigs.js';
export {SnapshotWriter} from './server/snapshot_writer.js';
export type {Aim, BodyState, Skeleton, Snapshot, Stamp} from './snapshot.js';

/** Every message as it is sent: any field may be left out. */
export type * as Sent from './generated/requests.js';
/** Every message as it is received: numbers, text and lists are always there. */
export type * as Received from './generated/responses.js';
export type {Animation, Command, Frame, MatchSetup, Pose, Spawn} from './generated/requests.js';
export type {
  CosmeticBatch, Damage, FrameResult, Hit, MatchReady, Quat, Ruleset, Vec3, Verdict,
} from './generated/responses.js';

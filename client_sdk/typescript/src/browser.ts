// For a game's client. Nothing here needs Node, gRPC or three.js.
export type {ClipSample} from './animation/playback.js';
export {MatchClock} from './client/match_clock.js';
export {SnapshotBuffer, type DrawnBody, type View} from './client/snapshot_buffer.js';
export {SpreadSampler, type PredictedShot} from './client/spread.js';
export {unpackCosmetics} from './cosmetics/unpack.js';
export type {CosmeticBatch, Quat, Vec3} from './generated/responses.js';
export type {Aim, BodyState, Skeleton, Snapshot, Stamp} from './snapshot.js';

import {BinaryWriter} from '@bufbuild/protobuf/wire';

import * as Sent from '../generated/requests.js';
import type {
  CosmeticBatch, CosmeticBatch_Impact as Impact, CosmeticBatch_Shot as Shot, Vec3,
} from '../generated/responses.js';
import {divide, maxAbs, multiply, subtract, unitVector} from '../vectors.js';
import * as format from './format.js';

const MIN_PACKET_BYTES = 256;
/** A larger coordinate, or a NaN, is sent as zero. */
const MAX_CENTIMETRES = 1e15;
const ORIGIN = {x: 0, y: 0, z: 0};

export interface PacketOptions {
  /** This player's own shots come with no muzzle flash or origin, since its client predicted them. */
  playerId?: number;
  /** Positions are rounded to a hundredth of this. By default 1. */
  unitsPerMeter?: number;
  /** At least 256, and by default 1200. */
  maxPacketBytes?: number;
  /**
   * Whether the player may know of something at `point` that concerns `actorId` (0: nobody). There is no point for an
   * action, reaction or death. Each origin, impact and tracer is asked about on its own. By default, all is admitted.
   */
  isRelevant?: (point: Vec3 | undefined, actorId: number) => boolean;
}

/** Halves go away from zero, as in the C++ SDK. */
function round(value: number): number {
  return Math.sign(value) * Math.round(Math.abs(value));
}

function normalBits(normal: Vec3): bigint {
  const unit = unitVector(normal) ?? {x: 0, y: 0, z: 1};
  const onOctahedron = divide(unit, Math.abs(unit.x) + Math.abs(unit.y) + Math.abs(unit.z));
  const flat = onOctahedron.z < 0 ? format.foldLowerHalf(onOctahedron) : onOctahedron;
  const field = (value: number): bigint => BigInt(round(value * format.NORMAL_STEPS) + format.NORMAL_STEPS);
  return field(flat.x) | field(flat.y) << format.NORMAL_FIELD_BITS;
}

class Packer {
  private readonly packets: {bytes: BinaryWriter; size: number}[] = [];
  /** These two are of the last packet. */
  private materials: string[] = [];
  private base?: Vec3;

  constructor(private readonly options: Required<PacketOptions>) {}

  pack(batch: CosmeticBatch): Uint8Array[] {
    const {isRelevant} = this.options;
    for (const shot of batch.shots) this.addShot(shot);
    for (const flight of batch.flights) {
      const {position = ORIGIN, ownerId} = flight;
      if (isRelevant(position, ownerId)) this.addEvent({flights: [{...flight, position: this.rounded(position)}]});
    }
    for (const blast of batch.detonations) {
      const {center = ORIGIN, sourceId} = blast;
      const commandId = this.ownCommand(sourceId, blast.commandId);
      if (isRelevant(center, sourceId)) {
        this.addEvent({detonations: [{...blast, commandId, center: this.rounded(center)}]});
      }
    }
    for (const area of batch.areas) {
      const {center = ORIGIN, ownerId} = area;
      if (isRelevant(center, ownerId)) this.addEvent({areas: [{...area, center: this.rounded(center)}]});
    }
    for (const cue of batch.actions) {
      const commandId = this.ownCommand(cue.actorId, cue.commandId);
      if (isRelevant(undefined, cue.actorId)) this.addEvent({actions: [{...cue, commandId}]});
    }
    for (const cue of batch.reactions) if (isRelevant(undefined, cue.actorId)) this.addEvent({reactions: [cue]});
    for (const cue of batch.deaths) if (isRelevant(undefined, cue.actorId)) this.addEvent({deaths: [cue]});
    return this.packets.map(({bytes}) => bytes.finish());
  }

  private ownCommand(actorId: number, commandId: number): number {
    return actorId === this.options.playerId ? commandId : 0;
  }

  private inCentimetres(point: Vec3): Vec3 {
    const exact = multiply(point, format.CENTIMETRES_PER_METER / this.options.unitsPerMeter);
    const whole = (value: number): number => Math.abs(value) < MAX_CENTIMETRES ? round(value) : 0;
    return {x: whole(exact.x), y: whole(exact.y), z: whole(exact.z)};
  }

  private rounded(point: Vec3): Vec3 {
    return multiply(this.inCentimetres(point), this.options.unitsPerMeter / format.CENTIMETRES_PER_METER);
  }

  /** A record depends on what its packet already holds. So if it does not fit, it is written again for a new one. */
  private append(write: (record: BinaryWriter) => void): void {
    const written = (): Uint8Array => {
      const record = new BinaryWriter();
      write(record);
      return record.finish();
    };
    let packet = this.packets.at(-1);
    let record = written();
    if (!packet || packet.size + record.length > this.options.maxPacketBytes) {
      packet = {bytes: new BinaryWriter().uint32(format.FORMAT_VERSION), size: 1};
      this.packets.push(packet);
      this.materials = [];
      this.base = undefined;
      record = written();
    }
    packet.bytes.raw(record);
    packet.size += record.length;
    if (packet.size > this.options.maxPacketBytes) {
      throw new RangeError('one event\'s names alone are larger than maxPacketBytes');
    }
  }

  private addEvent(event: Sent.CosmeticBatch): void {
    const bytes = Sent.CosmeticBatch.encode(event).finish();
    this.append((record) => record.uint32(format.EVENT).bytes(bytes));
  }

  private addShot(shot: Shot): void {
    const {isRelevant, playerId} = this.options;
    const {origin = ORIGIN} = shot;
    const addMark = (point: Vec3, impact?: Impact): void => {
      if (!isRelevant(point, impact?.actorId ?? 0)) return;
      this.append((record) => {
        this.writeMark(record, shot, this.inCentimetres(point), impact);
      });
    };
    this.base = undefined;
    if (!shot.impactsOnly && shot.shooterId !== playerId && isRelevant(origin, shot.shooterId)) {
      this.append((record) => {
        this.writeShot(record, format.SHOT_WITH_FLASH, shot, this.inCentimetres(origin));
      });
    }
    for (const impact of shot.impacts) addMark(impact.point ?? ORIGIN, impact);
    for (const miss of shot.misses) addMark(miss);
  }

  private writeShot(record: BinaryWriter, kind: number, {shooterId, commandId, cue}: Shot, base: Vec3): void {
    this.base = base;
    record.uint32(kind).uint32(shooterId).uint64(this.ownCommand(shooterId, commandId)).string(cue);
    record.sint64(base.x).sint64(base.y).sint64(base.z);
  }

  private writeMark(record: BinaryWriter, shot: Shot, point: Vec3, impact: Impact | undefined): void {
    if (!this.base || maxAbs(subtract(point, this.base)) >= format.AXIS_BIAS) {
      this.writeShot(record, format.SHOT_WITHOUT_FLASH, shot, point);
    }
    const offset = subtract(point, this.base ?? point);
    let bits = impact ? normalBits(impact.normal ?? ORIGIN) : 0n;
    for (const axis of [offset.z, offset.y, offset.x]) {
      bits = bits << format.AXIS_BITS | BigInt(axis + format.AXIS_BIAS);
    }
    const mark = Uint8Array.from({length: format.MARK_BYTES}, (_, byte) => Number(bits >> BigInt(8 * byte) & 0xffn));
    if (!impact) {
      record.uint32(format.MISS).raw(mark);
      return;
    }
    const material = `${impact.actorId} ${impact.surface}`;
    if (!this.materials.includes(material)) {
      this.materials.push(material);
      record.uint32(format.MATERIAL).string(impact.surface).uint32(impact.actorId);
    }
    record.uint32(format.IMPACT).raw(mark).uint32(this.materials.indexOf(material) + 1);
  }
}

/**
 * A frame's cosmetics as small packets for one player. Each decodes on its own, so they can be sent unreliably.
 * Command ids are kept only in the player's own events, and recoil is left out.
 */
export function packCosmetics(batch: CosmeticBatch | undefined, options: PacketOptions = {}): Uint8Array[] {
  const {playerId = 0, unitsPerMeter = 1, maxPacketBytes = 1200, isRelevant = () => true} = options;
  if (!(maxPacketBytes >= MIN_PACKET_BYTES && unitsPerMeter > 0)) {
    throw new RangeError(`maxPacketBytes must be at least ${MIN_PACKET_BYTES}, and unitsPerMeter above 0`);
  }
  return batch ? new Packer({playerId, unitsPerMeter, maxPacketBytes, isRelevant}).pack(batch) : [];
}

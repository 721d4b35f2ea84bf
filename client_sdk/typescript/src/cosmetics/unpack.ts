import {BinaryReader} from '@bufbuild/protobuf/wire';

import {CosmeticBatch, type CosmeticBatch_Shot as Shot} from '../generated/responses/hindsight/v1/cosmetics.js';
import type {Vec3} from '../generated/responses.js';
import {add, multiply, unitVector} from '../vectors.js';
import * as format from './format.js';

/** Field `index` of those that are `width` bits wide. */
function fieldOf(bits: bigint, index: bigint, width: bigint): number {
  return Number(BigInt.asUintN(Number(width), bits >> (index * width)));
}

function normalFrom(bits: bigint): Vec3 {
  const x = fieldOf(bits, 0n, format.NORMAL_FIELD_BITS) / format.NORMAL_STEPS - 1;
  const y = fieldOf(bits, 1n, format.NORMAL_FIELD_BITS) / format.NORMAL_STEPS - 1;
  const flat = {x, y, z: 1 - Math.abs(x) - Math.abs(y)};
  return unitVector(flat.z < 0 ? format.foldLowerHalf(flat) : flat) ?? {x: 0, y: 0, z: 0};
}

/** Each method throws for bytes that the packer cannot have written. */
class Unpacker {
  private readonly reader: BinaryReader;
  private readonly shots: Shot[] = [];
  private readonly events: CosmeticBatch[] = [];
  private readonly materials: {surface: string; actorId: number}[] = [];
  private base = {x: 0, y: 0, z: 0};

  constructor(private readonly packet: Uint8Array, private readonly centimetre: number) {
    this.reader = new BinaryReader(packet);
  }

  read(): CosmeticBatch {
    const [version] = this.take(1);
    if (version !== format.FORMAT_VERSION) throw new RangeError('unknown format');
    while (this.reader.pos < this.reader.len) this.readRecord();
    const {shots, events} = this;
    return {
      shots,
      flights: events.flatMap(({flights}) => flights),
      detonations: events.flatMap(({detonations}) => detonations),
      actions: events.flatMap(({actions}) => actions),
      reactions: events.flatMap(({reactions}) => reactions),
      deaths: events.flatMap(({deaths}) => deaths),
      areas: events.flatMap(({areas}) => areas),
    };
  }

  private take(count: number): Uint8Array {
    const start = this.reader.pos;
    this.reader.pos += count;
    if (this.reader.pos > this.reader.len) throw new RangeError('it is cut short');
    return this.packet.subarray(start, start + count);
  }

  private readRecord(): void {
    const [kind] = this.take(1);
    if (kind === format.SHOT_WITH_FLASH || kind === format.SHOT_WITHOUT_FLASH) {
      this.readShot(kind === format.SHOT_WITH_FLASH);
    } else if (kind === format.MISS || kind === format.IMPACT) {
      this.readMark(kind === format.IMPACT);
    } else if (kind === format.MATERIAL) {
      const surface = this.reader.string();
      this.materials.push({surface, actorId: this.reader.uint32()});
    } else if (kind === format.EVENT) {
      this.events.push(CosmeticBatch.decode(this.reader.bytes()));
    } else {
      throw new RangeError('unknown kind of record');
    }
  }

  private readShot(hasFlash: boolean): void {
    const {reader} = this;
    const shooterId = reader.uint32();
    const commandId = Number(reader.uint64());
    const cue = reader.string();
    const x = Number(reader.sint64());
    const y = Number(reader.sint64());
    const z = Number(reader.sint64());
    this.base = {x, y, z};
    const shot: Shot = {shooterId, commandId, cue, impactsOnly: !hasFlash, impacts: [], misses: []};
    if (hasFlash) shot.origin = multiply(this.base, this.centimetre);
    this.shots.push(shot);
  }

  private readMark(isImpact: boolean): void {
    const shot = this.shots.at(-1);
    if (!shot) throw new RangeError('a mark has no shot');
    const bits = this.take(format.MARK_BYTES).reduceRight((high, byte) => high << 8n | BigInt(byte), 0n);
    const axis = (index: bigint): number => fieldOf(bits, index, format.AXIS_BITS) - format.AXIS_BIAS;
    const point = multiply(add(this.base, {x: axis(0n), y: axis(1n), z: axis(2n)}), this.centimetre);
    if (!isImpact) {
      shot.misses.push(point);
      return;
    }
    const material = this.materials[this.reader.uint32() - 1];
    if (!material) throw new RangeError('an impact has no material');
    shot.impacts.push({point, normal: normalFrom(bits >> (3n * format.AXIS_BITS)), ...material});
  }
}

/** One packet's events. Any bytes are safe to pass: it throws a RangeError for a packet that it cannot read. */
export function unpackCosmetics(packet: Uint8Array, unitsPerMeter = 1): CosmeticBatch {
  if (!(unitsPerMeter > 0)) throw new RangeError('unitsPerMeter must be above 0');
  try {
    return new Unpacker(packet, unitsPerMeter / format.CENTIMETRES_PER_METER).read();
  } catch (cause) {
    throw new RangeError('the cosmetic packet is damaged, or of a newer format', {cause});
  }
}

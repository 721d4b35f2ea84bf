// Checks a value against its message before it is encoded. TypeScript cannot vouch for what a player sent, and
// Protobuf would drop a misspelt field or throw on a wrong type.
import {RULES} from '../generated/rules.js';

export interface FieldRule {
  /** A Protobuf type. */
  kind: string;
  message?: string;
  /** Of an enum. */
  values?: string[];
  container?: 'list' | 'map';
  oneof?: number;
}
export type MessageRules = Record<string, Record<string, FieldRule>>;

type Fields = Record<string, unknown>;

const MAX_UINT32 = 2 ** 32 - 1;
const MAX_FLOAT = 3.4028234663852886e38;
/** So that no player's text can take a frame over the server's limit for a message. */
const MAX_TEXT_LENGTH = 4096;
const MAX_QUOTED_LENGTH = 40;

/** Its message starts with the path to the value. */
export class BadValue extends TypeError {
  constructor(private readonly complaint: string, private readonly path = '') {
    super(`${path.replace(/^\./, '')} ${complaint}`.trim());
  }

  under(step: string): BadValue {
    return new BadValue(this.complaint, step + this.path);
  }
}

function quote(text: string): string {
  return JSON.stringify(text.length > MAX_QUOTED_LENGTH ? `${text.slice(0, MAX_QUOTED_LENGTH)}...` : text);
}

function describe(value: unknown): string {
  if (typeof value === 'string') return `the text ${quote(value)}`;
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'number' || typeof value === 'boolean' || value === null || value === undefined) {
    return String(value);
  }
  return Array.isArray(value) ? 'an array' : `of type ${typeof value}`;
}

function mustBe(expected: string, value: unknown): BadValue {
  return new BadValue(`must be ${expected}, and is ${describe(value)}`);
}

function isWhole(value: unknown, low: number, high: number): boolean {
  return Number.isInteger(value) && (value as number) >= low && (value as number) <= high;
}

function isObject(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function isPlain(value: object): boolean {
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}

function checkOne(rule: Field, value: unknown): unknown {
  if (rule.type) return checkFields(rule.type, value);
  switch (rule.kind) {
    case 'double':
      if (typeof value === 'number') return value;
      throw mustBe('a number', value);
    case 'float':
      // The service names what is wrong with one that is not finite.
      if (typeof value === 'number') return Math.abs(value) > MAX_FLOAT ? value * Infinity : value;
      throw mustBe('a number', value);
    case 'uint32':
      if (isWhole(value, 0, MAX_UINT32)) return value;
      throw mustBe('a whole number from 0 to 2^32 - 1', value);
    case 'int32':
      if (isWhole(value, -(2 ** 31), 2 ** 31 - 1)) return value;
      throw mustBe('a whole number within 2^31 of 0', value);
    case 'uint64':
      if (isWhole(value, 0, Number.MAX_SAFE_INTEGER)) return value;
      throw mustBe('a whole number from 0 to 2^53 - 1', value);
    case 'int64':
      // These are all microseconds, which `performance.now() * 1000` gives with a fraction.
      if (typeof value === 'number' && Math.abs(value) <= Number.MAX_SAFE_INTEGER) return Math.round(value);
      throw mustBe('a number of microseconds within 2^53 of 0', value);
    case 'fixed64':
      if (typeof value === 'string' && /^\d{1,20}$/.test(value) && BigInt(value) < 2n ** 64n) return value;
      throw mustBe('a hash, as decimal digits in a string', value);
    case 'bool':
      if (typeof value === 'boolean') return value;
      throw mustBe('true or false', value);
    case 'string':
      if (typeof value === 'string' && value.length <= MAX_TEXT_LENGTH) return value;
      throw mustBe(`text of at most ${MAX_TEXT_LENGTH} characters`, value);
    case 'bytes':
      if (value instanceof Uint8Array) return value;
      throw mustBe('a Uint8Array', value);
    default:
      if (typeof value === 'string' && rule.values.includes(value)) return value;
      throw mustBe(`one of ${rule.values.join(', ')}`, value);
  }
}

function checkAt(step: string | number, rule: Field, value: unknown): unknown {
  try {
    return checkOne(rule, value);
  } catch (error) {
    throw error instanceof BadValue ? error.under(`[${typeof step === 'string' ? quote(step) : step}]`) : error;
  }
}

function checkList(rule: Field, value: unknown): unknown {
  if (rule.kind === 'float' && value instanceof Float32Array) return value;
  if (!Array.isArray(value) && !(value instanceof Float64Array)) throw mustBe('an array', value);
  const list: ArrayLike<unknown> = value;
  let changed: unknown[] | undefined;
  for (let index = 0; index < list.length; index += 1) {
    const checked = checkAt(index, rule, list[index]);
    if (Object.is(checked, list[index])) continue;
    changed ??= Array.from(list);
    changed[index] = checked;
  }
  return changed ?? list;
}

function checkField(rule: Field, value: unknown): unknown {
  if (rule.container === undefined) return checkOne(rule, value);
  if (rule.container === 'list') return checkList(rule, value);
  if (!isObject(value) || !isPlain(value)) throw mustBe('a plain object', value);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, checkAt(key, rule, item)]));
}

function unknownField(type: MessageType, key: string): BadValue {
  const loosely = (name: string): string => name.replaceAll('_', '').toLowerCase();
  const meant = [...type.fields.keys()].find((name) => loosely(name) === loosely(key));
  if (type.name === 'Quat' && (meant ?? key === 'isQuaternion')) {
    return new BadValue('has no x, y, z and w; pass a three.js quaternion as it is, without spreading it');
  }
  return new BadValue(`has the field ${quote(key)}, which ${type.name} lacks${meant ? `; write ${meant}` : ''}`);
}

/** An instance of a class may have getters, and fields of its own. */
function fieldsOfInstance(type: MessageType, instance: Fields): Fields {
  const names = [...type.fields.keys()];
  const present = names.filter((name) => instance[name] !== undefined);
  if (type.isVector || present.length === 0) throw new BadValue(`is not a ${type.name}, which has ${names.join(', ')}`);
  return Object.fromEntries(present.map((name) => [name, instance[name]]));
}

/** Most of a frame is vectors and rotations with every component given, which need no copy and no lookup. */
function isWholeVector({name}: MessageType, {x, y, z, w}: Fields): boolean {
  const hasThree = typeof x === 'number' && typeof y === 'number' && typeof z === 'number';
  return hasThree && (name === 'Vec3' ? w === undefined : typeof w === 'number');
}

function checkFields(type: MessageType, value: unknown): Fields {
  if (!isObject(value)) throw mustBe(`an object (${type.name})`, value);
  if (type.isVector && isWholeVector(type, value)) return value;
  const fields = isPlain(value) ? value : fieldsOfInstance(type, value);
  let changed: Fields | undefined;
  let oneofsSet = 0;
  for (const key in fields) {
    const item = fields[key];
    if (item === undefined) continue;
    const rule = type.fields.get(key);
    if (!rule) throw unknownField(type, key);
    if (oneofsSet & rule.oneofBit) throw new BadValue(`has ${key} beside another field that excludes it`);
    oneofsSet |= rule.oneofBit;
    try {
      const checked = checkField(rule, item);
      if (Object.is(checked, item)) continue;
      changed ??= {...fields};
      changed[key] = checked;
    } catch (error) {
      throw error instanceof BadValue ? error.under(`.${key}`) : error;
    }
  }
  return changed ?? fields;
}

/** A FieldRule with its message looked up, and one shape for all. */
interface Field {
  kind: string;
  type: MessageType | undefined;
  values: string[];
  container: FieldRule['container'];
  oneofBit: number;
}

interface MessageType {
  name: string;
  isVector: boolean;
  fields: Map<string, Field>;
}

const types = new Map<string, MessageType>();

function typeNamed(name: string): MessageType {
  let type = types.get(name);
  if (type) return type;
  type = {name, isVector: name === 'Vec3' || name === 'Quat', fields: new Map()};
  types.set(name, type);
  for (const [key, {kind, message, values = [], container, oneof}] of Object.entries(RULES[name] ?? {})) {
    const oneofBit = oneof === undefined ? 0 : 1 << oneof;
    type.fields.set(key, {kind, type: message ? typeNamed(message) : undefined, values, container, oneofBit});
  }
  return type;
}

/** The value, or a copy that can be encoded. It is never changed. Throws BadValue, whose path starts with `label`. */
export function check<T>(typeName: string, value: T, label = ''): T {
  try {
    return checkFields(typeNamed(typeName), value) as T;
  } catch (error) {
    throw error instanceof BadValue ? error.under(label) : error;
  }
}

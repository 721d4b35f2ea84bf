// What the service hands over to be sent back is kept as bytes. Decoding it would lose whatever a
// newer release has added.
import {BinaryReader, BinaryWriter, WireType} from '@bufbuild/protobuf/wire';

import {MatchSetup, Resume} from '../generated/requests.js';

const REQUEST_RESUME = 3;
const REQUEST_REFILL = 4;
const RESPONSE_READY = 1;
const RESPONSE_CHECKPOINT = 3;
const READY_RULESET = 3;
const READY_LIMITS = 5;
const SETUP_RULESET = 4;
const SETUP_LIMITS = 8;
const RESUME_SETUP = 1;
const RESUME_CHECKPOINT = 2;
const WIRE_TYPE_BITS = 3;

/** Of the first `ready`. */
export interface PinnedRules {
  ruleset: Uint8Array;
  limits: Uint8Array;
}

function fieldIn(message: Uint8Array, wanted: number): Uint8Array {
  const reader = new BinaryReader(message);
  while (reader.pos < reader.len) {
    const [number, type] = reader.tag();
    // A copy, since gRPC's buffer may be far larger.
    if (number === wanted && type === WireType.LengthDelimited) return new Uint8Array(reader.bytes());
    reader.skip(type, number);
  }
  return new Uint8Array();
}

export function pinnedRulesIn(response: Uint8Array): PinnedRules {
  const ready = fieldIn(response, RESPONSE_READY);
  return {ruleset: fieldIn(ready, READY_RULESET), limits: fieldIn(ready, READY_LIMITS)};
}

export function checkpointIn(response: Uint8Array): Uint8Array {
  return fieldIn(response, RESPONSE_CHECKPOINT);
}

/** A RunMatchRequest with `resume`, whose setup gets the pinned rules in place of its own. */
export function resumeRequest(resume: Resume, pinned: PinnedRules, checkpoint?: Uint8Array): Uint8Array {
  const writer = new BinaryWriter();
  const begin = (number: number): BinaryWriter => writer.tag(number, WireType.LengthDelimited);
  begin(REQUEST_RESUME).fork();
  Resume.encode({...resume, setup: undefined}, writer);
  begin(RESUME_SETUP).fork();
  MatchSetup.encode({...resume.setup, rulesetName: undefined, ruleset: undefined, limits: undefined}, writer);
  begin(SETUP_RULESET).bytes(pinned.ruleset);
  begin(SETUP_LIMITS).bytes(pinned.limits);
  writer.join();
  if (checkpoint) begin(RESUME_CHECKPOINT).bytes(checkpoint);
  return writer.join().finish();
}

/** A refill is a frame's request under another field's tag. */
export function asRefill(frameRequest: Uint8Array): Uint8Array {
  const refill = new Uint8Array(frameRequest);
  refill[0] = REQUEST_REFILL << WIRE_TYPE_BITS | WireType.LengthDelimited;
  return refill;
}

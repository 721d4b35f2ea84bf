// Plays client_sdk/failover_traces.yaml, whose head describes its format.
import assert from 'node:assert/strict';
import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {test} from 'node:test';

import {BinaryReader} from '@bufbuild/protobuf/wire';
import {parse} from 'yaml';

import {Failover} from '../../../client_sdk/typescript/dist/failover/failover.js';
import {LevelCopies} from '../../../client_sdk/typescript/dist/failover/levels.js';
import * as Sent from '../../../client_sdk/typescript/dist/generated/requests.js';
import * as Received from '../../../client_sdk/typescript/dist/generated/responses.js';
import {completeOptions} from '../../../client_sdk/typescript/dist/server/options.js';
import {ROOT} from './support.js';

const TICK_MS = 10;

/** From the protos' spelling to the SDK's. */
function asMessage(value, key = '') {
  if (key === 'data') return Buffer.from(value, 'base64');
  if (/hash|digest/.test(key)) return String(value);
  if (typeof value !== 'object' || Array.isArray(value)) return value;
  const camelCase = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [camelCase(name), asMessage(item, name)]));
}

function describeResume({setup, checkpoint, previousLevelHash, packedLevel, hasLevelFallback}) {
  const text = `resume at ${checkpoint?.nextFrameIndex ?? 0}`;
  if (setup.levelName === undefined) return text;
  if (previousLevelHash !== '0') return `${text} on any level but ${previousLevelHash}`;
  const sent = packedLevel.length > 0 ? ` sent as ${Buffer.from(packedLevel)}` : '';
  return `${text} on level ${setup.levelHash}${sent}${hasLevelFallback ? '' : ' or none'}`;
}

function describeRequest(bytes) {
  const {setup, resume, levelRequest, refill, frame} = Received.RunMatchRequest.decode(new BinaryReader(bytes));
  if (setup) return 'setup';
  if (resume) return describeResume(resume);
  if (levelRequest) return `level from ${levelRequest.offset}`;
  return refill ? `refill ${refill.timeUs}` : `frame ${frame.timeUs}`;
}

const DESCRIBERS = {
  connect: ({streamId, endpoint}) => [`${streamId} connect ${endpoint.address}`],
  write: ({streamId, request}) => [`${streamId} ${describeRequest(request)}`],
  close: ({streamId, gently}) => [`${streamId} ${gently ? 'close' : 'cancel'}`],
  ready: () => [],
  deliver: ({result}) => [`deliver ${result.frameIndex}`],
  log: ({severity}) => severity === 'info' ? [] : [`log ${severity}`],
  fail: ({error}) => [`fail ${error.code}`],
};

function play({options, setup = {}, given = [], steps}) {
  const complete = completeOptions(asMessage(options));
  let {addresses} = complete;
  let nowMs = 0;
  let outputs = [];
  const failover = new Failover(complete, new LevelCopies(), asMessage(setup), 0, nowMs);

  const drive = () => {
    if (failover.wantsAddresses && addresses.length > 0) failover.onAddresses(addresses.map((address) => ({address})));
    outputs.push(...failover.actions.splice(0).flatMap((action) => DESCRIBERS[action.kind](action)));
  };
  const tick = (afterMs) => {
    nowMs += afterMs;
    failover.onTick(nowMs);
    drive();
  };
  const submit = (kib = 0) => {
    const frame = {timeUs: failover.journal.end, packedPoses: new Uint8Array(kib * 1024)};
    try {
      failover.submit(Sent.RunMatchRequest.encode({frame}).finish(), nowMs);
    } catch (error) {
      outputs.push(`refuse ${error.code}`);
    }
    drive();
  };

  for (const step of [...given, ...steps]) {
    outputs = [];
    addresses = step.addresses ?? addresses;
    if (step.says) failover.onResponse(step.stream, Sent.RunMatchResponse.encode(asMessage(step.says)).finish(), nowMs);
    if (step.says_bytes) failover.onResponse(step.stream, Buffer.from(step.says_bytes), nowMs);
    if (step.ends) failover.onEnd(step.stream, {code: step.ends, message: 'it ended', tryElsewhere: step.retry}, nowMs);
    if (step.close) failover.close();
    if (step.stopped_ms) tick(step.stopped_ms);
    drive();
    for (let count = 0; count < step.submit; count += 1) submit(step.kib);
    for (let ms = 0; ms < step.wait_ms; ms += TICK_MS) tick(TICK_MS);

    const where = JSON.stringify(step);
    assert.deepEqual({where, outputs}, {where, outputs: step.then ?? []});
    for (const [name, value] of Object.entries(asMessage(step.stats ?? {}))) {
      assert.equal(failover.stats[name], value, where);
    }
    if (step.error) assert.ok(failover.error.message.includes(step.error), failover.error.message);
  }
}

const {traces} = parse(readFileSync(join(ROOT, 'client_sdk/failover_traces.yaml'), 'utf8'), {maxAliasCount: -1});
assert.ok(traces.length > 0);
for (const trace of traces) test(trace.name, () => play(trace));

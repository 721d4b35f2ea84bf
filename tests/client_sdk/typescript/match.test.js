import assert from 'node:assert/strict';
import {once} from 'node:events';
import {test} from 'node:test';

import {Client, HindsightError} from '@hindsight/sdk';
import fc from 'fast-check';
import {Euler, Quaternion, Vector3} from 'three';

import {openMatch, SEEDED, startServer} from './support.js';

const START = {
  spawns: [{actorId: 1, archetype: 'dummy'}, {actorId: 2, archetype: 'dummy'}],
  poses: [{actorId: 1}, {actorId: 2, position: {x: 10}}],
};
const FIRE = {weapon: 'rifle', direction: {x: 1}};

async function openMinimal(t, options = {}) {
  const {address} = await startServer(t);
  return openMatch(t, {addresses: [address], ...options}, {rulesetName: 'minimal'});
}

test('results come in order as events and as promises, and are plain JSON', async (t) => {
  const match = await openMinimal(t);
  const heard = [];
  match.on('result', ({frameIndex}) => heard.push(frameIndex));
  assert.equal(match.submit(START), 0);
  assert.equal(match.submit({timeUs: 1000}), 1);
  const result = await match.step({timeUs: 2000.4, commands: [{id: 2 ** 53 - 1, actorId: 1, fire: FIRE}]});
  assert.deepEqual(heard, [0, 1, 2]);
  assert.equal(result.timeUs, 2000);
  assert.deepEqual(result.hits.map(({commandId, hitbox, damage}) => [commandId, hitbox, damage]),
      [[2 ** 53 - 1, 'head', 70]]);
  assert.deepEqual(JSON.parse(JSON.stringify(result)), result);
  assert.deepEqual(match.logged, []);
  assert.equal(match.stats().framesResolved, 3);
});

test('a value of the wrong type refuses its command alone, and the verdict names it', async (t) => {
  const match = await openMinimal(t);
  const cases = [
    [{clientTimeUs: '12', fire: FIRE}, /command.clientTimeUs must be a number of microseconds.*the text "12"/],
    [{clientTimeUs: null, fire: FIRE}, /clientTimeUs .* null/],
    [{clientTimeUs: NaN, fire: FIRE}, /clientTimeUs .* NaN/],
    [{clientTimeUs: 1e300, fire: FIRE}, /clientTimeUs/],
    [{client_time_us: 5, fire: FIRE}, /"client_time_us".*write clientTimeUs/],
    [{fire: {...FIRE, direction: [1, 0, 0]}}, /command.fire.direction must be an object \(Vec3\), and is an array/],
    [{fire: {...FIRE, direction: new Float32Array(3)}}, /direction is not a Vec3/],
    [{fire: {...FIRE, direction: {x: 'a\nb'}}}, /direction.x must be a number, and is the text "a\\nb"/],
    [{fire: {...FIRE, direction: {x: NaN}}}, /not finite/],
    [{fire: {...FIRE, weapon: {toString: 1}}}, /weapon must be text/],
    [{fire: {...FIRE, weapon: 'x'.repeat(1e6)}}, /at most 4096/],
    [{fire: {...FIRE, ignoreActors: [1, -1]}}, /ignoreActors\[1\] must be a whole number/],
    [{fire: FIRE, reload: {weapon: 'rifle'}}, /reload beside another/],
    [JSON.parse('{"__proto__": {"fire": 1}}'), /"__proto__"/],
  ];
  const bad = cases.map(([fields], index) => ({id: index + 1, actorId: 1, ...fields}));
  const {verdicts, hits} = await match.step({...START, commands: [...bad, null, {id: 99, actorId: 1, fire: FIRE}]});
  for (const [index, [, detail]] of cases.entries()) {
    assert.deepEqual([verdicts[index].commandId, verdicts[index].outcome], [index + 1, 'OUTCOME_MALFORMED']);
    assert.match(verdicts[index].detail, detail);
  }
  assert.deepEqual(verdicts.slice(-2).map(({outcome}) => outcome), ['OUTCOME_MALFORMED', 'OUTCOME_ACCEPTED']);
  assert.deepEqual(hits.map(({commandId}) => commandId), [99]);
  assert.equal(match.logged.length, 1);
});

test('nothing that a player can send ends the match, or costs another its verdict', async (t) => {
  const match = await openMinimal(t);
  match.submit(START);
  const anything = fc.anything({withBigInt: true, withTypedArray: true, withMap: true, withDate: true,
    withNullPrototype: true, withSparseArray: true, withUnicodeString: true, withBoxedValues: true});
  const some = (fields) => fc.oneof(anything, fc.record(fields, {requiredKeys: []}));
  const number = fc.oneof(fc.double(), anything);
  const vector = some({x: number, y: number, z: number});
  const command = some({clientTimeUs: number, drawnBetween: some({fromUs: number, toUs: number}),
    fire: some({weapon: fc.oneof(fc.constant('rifle'), anything), origin: vector, direction: vector})});
  await fc.assert(fc.asyncProperty(command, async (given) => {
    const own = typeof given === 'object' ? {...given, actorId: 1} : given;
    const {verdicts} = await match.step({commands: [own, {id: 7, actorId: 2, heal: {amount: 1}}]});
    assert.deepEqual([verdicts.length, verdicts[1].commandId], [2, 7]);
  }), {...SEEDED, numRuns: 1500});
  assert.equal(match.stats().resumes, 0);
});

test('three.js values and typed arrays are taken as they are, and their usual mistakes are named', async (t) => {
  const {address} = await startServer(t);
  const ruleset = {
    rigs: [{id: 'arm', bones: ['hand'], hitboxes: [{name: 'hand', bone: 'hand', sphere: {radius: 1}}]}],
    archetypes: [{id: 'arm', rig: 'arm'}],
  };
  const match = openMatch(t, {addresses: [address]}, {ruleset});
  const halfTurn = new Quaternion(0, 0, 1, 0);
  const {verdicts, problems} = await match.step({
    deaths: ['1'],
    spawns: [{actorId: 1, archetype: 'arm'}, {actorId: 'abc', archetype: 'arm'}],
    poses: [
      {actorId: 1, position: new Vector3(5, 0, 0), rotation: halfTurn, bones: new Float32Array([2, 0, 0, 0, 0, 0, 1])},
      {actorId: 1, rotation: {...halfTurn}},
      {actorId: 1, rotation: new Euler(0, 1, 0)},
    ],
    commands: [{query: {hitboxes: {actorId: 1}}}],
  });
  assert.deepEqual(verdicts[0].query.hitboxes[0].sphere.center, {x: 3, y: 0, z: 0});
  assert.deepEqual(problems.map(({kind, actorId}) => [kind, actorId]),
      [['KIND_DEATH', 0], ['KIND_SPAWN', 0], ['KIND_POSE', 1], ['KIND_POSE', 1]]);
  assert.match(problems[2].detail, /without spreading it/);
  assert.match(problems[3].detail, /is not a Quat/);
});

test('a bad frame, setup or option throws, and the match goes on', async (t) => {
  const match = await openMinimal(t);
  assert.throws(() => match.submit({time_us: 5}), /frame has the field "time_us".*write timeUs/);
  assert.throws(() => match.submit({timeUs: 5n}), /frame.timeUs .* 5n/);
  assert.throws(() => match.submit({poses: {}}), /frame.poses must be an array/);
  await assert.rejects(match.step({timeUs: NaN}), TypeError);
  assert.equal((await match.step({})).frameIndex, 0);
  assert.throws(() => match.client.open({ruleset_name: 'minimal'}), /write rulesetName/);
  assert.throws(() => match.client.open({levelHash: 123}), /decimal digits/);
  assert.throws(() => new Client({address: 'a:1'}), /"address"/);
  assert.throws(() => new Client({addresses: ['http://a:1']}), /neither HOST:PORT/);
  assert.throws(() => new Client({recordFolder: 'a'}), /only in the C\+\+ SDK/);
  assert.throws(() => new Client({bearerToken: 'a\nb'}), /printable/);
});

test('the service\'s warnings are logged once', async (t) => {
  const match = await openMinimal(t);
  match.submit(START);
  for (let index = 1; index <= 20; index += 1) {
    await match.step({timeUs: index * 16, commands: [{actorId: 1, clientTimeUs: Date.now(), fire: FIRE}]});
  }
  assert.equal(match.logged.length, 2);
  assert.match(match.logged[0], /^warning: .*same clock/);
  assert.match(match.logged[1], /^warning: .*looks like milliseconds/);
});

test('a failure comes after the results that did arrive, and names the rest', async (t) => {
  const match = await openMinimal(t);
  const failed = once(match, 'failed');
  const steps = [5e6, 6e6, 0, 7e6].map((timeUs) => match.step({timeUs}));
  const settled = await Promise.allSettled(steps);
  assert.deepEqual(settled.map(({status}) => status), ['fulfilled', 'fulfilled', 'rejected', 'rejected']);
  const [error] = await failed;
  assert.ok(error instanceof HindsightError);
  assert.equal(error.code, 'INVALID_ARGUMENT');
  assert.match(error.message, /frames 2 to 3 are unresolved/);
  assert.throws(() => match.submit({}), error);
});

test('a setup that is refused rejects `ready`, and is logged if nobody listens', async (t) => {
  const {address} = await startServer(t);
  const match = openMatch(t, {addresses: [address]}, {rulesetName: 'nothing'});
  await assert.rejects(match.ready, {code: 'NOT_FOUND'});
  assert.match(match.logged.join(), /error: the match has failed with NOT_FOUND/);
});

test('a listener may submit and close, and nothing comes after that', async (t) => {
  const match = await openMinimal(t);
  const heard = [];
  const owed = new Promise((resolve) => match.on('result', ({frameIndex}) => {
    heard.push(frameIndex);
    const next = match.step({});
    if (frameIndex < 3) return;
    match.close();
    resolve(next);
  }));
  match.submit({});
  await assert.rejects(owed, {code: 'CANCELLED'});
  assert.deepEqual(heard, [0, 1, 2, 3]);
});

test('with no replica, memory is bounded and the match gives up', async (t) => {
  const server = await startServer(t);
  server.child.kill('SIGKILL');
  await server.exited;
  const match = openMatch(t, {addresses: [server.address], maxBufferedMib: 1, giveUpMs: 300}, {rulesetName: 'minimal'});
  assert.throws(() => {
    for (let count = 0; count < 1e5; count += 1) match.submit(START);
  }, {code: 'RESOURCE_EXHAUSTED'});
  assert.equal(match.error, undefined);
  assert.ok(match.stats().bufferedBytes <= 2 ** 20);
  await assert.rejects(match.ready, {code: 'UNAVAILABLE', message: /no replica answered within 300 ms.*ECONNREFUSED/});
  assert.equal(match.stats().bufferedBytes, 0);
});

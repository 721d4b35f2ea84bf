import assert from 'node:assert/strict';
import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {test} from 'node:test';

import {packCosmetics} from '@hindsight/sdk';
import {SpreadSampler, unpackCosmetics} from '@hindsight/sdk/browser';
import fc from 'fast-check';

import {openMatch, ROOT, SEEDED, startServer} from './support.js';

const STORED = new Uint8Array(readFileSync(join(ROOT, 'tests/data/format1/cosmetics.packet')));
const NO_EVENTS = {shots: [], flights: [], detonations: [], actions: [], reactions: [], deaths: [], areas: []};
const FUZZ_RUNS = Number(process.env.HINDSIGHT_FUZZ_RUNS ?? 20_000);

const vectorWithin = (size) => {
  const number = fc.double({min: -size, max: size, noNaN: true});
  return fc.record({x: number, y: number, z: number});
};
const gapOf = (a, b) => Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);

test('a packet of the C++ SDK is read, and written again to the byte', () => {
  const batch = unpackCosmetics(STORED, 100);
  assert.deepEqual(batch, {
    ...NO_EVENTS,
    shots: [{
      shooterId: 4, commandId: 0, cue: 'crack', impactsOnly: false, origin: {x: 10, y: -20, z: 160},
      impacts: [{point: {x: 700, y: 31, z: 150}, normal: {x: -1, y: 0, z: 0}, surface: 'flesh', actorId: 6}],
      misses: [{x: 9000, y: 5, z: 5}],
    }],
    deaths: [{actorId: 6, life: 0, killerId: 0, weapon: '', assistIds: []}],
  });
  assert.deepEqual(packCosmetics(batch, {unitsPerMeter: 100}), [STORED]);
});

test('an area comes through, to the centimetre, unless the player may not know of it', () => {
  const smoke = {areaId: 7, ownerId: 2, cue: 'smoke', timeUs: 5, radius: 4, endsUs: 9, ended: false};
  const areas = [{...smoke, center: {x: 1.504, y: 0, z: 0}}, {...smoke, center: {x: -99, y: 0, z: 0}}];
  const [packet] = packCosmetics({...NO_EVENTS, areas}, {isRelevant: ({x}) => x > 0});
  assert.deepEqual(unpackCosmetics(packet).areas, [{...smoke, center: {x: 1.5, y: 0, z: 0}}]);
});

test('packets keep to their size, decode alone, and lose only what the player may not know', () => {
  const normal = vectorWithin(1).filter((v) => Math.hypot(v.x, v.y, v.z) > 0.1);
  const impact = fc.record({point: vectorWithin(2e4), normal,
    surface: fc.constantFrom('', 'stein', 'größe'), actorId: fc.nat(3)});
  const shot = fc.record({shooterId: fc.constantFrom(1, 2), commandId: fc.constant(77), cue: fc.constant('bang'),
    impactsOnly: fc.boolean(), origin: vectorWithin(100), impacts: fc.array(impact, {maxLength: 40, size: 'max'}),
    misses: fc.constant([])});
  fc.assert(fc.property(fc.array(shot, {maxLength: 4}), (shots) => {
    const isRelevant = (point, actorId) => actorId !== 3;
    const packets = packCosmetics({...NO_EVENTS, shots}, {playerId: 1, maxPacketBytes: 256, isRelevant});
    assert.ok(packets.every(({length}) => length <= 256));
    const read = packets.flatMap((packet) => unpackCosmetics(packet).shots);
    assert.ok(read.every(({shooterId, commandId}) => commandId === (shooterId === 1 ? 77 : 0)));
    assert.equal(read.filter(({origin}) => origin).length,
        shots.filter(({shooterId, impactsOnly}) => shooterId === 2 && !impactsOnly).length);
    const sent = shots.flatMap(({impacts}) => impacts).filter(({actorId}) => actorId !== 3);
    const got = read.flatMap(({impacts}) => impacts);
    assert.deepEqual(got.map(({surface, actorId}) => [surface, actorId]),
        sent.map(({surface, actorId}) => [surface, actorId]));
    for (const [index, {point, normal: {x, y, z}}] of sent.entries()) {
      const size = Math.hypot(x, y, z);
      assert.ok(gapOf(got[index].point, point) < 0.009);
      assert.ok(gapOf(got[index].normal, {x: x / size, y: y / size, z: z / size}) < 0.07);
    }
  }), SEEDED);
});

test('fuzz: any bytes are read or refused with a RangeError', () => {
  const edits = fc.array(fc.tuple(fc.nat(STORED.length), fc.nat(3), fc.uint8Array({maxLength: 12})), {maxLength: 4});
  const outcomes = new Set();
  fc.assert(fc.property(edits, (changes) => {
    const bytes = [...STORED];
    for (const [at, removed, added] of changes) bytes.splice(at, removed, ...added);
    try {
      outcomes.add(typeof unpackCosmetics(Uint8Array.from(bytes)));
    } catch (error) {
      outcomes.add(error.name);
    }
  }), {...SEEDED, numRuns: FUZZ_RUNS});
  assert.deepEqual([...outcomes].sort(), ['RangeError', 'object']);
});

test('predicted pellets equal the service\'s to the bit', async (t) => {
  // From the origin, a range that is a power of two scales a direction exactly.
  const range = 64;
  const points = [{x: -0.5, y: 1}, {x: 0.3, y: 0}, {x: 0.3, y: 2}, {x: 0.8, y: 0.5}];
  const densities = [undefined, {points: [{x: 0.2, y: 0.5}, {x: 1.5, y: 3}]},
    ...['UNSPECIFIED', 'STEP', 'SMOOTH'].map((name) => ({points, interpolation: `INTERPOLATION_${name}`}))];
  const weapons = densities.map((density, index) =>
    ({id: `gun${index}`, pellets: 1 + 3 * index, hitscan: {range}, spread: {density}}));
  const seed = 2 ** 53 - 3;
  const {address} = await startServer(t);
  const match = openMatch(t, {addresses: [address]},
      {seed, ruleset: {weapons, archetypes: [{id: 'a', anyWeapon: true}]}});
  const {ruleset} = await match.ready;
  match.submit({spawns: [{actorId: 9, archetype: 'a'}], poses: [{actorId: 9}]});
  const aim = vectorWithin(50).filter((v) => v.x !== 0);
  const angle = fc.integer({min: 0, max: 1800}).map((tenths) => tenths / 10);
  await fc.assert(fc.asyncProperty(fc.constantFrom(...ruleset.weapons), fc.maxSafeNat(), aim, angle,
      async ({id, pellets, spread}, commandId, direction, halfAngleDegrees) => {
        const fire = {weapon: id, direction, halfAngleDegrees};
        const {cosmetics} = await match.step({commands: [{id: commandId, actorId: 9, fire}]});
        const predicted = new SpreadSampler(spread.density)
            .pellets({seed, actorId: 9, commandId, aim: direction, halfAngleDegrees, pellets});
        assert.deepEqual(predicted.map(({x, y, z}) => ({x: 0 + x * range, y: 0 + y * range, z: 0 + z * range})),
            cosmetics.shots[0].misses);
      }), {...SEEDED, numRuns: 500});
});

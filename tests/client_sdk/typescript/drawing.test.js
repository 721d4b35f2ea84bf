// What a client draws is compared with the hitboxes that the service has for the same stamp.
import assert from 'node:assert/strict';
import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {test} from 'node:test';

import {clipNamesOf, skeletonOf, SnapshotWriter} from '@hindsight/sdk';
import {MatchClock, SnapshotBuffer} from '@hindsight/sdk/browser';
import {AnimatedModel} from '@hindsight/sdk/three';
import fc from 'fast-check';
import {Matrix4, Vector3} from 'three';
import {GLTFLoader} from 'three/addons/loaders/GLTFLoader.js';

import {CONTENT, openMatch, SEEDED, startServer} from './support.js';

const TICK_US = 16_000;
const JOINTS = ['head', 'hand_l', 'hand_r', 'foot_l', 'foot_r', 'pelvis'];
// Names are in mixed case throughout, since the service ignores it.
const GAITS = [
  {clip: 'Idle'}, {clip: 'walk', speed: 1.5, directionDegrees: 0},
  {clip: 'walk_left', speed: 1.5, directionDegrees: 90},
  {clip: 'walk_right', speed: 1.5, directionDegrees: -90}, {clip: 'run', speed: 5, directionDegrees: 0},
];
// The sample character's settings turn it to Z up, facing +X.
const RULESET = {
  rigs: [{
    id: 'body', character: 'Humanoid', bones: JOINTS, aimJoints: ['spine', 'Chest', 'neck'],
    hitboxes: JOINTS.map((bone) => ({name: bone, bone, sphere: {radius: 0.1}})),
    masks: [{id: 'upper', joints: ['SPINE'], except: ['clavicle_L']}, {id: 'Arm', joints: ['clavicle_r']}],
    blendSpaces: [{id: 'gait', clips: GAITS}],
  }],
  archetypes: [{id: 'Body', rig: 'BODY'}],
};

async function loadModel(ready) {
  const bytes = new Uint8Array(readFileSync(join(CONTENT, 'characters/humanoid.glb')));
  const {scene, animations} = await new GLTFLoader().parseAsync(bytes.buffer, '');
  scene.applyMatrix4(new Matrix4().makeBasis(new Vector3(0, 1, 0), new Vector3(0, 0, 1), new Vector3(1, 0, 0)));
  return new AnimatedModel(scene, animations, skeletonOf(ready, 'body'));
}

const between = (low, high) => fc.integer({min: 0, max: 1000}).map((step) => low + (high - low) * step / 1000);
const rarely = (arbitrary, oneIn) =>
  fc.oneof({weight: oneIn, arbitrary: fc.constant(undefined)}, {weight: 1, arbitrary});
const settings = {rate: rarely(between(-2, 2), 1), weight: rarely(between(0, 1), 1), hold: rarely(fc.boolean(), 2),
  mask: rarely(fc.constantFrom('upper', 'Upper', 'arm'), 2), additive: rarely(fc.boolean(), 2)};
const layer = fc.oneof(
    fc.record({...settings, clip: fc.constantFrom('idle', 'run', 'Run', 'aim', 'swing', 'flinch'),
      timeS: between(-1, 3)}),
    fc.record({...settings, blendSpace: fc.constantFrom('gait', 'GAIT'), directionDegrees: between(-400, 400),
      speed: between(0, 6), phase: rarely(between(0, 1), 3)}));
const pose = fc.record({
  position: fc.record({x: between(0, 0.5), y: between(0, 0.5), z: between(0, 0.5)}),
  rotation: fc.record({x: between(-0.2, 0.2), z: between(-1, 1), w: between(0.5, 1)}),
  aim: rarely(fc.record({pitchDegrees: between(-80, 80), yawDegrees: between(-80, 80)}), 2),
  scale: rarely(between(0.8, 1.2), 20),
  animation: rarely(fc.record({layers: fc.array(layer, {maxLength: 4}), fadeS: fc.constantFrom(0, 0.05, 0.3)}), 5),
});

test('a model is within 2 mm of its hitboxes, through layers, fades, masks, blend spaces and aims', async (t) => {
  const {address} = await startServer(t);
  const match = openMatch(t, {addresses: [address]}, {ruleset: RULESET});
  const ready = await match.ready;
  const model = await loadModel(ready);
  const writer = new SnapshotWriter(ready);
  let buffer;
  let compared = 0;
  for (const [tick, given] of fc.sample(pose, {...SEEDED, numRuns: 3000, unbiased: true}).entries()) {
    // A client that has just joined is in step too.
    if (tick % 100 === 0) buffer = new SnapshotBuffer(100);
    const timeUs = tick * TICK_US;
    const view = buffer.view(timeUs / 1000 + tick % 7);
    const spawns = tick === 0 ? [{actorId: 1, archetype: 'body'}] : [];
    const commands = view ? [{...view.stamp, query: {hitboxes: {actorId: 1}}}] : [];
    const frame = {timeUs, spawns, poses: [{actorId: 1, ...given}], commands};
    const {verdicts: [verdict], problems} = await match.step(frame);
    assert.deepEqual(problems, []);
    writer.add(frame);
    if (tick % 3 === 0) buffer.add(JSON.parse(JSON.stringify(writer.take())), timeUs / 1000);
    if (!view) continue;

    model.pose(view.bodies[0]);
    for (const {name, sphere} of verdict.query.hitboxes) {
      const gap = model.jointNamed(name).getWorldPosition(new Vector3()).distanceTo(sphere.center);
      assert.ok(gap < 0.002, `${name} is ${gap} m out at tick ${tick}: ${JSON.stringify(view.bodies[0])}`);
      compared += 1;
    }
  }
  assert.ok(compared > 17_000);
});

test('nothing blends into a teleport or a respawn, and a pose that the service skips is skipped', async (t) => {
  const {address} = await startServer(t);
  const match = openMatch(t, {addresses: [address]}, {ruleset: RULESET});
  const writer = new SnapshotWriter(await match.ready);
  const buffer = new SnapshotBuffer(0);
  const place = new Vector3();
  const frames = [
    [0, {spawns: [{actorId: 1, archetype: 'body'}]}, {}, 0],
    [50, {}, {teleported: true}, 10],
    [100, {}, {}, 10],
    [150, {}, {animation: {layers: [{clip: 'no such'}]}}, 99],
    [200, {}, {aim: {pitchDegrees: 500}}, 99],
    [250, {spawns: [{actorId: 1, archetype: 'body', life: 1}]}, {}, 20],
    [300, {}, {}, 20],
    [400, {despawns: [1]}, {}, 99],
  ];
  for (const [ms, lives, changes, x] of frames) {
    writer.add({timeUs: ms * 1000, ...lives, poses: [{actorId: 1, position: place.setX(x), ...changes}]});
    if (ms % 100 === 0) buffer.add(writer.take(), ms);
  }
  const drawn = [40, 60, 190, 240, 260, 400].map((ms) =>
    buffer.view(ms).bodies.map(({life, position}) => [life, position.x]));
  assert.deepEqual(drawn, [[[0, 0]], [[0, 10]], [[0, 10]], [[0, 10]], [[1, 20]], []]);
});

test('snapshots may be lost, repeated and late, and the picture stands still when they run out', () => {
  const buffer = new SnapshotBuffer(100);
  assert.equal(buffer.view(0), undefined);
  for (const [ms, arrivedMs] of [[0, 0], [50, 50], [200, 200], [150, 201], [200, 202], [250, 250], [300, 300]]) {
    buffer.add({timeUs: ms * 1000, bodies: []}, arrivedMs);
  }
  assert.deepEqual(buffer.view(220).stamp, {clientTimeUs: 120_000, drawnBetween: {fromUs: 50_000, toUs: 150_000}});
  assert.deepEqual(buffer.view(260).stamp, {clientTimeUs: 160_000, drawnBetween: {fromUs: 150_000, toUs: 200_000}});
  buffer.delayMs = 200;
  assert.equal(buffer.view(270).stamp.clientTimeUs, 160_000);
  assert.deepEqual(buffer.view(9000).stamp, {clientTimeUs: 300_000});
});

test('a wrong argument is named', async (t) => {
  const {address} = await startServer(t);
  const ready = await openMatch(t, {addresses: [address]}, {ruleset: RULESET}).ready;
  assert.ok(clipNamesOf(ready, 'body').includes('run'));
  assert.throws(() => clipNamesOf(ready, 'nobody'), /no archetype "nobody"/);
  assert.throws(() => skeletonOf(ready.ruleset, 'body'), /await match.ready/);
  assert.throws(() => new SnapshotWriter(), /await match.ready/);
  const {root} = await loadModel(ready);
  assert.throws(() => new AnimatedModel({scene: root}, [], skeletonOf(ready, 'body')), /gltf.scene/);
  assert.throws(() => new AnimatedModel(root, []), /skeletonOf/);
  const snapshot = {timeUs: 0, bodies: []};
  for (const wrong of [JSON.stringify(snapshot), {snapshot}]) {
    assert.throws(() => new SnapshotBuffer().add(wrong), /SnapshotWriter.take/);
  }
  assert.throws(() => new SnapshotBuffer(100_000).view(), /milliseconds/);
});

test('the clock rides out jitter and stalls, follows a change of ping, and never goes back', () => {
  const jitters = fc.sample(between(-20, 20), {...SEEDED, numRuns: 400, unbiased: true});
  const clock = new MatchClock();
  const epochUs = 1.8e15;
  let arrivedMs = 0;
  let lastUs = -Infinity;
  for (const [index, jitterMs] of jitters.entries()) {
    const delayMs = index < 200 ? 40 : 140;
    const isStalled = index >= 100 && index < 106;
    arrivedMs = Math.max(arrivedMs, (isStalled ? 106 : index) * 50 + delayMs + jitterMs);
    clock.observe(epochUs + index * 50_000, arrivedMs);
    const nowUs = clock.nowUs(arrivedMs);
    assert.ok(nowUs >= lastUs);
    lastUs = nowUs;
    const errorMs = (nowUs - epochUs) / 1000 - (arrivedMs - delayMs);
    if (index % 200 > 50) assert.ok(Math.abs(errorMs) < 15, `${errorMs} ms out at snapshot ${index}`);
  }
});

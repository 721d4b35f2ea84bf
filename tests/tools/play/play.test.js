// Plays the game in Chromium, against its real room and two real replicas.
/* global marksman */
import assert from 'node:assert/strict';
import {copyFileSync, readFileSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {test} from 'node:test';

import {Client} from '@colyseus/sdk';

import {CONTENT, eventually, ROOT, scratchFolder} from '../../client_sdk/typescript/support.js';
import {joinGame, startBrowser, startGame, takeMouse} from './support.js';

const headshotsIn = (shots) => shots.filter(({isHeadshot}) => isHeadshot).length;
const fireAt = (page, name, count) => page.evaluate((args) => marksman.fireAt(...args), [name, count]);

async function play(t, ...flags) {
  const [server, browser] = await Promise.all([startGame(t, '--bots', '0', ...flags), startBrowser(t)]);
  const page = await joinGame(browser, server.url);
  // Until the page has stopped loading and compiling, which the room measures as lag.
  await page.waitForFunction(() => Math.abs(marksman.heard.snapshot?.you.roundTripMs - 200) < 50);
  return {server, browser, page};
}

/** A machine that stalls adds lag of its own, past the limit on rewind. Such a volley is fired again, twice at most. */
async function steadyVolley(t, page, count) {
  for (let attempt = 1; ; attempt += 1) {
    const shots = await fireAt(page, 'Runner', count);
    const late = shots.filter(({wasClamped}) => wasClamped).length;
    if (late <= 0.01 * count || attempt === 3) return shots;
    t.diagnostic(`${late} shots came too late, in a volley with ${headshotsIn(shots)} headshots`);
  }
}

/** How far the overlay's head is from the middle of the drawn one, at most, over some frames. */
async function overlayGap(page) {
  await page.keyboard.press('KeyH');
  return page.evaluate(async () => {
    const gaps = [];
    while (gaps.length < 30) {
      await marksman.afterFrame();
      const outline = game.scene.getObjectByName('Hit.Zone.Head');
      if (outline) gaps.push(outline.position.distanceTo(marksman.headOf('Runner')));
    }
    return Math.max(...gaps);
  });
}

test('at 150 ms of ping, a runner\'s drawn head is hit with rewind, and missed without', async (t) => {
  const {server, page} = await play(t);
  assert.deepEqual(await page.locator('output').allTextContents(), ['150 ms', '±0 ms', '20 Hz']);
  const rewound = await steadyVolley(t, page, 200);
  await page.keyboard.press('KeyR');
  const present = await fireAt(page, 'Runner', 100);
  const rewindsMs = rewound.map(({rewindMs}) => Math.round(rewindMs)).sort((a, b) => a - b);
  t.diagnostic(`headshots: ${headshotsIn(rewound)} of 200 with rewind, and ${headshotsIn(present)} of 100 without`);
  t.diagnostic(`the median rewind is ${rewindsMs[100]} ms, and the longest ${rewindsMs.at(-1)}`);
  assert.ok(headshotsIn(rewound) >= 196, JSON.stringify(rewound.filter(({isHeadshot}) => !isHeadshot)));
  assert.ok(rewindsMs[100] >= 250, 'the round trip and the interpolation delay are both real');
  assert.ok(headshotsIn(present) <= 25);
  assert.equal(await page.textContent('#on-heads'), `${2 * headshotsIn(rewound.slice(-50))}%`);
  assert.equal(await page.textContent('#off-heads'), `${2 * headshotsIn(present.slice(-50))}%`);
  assert.ok(await overlayGap(page) < 0.03);
  assert.deepEqual(page.errors, []);
  assert.doesNotMatch(server.said(), /Hindsight, (warning|error)/);
});

test('killing each replica in play loses no result, and the inspector has the last shot', async (t) => {
  const {server, page} = await play(t);
  const processes = () => [...server.said().matchAll(/as process (\d+)/g)].map(([, id]) => Number(id));
  const shots = [];
  for (const [index, id] of processes().entries()) {
    const before = await page.evaluate(() => marksman.heard.shot.length);
    const volley = fireAt(page, 'Runner', 30);
    await page.waitForFunction((count) => marksman.heard.shot.length > count + 5, before);
    process.kill(id, 'SIGKILL');
    shots.push(...await volley);
    await eventually(() => processes().length === 3 + index);
  }
  assert.match(server.said(), /the match has resumed/);
  assert.doesNotMatch(server.said(), /Hindsight, error/);
  assert.equal(new Set(shots.map(({commandId}) => commandId)).size, 60);
  // Starting a replica again can stall a small machine.
  const inTime = shots.filter(({wasClamped}) => !wasClamped);
  assert.ok(inTime.length >= 30 && headshotsIn(inTime) >= inTime.length - 2, JSON.stringify(shots));
  await page.waitForFunction((hits) => marksman.heard.damage.length === hits, shots.filter(({isHit}) => isHit).length);

  const [inspector] = await Promise.all([page.waitForEvent('popup'), page.keyboard.press('KeyI')]);
  await inspector.waitForSelector('#data', {state: 'attached'});
  const {shots: inspected} = JSON.parse(await inspector.textContent('#data'));
  assert.deepEqual(inspected.map(({commandId, outcome}) => [Number(commandId), outcome]),
      [[shots.at(-1).commandId, shots.at(-1).isHit ? 'hit' : 'miss']]);
  assert.equal((await fetch(`${server.url}matches/..%2F/shots/1`)).status, 404);
});

test('people in two tabs see and kill each other, with every weapon, and respawn', async (t) => {
  const {server, browser, page} = await play(t);
  const other = await joinGame(browser, server.url);
  await other.waitForFunction(() => marksman.headOf('Player 1'));
  await takeMouse(page);
  await page.waitForFunction(() => marksman.headOf('Player 2'));

  await page.keyboard.press('Digit2');
  const [blast] = await fireAt(page, 'Player 2', 1);
  assert.deepEqual([blast.weapon, blast.isHeadshot], ['shotgun', true]);
  for (const tab of [page, other]) await tab.locator('#feed li', {hasText: 'Player 1shotgunPlayer 2'}).waitFor();
  assert.equal(await other.textContent('#killer'), 'Player 1 got you with a shotgun');
  await other.waitForFunction(() => marksman.heard.snapshot.you.life === 2);
  assert.equal(await other.textContent('#health-value'), '100');

  // At its own feet.
  await page.evaluate(() => document.dispatchEvent(new MouseEvent('mousemove', {movementY: 2000})));
  await page.waitForFunction(() => game.camera.rotation.x < -1.4);
  await page.keyboard.press('KeyG');
  await page.waitForFunction(() => document.getElementById('health-value').textContent !== '100');

  await other.close();
  await page.waitForFunction(() => !marksman.headOf('Player 2'));
  assert.deepEqual([...page.errors, ...other.errors], []);
});

test('bots kill each other', async (t) => {
  const server = await startGame(t, '--bots', '16');
  const room = await new Client(server.url).joinOrCreate('arena');
  let kills = 0;
  room.onMessage('*', (type, {fighters}) => {
    if (type === 'snapshot') kills = fighters.reduce((sum, fighter) => sum + fighter.kills, 0);
  });
  await eventually(() => kills >= 3);
  await room.leave();
  assert.doesNotMatch(server.said(), /Hindsight, (warning|error)/);
});

test('the room believes nothing that a cheat adds', async (t) => {
  const server = await startGame(t, '--bots', '0');
  const room = await new Client(server.url).joinOrCreate('arena', {botCount: 9, hero: 5});
  const heard = {shot: [], snapshot: [], welcome: []};
  room.onMessage('*', (type, message) => heard[type]?.push(message));
  await eventually(() => heard.snapshot.at(-1)?.timeUs > 1e6);

  const shot = {weapon: 'rifle', origin: {x: 0, y: 1.62, z: -4}, direction: {y: 1}};
  const cheats = [
    {...shot, id: 12_345_678, actorId: 1, clientTimeUs: 0, latency: {rttUs: 5e6}, damageScale: 1e3, heal: {amount: 1}},
    {...shot, weapon: 'shotgun', origin: {x: 10, y: 1.62, z: 10}},
    {...shot, direction: 'north'},
    null,
  ];
  for (const cheat of cheats) room.send('fire', cheat);
  await eventually(() => heard.shot.length === cheats.length);
  const [backdated, displaced, mistyped, empty] = heard.shot;
  assert.ok(backdated.commandId < 12_345_678 && backdated.wasClamped && backdated.rewindMs <= 167,
      JSON.stringify(backdated));
  assert.match(displaced.refusal, /origin/);
  assert.match(mistyped.refusal, /direction must be an object/);
  assert.ok(empty.refusal);
  assert.doesNotMatch(JSON.stringify(heard), /seed/i);

  // Twenty seconds of running at once would cross the arena.
  const start = heard.snapshot.at(-1);
  const inputs = Array(60).fill({forward: 1, right: 0, jump: false, yaw: Math.PI / 2, pitch: 0});
  for (let second = 0; second < 20; second += 1) room.send('inputs', inputs);
  await eventually(() => heard.snapshot.at(-1).you.inputsApplied === 1200);
  const end = heard.snapshot.find(({you}) => you.inputsApplied === 1200);
  const metres = start.you.motion.position.x - end.you.motion.position.x;
  assert.ok(metres > 1 && metres <= 5 * (1 + (end.timeUs - start.timeUs) / 1e6), `it ran ${metres} m`);
  assert.equal(end.fighters.length, 2);
  await room.leave();
});

test('a character of the user\'s own is stood upright, sized, and drawn where its hitboxes are', async (t) => {
  // The sample, in centimetres and with Z up, with Mixamo's joint names and clips that are named otherwise.
  const glb = readFileSync(join(CONTENT, 'characters/humanoid.glb'));
  const jsonEnd = 20 + glb.readUInt32LE(12);
  const gltf = JSON.parse(glb.subarray(20, jsonEnd));
  for (const node of gltf.nodes) node.name = `mixamorig:${node.name}`;
  for (const clip of gltf.animations) clip.name = `Take <b>${clip.name.toUpperCase().replace('RUN', 'GO')}`;
  gltf.nodes.push({children: gltf.scenes[0].nodes, scale: [100, 100, 100],
    rotation: [Math.SQRT1_2, 0, 0, Math.SQRT1_2]});
  gltf.scenes[0].nodes = [gltf.nodes.length - 1];
  gltf.buffers[0].uri = 'my hero.bin';
  gltf.images = [{uri: 'my%20skin.png'}];
  gltf.textures = [{source: 0}];
  gltf.materials[0].pbrMetallicRoughness.baseColorTexture = {index: 0};
  const folder = scratchFolder(t);
  for (const name of ['my skin.png', 'private.png']) {
    copyFileSync(join(ROOT, 'docs/images/character.png'), join(folder, name));
  }
  writeFileSync(join(folder, 'my hero.bin'), glb.subarray(jsonEnd + 8));
  const file = join(folder, 'my hero.gltf');
  writeFileSync(file, JSON.stringify(gltf));

  await assert.rejects(startGame(t, '--character', join(folder, 'absent.glb')), /play: .*absent\.glb/);
  await assert.rejects(startGame(t, '--character', file, '--run-clip', 'run'), /no clip "run"; it has .*Take <b>GO/);
  const {server, page} = await play(t, '--character', file, '--run-clip', 'Take <b>GO');
  assert.match(server.said(), /--idle-clip is "Take <b>IDLE"/);
  const {y} = await page.evaluate(() => marksman.headOf('Runner'));
  assert.ok(y > 1.4 && y < 1.8, `its head is ${y} m up`);
  assert.ok(await overlayGap(page) < 0.03);
  await page.keyboard.press('KeyH');
  assert.ok(headshotsIn(await steadyVolley(t, page, 20)) >= 18);
  assert.equal((await fetch(`${server.url}characters/private.png`)).status, 404);
  assert.deepEqual(page.errors, []);
});

// The two files in docs/node.md, as they are printed, on the tutorial's rules.
import assert from 'node:assert/strict';
import {execFileSync} from 'node:child_process';
import {readFileSync, symlinkSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {test} from 'node:test';

import {Client} from '@hindsight/sdk';
import {Scene, Vector3} from 'three';
import {GLTFLoader} from 'three/addons/loaders/GLTFLoader.js';

import {CONTENT, eventually, PROGRAM, ROOT, scratchFolder, startServer} from './support.js';

const CHARACTER = join(CONTENT, 'characters/humanoid.glb');
const TICK_MS = 16;
const ONE_WAY_TICKS = 5;
const pageNamed = (name) => readFileSync(join(ROOT, 'docs', name), 'utf8');
const overTheWire = (message) => JSON.parse(JSON.stringify(message));

test('the manual\'s server and client are under 60 lines, and hit a drawn head through lag', async (t) => {
  const folder = scratchFolder(t);
  const content = join(folder, 'content');
  execFileSync(PROGRAM, ['import', CHARACTER, '--content', content]);
  const [, rules] = /range\.yaml <<'END'\n(.*?)END/s.exec(pageNamed('tutorial.md'));
  writeFileSync(join(content, 'rulesets/range.yaml'), rules);
  const files = [...pageNamed('node.md').matchAll(/```js\n\/\/ (\w+)\.js\n(.*?)```/gs)];
  for (const [, name, code] of files) writeFileSync(join(folder, `${name}.mjs`), code);
  assert.ok(files.flatMap(([, , code]) => code.split('\n')).length < 60);
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
  const {startCombat} = await import(join(folder, 'combat.mjs'));
  const {startDrawing} = await import(join(folder, 'bodies.mjs'));

  const {address} = await startServer(t, {content});
  const combat = await startCombat(new Client({addresses: [address]}));
  t.after(() => combat.match.close());
  const results = [];
  combat.match.on('result', (result) => results.push(result));
  const scene = new Scene();
  const gltf = await new GLTFLoader().parseAsync(new Uint8Array(readFileSync(CHARACTER)).buffer, '');
  const client = startDrawing(scene, gltf, overTheWire(combat.skeleton));

  const eye = new Vector3(0, 1.6, 0);
  const aimAtHead = () => scene.children[1].getObjectByName('head').localToWorld(new Vector3(0, 0.1, 0)).sub(eye);
  const arrivals = new Map();
  const send = (tick, receive) => arrivals.set(tick, [...arrivals.get(tick) ?? [], receive]);
  const latency = {rttUs: 2 * ONE_WAY_TICKS * TICK_MS * 1000, interpDelayUs: 100_000};
  const clock = t.mock.method(performance, 'now');
  const startMs = performance.now();
  for (const actorId of [1, 2]) combat.spawn(actorId);
  const ticks = 80;
  for (let tick = 0; tick < ticks; tick += 1) {
    clock.mock.mockImplementation(() => startMs + tick * TICK_MS);
    for (const receive of arrivals.get(tick) ?? []) receive();
    const animation = tick === 0 ? {layers: [{clip: 'run'}]} : undefined;
    const position = {x: 5 * tick * TICK_MS / 1000, z: 10};
    combat.tick(tick * TICK_MS * 1000, [{actorId: 1}, {actorId: 2, position, animation}]);
    if (tick % 3 === 0) send(tick + ONE_WAY_TICKS, client.onSnapshot.bind(null, overTheWire(combat.snapshots.take())));
    client.draw();
    if (tick !== 40 && tick !== 60) continue;
    const shot = overTheWire(client.shot(eye, aimAtHead()));
    send(tick + ONE_WAY_TICKS, () => combat.fire(1, latency, shot));
  }
  clock.mock.restore();

  await eventually(() => results.length === ticks);
  assert.deepEqual(results.flatMap(({hits}) => hits).map(({hitbox}) => hitbox), ['head', 'head']);
  assert.deepEqual(results.flatMap(({warnings, problems}) => [...warnings, ...problems]), []);
});

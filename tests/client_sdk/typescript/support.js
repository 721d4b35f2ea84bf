// Real servers on loopback, and a small ruleset to play on them.
import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {mkdtempSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join, resolve} from 'node:path';
import {createInterface} from 'node:readline';
import {setTimeout as sleep} from 'node:timers/promises';
import {fileURLToPath} from 'node:url';

import {Client} from '@hindsight/sdk';

export const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
export const PROGRAM = resolve(ROOT, process.env.HINDSIGHT_BINARY ?? 'build-test/bin/hindsight');
export const CONTENT = join(ROOT, 'deploy/content');
export const SEEDED = {seed: 2027};

/** It is removed when the test ends. */
export function scratchFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), 'hindsight-'));
  t.after(() => rmSync(folder, {recursive: true, force: true}));
  return folder;
}

/** It is killed when the test ends. */
export async function startServer(t, {listen = '127.0.0.1:0', content = CONTENT, flags = []} = {}) {
  const child = spawn(PROGRAM, ['serve', '--listen', listen, '--metrics-listen', '127.0.0.1:0', '--level-cache', '',
    '--content', content, '--workers', '1', '--log-format', 'json', ...flags], {stdio: ['ignore', 'ignore', 'pipe']});
  const exited = once(child, 'exit');
  t.after(() => child.kill('SIGKILL'));
  let said = '';
  for await (const line of createInterface({input: child.stderr})) {
    said += line;
    const {event, address, metrics} = JSON.parse(line);
    if (event !== 'listening') continue;
    child.stderr.resume();
    return {address, metrics, child, exited};
  }
  throw new Error(`the server did not start: ${said}`);
}

/** A match that is closed when the test ends. Its `logged` has what the SDK has said. */
export function openMatch(t, options, setup) {
  const logged = [];
  const client = new Client({log: (severity, message) => logged.push(`${severity}: ${message}`), ...options});
  const match = Object.assign(client.open(setup), {logged, client});
  t.after(() => match.close());
  return match;
}

export async function eventually(isTrue) {
  // Only ends a test that has hung.
  const deadline = performance.now() + 120_000;
  while (!await isTrue()) {
    if (performance.now() > deadline) throw new Error(`it never came true: ${isTrue}`);
    await sleep(10);
  }
}

/** For the ruleset `shooter`: two riflemen run about, and one fires at the other's chest 100 ms back. */
export function skirmishFrame(index) {
  const place = (at) => ({x: 10, y: 3 * Math.sin(at / 20), z: 0});
  const spawns = index % 60 === 0 ? [1, 2].map((actorId) => ({actorId, archetype: 'rifleman', life: index})) : [];
  const animation = spawns.length > 0 ? {layers: [{clip: 'run'}]} : undefined;
  const fire = {weapon: 'rifle', direction: {...place(index - 5), z: -0.3}};
  return {
    timeUs: index * 20_000,
    spawns,
    poses: [{actorId: 1}, {actorId: 2, position: place(index), animation}],
    commands: index % 6 === 5 ? [{id: index, actorId: 1, clientTimeUs: (index - 5) * 20_000, fire}] : [],
  };
}

// The game's real server, and Chromium to play it in.
import {execFileSync, spawn} from 'node:child_process';
import {once} from 'node:events';
import {join} from 'node:path';

import {chromium} from 'playwright-core';

import {eventually, PROGRAM, ROOT} from '../../client_sdk/typescript/support.js';

export const GAME_SERVER = join(ROOT, 'tools/play/dist/server.js');

/** It is stopped when the test ends. `said()` is all that it has printed. */
export async function startGame(t, ...flags) {
  const child = spawn('node', [GAME_SERVER, '--hindsight', PROGRAM, '--port', '0', ...flags]);
  const exited = once(child, 'exit');
  t.after(() => child.kill() && exited);
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => output += text);
  await eventually(() => output.includes('Play at') || child.exitCode !== null);
  const [, url] = /Play at (\S+)/.exec(output) ?? [];
  if (!url) throw new Error(output);
  return {url, child, exited, said: () => output};
}

export async function startBrowser(t) {
  const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], {encoding: 'utf8'}).trim();
  const browser =
      await chromium.launch({executablePath, args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader']});
  t.after(() => browser.close());
  return browser;
}

/** Runs in the page. It sees only the picture, and acts only through mouse events. */
function addMarksman() {
  const RADIANS_PER_COUNT = 0.002;
  const {scene, camera, link} = game;
  const heard = {shot: [], damage: []};
  for (const type of Object.keys(heard)) link.on(type, (message) => heard[type].push(message));
  link.on('snapshot', (snapshot) => heard.snapshot = snapshot);
  let shotsSent = 0;
  const send = link.send.bind(link);
  link.send = (type, message) => {
    if (type === 'fire') shotsSent += 1;
    send(type, message);
  };

  /** The middle of the skin that follows the head's joint, as it was last drawn. */
  const headOf = (name) => {
    const points = [];
    scene.getObjectByName(name)?.traverse((mesh) => {
      if (!mesh.isSkinnedMesh) return;
      const {skinIndex, skinWeight} = mesh.geometry.attributes;
      for (let vertex = 0; vertex < skinIndex.count; vertex += 1) {
        if (skinWeight.getX(vertex) < 0.9 || !/head$/i.test(mesh.skeleton.bones[skinIndex.getX(vertex)].name)) continue;
        points.push(mesh.localToWorld(mesh.getVertexPosition(vertex, camera.position.clone())));
      }
    });
    if (points.length === 0) return undefined;
    const low = points.reduce((least, point) => least.min(point), points[0].clone());
    const high = points.reduce((most, point) => most.max(point), points[0].clone());
    return low.lerp(high, 0.5);
  };
  const afterFrame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const aimAt = async (name) => {
    await afterFrame();
    const {x, y, z} = headOf(name).sub(camera.position);
    const movementX = Math.round((camera.rotation.y - Math.atan2(-x, -z)) / RADIANS_PER_COUNT);
    const movementY = Math.round((camera.rotation.x - Math.atan2(y, Math.hypot(x, z))) / RADIANS_PER_COUNT);
    document.dispatchEvent(new MouseEvent('mousemove', {movementX, movementY}));
  };
  const click = () => ['mousedown', 'mouseup'].forEach((type) => document.dispatchEvent(new MouseEvent(type)));
  /** Resolves with the room's report on each shot. */
  const fireAt = async (name, count) => {
    const first = shotsSent;
    while (shotsSent < first + count) {
      await aimAt(name);
      click();
    }
    while (heard.shot.length < shotsSent) await afterFrame();
    return heard.shot.slice(first);
  };
  window.marksman = {heard, headOf, aimAt, click, fireAt, afterFrame};
}

/** A tab that has joined and has the mouse. With no graphics card, only a small, plain picture keeps its frame rate. */
export async function joinGame(browser, url, {viewport = {width: 400, height: 240}, query = '?plain'} = {}) {
  const page = await browser.newPage({viewport});
  page.setDefaultTimeout(120_000);
  page.errors = [];
  page.on('pageerror', (error) => page.errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && page.errors.push(message.text()));
  await page.goto(url + query);
  await page.waitForFunction(() => window.game?.scene.getObjectByName('Runner') || document.body.matches('.stopped'));
  if (await page.locator('body.stopped').count() > 0) throw new Error(await page.textContent('#prompt'));
  await page.evaluate(addMarksman);
  await takeMouse(page);
  return page;
}

export async function takeMouse(page) {
  const {width, height} = page.viewportSize();
  await page.bringToFront();
  await page.mouse.click(width / 2, height / 2);
  await page.waitForFunction(() => document.pointerLockElement);
}

// A server and one lagging player in one process. Start `hindsight serve --content deploy/content`, and then run
// `node headshot.js [ADDRESS...]`.
import {argv} from 'node:process';

import {Client, SnapshotWriter} from '@hindsight/sdk';
import {SnapshotBuffer} from '@hindsight/sdk/browser';

const [SHOOTER, RUNNER] = [1, 2];
const [TICK_MS, TICKS_PER_SNAPSHOT, PING_MS, DELAY_MS] = [16, 3, 150, 100];

// The server.
const match = new Client({addresses: argv.slice(2)}).open({rulesetName: 'minimal'});
const snapshots = new SnapshotWriter(await match.ready);
const startMs = performance.now();
/** @type {import('@hindsight/sdk').Command[]} */
const commands = [];
let nextCommandId = 1;
const spawns = [SHOOTER, RUNNER].map((actorId) => ({actorId, archetype: 'dummy'}));

/** @param {import('@hindsight/sdk').Stamp & {direction: import('@hindsight/sdk').Vec3}} message A player's. */
function onFire({clientTimeUs, drawnBetween, direction}) {
  // The id, the actor and the latency are the server's own. The SDK and the service check the rest.
  const latency = {rttUs: (PING_MS + TICK_MS) * 1000, interpDelayUs: DELAY_MS * 1000};
  const fire = {weapon: 'rifle', direction};
  commands.push({id: nextCommandId++, actorId: SHOOTER, latency, clientTimeUs, drawnBetween, fire});
}

const ticks = setInterval(() => {
  const timeUs = (performance.now() - startMs) * 1000;
  const poses = [{actorId: SHOOTER}, {actorId: RUNNER, position: {x: 10, y: 5 * timeUs / 1e6}}];
  const frame = {timeUs, spawns: spawns.splice(0), poses, commands: commands.splice(0)};
  const index = match.submit(frame);
  snapshots.add(frame);
  if (index % TICKS_PER_SNAPSHOT === 0) setTimeout(onSnapshot, PING_MS / 2, snapshots.take());
}, TICK_MS);

match.on('result', ({hits, damages}) => {
  for (const {hitbox, damage} of hits) console.log(`Hit the ${hitbox} for ${damage}.`);
  if (!damages.some(({fatal}) => fatal)) return;
  clearInterval(ticks);
  match.close();
});

// The player, who fires at the head on the screen twice a second.
const buffer = new SnapshotBuffer(DELAY_MS);
/** @param {import('@hindsight/sdk').Snapshot} snapshot */
function onSnapshot(snapshot) {
  buffer.add(snapshot);
}
setInterval(() => {
  const view = buffer.view();
  const runner = view?.bodies.find(({actorId}) => actorId === RUNNER);
  if (view && runner) setTimeout(onFire, PING_MS / 2, {...view.stamp, direction: runner.position});
}, 500).unref();

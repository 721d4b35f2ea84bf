// Many matches of one client, on one stream to a real server.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {promisify} from 'node:util';

import {Server, ServerCredentials} from '@grpc/grpc-js';
import {Client} from '@hindsight/sdk';

import {RunMatchResponse} from '../../../client_sdk/typescript/dist/generated/requests.js';
import {eventually, skirmishFrame, startServer} from './support.js';

const FRAMES = 90;

function newClient(addresses, options = {}) {
  return new Client({addresses, log: () => undefined, ...options});
}

function openRooms(t, client, count) {
  const setups = Array.from({length: count}, (_, seed) => ({rulesetName: 'shooter', levelName: 'arena', seed}));
  const rooms = setups.map((setup) => client.open(setup));
  t.after(() => rooms.forEach((room) => room.close()));
  return rooms;
}

/** By frame, and then by room. `upset` is called while each frame is in flight. */
async function playRooms(rooms, upset = () => undefined) {
  const results = [];
  for (let index = 0; index < FRAMES; index += 1) {
    const inFlight = Promise.all(rooms.map((room) => room.step(skirmishFrame(index))));
    await upset(index);
    results.push(await inFlight);
  }
  return results;
}

/** With a stream for each room. */
async function resultsAlone(t, count) {
  const server = await startServer(t);
  const results = await playRooms(openRooms(t, newClient([server.address], {matchesPerStream: 1}), count));
  assert.equal(await ofSharedStreams(server, 'started'), 0);
  return results;
}

async function ofSharedStreams({metrics}, counter) {
  const text = await (await fetch(`http://${metrics}/metrics`)).text();
  const series = text.split('\n').find((line) =>
    line.startsWith(`grpc_server_${counter}_total`) && line.includes('"RunMatches"'));
  return Number(series.split(' ').at(-1));
}

test('rooms share a stream, their frames go together, and each gets the results that it would alone', async (t) => {
  const server = await startServer(t);
  const results = await playRooms(openRooms(t, newClient([server.address]), 20));
  assert.deepEqual(results, await resultsAlone(t, 20));
  assert.equal(await ofSharedStreams(server, 'started'), 1);
  assert.equal(await ofSharedStreams(server, 'msg_received'), FRAMES);
});

test('a room that fails, floods or closes touches no other', async (t) => {
  const server = await startServer(t, {flags: ['--max-message-mib', '2']});
  const client = newClient([server.address], {silenceTimeoutMs: 60_000, giveUpMs: 60_000});
  const rooms = openRooms(t, client, 3);
  const [backwards, huge, flood, closed] = openRooms(t, client, 4);
  const noisy = {commands: Array.from({length: 4000}, (_, id) => ({id, reload: {weapon: 'x'.repeat(50)}}))};
  const floodResults = [];
  const results = await playRooms(rooms, async (index) => {
    if (index !== 30) return;
    while (floodResults.length < 20) floodResults.push(flood.step(noisy));
    closed.submit(noisy);
    await backwards.step({timeUs: 5_000_000});
    closed.close();
    await assert.rejects(backwards.step({timeUs: 0}), {code: 'INVALID_ARGUMENT'});
    await assert.rejects(huge.step({packedPoses: new Uint8Array(3 << 20)}), /max-message-mib/);
  });
  assert.deepEqual(results, await resultsAlone(t, 3));
  for (const {verdicts} of await Promise.all(floodResults)) assert.equal(verdicts.length, 4000);
  assert.deepEqual(rooms.map((room) => room.stats().resumes), [0, 0, 0]);
  assert.equal(await ofSharedStreams(server, 'started'), 1);
});

for (const signal of ['SIGKILL', 'SIGSTOP', 'SIGTERM']) {
  test(`every room of a stream gets an unbroken run's results though its replica gets ${signal}`, async (t) => {
    const servers = await Promise.all([0, 1].map(() => startServer(t)));
    const rooms = openRooms(t, newClient(servers.map(({address}) => address)), 10);
    const results = await playRooms(rooms, (index) => index === 45 && servers[0].child.kill(signal));
    assert.deepEqual(results, await resultsAlone(t, 10));
    await eventually(() => rooms.every((room) => room.stats().address === servers[1].address));
    if (signal === 'SIGTERM') assert.deepEqual(await servers[0].exited, [0, null]);
  });
}

test('a replica with no RunMatches gets a stream for each match', async (t) => {
  const same = (bytes) => Buffer.from(bytes);
  const server = new Server();
  t.after(() => server.forceShutdown());
  server.register('/hindsight.v1.CombatService/RunMatch', (call) => {
    call.once('data', () => call.write(RunMatchResponse.encode({ready: {engineVersion: 4}}).finish()));
  }, same, same, 'bidi');
  const port = await promisify(server.bindAsync.bind(server))('127.0.0.1:0', ServerCredentials.createInsecure());
  const readies = await Promise.all(openRooms(t, newClient([`127.0.0.1:${port}`]), 3).map(({ready}) => ready));
  assert.deepEqual(readies.map(({engineVersion}) => engineVersion), [4, 4, 4]);
});

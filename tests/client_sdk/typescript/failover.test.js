// Against real servers that are killed, frozen, drained and locked.
import assert from 'node:assert/strict';
import {execFileSync} from 'node:child_process';
import {cpSync, rmSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {test} from 'node:test';

import {AddressBook} from '../../../client_sdk/typescript/dist/server/address_book.js';
import {CONTENT, eventually, openMatch, scratchFolder, skirmishFrame, startServer} from './support.js';

const SETUP = {rulesetName: 'shooter', levelName: 'arena', seed: 7};
const FRAMES = 300;
const IN_FLIGHT = 4;

/** `upset` is called before each frame, while others are in flight. */
async function playAll(match, upset = () => undefined) {
  const results = [];
  for (let index = 0; index < FRAMES; index += 1) {
    await upset(index);
    results.push(match.step(skirmishFrame(index)));
    await results[index - IN_FLIGHT];
  }
  return Promise.all(results);
}

async function unbrokenResults(t, setup = SETUP, content = CONTENT) {
  const {address} = await startServer(t, {content});
  const results = await playAll(openMatch(t, {addresses: [address]}, setup));
  assert.ok(results.some(({hits, cosmetics}) => hits.length > 0 || cosmetics?.shots[0]?.impacts.length > 0));
  return results;
}

for (const signal of ['SIGKILL', 'SIGSTOP', 'SIGTERM']) {
  test(`a match gets an unbroken run's results though two of its replicas get ${signal}`, async (t) => {
    const servers = await Promise.all([0, 1, 2].map(() => startServer(t)));
    const match = openMatch(t, {addresses: servers.map(({address}) => address)}, SETUP);
    const upset = [];
    const results = await playAll(match, async (index) => {
      if (index !== 100 && index !== 200) return;
      await eventually(() => match.stats().resumes >= upset.length);
      upset.push(servers.find(({address}) => address === match.stats().address));
      upset.at(-1).child.kill(signal);
    });
    assert.deepEqual(results, await unbrokenResults(t));
    await eventually(() => match.stats().resumes >= 2);
    assert.equal(match.stats().divergences, 0);
    assert.deepEqual(match.logged.filter((line) => !line.startsWith('info')), []);
    // A server that drains exits of its own accord once its matches have left.
    if (signal === 'SIGTERM') for (const {exited} of upset) assert.deepEqual(await exited, [0, null]);
  });
}

test('a match outlives the restart of its only replica, on a Unix socket, with its rules and level gone', async (t) => {
  const folder = scratchFolder(t);
  const listen = `unix:${join(folder, 'socket')}`;
  const server = await startServer(t, {listen});
  const match = openMatch(t, {addresses: [listen]}, SETUP);
  const results = await playAll(match, async (index) => {
    if (index !== 150) return;
    server.child.kill('SIGKILL');
    await server.exited;
    await startServer(t, {listen, content: scratchFolder(t)});
  });
  assert.deepEqual(results, await unbrokenResults(t));
  assert.deepEqual([match.stats().resumes, match.stats().levelChanges], [1, 0]);
});

test('a large level is fetched from a draining replica, for one that has another version', async (t) => {
  const contentWith = (wallX) => {
    const content = scratchFolder(t);
    cpSync(CONTENT, content, {recursive: true});
    rmSync(join(content, 'levels/arena.obj'));
    const strips = Array.from({length: 2000}, (_, at) =>
      `v ${wallX} ${at - 1000} 0\nv ${wallX} ${at - 999} 0\nv ${wallX} ${at - 1000} 9\nf -3 -2 -1\n`);
    writeFileSync(join(content, 'levels/arena.obj'), strips.join(''));
    return content;
  };
  const content = contentWith(5);
  const folder = scratchFolder(t);
  const addresses = ['a', 'b'].map((name) => `unix:${join(folder, name)}`);
  const first = await startServer(t, {listen: addresses[0], content});
  const match = openMatch(t, {addresses}, SETUP);
  const results = await playAll(match, async (index) => {
    if (index !== 100) return;
    await startServer(t, {listen: addresses[1], content: contentWith(50)});
    first.child.kill('SIGTERM');
    await first.exited;
  });
  assert.deepEqual(results, await unbrokenResults(t, SETUP, content));
  assert.deepEqual([match.stats().address, match.stats().levelChanges], [addresses[1], 0]);
});

test('mutual TLS and a token are checked, and a token that is rotated is taken up', async (t) => {
  const folder = scratchFolder(t);
  const file = (name) => join(folder, name);
  for (const name of ['server', 'client']) {
    execFileSync('openssl', ['req', '-x509', '-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes',
      '-subj', `/CN=${name}`, '-addext', 'subjectAltName=DNS:localhost,DNS:combat.test', '-keyout', file(`${name}.key`),
      '-out', file(`${name}.pem`)], {stdio: 'ignore'});
  }
  const startLocked = (token, listen) => {
    writeFileSync(file('accepted'), `${token}\n`);
    return startServer(t, {listen, flags: ['--tls-cert', file('server.pem'), '--tls-key', file('server.key'),
      '--tls-client-ca', file('client.pem'), '--token-file', file('accepted')]});
  };
  const server = await startLocked('old');
  const byName = server.address.replace('127.0.0.1', 'localhost');
  const tls = {caFile: file('server.pem'), certFile: file('client.pem'), keyFile: file('client.key')};
  const open = (options) => openMatch(t, {addresses: [byName], tls, bearerToken: 'old', ...options}, SETUP);

  await open({addresses: [server.address], tls: {...tls, serverName: 'combat.test'}}).ready;
  await assert.rejects(open({bearerToken: 'wrong'}).ready, {code: 'UNAUTHENTICATED'});
  const plain = await startServer(t);
  const mistakes = [
    [{addresses: [server.address], tls: undefined}, /needs `tls`/],
    [{tls: {caFile: tls.caFile}}, /certificate/],
    [{tls: {...tls, caFile: tls.certFile}}, /certificate/],
    [{tls: {...tls, serverName: 'other.test'}}, /other\.test/],
    [{addresses: [plain.address], tls: {serverName: 'combat.test'}}, /does not speak TLS/],
  ];
  for (const [options, message] of mistakes) {
    await assert.rejects(open({...options, giveUpMs: 1000}).ready, {code: 'UNAVAILABLE', message});
  }
  assert.throws(() => open({tls: {...tls, keyFile: file('server.key')}}), /server\.key.*mismatch/);

  writeFileSync(file('token'), 'old');
  const matches = [open({}), open({bearerToken: undefined, bearerTokenFile: file('token')})];
  await Promise.all(matches.map((match) => match.step(skirmishFrame(0))));
  server.child.kill('SIGKILL');
  await server.exited;
  await startLocked('new', server.address);
  matches[0].client.setBearerToken('new');
  writeFileSync(file('token'), '\uFEFF# since today\r\nnew\r\n', 'utf16le');
  for (const match of matches) assert.equal((await match.step(skirmishFrame(1))).frameIndex, 1);
});

test('a name stands for all of its addresses, which outlast a failure of DNS', async () => {
  let answer = () => ['10.0.0.2', 'fd00::3', '10.0.0.1'];
  let lookups = 0;
  const book = new AddressBook(['fleet:7', '10.9.9.9:8'], async () => {
    lookups += 1;
    return answer();
  });
  const addresses = async () => {
    await eventually(() => typeof book.endpoints() !== 'string');
    return book.endpoints().map(({address}) => address);
  };
  const all = ['10.9.9.9:8', '10.0.0.1:7', '10.0.0.2:7', '[fd00::3]:7'];
  assert.deepEqual(await addresses(), all);
  answer = () => assert.fail('DNS is down');
  await eventually(() => book.endpoints() && lookups > 1);
  assert.deepEqual(await addresses(), all);
});

// Starts two Hindsight replicas and the game's server, all on loopback. `./dev play` runs it.
import {mkdtempSync, rmSync} from 'node:fs';
import {createServer} from 'node:http';
import type {AddressInfo} from 'node:net';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {fileURLToPath} from 'node:url';

import {Server} from '@colyseus/core';
import {WebSocketTransport} from '@colyseus/ws-transport';
import {Client} from '@hindsight/sdk';
import express from 'express';

import {type ArenaOptions, ArenaRoom} from './arena_room.js';
import {type Flags, parseFlags} from './flags.js';
import {importHero, measureHero} from './hero.js';
import {inspector} from './inspector.js';
import {Replica} from './replica.js';
import {textures} from './textures.js';

function pathTo(relative: string): string {
  return fileURLToPath(new URL(relative, import.meta.url));
}

/** Resolves with the port. */
async function serve({port, program, character}: Flags, folder: string, arena: ArenaOptions): Promise<number> {
  const http = createServer();
  const serveTextures = await textures(character);
  const server = new Server({
    transport: new WebSocketTransport({server: http}),
    greet: false,
    gracefullyShutdown: false,
    express: (app) => {
      app.use(express.static(pathTo('public')));
      app.use('/characters', express.static(join(folder, 'content/characters')));
      app.use(serveTextures);
      app.use('/draco', express.static(pathTo('../../../node_modules/three/examples/jsm/libs/draco/gltf')));
      app.get('/matches/:matchId/shots/:commandId', inspector(program, folder));
    },
  });
  server.define('arena', ArenaRoom, arena);
  await new Promise((resolve, reject) => {
    http.once('error', (error) => {
      reject(new Error(`cannot listen on port ${port}; choose another with --port (${error.message})`));
    });
    server.listen(port, '127.0.0.1').then(resolve, reject);
  });
  return (http.address() as AddressInfo).port;
}

async function main(): Promise<void> {
  const flags = parseFlags();
  const folder = mkdtempSync(join(tmpdir(), 'hindsight-play-'));
  const content = join(folder, 'content');
  const replicas = ['a', 'b'].map((name) => new Replica(flags.program, content, join(folder, 'recordings', name)));
  process.on('exit', () => {
    for (const replica of replicas) replica.stop();
    rmSync(folder, {recursive: true, force: true, maxRetries: 3});
  });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit());

  const source = {...flags, content, rules: pathTo('../arena.yaml')};
  console.log(await importHero(source));
  await Promise.all(replicas.map((replica) => replica.start()));
  const hindsight = new Client({
    addresses: replicas.map(({address}) => address),
    log: (severity, message) => {
      console.log(`Hindsight, ${severity}: ${message}`);
    },
  });
  const hero = await measureHero(hindsight, source);
  for (const [role, clip = 'none'] of Object.entries<string | undefined>(hero.clips)) {
    console.log(`Its --${role}-clip is ${JSON.stringify(clip)}.`);
  }
  const port = await serve(flags, folder, {hindsight, hero, botCount: flags.botCount});
  console.log(`\nPlay at http://127.0.0.1:${port}/ and stop with Ctrl+C.`);
}

main().catch((error: unknown) => {
  console.error(`play: ${error instanceof Error ? error.message : String(error)}`);
  process.exit(1);
});

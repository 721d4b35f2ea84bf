import {randomUUID} from 'node:crypto';
import {readdir, readFile, rm} from 'node:fs/promises';
import {join} from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';

import type {RequestHandler} from 'express';

import {runProgram} from './program.js';

/** A server writes its recordings every 200 ms. */
const FLUSH_MS = 400;

/** Serves one shot's page, made from the parts of the match that the replicas have recorded. */
export function inspector(program: string, folder: string): RequestHandler<{matchId: string; commandId: string}> {
  const [recordings, content] = [join(folder, 'recordings'), join(folder, 'content')];
  return async ({params: {matchId, commandId}}, response) => {
    await sleep(FLUSH_MS);
    const names = await readdir(recordings, {recursive: true});
    const parts = names.filter((name) => /^[\da-f-]{36}$/.test(matchId) && name.includes(matchId));
    if (parts.length === 0 || !/^\d+$/.test(commandId)) {
      response.status(404).type('text').send('There is no such match or shot.');
      return;
    }
    const page = join(recordings, `${randomUUID()}.html`);
    try {
      const files = parts.map((name) => join(recordings, name));
      await runProgram(program, ['inspect', '--command', commandId, '--content', content, '--output', page, ...files]);
      response.type('html').send(await readFile(page));
    } catch (error) {
      response.status(500).type('text').send(String(error));
    } finally {
      await rm(page, {force: true});
    }
  };
}

import {resolve} from 'node:path';
import {fileURLToPath} from 'node:url';
import {parseArgs} from 'node:util';

import type {Hero} from './hero.js';

const CHECKOUT = fileURLToPath(new URL('../../..', import.meta.url));
const MOST_BOTS = 32;
const HIGHEST_PORT = 65_535;
const USAGE = `./dev play [FLAGS]
  --character FILE    a skinned .glb, .gltf or .fbx to play with
  --idle-clip NAME    its clips, if their names do not tell
  --run-clip NAME
  --aim-clip NAME     for the upper body
  --bots COUNT        from 0 to ${MOST_BOTS}, beside the runner (5)
  --port PORT         on 127.0.0.1; 0 for any that is free (2567)
  --hindsight FILE    the program (build/bin/hindsight)`;

export interface Flags {
  program: string;
  character: string;
  chosenClips: Hero['clips'];
  botCount: number;
  port: number;
}

function wholeNumber(flag: string, text: string, most: number): number {
  if (!/^\d+$/.test(text) || Number(text) > most) throw new Error(`--${flag} must be a whole number from 0 to ${most}`);
  return Number(text);
}

export function parseFlags(): Flags {
  const text = {type: 'string'} as const;
  const {values} = parseArgs({options: {
    'character': text, 'idle-clip': text, 'run-clip': text, 'aim-clip': text, 'bots': text, 'port': text,
    'hindsight': text, 'help': {type: 'boolean', short: 'h'},
  }});
  if (values.help) {
    console.log(USAGE);
    process.exit();
  }
  return {
    program: values.hindsight ?? resolve(CHECKOUT, 'build/bin/hindsight'),
    character: values.character ?? resolve(CHECKOUT, 'deploy/content/characters/humanoid.glb'),
    chosenClips: {idle: values['idle-clip'], run: values['run-clip'], aim: values['aim-clip']},
    botCount: wholeNumber('bots', values.bots ?? '5', MOST_BOTS),
    port: wholeNumber('port', values.port ?? '2567', HIGHEST_PORT),
  };
}

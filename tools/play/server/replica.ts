import {type ChildProcess, spawn} from 'node:child_process';
import {createInterface} from 'node:readline';

const RESTART_AFTER_MS = 1000;

/** A Hindsight server on loopback, which is started again whenever it is killed. */
export class Replica {
  address = '127.0.0.1:0';
  private child?: ChildProcess;
  private isStopped = false;

  constructor(private readonly program: string, private readonly content: string, readonly recordings: string) {}

  /** Resolves once it listens. */
  start(): Promise<void> {
    const child = spawn(this.program, [
      'serve', '--listen', this.address, '--metrics-listen', '', '--content', this.content, '--level-cache', '',
      '--record', this.recordings, '--workers', '1', '--log-format', 'json',
    ], {stdio: ['ignore', 'ignore', 'pipe'], env: withoutServerSettings()});
    this.child = child;
    return new Promise((resolve, reject) => {
      let lastLine = '';
      createInterface({input: child.stderr}).on('line', (line) => {
        lastLine = line;
        const {event, address = ''} = line.startsWith('{') ? JSON.parse(line) as Record<string, string> : {};
        if (event !== 'listening') return;
        this.address = address;
        console.log(`A replica is on ${address}, as process ${child.pid ?? 0}.`);
        child.once('exit', () => setTimeout(() => void this.restart(), RESTART_AFTER_MS));
        resolve();
      });
      child.once('error', reject);
      child.once('close', () => {
        reject(new Error(`hindsight serve has ended: ${lastLine}`));
      });
    });
  }

  stop(): void {
    this.isStopped = true;
    this.child?.kill('SIGKILL');
  }

  private async restart(): Promise<void> {
    if (!this.isStopped) await this.start().catch(console.error);
  }
}

/** Those of the developer's own server, such as its token, would lock the game out. */
function withoutServerSettings(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('HINDSIGHT_')));
}

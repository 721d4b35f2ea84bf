import {DEFAULT_SETTINGS, type Settings, type ShotReport, SNAPSHOT_RATES} from '../common/protocol.js';
import {byId, setText} from './dom.js';
import type {Link} from './link.js';

/** The hit rates are of this many shots, so that they follow the settings. */
const SHOTS_RATED = 50;

/** The network's controls, and the hit rates that they lead to. */
export class Panel {
  settings: Settings = DEFAULT_SETTINGS;
  lastCommandId?: number;
  private readonly ratedShots = {on: [] as ShotReport[], off: [] as ShotReport[]};

  constructor(private readonly link: Link) {
    byId('panel', HTMLElement).addEventListener('input', () => {
      this.read();
    });
    link.on('shot', (shot) => {
      this.showShot(shot);
    });
    this.read();
  }

  toggle(id: 'rewind' | 'hitboxes'): void {
    byId(id, HTMLInputElement).click();
  }

  private read(): void {
    const input = (id: string): HTMLInputElement => byId(id, HTMLInputElement);
    this.link.pingMs = input('ping').valueAsNumber;
    this.link.jitterMs = input('jitter').valueAsNumber;
    this.settings = {
      snapshotsPerSecond: SNAPSHOT_RATES[input('rate').valueAsNumber] ?? DEFAULT_SETTINGS.snapshotsPerSecond,
      rewinds: input('rewind').checked,
      showsHitboxes: input('hitboxes').checked,
    };
    this.link.send('settings', this.settings);
    setText('ping-value', `${this.link.pingMs} ms`);
    setText('jitter-value', `±${this.link.jitterMs} ms`);
    setText('rate-value', `${this.settings.snapshotsPerSecond} Hz`);
    document.body.classList.toggle('no-rewind', !this.settings.rewinds);
  }

  private showShot(shot: ShotReport): void {
    this.lastCommandId = shot.commandId;
    const judged = shot.wasRewound ? `rewound ${Math.round(shot.rewindMs)} ms` : 'judged in the present';
    const limited = shot.wasClamped ? ' (limit)' : '';
    setText('last-shot', shot.refusal ? `Refused: ${shot.refusal}` : `Last shot: ${judged}${limited}`);
    if (shot.refusal !== undefined || shot.weapon === 'grenade') return;

    const mode = shot.wasRewound ? 'on' : 'off';
    const shots = [...this.ratedShots[mode], shot].slice(-SHOTS_RATED);
    this.ratedShots[mode] = shots;
    const percent = (counted: ShotReport[]): string => `${Math.round(100 * counted.length / shots.length)}%`;
    setText(`${mode}-hits`, percent(shots.filter(({isHit}) => isHit)));
    setText(`${mode}-heads`, percent(shots.filter(({isHeadshot}) => isHeadshot)));
    setText(`${mode}-shots`, String(shots.length));
  }
}

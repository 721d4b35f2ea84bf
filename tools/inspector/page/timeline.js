// The slider. It stops only at moments that the engine posed.
/* exported Timeline */
'use strict';

class Timeline {
  #slider = byId('slider', HTMLInputElement);
  /** @type {number[]} */
  #times = [];
  /** @type {{time: number, button: HTMLElement}[]} */
  #jumps = [];
  #seen = 0;
  /** @type {number | undefined} Where a limit moved the shot, the time that it asked for. */
  #asked;
  #wasClamped = false;
  #onScrub;

  /** @param {(timeUs: number) => void} onScrub */
  constructor(onScrub) {
    this.#onScrub = onScrub;
    this.#slider.addEventListener('input', () => this.#go(this.#slider.valueAsNumber));
  }

  /** @param {Shot | undefined} shot */
  show(shot) {
    const moving = (shot?.bodies ?? []).filter((body) => !body.role || body.role === 'ROLE_CARRIER');
    const moments = moving.flatMap((body) => body.moments ?? []);
    this.#times = [...new Set(moments.map((moment) => micros(moment.timeUs)))].sort((a, b) => a - b);
    this.#seen = micros(shot?.seenUs);
    this.#slider.max = String(Math.max(0, this.#times.length - 1));
    this.#slider.disabled = this.#times.length < 2;

    this.#jumps = [];
    for (const id of ['jumps', 'marks']) byId(id, HTMLElement).replaceChildren();
    this.#wasClamped = wasClamped(shot);
    this.#asked = shot?.askedUs === undefined ? undefined : micros(shot.askedUs);
    if (shot?.wouldHitUs !== undefined) this.#mark('gap', 'Would hit', micros(shot.wouldHitUs));
    if (this.#asked !== undefined) this.#mark('asked', 'Asked', this.#asked);
    this.#mark('seen', this.#wasClamped ? 'Judged' : 'Seen', this.#seen);
    this.#mark('server', 'Server', micros(shot?.serverUs));
    this.#go(this.#times.indexOf(this.#seen));
  }

  /** For a link. Nothing where it first stands. */
  setting() {
    const time = this.#times.at(this.#slider.valueAsNumber);
    // To the microsecond, since two moments may share a millisecond.
    return time === undefined || time === this.#seen ? undefined : String((time - matchClock.startUs) / 1e6);
  }

  /** @param {string | null} setting Any time gets the nearest moment. */
  restore(setting) {
    const wanted = setting ? matchClock.startUs + parseClock(setting) : this.#seen;
    const gaps = this.#times.map((time) => Math.abs(time - wanted));
    if (!Number.isNaN(wanted)) this.#go(gaps.indexOf(Math.min(...gaps)));
  }

  /**
   * @param {string} key
   * @returns {boolean} Whether the key is one of the slider's.
   */
  press(key) {
    const step = {ArrowLeft: -1, ArrowRight: 1}[key];
    if (step) this.#go(this.#slider.valueAsNumber + step);
    return !!step;
  }

  /**
   * @param {string} color
   * @param {string} name
   * @param {number} time
   */
  #mark(color, name, time) {
    const index = this.#times.indexOf(time);
    if (index < 0) return;
    const mark = element('i', {class: color, title: name});
    mark.style.left = `${100 * index / Math.max(1, this.#times.length - 1)}%`;
    byId('marks', HTMLElement).append(mark);
    const button = element('button', {type: 'button', class: color}, name);
    button.addEventListener('click', () => this.#go(index));
    byId('jumps', HTMLElement).append(button);
    this.#jumps.push({time, button});
  }

  /** @param {number} time */
  #relationOf(time) {
    if (time === (this.#wasClamped ? this.#asked : this.#seen)) return 'as the shooter saw it';
    if (time === this.#seen) return 'as it was judged';
    return `${formatOffset(time - this.#seen)} than ${this.#wasClamped ? 'judged' : 'seen'}`;
  }

  /** @param {number} index */
  #go(index) {
    // The slider clamps it.
    this.#slider.value = String(index);
    const time = this.#times.at(this.#slider.valueAsNumber);
    const readout = byId('moment', HTMLOutputElement);
    readout.textContent = '';
    if (time === undefined) return;
    readout.textContent = `${formatClock(time)} · ${this.#relationOf(time)}`;
    this.#slider.setAttribute('aria-valuetext', readout.textContent);
    for (const jump of this.#jumps) jump.button.setAttribute('aria-pressed', String(jump.time === time));
    this.#onScrub(time);
  }
}

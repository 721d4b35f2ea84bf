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
  #onScrub;

  /** @param {(timeUs: number) => void} onScrub */
  constructor(onScrub) {
    this.#onScrub = onScrub;
    this.#slider.addEventListener('input', () => this.#go(this.#slider.valueAsNumber));
  }

  /** @param {Shot | undefined} shot */
  show(shot) {
    const moments = (shot?.bodies ?? []).flatMap((body) => body.moments ?? []);
    this.#times = [...new Set(moments.map((moment) => micros(moment.timeUs)))].sort((a, b) => a - b);
    this.#seen = micros(shot?.seenUs);
    this.#slider.max = String(Math.max(0, this.#times.length - 1));
    this.#slider.disabled = this.#times.length < 2;

    this.#jumps = [];
    for (const id of ['jumps', 'marks']) byId(id, HTMLElement).replaceChildren();
    const offset = shot?.nearMiss?.wouldHitOffsetUs;
    if (offset !== undefined) this.#mark('gap', 'Would hit', this.#seen + micros(offset));
    this.#mark('seen', 'Seen', this.#seen);
    this.#mark('server', 'Server', micros(shot?.serverUs));
    this.#go(this.#times.indexOf(this.#seen));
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

  /** @param {number} index */
  #go(index) {
    // The slider clamps it.
    this.#slider.value = String(index);
    const time = this.#times.at(this.#slider.valueAsNumber);
    const readout = byId('moment', HTMLOutputElement);
    readout.textContent = '';
    if (time === undefined) return;
    const relation = time === this.#seen ? 'as the shooter saw it' : `${formatOffset(time - this.#seen)} than seen`;
    readout.textContent = `${formatClock(time)} · ${relation}`;
    this.#slider.setAttribute('aria-valuetext', readout.textContent);
    for (const jump of this.#jumps) jump.button.setAttribute('aria-pressed', String(jump.time === time));
    this.#onScrub(time);
  }
}

// The list of shots. Only the rows in sight exist, so that a long match scrolls like a short one.
/* exported ShotList */
'use strict';

class ShotList {
  #box = byId('shots', HTMLElement);
  #rows = byId('rows', HTMLElement);
  #rowHeight = parseFloat(getComputedStyle(this.#box).getPropertyValue('--row-height'));
  /** @type {Shot[]} */
  #shots = [];
  #index = -1;
  /** @type {Shot | undefined} */
  #announced;
  #onSelect;

  /** @param {(shot: Shot | undefined) => void} onSelect */
  constructor(onSelect) {
    this.#onSelect = onSelect;
    this.#box.addEventListener('scroll', () => this.#draw());
    new ResizeObserver(() => this.#draw()).observe(this.#box);
    this.#rows.addEventListener('click', (event) => {
      const row = event.target instanceof Element && event.target.closest('.row');
      if (row) this.#select(Number(row.getAttribute('aria-posinset')) - 1);
    });
  }

  /** @returns {Shot | undefined} */
  get selected() {
    return this.#shots[this.#index];
  }

  /**
   * @param {Shot[]} shots
   * @param {Shot | undefined} wanted Selected if it is among them, and otherwise the first is.
   */
  show(shots, wanted) {
    this.#shots = shots;
    this.#rows.style.height = `${shots.length * this.#rowHeight}px`;
    this.#select(wanted ? shots.indexOf(wanted) : 0);
  }

  /** @param {Shot[]} shots */
  showUnselected(shots) {
    this.#shots = shots;
    this.#rows.style.height = `${shots.length * this.#rowHeight}px`;
    this.#index = -1;
    this.#announced = undefined;
    this.#draw();
    this.#onSelect(undefined);
  }

  /**
   * @param {string} key
   * @returns {boolean} Whether the key is one of the list's.
   */
  press(key) {
    const page = Math.max(1, Math.floor(this.#box.clientHeight / this.#rowHeight) - 1);
    /** @type {Record<string, number>} */
    const steps = {ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page, Home: -Infinity, End: Infinity};
    if (key in steps) this.#select(this.#index + steps[key]);
    return key in steps;
  }

  /** @param {number} index */
  #select(index) {
    this.#index = Math.max(0, Math.min(index, this.#shots.length - 1));
    const top = this.#index * this.#rowHeight;
    this.#box.scrollTop = Math.min(top, Math.max(this.#box.scrollTop, top + this.#rowHeight - this.#box.clientHeight));
    this.#draw();
    if (this.selected && this.selected === this.#announced) return;
    this.#announced = this.selected;
    this.#onSelect(this.selected);
  }

  #draw() {
    const spare = 8;
    const first = Math.max(0, Math.floor(this.#box.scrollTop / this.#rowHeight) - spare);
    const count = Math.ceil(this.#box.clientHeight / this.#rowHeight) + 2 * spare;
    this.#rows.replaceChildren(...this.#shots.slice(first, first + count).map((shot, i) => this.#row(shot, first + i)));
    this.#box.setAttribute('aria-activedescendant', `shot-${this.#index}`);
  }

  /**
   * @param {Shot} shot
   * @param {number} index
   */
  #row(shot, index) {
    const outcome = shot.outcome ?? '';
    const isPlain = shot.reason === 'hit' || shot.reason === 'killed';
    const result = isPlain ? `${outcome} ${formatNumber(shot.dealt, 1)}` : formatReason(shot.reason);
    const attributes = {
      'id': `shot-${index}`,
      'class': 'row',
      'role': 'option',
      'title': `Command ${shot.commandId ?? 0}: ${shot.headline ?? ''}`,
      'aria-selected': String(index === this.#index),
      'aria-posinset': String(index + 1),
      'aria-setsize': String(this.#shots.length),
    };
    const row = element('div', attributes,
        element('span', {}, formatClock(micros(shot.frameTimeUs))),
        element('span', {}, String(shot.shooterId ?? 0)),
        element('span', {}, shot.weapon || (shot.action ?? '')),
        element('span', {'data-outcome': outcome}, result));
    row.style.top = `${index * this.#rowHeight}px`;
    return row;
  }
}

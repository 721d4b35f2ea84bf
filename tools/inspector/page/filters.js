// The controls that narrow the list of shots.
/* exported Filters */
'use strict';

class Filters {
  #player = byId('filter-player', HTMLSelectElement);
  #outcome = byId('filter-outcome', HTMLSelectElement);
  #reason = byId('filter-reason', HTMLSelectElement);
  #weapon = byId('filter-weapon', HTMLSelectElement);
  #words = byId('filter-words', HTMLInputElement);
  #from = byId('filter-from', HTMLInputElement);
  #to = byId('filter-to', HTMLInputElement);
  #command = byId('filter-command', HTMLInputElement);
  #fields = [this.#player, this.#outcome, this.#reason, this.#weapon, this.#words, this.#from, this.#to, this.#command];
  #clearButton = byId('filter-clear', HTMLButtonElement);
  #shots;

  /**
   * @param {Shot[]} shots
   * @param {() => void} onChange
   */
  constructor(shots, onChange) {
    this.#shots = shots;
    const players = [...new Set(shots.map((shot) => shot.shooterId ?? 0))].sort((a, b) => a - b);
    for (const id of players) this.#player.add(new Option(`Actor ${id}`, String(id)));
    this.#offer(this.#outcome, (shot) => shot.outcome ?? '', String);
    this.#offer(this.#reason, (shot) => shot.reason ?? '', formatReason);
    this.#offer(this.#weapon, (shot) => shot.weapon ?? '', String);
    for (const field of this.#fields) {
      field.addEventListener(field instanceof HTMLSelectElement ? 'change' : 'input', onChange);
    }
    this.#clearButton.addEventListener('click', () => {
      this.clear();
      onChange();
    });
  }

  clear() {
    for (const field of this.#fields) field.value = '';
  }

  /** @param {string} id */
  keepCommand(id) {
    this.#command.value = id;
  }

  /** The shots that pass. */
  apply() {
    const [player, outcome, reason, weapon] =
        [this.#player, this.#outcome, this.#reason, this.#weapon].map((field) => field.value);
    const words = this.#words.value.trim().toLowerCase();
    const command = this.#command.value.trim().replace(/^#/, '');
    const from = this.#bound(this.#from, -Infinity);
    const to = this.#bound(this.#to, Infinity);
    const passed = this.#shots.filter((shot) => {
      // Rounded as the list shows it, so that typing a row's own time keeps that row.
      const time = Math.round((micros(shot.frameTimeUs) - matchClock.startUs) / 1000) * 1000;
      return time >= from && time <= to &&
          (!player || String(shot.shooterId ?? 0) === player) &&
          (!outcome || shot.outcome === outcome) &&
          (!reason || shot.reason === reason) &&
          (!weapon || shot.weapon === weapon) &&
          (!words || !!shot.headline?.toLowerCase().includes(words)) &&
          (!command || (shot.commandId ?? '0') === command);
    });
    const filtered = this.#fields.some((field) => field.value !== '');
    const total = `${this.#shots.length} shot${this.#shots.length === 1 ? '' : 's'}`;
    byId('count', HTMLElement).textContent = filtered ? `${passed.length} of ${total}` : total;
    this.#clearButton.hidden = !filtered;
    return passed;
  }

  /**
   * Lists the values that the shots have, the commonest first.
   * @param {HTMLSelectElement} field
   * @param {(shot: Shot) => string} valueOf
   * @param {(value: string) => string} nameOf
   */
  #offer(field, valueOf, nameOf) {
    /** @type {Map<string, number>} */
    const counts = new Map();
    for (const value of this.#shots.map(valueOf)) counts.set(value, (counts.get(value) ?? 0) + 1);
    for (const [value, count] of [...counts].sort((a, b) => b[1] - a[1])) {
      if (value) field.add(new Option(`${nameOf(value)} (${count})`, value));
    }
  }

  /**
   * @param {HTMLInputElement} field
   * @param {number} open What an empty or unreadable field stands for.
   */
  #bound(field, open) {
    const text = field.value.trim();
    const time = text ? parseClock(text) : open;
    field.setAttribute('aria-invalid', String(Number.isNaN(time)));
    return Number.isNaN(time) ? open : time;
  }
}

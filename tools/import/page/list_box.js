// A list in which one row can be chosen, by mouse or by keys.
/* exported ListBox */
'use strict';

class ListBox {
  /** @type {number | undefined} */
  chosen;
  rows;
  #list;
  #onChoose;

  /**
   * @param {string} id
   * @param {(Node | string)[][]} contents What each row holds.
   * @param {(row: number | undefined) => void} onChoose
   */
  constructor(id, contents, onChoose) {
    this.#list = byId(id, HTMLElement);
    this.#onChoose = onChoose;
    this.rows = contents.map((cells, i) => {
      const row = element('li', {'id': `${id}-${i}`, 'role': 'option', 'aria-selected': 'false'}, ...cells);
      row.addEventListener('click', () => this.choose(i));
      return this.#list.appendChild(row);
    });
  }

  /** @param {number | undefined} index */
  choose(index) {
    this.chosen = index;
    this.rows.forEach((row, i) => row.setAttribute('aria-selected', String(i === index)));
    const row = this.rows[index ?? -1];
    this.#list.setAttribute('aria-activedescendant', row?.id ?? '');
    row?.scrollIntoView({block: 'nearest'});
    this.#onChoose(index);
  }

  /**
   * Moves among the rows that are not hidden.
   * @param {string} key
   * @returns {boolean} Whether the key is a list's.
   */
  press(key) {
    if (key !== 'ArrowUp' && key !== 'ArrowDown') return false;
    const shown = [...this.rows.keys()].filter((i) => !this.rows[i].hidden);
    const at = shown.indexOf(this.chosen ?? -1);
    const next = shown[at < 0 ? 0 : at + (key === 'ArrowUp' ? -1 : 1)];
    if (next !== undefined) this.choose(next);
    return true;
  }
}

// The list of clips and its filter.
/* exported ClipList */
'use strict';

/**
 * Lets a long name wrap between its words, which are seldom parted by spaces.
 * @param {string} name
 */
function breakable(name) {
  return name.split(/(?<=[_|./])/).flatMap((word) => [word, element('wbr', {})]);
}

class ClipList {
  #filter = byId('filter', HTMLInputElement);
  #names;
  #list;

  /**
   * @param {Clip[]} clips
   * @param {(clip: Clip) => void} onChoose
   */
  constructor(clips, onChoose) {
    this.#names = clips.map((clip) => clip.name || 'Rest pose');
    const contents = clips.map(({duration}, i) => [
      element('span', {}, ...breakable(this.#names[i])),
      element('small', {}, duration ? formatSeconds(duration) : ''),
    ]);
    this.#list = new ListBox('clips', contents, (index) => onChoose(clips[index ?? 0] ?? {}));
    this.#filter.addEventListener('input', () => this.#applyFilter());
    this.#applyFilter();
  }

  /**
   * Clears a filter that would hide the clip.
   * @param {number} index
   */
  choose(index) {
    if (this.#list.rows[index]?.hidden) {
      this.#filter.value = '';
      this.#applyFilter();
    }
    this.#list.choose(index);
  }

  /** @param {string} key */
  press(key) {
    return this.#list.press(key);
  }

  /** A name must hold every word, in any order, so that "run left" finds Left_Strafe_Run. */
  #applyFilter() {
    const words = this.#filter.value.toLowerCase().split(/\s+/);
    const {rows} = this.#list;
    rows.forEach((row, i) => row.hidden = !words.every((word) => this.#names[i].toLowerCase().includes(word)));
    // The rest pose is listed, but is no clip.
    const clips = rows.slice(1);
    const shown = clips.filter((row) => !row.hidden).length;
    const total = `${clips.length} ${clips.length === 1 ? 'clip' : 'clips'}`;
    byId('count', HTMLElement).textContent = shown === clips.length ? total : `${shown} of ${total}`;
  }
}

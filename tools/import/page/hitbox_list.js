// The list of hitboxes, and the facts of the one that is under the pointer or else chosen.
/* exported HitboxList */
'use strict';

/**
 * @param {Hitbox} hitbox
 * @returns {string[][]} Pairs of a label and a value.
 */
function shapeFacts({sphere, capsule, box}) {
  if (box) {
    const sides = toVector(box.halfExtents).toArray().map((half) => formatSize(2 * half));
    return [['Shape', 'box'], ['Size', sides.join(' × ')]];
  }
  if (!capsule) return [['Shape', 'sphere'], ['Radius', formatSize(sphere?.radius)]];
  const length = toVector(capsule.a).distanceTo(toVector(capsule.b)) + 2 * (capsule.radius ?? 0);
  return [['Shape', 'capsule'], ['Radius', formatSize(capsule.radius)], ['Tip to tip', formatSize(length)]];
}

/** @param {Hitbox} hitbox */
function hitboxDetails(hitbox) {
  const facts = [
    ['Bone', hitbox.bone || 'the root'],
    ...shapeFacts(hitbox),
    ['Tags', hitbox.tags?.join(', ') ?? 'none'],
    ['Priority', String(hitbox.priority ?? 0)],
  ];
  const cells = facts.flatMap(([label, value]) => [element('dt', {}, label), element('dd', {}, value)]);
  return [element('h3', {}, hitbox.name ?? ''), element('dl', {}, ...cells)];
}

class HitboxList {
  /** @type {number | undefined} */
  #hovered;
  #hitboxes;
  #onHighlight;
  #list;

  /**
   * @param {Hitbox[]} hitboxes
   * @param {Zones} zones
   * @param {(hitbox: number | undefined) => void} onHighlight
   */
  constructor(hitboxes, zones, onHighlight) {
    this.#hitboxes = hitboxes;
    this.#onHighlight = onHighlight;
    const contents = hitboxes.map((hitbox) => [
      Zones.swatch(zones.colorOf(hitbox)),
      element('span', {}, hitbox.name ?? ''),
      element('small', {}, shapeFacts(hitbox)[0][1]),
    ]);
    this.#list = new ListBox('hitboxes', contents, () => this.#show());
    this.#list.rows.forEach((row, i) => {
      row.addEventListener('pointermove', () => this.hover(i));
      row.addEventListener('pointerleave', () => this.hover(undefined));
    });
    this.#show();
  }

  /** @param {number | undefined} index */
  hover(index) {
    if (index === this.#hovered) return;
    this.#hovered = index;
    this.#show();
  }

  /** @param {number | undefined} index */
  choose(index) {
    this.#hovered = undefined;
    this.#list.choose(index);
  }

  /**
   * The arrow keys are the clips', unless this list has the focus.
   * @param {string} key
   */
  press(key) {
    if (key === 'Escape') this.choose(undefined);
    if (document.activeElement?.id !== 'hitboxes' || !this.#list.press(key)) return false;
    this.hover(undefined);
    return true;
  }

  #show() {
    const index = this.#hovered ?? this.#list.chosen;
    const hitbox = this.#hitboxes[index ?? -1];
    const hint = element('p', {}, 'Point at a hitbox, here or in the view. Click to keep it, and Esc lets go.');
    byId('details', HTMLElement).replaceChildren(...hitbox ? hitboxDetails(hitbox) : [hint]);
    this.#onHighlight(index);
  }
}

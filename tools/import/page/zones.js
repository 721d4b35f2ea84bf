// A colour for each zone, which is a hitbox's first tag.
/* exported Zones */
'use strict';

/** The style sheet has --zone-0 and so on. */
const THEME_ZONES = 8;
/** Stepping round the hues by this share of a turn never repeats one. */
const GOLDEN_TURN = 0.382;

class Zones {
  /** @type {Map<string, THREE.Color>} */
  #colors = new Map();

  /** @param {Hitbox[]} hitboxes */
  constructor(hitboxes) {
    const names = [...new Set(hitboxes.map((hitbox) => Zones.nameOf(hitbox)))];
    // In one order, so that a zone has the same colour on every character. The head's is red.
    names.sort().sort((a, b) => Number(/head$/i.test(b)) - Number(/head$/i.test(a)));
    names.forEach((name, i) => this.#colors.set(
        name, i < THEME_ZONES ? themeColor(`zone-${i}`) : new THREE.Color().setHSL(i * GOLDEN_TURN, 0.8, 0.65)));
  }

  /** @param {Hitbox} hitbox */
  static nameOf(hitbox) {
    return hitbox.tags?.[0] ?? 'No zone';
  }

  /** @param {Hitbox} hitbox */
  colorOf(hitbox) {
    return this.#colors.get(Zones.nameOf(hitbox)) ?? new THREE.Color();
  }

  /** @param {THREE.Color} color */
  static swatch(color) {
    return element('i', {style: `color: ${color.getStyle()}`});
  }

  legend() {
    return [...this.#colors].map(([name, color]) =>
      element('li', {class: 'key', title: name}, Zones.swatch(color), element('span', {}, name)));
  }
}

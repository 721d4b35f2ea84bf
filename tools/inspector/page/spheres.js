// Blasts and areas.
/* exported SpherePen */
'use strict';

class SpherePen {
  #pen;
  #glass;

  /** @param {string} color */
  constructor(color) {
    this.#pen = new Pen(color, false);
    this.#glass = new THREE.MeshBasicMaterial({
      color: themeColor(color), transparent: true, opacity: 0.07, depthWrite: false, side: THREE.BackSide,
    });
  }

  /**
   * A tint, its centre, and a circle about each axis.
   * @param {THREE.Vector3} center
   * @param {number} radius
   */
  draw(center, radius) {
    const sides = 64;
    const lines = [0, 1, 2].flatMap((axis) => {
      /** @param {number} corner */
      const pointAt = (corner) => new THREE.Vector3()
          .setComponent((axis + 1) % 3, radius * Math.cos(2 * Math.PI * corner / sides))
          .setComponent((axis + 2) % 3, radius * Math.sin(2 * Math.PI * corner / sides))
          .add(center);
      return Array.from({length: sides}, (_, corner) => [pointAt(corner), pointAt(corner + 1)]);
    });
    const tint = new THREE.Mesh(placed(new THREE.SphereBufferGeometry(radius, 48, 24), center), this.#glass);
    return [Object.assign(tint, {renderOrder: DRAW_ORDER.path}), this.#pen.lines(lines), this.#pen.dots([center])];
  }
}

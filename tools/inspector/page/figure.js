// One actor's hitboxes, posed as the engine posed them.
/* exported Figure, solidPaint, ghostPaint */
'use strict';

/** @typedef {{material: THREE.Material, order: number}[]} Paint The passes that draw a hitbox. */

/**
 * @param {string} color
 * @returns {Paint}
 */
function solidPaint(color) {
  const material = new THREE.MeshLambertMaterial({color: themeColor(color), transparent: true});
  return [{material, order: DRAW_ORDER.solid}];
}

/**
 * Depth goes down first, so that overlapping hitboxes read as one see-through skin.
 * @param {string} color
 * @param {number} order
 * @returns {Paint}
 */
function ghostPaint(color, order) {
  // Pushed back a little, so that a solid figure in the same place wins cleanly.
  const common = {transparent: true, polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 4};
  const skin = new THREE.MeshLambertMaterial({...common, color: themeColor(color), opacity: 0.62});
  return [
    {material: new THREE.MeshLambertMaterial({...common, colorWrite: false}), order},
    {material: oncePerPixel(skin, order), order: order + 1},
  ];
}

class Figure {
  group = new THREE.Group();
  #moments;
  #shapes;

  /**
   * @param {ShotBody} body
   * @param {THREE.BufferGeometry[]} shapes One for each hitbox of its rig.
   * @param {(hitbox: number) => Paint} paintOf
   */
  constructor(body, shapes, paintOf) {
    this.#moments = body.moments ?? [];
    this.#shapes = shapes;
    shapes.forEach((shape, i) => {
      const passes = paintOf(i).map(({material, order}) =>
        Object.assign(new THREE.Mesh(shape, material), {renderOrder: order}));
      this.group.add(new THREE.Group().add(...passes));
    });
  }

  /**
   * The figure is hidden at a time that the engine gave no pose for.
   * @param {number | undefined} timeUs
   */
  poseAt(timeUs) {
    const moment = this.#moments.find((each) => micros(each.timeUs) === timeUs);
    const bytes = new DataView(decodeBytes(moment?.bones));
    const boneBytes = 7 * 4;
    this.group.visible = bytes.byteLength > 0 && bytes.byteLength === boneBytes * this.#shapes.length;
    if (!this.group.visible) return this;
    this.group.children.forEach((bone, i) => {
      /** @param {number} part */
      const read = (part) => bytes.getFloat32(boneBytes * i + 4 * part, true);
      bone.position.set(read(0), read(1), read(2));
      bone.quaternion.set(read(3), read(4), read(5), read(6)).normalize();
      bone.scale.setScalar(moment?.scale ?? 1);
      bone.visible = !moment?.hidden?.includes(i);
    });
    return this;
  }

  center() {
    return new THREE.Box3().setFromPoints(this.outline()).getCenter(new THREE.Vector3());
  }

  /** Points that enclose it, relative to the shot's origin. */
  outline() {
    if (!this.group.visible) return [];
    const box = new THREE.Box3();
    this.group.children.forEach((bone, i) => {
      bone.updateMatrix();
      const shape = this.#shapes[i];
      if (!shape.boundingBox) shape.computeBoundingBox();
      box.union(shape.boundingBox.clone().applyMatrix4(bone.matrix));
    });
    return [box.min, box.max];
  }
}

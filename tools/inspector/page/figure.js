// One actor's hitboxes and mesh, posed as the engine posed them.
/* exported Figure, solidPaint, shellPaint, ghostPaint */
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
 * For hitboxes around a mesh.
 * @param {string} color
 * @returns {Paint}
 */
function shellPaint(color) {
  const glass = {color: themeColor(color), transparent: true, opacity: 0.22, depthWrite: false};
  return [{material: new THREE.MeshLambertMaterial(glass), order: DRAW_ORDER.shell}];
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

/**
 * @typedef {object} RigModel
 * @property {Hitbox[]} hitboxes
 * @property {THREE.BufferGeometry[]} shapes One for each hitbox.
 * @property {number[]} joints For each hitbox: 0 for the root, and then the rig's bones.
 * @property {SkinData | undefined} skin
 */

/**
 * Reads a Moment of inspection.proto.
 * @param {Moment} moment
 * @returns {{position: THREE.Vector3, rotation: THREE.Quaternion, joints: THREE.Matrix4[]}}
 */
function readMoment(moment) {
  const bytes = decodeBytes(moment.bones);
  const [x, y, z, w, step] = new Float32Array(bytes, 24, 5);
  const numbers = new Int16Array(bytes, 44);
  const joints = [new THREE.Matrix4()];
  for (let at = 0; at < numbers.length; at += 7) {
    const rotation = new THREE.Quaternion().fromArray(numbers, at + 3).normalize();
    const position = new THREE.Vector3().fromArray(numbers, at).multiplyScalar(step);
    joints.push(new THREE.Matrix4().makeRotationFromQuaternion(rotation).setPosition(position));
  }
  const position = new THREE.Vector3().fromArray(new Float64Array(bytes, 0, 3));
  return {position, rotation: new THREE.Quaternion(x, y, z, w).normalize(), joints};
}

class Figure {
  /** At the root, relative to the shot's origin. */
  group = new THREE.Group();
  #hitboxes = new THREE.Group();
  /** @type {Skin | undefined} */
  #skin;
  #moments;
  #rig;
  #origin;

  /**
   * @param {ShotBody} body
   * @param {RigModel} rig
   * @param {THREE.Vector3} origin
   * @param {(hitbox: number) => Paint} paintOf
   * @param {THREE.Material} [skinMaterial] With one, the rig's mesh is drawn too.
   */
  constructor(body, rig, origin, paintOf, skinMaterial) {
    this.#moments = body.moments ?? [];
    this.#rig = rig;
    this.#origin = origin;
    rig.shapes.forEach((shape, i) => {
      const passes = paintOf(i).map(({material, order}) =>
        Object.assign(new THREE.Mesh(shape, material), {renderOrder: order}));
      this.#hitboxes.add(Object.assign(new THREE.Group().add(...passes), {matrixAutoUpdate: false}));
    });
    this.group.add(this.#hitboxes);
    if (!skinMaterial || !rig.skin) return;
    this.#skin = new Skin(rig.skin);
    const mesh = new THREE.Mesh(this.#skin.geometry, skinMaterial);
    this.group.add(Object.assign(mesh, {renderOrder: DRAW_ORDER.solid, frustumCulled: false}));
  }

  dispose() {
    this.#skin?.geometry.dispose();
  }

  /**
   * The figure is hidden at a time that the engine gave no pose for.
   * @param {number | undefined} timeUs
   */
  poseAt(timeUs) {
    const moment = this.#moments.find((each) => micros(each.timeUs) === timeUs);
    this.group.visible = !!moment;
    if (!moment) return this;
    const {position, rotation, joints} = readMoment(moment);
    this.group.position.subVectors(position, this.#origin);
    this.group.quaternion.copy(rotation);
    this.group.scale.setScalar(moment.scale ?? 1);
    this.#hitboxes.children.forEach((hitbox, i) => {
      hitbox.matrix.copy(joints[this.#rig.joints[i]]);
      hitbox.visible = !moment.hidden?.includes(i);
    });
    this.#skin?.pose(joints);
    return this;
  }

  center() {
    return new THREE.Box3().setFromPoints(this.outline()).getCenter(new THREE.Vector3());
  }

  /** Points that enclose it, relative to the shot's origin. */
  outline() {
    if (!this.group.visible) return [];
    const box = new THREE.Box3();
    this.group.updateMatrix();
    this.#hitboxes.children.forEach((hitbox, i) => {
      const shape = this.#rig.shapes[i];
      if (!shape.boundingBox) shape.computeBoundingBox();
      box.union(shape.boundingBox.clone().applyMatrix4(this.group.matrix.clone().multiply(hitbox.matrix)));
    });
    return box.isEmpty() ? [this.group.position.clone()] : [box.min, box.max];
  }
}

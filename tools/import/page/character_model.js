// The mesh, its hitboxes and its eye as three.js objects.
/* exported CharacterModel */
'use strict';

/** The poses that a clip's bounds are taken from. */
const BOUNDS_SAMPLES = 9;

/**
 * The rotation from the root's space to one where Y is up and Z is forward.
 * @param {CharacterPreview} preview
 */
function uprightRotation(preview) {
  const up = toVector(preview.up).normalize();
  if (up.lengthSq() === 0) up.z = 1;
  // An unset facing is +X. One that is along `up` says nothing, so any other will do.
  const facings = [toVector(preview.forward).normalize(), new THREE.Vector3(1, 0, 0), new THREE.Vector3(0, 1, 0)];
  const [forward] = facings.map((facing) => facing.projectOnPlane(up)).filter((facing) => facing.length() > 1e-3);
  forward.normalize();
  return new THREE.Matrix4().makeBasis(up.clone().cross(forward), up, forward).transpose();
}

class CharacterModel {
  /** In the game's units, with Y up and Z forward. So are `rest` and `boundsOver`. */
  group = new THREE.Group();
  /** What the legend's checkboxes show and hide. */
  layers = {mesh: new THREE.Group(), hitboxes: new THREE.Group(), eye: new THREE.Group()};
  /** @type {THREE.Box3} The box around the mesh at rest. */
  rest;
  /** The longest side of `rest`. */
  size;
  #rig;
  #upright;
  #skin;

  /**
   * @param {CharacterPreview} preview
   * @param {Zones} zones
   */
  constructor(preview, zones) {
    this.#rig = preview.rig ?? {};
    this.#upright = uprightRotation(preview);
    this.#skin = new Skin(preview);
    this.#skin.pose(new Motion(preview.clips?.[0] ?? {}).poseAt(0).joints);
    this.rest = this.#skin.bounds(this.#upright);
    if (this.rest.isEmpty()) this.rest.expandByPoint(new THREE.Vector3());
    this.size = Math.max(...this.rest.getSize(new THREE.Vector3()).toArray()) || 1;

    const {mesh, hitboxes, eye} = this.layers;
    mesh.add(...meshPasses().map((pass) => passMesh(this.#skin.geometry, pass)));
    for (const hitbox of this.#rig.hitboxes ?? []) {
      const geometry = hitboxGeometry(hitbox);
      const passes = hitboxPasses(zones.colorOf(hitbox)).map((pass) => passMesh(geometry, pass));
      hitboxes.add(Object.assign(new THREE.Group().add(...passes), {matrixAutoUpdate: false}));
    }
    eye.add(eyeMarker(this.size));
    const root = new THREE.Group().add(mesh, hitboxes);
    root.setRotationFromMatrix(this.#upright);
    this.group.add(root, eye);
  }

  /** @param {Pose} pose */
  pose({joints, bones}) {
    const {bones: names = [], hitboxes = [], eyeBone, eye} = this.#rig;
    /** @param {string | undefined} name No bone is the root. */
    const bone = (name) => (name ? bones[names.indexOf(name)] : undefined) ?? new THREE.Matrix4();
    this.#skin.pose(joints);
    this.layers.hitboxes.children.forEach((shape, i) => shape.matrix.copy(bone(hitboxes[i].bone)));
    this.layers.eye.position.copy(toVector(eye)).applyMatrix4(bone(eyeBone)).applyMatrix4(this.#upright);
  }

  /**
   * @param {Look} look
   * @param {number | undefined} chosen The index of the hitbox to highlight.
   */
  paint(look, chosen) {
    for (const pass of this.layers.mesh.children) pass.visible = pass.name === look;
    this.layers.hitboxes.children.forEach((shape, i) => {
      for (const pass of shape.children) pass.visible = pass.name === look || (pass.name === 'chosen' && i === chosen);
    });
  }

  /**
   * The box around the mesh at rest and through a clip. It leaves the mesh in need of a `pose`.
   * @param {Motion} motion
   */
  boundsOver(motion) {
    const box = this.rest.clone();
    for (let i = 0; i < BOUNDS_SAMPLES; ++i) {
      this.#skin.pose(motion.poseAt(motion.duration * i / (BOUNDS_SAMPLES - 1)).joints);
      box.union(this.#skin.bounds(this.#upright));
    }
    return box;
  }

  /**
   * @param {THREE.Raycaster} ray
   * @returns {number | undefined} The index of the nearest hitbox on it.
   */
  pick(ray) {
    const shapes = this.layers.hitboxes;
    const shape = shapes.visible && ray.intersectObject(shapes, true)[0]?.object.parent;
    return shape ? shapes.children.indexOf(shape) : undefined;
  }
}

// The level, as glass ruled in metres.
/* exported LevelModel */
'use strict';

const LEVEL_VERTEX = `
  uniform float unitsPerMeter;
  varying vec3 meters;
  void main() {
    meters = position / unitsPerMeter;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
  }`;

const LEVEL_FRAGMENT = `
  uniform vec3 color;
  varying vec3 meters;
  void main() {
    vec3 facing = abs(normalize(cross(dFdx(meters), dFdy(meters))));
    vec3 perPixel = max(fwidth(meters), 1e-6);
    vec3 rules = 1.0 - min(abs(fract(meters + 0.5) - 0.5) / perPixel, 1.0);
    // No rules along the axis that a face looks down, nor where they would crowd into a blur.
    rules *= step(facing, vec3(0.9)) * (1.0 - smoothstep(0.02, 0.2, perPixel));
    if (!gl_FrontFacing) rules = vec3(0.0);
    float shade = dot(facing, vec3(0.07, 0.045, 0.02));
    gl_FragColor = vec4(color, shade + 0.28 * max(rules.x, max(rules.y, rules.z)));
  }`;

/** Finding edges in more triangles than this would hold up the page for seconds. */
const MAX_OUTLINED_TRIANGLES = 30000;

class LevelModel {
  group = new THREE.Group();
  #anchor;

  /**
   * @param {Level} level
   * @param {number} unitsPerMeter
   */
  constructor({blocks = [], spheres = [], capsules = [], meshes = []}, unitsPerMeter) {
    /** @type {Hitbox[]} */
    const solids = [...blocks, ...spheres, ...capsules];
    // Vertices are 32-bit floats, so they are kept relative to a whole metre somewhere in the level.
    const somewhere = solids.length ? toVector((solids[0].box ?? solids[0].sphere)?.center ?? solids[0].capsule?.a) :
        new THREE.Vector3().fromArray(meshes[0]?.vertices ?? [0, 0, 0]);
    this.#anchor = somewhere.divideScalar(unitsPerMeter).round().multiplyScalar(unitsPerMeter);

    /** @type {number[]} */
    const corners = [];
    for (const solid of solids) {
      corners.push(...Array.from(hitboxGeometry(solid, this.#anchor).toNonIndexed().getAttribute('position').array));
    }
    const {x, y, z} = this.#anchor;
    for (const {vertices = [], indices = []} of meshes) {
      for (const i of indices) corners.push(vertices[3 * i] - x, vertices[3 * i + 1] - y, vertices[3 * i + 2] - z);
    }
    if (corners.length === 0) return;
    const geometry = new THREE.BufferGeometry();
    geometry.setAttribute('position', new THREE.Float32BufferAttribute(corners, 3));

    const color = themeColor('level');
    const clear = {transparent: true, depthWrite: false, side: THREE.DoubleSide};
    const glass = new THREE.ShaderMaterial({
      ...clear, vertexShader: LEVEL_VERTEX, fragmentShader: LEVEL_FRAGMENT,
      uniforms: {color: {value: color}, unitsPerMeter: {value: unitsPerMeter}},
    });
    glass.extensions.derivatives = true;
    this.#add(new THREE.Mesh(geometry, glass), DRAW_ORDER.level);

    // Cover dims what is behind it once, however many walls there are, so a target is never lost.
    const veil = oncePerPixel(new THREE.MeshBasicMaterial({...clear, color: 0x2a3342, opacity: 0.4}), DRAW_ORDER.veil);
    this.#add(new THREE.Mesh(geometry, veil), DRAW_ORDER.veil);

    if (corners.length / 9 > MAX_OUTLINED_TRIANGLES) return;
    const ink = new THREE.LineBasicMaterial({...clear, color, opacity: 0.45});
    this.#add(new THREE.LineSegments(new THREE.EdgesGeometry(geometry, 25), ink), DRAW_ORDER.veil + 0.5);
  }

  /** @param {THREE.Vector3} origin The point of the world that the scene is centred on. */
  centerOn(origin) {
    this.group.position.subVectors(this.#anchor, origin);
  }

  /**
   * @param {THREE.Object3D} object
   * @param {number} order
   */
  #add(object, order) {
    object.renderOrder = order;
    this.group.add(object);
  }
}

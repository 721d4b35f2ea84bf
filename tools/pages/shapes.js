// The engine's shapes as three.js geometry, in the game's own units and axes.
/* exported toVector, placed, hitboxGeometry */
'use strict';

/**
 * A refused command may carry "NaN" or "Infinity", which would blank the whole view.
 * @param {Vec3 | undefined} v
 */
function toVector(v) {
  return new THREE.Vector3(...[v?.x, v?.y, v?.z].map((part) => Number.isFinite(part) ? part : 0));
}

/**
 * @template {THREE.BufferGeometry} T
 * @param {T} geometry
 * @param {THREE.Vector3} position
 * @param {THREE.Quaternion} rotation
 */
function placed(geometry, position, rotation = new THREE.Quaternion()) {
  geometry.applyMatrix(new THREE.Matrix4().compose(position, rotation, new THREE.Vector3(1, 1, 1)));
  return geometry;
}

/**
 * @param {Box} box
 * @param {THREE.Vector3} origin
 */
function boxGeometry({center, halfExtents, rotation = {}}, origin = new THREE.Vector3()) {
  const size = toVector(halfExtents).multiplyScalar(2);
  // All zeros normalise to the identity, as they do in the engine.
  const turn = new THREE.Quaternion(rotation.x ?? 0, rotation.y ?? 0, rotation.z ?? 0, rotation.w ?? 0).normalize();
  // The constructor takes a size of 0 for 1, so a unit cube is scaled instead.
  const cube = new THREE.BoxBufferGeometry(1, 1, 1);
  cube.scale(size.x || 1e-6, size.y || 1e-6, size.z || 1e-6);
  return placed(cube, toVector(center).sub(origin), turn);
}

/**
 * This three.js has no capsule, so a sphere is pulled apart at its equator.
 * @param {THREE.Vector3} a
 * @param {THREE.Vector3} b
 * @param {number} radius
 */
function capsuleGeometry(a, b, radius) {
  const axis = b.clone().sub(a);
  const half = axis.length() / 2;
  // An odd number of bands leaves one across the equator, to become the cylinder.
  const geometry = new THREE.SphereBufferGeometry(radius || 1e-6, 24, 17);
  const positions = geometry.getAttribute('position');
  const normals = geometry.getAttribute('normal');
  for (let i = 0; i < positions.count; ++i) {
    positions.setY(i, positions.getY(i) + Math.sign(positions.getY(i)) * half);
    if (half > 0 && Math.abs(normals.getY(i)) < 0.1) normals.setY(i, 0);
  }
  const turn = new THREE.Quaternion();
  if (half > 0) turn.setFromUnitVectors(new THREE.Vector3(0, 1, 0), axis.normalize());
  return placed(geometry, a.clone().lerp(b, 0.5), turn);
}

/**
 * A hitbox in its bone's space, or a solid of the level.
 * @param {Hitbox} hitbox
 * @param {THREE.Vector3} [origin] Is subtracted before the vertices become 32-bit floats.
 * @returns {THREE.BufferGeometry}
 */
function hitboxGeometry({sphere, capsule, box}, origin = new THREE.Vector3()) {
  if (box) return boxGeometry(box, origin);
  const a = toVector(capsule ? capsule.a : sphere?.center).sub(origin);
  const b = toVector(capsule ? capsule.b : sphere?.center).sub(origin);
  return capsuleGeometry(a, b, (capsule ?? sphere)?.radius ?? 0);
}

// Where each preset puts the camera, in a space where Y is up and the character faces Z.
/* exported CAMERA_PRESETS, cameraPreset */
'use strict';

/**
 * Angles are in degrees. The square views use a long lens, so that sizes compare as on a drawing. `margin` leaves room
 * for hitboxes and buttons, of which a box that is seen corner on has enough already.
 */
const CAMERA_PRESETS = new Map([
  ['angle', {yaw: -35, pitch: 14, fov: 25, margin: 1.02}],
  ['front', {yaw: 0, pitch: 0, fov: 6, margin: 1.22}],
  ['side', {yaw: -90, pitch: 0, fov: 6, margin: 1.22}],
  ['back', {yaw: 180, pitch: 0, fov: 6, margin: 1.22}],
  // From straight above, an orbit has no way to tell which side is the front.
  ['top', {yaw: 0, pitch: 89.9, fov: 6, margin: 1.22}],
]);

/**
 * @param {{yaw: number, pitch: number, fov: number, margin: number}} preset
 * @param {THREE.Box3} box What must be in sight.
 * @param {number} aspect
 * @returns {CameraPose}
 */
function cameraPreset({yaw, pitch, fov, margin}, box, aspect) {
  const {degToRad} = THREE.Math;
  const angles = new THREE.Euler(-degToRad(pitch), degToRad(yaw), 0, 'YXZ');
  const rotation = new THREE.Matrix4().makeRotationFromEuler(angles);
  const seen = box.clone().applyMatrix4(rotation.clone().transpose()).getSize(new THREE.Vector3());
  const height = margin * Math.max(seen.y, seen.x / aspect) || 1;
  const distance = height / 2 / Math.tan(degToRad(fov / 2));
  const target = box.getCenter(new THREE.Vector3());
  return {position: new THREE.Vector3(0, 0, distance).applyMatrix4(rotation).add(target), target, fov};
}

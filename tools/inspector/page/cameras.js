// Where each preset puts the camera. This space is in metres, with Y up and the shot's origin at zero.
/* exported cameraPreset */
'use strict';

/**
 * @param {string} preset
 * @param {object} shot
 * @param {THREE.Vector3[]} shot.subject Points around the target.
 * @param {THREE.Vector3[]} shot.whole Points around the whole shot.
 * @param {THREE.Vector3} shot.drift From the target as seen to the target on the server.
 * @param {boolean} shot.isSwing
 * @param {number} aspect
 * @returns {CameraPose}
 */
function cameraPreset(preset, {subject, whole, drift, isSwing}, aspect) {
  /** @param {THREE.Vector3[]} points */
  const enclose = (points) => {
    const center = new THREE.Box3().setFromPoints(points).getCenter(new THREE.Vector3());
    return {center, radius: points.reduce((most, point) => Math.max(most, point.distanceTo(center)), 0.5)};
  };
  const {degToRad, radToDeg, clamp} = THREE.Math;
  const close = enclose(subject);
  const narrowing = Math.min(1, aspect);

  if (preset === 'eye' && close.center.length() > 0.01) {
    // Zoomed like a scope, since a distant target is only a few pixels in a player's own view.
    const fov = radToDeg(2 * Math.atan(1.25 * close.radius / narrowing / close.center.length()));
    return {position: new THREE.Vector3(), target: close.center, fov: clamp(fov, 0.2, 90)};
  }

  // Off the line of fire, or the path would be a dot.
  const overview = preset === 'overview';
  const {center, radius} = overview ? enclose(whole) : close;
  // From behind, whoever swings would hide the target.
  const [turn, tilt, fov] = overview ? [55, 30, 40] : isSwing ? [80, 25, 30] : [28, 12, 30];
  const distance = 1.12 * radius / Math.sin(Math.atan(narrowing * Math.tan(degToRad(fov / 2))));
  const towardShooter = Math.atan2(-close.center.x, -close.center.z);
  const [right, left] = [turn, -turn].map((angle) =>
    new THREE.Vector3().setFromSphericalCoords(distance, degToRad(90 - tilt), towardShooter + degToRad(angle)));
  // The side from which the server's pose is behind the one that was shot at.
  const offset = !overview && left.dot(drift) < right.dot(drift) ? left : right;
  return {position: offset.add(center), target: center, fov};
}

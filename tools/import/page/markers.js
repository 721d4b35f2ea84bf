// What is drawn beside the character to judge it by. Both are in a space where Y is up and Z is forward.
/* exported eyeMarker, groundGrid */
'use strict';

/**
 * A dot with an arrow along the facing. It shows through the head that it is in.
 * @param {number} size The character's.
 */
function eyeMarker(size) {
  const material = new THREE.MeshBasicMaterial({color: themeColor('eye'), transparent: true, depthTest: false});
  const dot = new THREE.SphereBufferGeometry(0.009, 12, 8);
  const shaft = new THREE.CylinderBufferGeometry(0.002, 0.002, 0.2).translate(0, 0.1, 0);
  const tip = new THREE.ConeBufferGeometry(0.011, 0.04, 12).translate(0, 0.22, 0);
  const marker = new THREE.Group().add(...[dot, shaft, tip].map((geometry) =>
    Object.assign(new THREE.Mesh(geometry, material), {renderOrder: DRAW_ORDER.eye})));
  marker.rotation.x = Math.PI / 2;
  marker.scale.setScalar(size);
  return marker;
}

/**
 * A grid under the feet, with cells of a round size in the game's units.
 * @param {THREE.Box3} rest The box around the character at rest.
 * @param {number} size The character's.
 */
function groundGrid(rest, size) {
  const most = size / 5;
  const decade = 10 ** Math.floor(Math.log10(most));
  const cell = decade * ([5, 2].find((step) => step * decade <= most) ?? 1);
  const cells = 2 * Math.ceil(size / cell);
  const grid = new THREE.GridHelper(cells * cell, cells, themeColor('axis'), themeColor('rule'));
  Object.assign(grid.material, {transparent: true, depthWrite: false});
  grid.renderOrder = DRAW_ORDER.ground;
  rest.getCenter(grid.position).divideScalar(cell).round().multiplyScalar(cell).setY(rest.min.y);
  return {grid, cell};
}

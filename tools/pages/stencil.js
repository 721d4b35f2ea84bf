// A use of the stencil buffer for see-through things.
/* exported oncePerPixel */
'use strict';

/**
 * Stops a material's own surfaces from adding up where they overlap.
 * @param {THREE.Material} material
 * @param {number} order Its place in the page's DRAW_ORDER, which doubles as its mark in the stencil.
 */
function oncePerPixel(material, order) {
  return Object.assign(material, {
    stencilWrite: true, stencilRef: order, stencilFunc: THREE.NotEqualStencilFunc, stencilZPass: THREE.ReplaceStencilOp,
  });
}

// How see-through things are stacked.
/* exported DRAW_ORDER, oncePerPixel */
'use strict';

/** Every material is in three.js's transparent pass, so this alone settles what covers what. */
const DRAW_ORDER = {level: 0, solid: 1, veil: 2, path: 3, ghost: 4, scrubbed: 6, overlay: 8};

/**
 * Stops a material's own surfaces from adding up where they overlap.
 * @param {THREE.Material} material
 * @param {number} order Its place in DRAW_ORDER, which doubles as its mark in the stencil.
 */
function oncePerPixel(material, order) {
  return Object.assign(material, {
    stencilWrite: true, stencilRef: order, stencilFunc: THREE.NotEqualStencilFunc, stencilZPass: THREE.ReplaceStencilOp,
  });
}

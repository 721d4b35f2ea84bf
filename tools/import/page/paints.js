// How the mesh and the hitboxes are drawn in each look.
//
// "zones" puts tinted hitboxes over a solid mesh. "gaps" ignores depth and sorts each pixel by what a shot through it
// would meet, which is what the fit figures count. "chosen" is one hitbox, seen through everything.
/* exported DRAW_ORDER, meshPasses, hitboxPasses, passMesh */
'use strict';

/** @typedef {'zones' | 'gaps' | 'chosen'} Look */
/** @typedef {{look: Look, order: number, material: THREE.Material}} Pass */

/** Every material is in three.js's transparent pass, so this alone settles what covers what. */
const DRAW_ORDER = {ground: 0, air: 1, mesh: 2, buried: 3, depth: 4, tint: 5, chosen: 6, eye: 7};

/** @returns {Pass[]} */
function meshPasses() {
  // Both sides, since a conversion may mirror the mesh, and capes and hair are often sheets.
  /** @param {string} color */
  const solid = (color) => new THREE.MeshPhongMaterial({
    color: themeColor(color), specular: 0, flatShading: true, side: THREE.DoubleSide, transparent: true,
  });
  /** @param {THREE.StencilFunc} stencilFunc */
  const againstHitboxes = (stencilFunc) => ({stencilWrite: true, stencilRef: DRAW_ORDER.air, stencilFunc});
  // Unlit, since the slivers at the outline face away from the lamp.
  const bare = new THREE.MeshBasicMaterial({color: themeColor('bare'), side: THREE.DoubleSide, transparent: true});
  const order = DRAW_ORDER.mesh;
  return [
    {look: 'zones', order, material: solid('mesh')},
    {look: 'gaps', order, material: Object.assign(solid('covered'), againstHitboxes(THREE.EqualStencilFunc))},
    {look: 'gaps', order, material: Object.assign(bare, againstHitboxes(THREE.NotEqualStencilFunc))},
  ];
}

/**
 * @param {THREE.Color} color
 * @returns {Pass[]}
 */
function hitboxPasses(color) {
  /** @param {THREE.MeshLambertMaterialParameters} settings */
  const paint = (settings) => new THREE.MeshLambertMaterial({color, transparent: true, depthWrite: false, ...settings});
  const {air, buried, depth, tint, chosen} = DRAW_ORDER;
  const flatAir = new THREE.MeshBasicMaterial({color: themeColor('air'), transparent: true, depthTest: false});
  return [
    // Faint where the mesh is in front, so that what pokes out stays pale.
    {look: 'zones', order: buried, material: oncePerPixel(paint({opacity: 0.14, depthTest: false}), buried)},
    // Depth goes down first, so that overlapping hitboxes read as one skin.
    {look: 'zones', order: depth, material: paint({colorWrite: false, depthWrite: true})},
    {look: 'zones', order: tint, material: paint({opacity: 0.5})},
    {look: 'gaps', order: air, material: oncePerPixel(flatAir, air)},
    {look: 'chosen', order: chosen, material: paint({color: themeColor('chosen'), opacity: 0.8, depthTest: false})},
  ];
}

/**
 * @param {THREE.BufferGeometry} geometry
 * @param {Pass} pass
 */
function passMesh(geometry, {look, order, material}) {
  // three.js would cull by the bounds of the first pose that it saw.
  return Object.assign(new THREE.Mesh(geometry, material), {name: look, renderOrder: order, frustumCulled: false});
}

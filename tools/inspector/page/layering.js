// How see-through things are stacked.
/* exported DRAW_ORDER */
'use strict';

/** Every material is in three.js's transparent pass, so this alone settles what covers what. */
const DRAW_ORDER = {level: 0, solid: 1, veil: 2, path: 3, ghost: 4, scrubbed: 6, overlay: 8};

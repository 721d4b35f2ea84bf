// How see-through things are stacked.
/* exported DRAW_ORDER */
'use strict';

/** Every material is in three.js's transparent pass, so this alone settles what covers what. */
const DRAW_ORDER = {level: 0, solid: 1, shell: 1.5, veil: 2, path: 3, ghost: 4, asked: 6, scrubbed: 8, overlay: 10};

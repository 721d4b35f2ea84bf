// Figures as people read them.
/* exported formatSeconds, formatShare, formatSize */
'use strict';

/** @param {number} seconds */
function formatSeconds(seconds) {
  return `${seconds.toFixed(2)} s`;
}

/** @param {number} share From 0 to 1. */
function formatShare(share) {
  return `${(100 * share).toFixed(1)}%`;
}

/**
 * By significant digits, since the game's unit may be a metre or a millimetre.
 * @param {number | undefined} length
 */
function formatSize(length) {
  return String(Number((length ?? 0).toPrecision(3)));
}

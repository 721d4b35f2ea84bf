// Figures as people read and type them.
/* exported micros, wasClamped, formatNumber, formatClock, formatOffset, formatLength */
/* exported formatEnum, formatReason, parseClock */
'use strict';

/**
 * Exact, since match times stay within 2^53.
 * @param {Int64 | undefined} time
 */
function micros(time) {
  return Number(time ?? 0);
}

/**
 * Whether a limit moved it from the time that its shooter saw.
 * @param {Shot | undefined} shot
 */
function wasClamped(shot) {
  const limit = shot?.verdict?.rewind?.limit;
  return !!limit && limit !== 'LIMIT_MATCH_START';
}

/** @param {number | undefined} value */
function formatNumber(value, decimals = 3) {
  return String(Number(Number(value ?? 0).toFixed(decimals)));
}

/** Times are shown and typed from the match's start, since a game's clock may begin anywhere. */
const matchClock = {startUs: 0};

/** @param {number} timeUs */
function formatClock(timeUs) {
  const us = timeUs - matchClock.startUs;
  const ms = Math.round(Math.abs(us) / 1000);
  const seconds = ((ms % 60000) / 1000).toFixed(3).padStart(6, '0');
  return `${us < 0 ? '−' : ''}${Math.floor(ms / 60000)}:${seconds}`;
}

/** @param {number} us */
function formatMillis(us) {
  return `${formatNumber(Math.abs(us) / 1000, Math.abs(us) < 1000 ? 3 : 1)} ms`;
}

/** @param {number} us */
function formatOffset(us) {
  return `${formatMillis(us)} ${us < 0 ? 'earlier' : 'later'}`;
}

/**
 * @param {number | undefined} units
 * @param {number} unitsPerMeter
 */
function formatLength(units, unitsPerMeter) {
  const meters = (units ?? 0) / unitsPerMeter;
  if (meters < 0.01) return `${formatNumber(meters * 1000, 2)} mm`;
  return meters < 1 ? `${formatNumber(meters * 100, 1)} cm` : `${formatNumber(meters, 2)} m`;
}

/**
 * OUTCOME_TOO_FAST reads "too fast".
 * @param {string | undefined} name
 */
function formatEnum(name) {
  return String(name ?? '').replace(/^[A-Z]+_/, '').replaceAll('_', ' ').toLowerCase();
}

/** @param {string | undefined} reason */
function formatReason(reason) {
  return (reason ?? '').replaceAll('_', ' ');
}

/**
 * @param {string} text Seconds, m:ss or h:mm:ss.
 * @returns {number} Microseconds since the match's start, or NaN.
 */
function parseClock(text) {
  const parts = /^([-−])?(?:(?:(\d+):)?(\d+):)?(\d+[.,]?\d*|[.,]\d+)$/.exec(text);
  if (!parts) return NaN;
  const seconds = Number(parts[2] ?? 0) * 3600 + Number(parts[3] ?? 0) * 60 + Number(parts[4].replace(',', '.'));
  return Math.round(seconds * 1e6) * (parts[1] ? -1 : 1);
}

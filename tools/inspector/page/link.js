// The address of a shot: #COMMAND/ACTOR, and after a ? whatever differs from how a shot first shows.
/* exported readLink, writeLink */
'use strict';

/**
 * @typedef {object} Link
 * @property {string} name The shot, as the address spells it.
 * @property {Shot[]} fits The shots that it may mean.
 * @property {URLSearchParams} settings
 */

/**
 * @param {Shot[]} shots
 * @param {string} command
 * @param {string | undefined} actor
 */
function shotsCalled(shots, command, actor) {
  return shots.filter((shot) =>
    (shot.commandId ?? '0') === command && (!actor || String(shot.shooterId ?? 0) === actor));
}

/**
 * @param {string} fragment
 * @param {Shot[]} shots
 * @returns {Link}
 */
function readLink(fragment, shots) {
  const [name, query] = fragment.slice(1).split('?');
  const [command, actor] = name.split('/');
  const settings = new URLSearchParams(query);
  const fits = shotsCalled(shots, command, actor);
  const nth = Number(settings.get('nth'));
  return {name, fits: nth ? fits.slice(nth - 1, nth) : fits, settings};
}

/**
 * @param {Shot} shot
 * @param {Shot[]} shots
 * @param {Record<string, string | undefined>} settings
 */
function writeLink(shot, shots, settings) {
  const [command, actor] = [shot.commandId ?? '0', String(shot.shooterId ?? 0)];
  // A game should not give an actor one id twice, but a link must work if it has.
  const namesakes = shotsCalled(shots, command, actor);
  const nth = namesakes.length > 1 ? String(namesakes.indexOf(shot) + 1) : undefined;
  const query = Object.entries({nth, ...settings}).filter(([, value]) => value).map((pair) => pair.join('='));
  return `#${command}/${actor}${query.length ? '?' : ''}${query.join('&')}`;
}

// Joins the parts of the page. It waits for the document, so the order of the scripts does not matter.
'use strict';

/** @param {Fit} fit */
function showFit({silhouette = 0, head, air = 0}) {
  const figures = [
    ['Silhouette', formatShare(silhouette), 'of shots at the mesh hit a hitbox'],
    head === undefined ? ['Head', 'none', 'No head was found.'] :
                         ['Head', formatShare(head), 'of shots at it are headshots'],
    ['Air', formatShare(air), 'of hits on a hitbox miss the mesh'],
  ];
  byId('fit', HTMLElement).append(...figures.flatMap(([name, figure, meaning]) =>
    [element('dt', {}, name), element('dd', {}, element('b', {}, figure), element('small', {}, meaning))]));
}

/**
 * Whether the focused control has its own use for the key.
 * @param {KeyboardEvent} event
 */
function isTaken({target, key, altKey, ctrlKey, metaKey}) {
  if (altKey || ctrlKey || metaKey || target instanceof HTMLSelectElement) return true;
  const type = target instanceof HTMLInputElement || target instanceof HTMLButtonElement ? target.type : '';
  if (type === 'search') return key !== 'ArrowUp' && key !== 'ArrowDown';
  return key === ' ' && (type === 'button' || type === 'checkbox');
}

function start() {
  /** @type {CharacterPreview} */
  const preview = JSON.parse(byId('data', HTMLScriptElement).text);
  const hitboxes = preview.rig?.hitboxes ?? [];
  const zones = new Zones(hitboxes);
  if (preview.name) document.title = `${preview.name} · ${document.title}`;
  byId('character', HTMLElement).textContent = preview.name ?? '';
  byId('zones', HTMLElement).append(...zones.legend());
  showFit(preview.fit ?? {});

  const renderer = createRenderer();
  const view = renderer && new View(renderer, new CharacterModel(preview, zones));
  byId('notice', HTMLElement).hidden = !!view;
  byId('stage', HTMLElement).classList.toggle('blank', !view);

  const player = new Player((motion, time) => view?.show(motion, time));
  const clipList = new ClipList(preview.clips ?? [], (clip) => player.load(clip));
  const hitboxList = new HitboxList(hitboxes, zones, (hitbox) => view?.highlight(hitbox));
  view?.onPoint((hitbox) => hitboxList.hover(hitbox), (hitbox) => hitboxList.choose(hitbox));

  const follow = () => {
    const state = parseFragment(location.hash, preview);
    byId('warnings', HTMLElement).replaceChildren(...state.warnings.map((text) => element('li', {}, text)));
    clipList.choose(state.clip);
    player.pauseAt(state.time);
    hitboxList.choose(state.hitbox);
    view?.restore(state);
  };
  addEventListener('hashchange', follow);
  follow();
  if (!location.hash && !matchMedia('(prefers-reduced-motion)').matches) player.setPlaying(true);

  addEventListener('keydown', (event) => {
    const parts = [hitboxList, clipList, player, view];
    if (!isTaken(event) && parts.some((part) => part?.press(event.key))) event.preventDefault();
  });
}

document.addEventListener('DOMContentLoaded', start);

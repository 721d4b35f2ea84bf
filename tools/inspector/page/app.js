// Joins the parts of the page. It waits for the document, so the order of the scripts does not matter.
'use strict';

/** @param {Inspection} inspection */
function showHeader({matchId, rulesetName, selectedShots = 0, shots = [], warnings = []}) {
  if (matchId) document.title = `${matchId} · ${document.title}`;
  byId('match', HTMLElement).textContent =
      [matchId && `Match ${matchId}`, rulesetName && `Rules ${rulesetName}`].filter(Boolean).join(' · ');
  const notes = [...warnings];
  if (selectedShots > shots.length) {
    notes.push(`This page holds ${shots.length} of ${selectedShots} shots. For others, run hindsight inspect with ` +
        '--player, --from-seconds, --to-seconds, --command or --max-shots.');
  }
  byId('warnings', HTMLElement).append(...notes.map((note) => element('li', {}, note)));
}

/** @param {string} text Shown in place of the 3D view, unless empty. */
function showNotice(text) {
  Object.assign(byId('notice', HTMLElement), {textContent: text, hidden: !text});
  byId('stage', HTMLElement).classList.toggle('blank', !!text);
}

/**
 * The command's id, and the actor's too where that id is not the first of its kind.
 * @param {Shot} shot
 * @param {Shot[]} shots
 */
function fragmentOf(shot, shots) {
  const first = shots.find((each) => each.commandId === shot.commandId);
  return `#${shot.commandId ?? 0}${first === shot ? '' : `/${shot.shooterId ?? 0}`}`;
}

/**
 * @param {string} fragment
 * @param {Shot[]} shots
 */
function shotAt(fragment, shots) {
  const [command, actor] = fragment.slice(1).split('/');
  return shots.find((shot) => (shot.commandId ?? '0') === command && (!actor || String(shot.shooterId ?? 0) === actor));
}

/**
 * Whether the focused control has its own use for the key.
 * @param {KeyboardEvent} event
 */
function isTaken({target, key, altKey, ctrlKey, metaKey}) {
  if (altKey || ctrlKey || metaKey || target instanceof HTMLSelectElement) return true;
  return target instanceof HTMLInputElement && target.type === 'text' && key !== 'ArrowUp' && key !== 'ArrowDown';
}

function start() {
  /** @type {Inspection} */
  const inspection = JSON.parse(byId('data', HTMLScriptElement).text);
  const shots = inspection.shots ?? [];
  matchClock.startUs = micros(inspection.startUs);
  showHeader(inspection);

  const view = View.create(inspection);
  const panel = new Panel(inspection.unitsPerMeter || 1);
  const timeline = new Timeline((time) => view?.scrub(time));
  let addressTimer = 0;

  /** @param {Shot | undefined} shot */
  const draw = (shot) => {
    if (!shot) return shots.length ? 'No shot fits these filters.' : 'There are no shots in this selection.';
    if (!view) return 'Sorry, the 3D view needs WebGL, which is off or missing here. The list and figures still work.';
    return view.show(shot) ? '' : 'Nothing was traced for this command, so there is nothing to draw.';
  };
  const list = new ShotList((shot) => {
    showNotice(draw(shot));
    panel.show(shot);
    timeline.show(shot);
    // Browsers ration changes of address, and a held arrow key would use them up.
    clearTimeout(addressTimer);
    if (shot) addressTimer = setTimeout(() => history.replaceState(null, '', fragmentOf(shot, shots)), 200);
  });
  const filters = new Filters(shots, () => list.show(filters.apply(), list.selected));

  /** @param {string} fragment */
  const follow = (fragment) => {
    const wanted = shotAt(fragment, shots);
    document.getElementById('absent')?.remove();
    if (!wanted && fragment) {
      const note = `Command ${fragment.slice(1)} is not among this page's shots.`;
      byId('warnings', HTMLElement).append(element('li', {id: 'absent'}, note));
    }
    if (wanted && !filters.apply().includes(wanted)) filters.clear();
    list.show(filters.apply(), wanted ?? list.selected);
  };
  addEventListener('hashchange', (event) => follow(new URL(event.newURL).hash));
  follow(location.hash);

  addEventListener('keydown', (event) => {
    if (!isTaken(event) && [list, timeline, view].some((part) => part?.press(event.key))) event.preventDefault();
  });
}

document.addEventListener('DOMContentLoaded', start);

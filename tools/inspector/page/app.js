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
 * Why a link opens no shot.
 * @param {Link} link
 */
function describeBadLink({name, fits}) {
  const [command, actor] = name.split('/');
  const whose = actor ? ` of actor ${actor}` : '';
  if (fits.length === 0) return `Command ${command}${whose} is not among this page's shots.`;
  const actors = [...new Set(fits.map((shot) => shot.shooterId ?? 0))];
  return `${fits.length} shots have the command id ${command} (actor ${actors.join(', ')}). Choose one from the list.`;
}

/**
 * Whether the focused control has its own use for the key.
 * @param {KeyboardEvent} event
 */
function isTaken({target, key, altKey, ctrlKey, metaKey}) {
  if (altKey || ctrlKey || metaKey || target instanceof HTMLSelectElement) return true;
  return target instanceof HTMLInputElement && ['text', 'search'].includes(target.type) &&
      key !== 'ArrowUp' && key !== 'ArrowDown';
}

function start() {
  /** @type {Inspection} */
  const inspection = JSON.parse(byId('data', HTMLScriptElement).text);
  const shots = inspection.shots ?? [];
  matchClock.startUs = micros(inspection.startUs);
  showHeader(inspection);

  let addressTimer = 0;
  // Browsers ration changes of address, and a held arrow key or a drag would use them up.
  const updateAddress = () => {
    clearTimeout(addressTimer);
    addressTimer = setTimeout(() => {
      if (!list.selected) return;
      history.replaceState(null, '', writeLink(list.selected, shots, {...view?.settings(), time: timeline.setting()}));
    }, 200);
  };
  const showPanel = () => panel.show(list.selected, !!view && view.isMirrored !== !!inspection.leftHanded);
  const view = View.create(inspection, {onMove: updateAddress, onMirror: showPanel});
  const panel = new Panel(inspection.unitsPerMeter || 1);
  const timeline = new Timeline((time) => {
    view?.scrub(time);
    updateAddress();
  });

  /** @param {Shot | undefined} shot */
  const draw = (shot) => {
    if (!shot) return shots.length ? 'No shot fits these filters.' : 'There are no shots in this selection.';
    if (!view) return 'Sorry, the 3D view needs WebGL, which is off or missing here. The list and figures still work.';
    if (!shot.verdict) return 'This page has no room for a picture of this shot. The panel says how to get one.';
    if (shot.reason === 'ambiguous') return 'What was traced may be the other attack\'s, so it is not drawn.';
    return view.show(shot) ? '' : 'Nothing was traced for this command, so there is nothing to draw.';
  };
  const list = new ShotList((shot) => {
    if (shot) document.getElementById('absent')?.remove();
    showNotice(draw(shot));
    showPanel();
    timeline.show(shot);
    updateAddress();
  });
  const filters = new Filters(shots, () => list.show(filters.apply(), list.selected));

  /** @param {Link} link */
  const refuse = (link) => {
    filters.clear();
    if (link.fits.length > 0) filters.keepCommand(link.fits[0].commandId ?? '0');
    list.showUnselected(filters.apply());
    showNotice(describeBadLink(link));
    byId('warnings', HTMLElement).append(element('li', {id: 'absent'}, describeBadLink(link)));
  };
  /** @param {string} fragment */
  const follow = (fragment) => {
    document.getElementById('absent')?.remove();
    if (!fragment) return list.show(filters.apply(), list.selected);
    const link = readLink(fragment, shots);
    if (link.fits.length !== 1) return refuse(link);
    if (!filters.apply().includes(link.fits[0])) filters.clear();
    list.show(filters.apply(), link.fits[0]);
    view?.restore(link.settings);
    timeline.restore(link.settings.get('time'));
  };
  addEventListener('hashchange', (event) => follow(new URL(event.newURL).hash));
  follow(location.hash);

  addEventListener('keydown', (event) => {
    if (!isTaken(event) && [list, timeline, view].some((part) => part?.press(event.key))) event.preventDefault();
  });
}

document.addEventListener('DOMContentLoaded', start);

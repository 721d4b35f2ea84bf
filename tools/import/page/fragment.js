// The state that an address asks for. Every part may be left out:
//
//   #clip=Run&time=0.4&view=side&hitbox=head&gaps&hide=mesh,hitboxes,eye
/* exported parseFragment */
'use strict';

/**
 * What the page does not have gives a warning, and then the default.
 * @param {string} fragment
 * @param {CharacterPreview} preview
 */
function parseFragment(fragment, {clips = [], rig}) {
  const asked = new URLSearchParams(fragment.slice(1));
  /** @type {string[]} */
  const warnings = [];
  /**
   * @param {string} kind
   * @param {(string | undefined)[]} names
   */
  const find = (kind, names) => {
    const name = asked.get(kind);
    const index = name ? names.indexOf(name) : -1;
    if (name && index < 0) warnings.push(`There is no ${kind} named "${name}".`);
    return index < 0 ? undefined : index;
  };
  const views = [...CAMERA_PRESETS.keys()];
  return {
    clip: find('clip', clips.map((clip) => clip.name)) ?? 0,
    time: Number(asked.get('time')) || 0,
    view: views[find('view', views) ?? 0],
    hitbox: find('hitbox', rig?.hitboxes?.map((hitbox) => hitbox.name) ?? []),
    gaps: asked.has('gaps'),
    hide: asked.get('hide')?.split(',') ?? [],
    warnings,
  };
}

// Reads what animation needs out of the ruleset in `MatchReady`.
import {Animator} from '../animation/animator.js';
import {Character, type MatchReady, type Rig, type Ruleset} from '../generated/responses.js';
import {folded, NameTable} from '../names.js';
import type {Skeleton} from '../snapshot.js';
import {multiply, unitVector} from '../vectors.js';

function rulesetOf(ready: MatchReady | undefined): Ruleset {
  if (!ready?.ruleset) throw new TypeError('give it what `await match.ready` gives');
  return ready.ruleset;
}

function withId<Item extends {id: string}>(items: Item[], name: string): Item | undefined {
  return items.find(({id}) => folded(id) === folded(name));
}

function rigOf(ruleset: Ruleset, archetypeId: string): Rig {
  const rig = withId(ruleset.rigs, withId(ruleset.archetypes, archetypeId)?.rig ?? '');
  if (!rig) throw new TypeError(`the ruleset has no archetype ${JSON.stringify(archetypeId)} with a rig`);
  return rig;
}

/** What a client needs in order to pose an archetype's model with `AnimatedModel`. */
export function skeletonOf(ready: MatchReady, archetypeId: string): Skeleton {
  const ruleset = rulesetOf(ready);
  const rig = rigOf(ruleset, archetypeId);
  const ups = [rig.up, ruleset.up, ruleset.gravity && multiply(ruleset.gravity, -1), ...ruleset.rigs.map(({up}) => up)];
  return {
    up: ups.map((up) => up && unitVector(up)).find((up) => up) ?? {x: 0, y: 0, z: 1},
    forward: (rig.forward && unitVector(rig.forward)) ?? {x: 1, y: 0, z: 0},
    aimJoints: rig.aimJoints,
    masks: rig.masks,
  };
}

/** In seconds, by clip. Undefined for a rig with no character. */
function durationsOf(ruleset: Ruleset, rig: Rig): NameTable<number> | undefined {
  const character = ruleset.characters.find(({name}) => folded(name) === folded(rig.character));
  if (!character) return undefined;
  return new NameTable(Character.decode(character.packed).clips.map(({name, duration}) => [name, duration]));
}

/** The clips that an archetype can play. */
export function clipNamesOf(ready: MatchReady, archetypeId: string): string[] {
  const ruleset = rulesetOf(ready);
  return durationsOf(ruleset, rigOf(ruleset, archetypeId))?.names() ?? [];
}

/** By archetype. It is undefined for one that has no character. */
export function animatorsOf(ready: MatchReady): NameTable<Animator | undefined> {
  const ruleset = rulesetOf(ready);
  const byRig = new NameTable(ruleset.rigs.map((rig) => {
    const durations = durationsOf(ruleset, rig);
    return [rig.id, durations && new Animator(rig, durations)];
  }));
  return new NameTable(ruleset.archetypes.map(({id, rig}) => [id, byRig.get(rig)]));
}

// Reads what animation needs out of the ruleset in `MatchReady`.
import {Animator} from '../animation/animator.js';
import {Character, type Rig, type Ruleset} from '../generated/responses.js';
import type {Skeleton} from '../snapshot.js';
import {multiply, unitVector} from '../vectors.js';

function rigOf(ruleset: Ruleset, archetypeId: string): Rig | undefined {
  const archetype = ruleset.archetypes.find(({id}) => id === archetypeId);
  return ruleset.rigs.find(({id}) => id === archetype?.rig);
}

/** What a client needs in order to pose an archetype's model with `AnimatedModel`. */
export function skeletonOf(ruleset: Ruleset, archetypeId: string): Skeleton {
  const rig = rigOf(ruleset, archetypeId);
  if (!rig) throw new TypeError(`the ruleset has no archetype ${JSON.stringify(archetypeId)} with a rig`);
  const ups = [rig.up, ruleset.up, ruleset.gravity && multiply(ruleset.gravity, -1), ...ruleset.rigs.map(({up}) => up)];
  return {
    up: ups.map((up) => up && unitVector(up)).find((up) => up) ?? {x: 0, y: 0, z: 1},
    forward: (rig.forward && unitVector(rig.forward)) ?? {x: 1, y: 0, z: 0},
    aimJoints: rig.aimJoints,
    masks: rig.masks,
  };
}

/** In seconds, by clip. Undefined for a rig with no character. */
function durationsOf(ruleset: Ruleset, rig: Rig | undefined): Map<string, number> | undefined {
  const character = ruleset.characters.find(({name}) => name.toLowerCase() === rig?.character.toLowerCase());
  if (!character) return undefined;
  const durations = new Map<string, number>();
  for (const {name, duration} of Character.decode(character.packed).clips) {
    if (!durations.has(name)) durations.set(name, duration);
  }
  return durations;
}

/** The clips that an archetype can play. */
export function clipNamesOf(ruleset: Ruleset, archetypeId: string): string[] {
  return [...durationsOf(ruleset, rigOf(ruleset, archetypeId))?.keys() ?? []];
}

/** By archetype. It is undefined for one that has no character. */
export function animatorsOf(ruleset: Ruleset): Map<string, Animator | undefined> {
  const byRig = new Map(ruleset.rigs.map((rig) => {
    const durations = durationsOf(ruleset, rig);
    return [rig.id, durations && new Animator(rig, durations)];
  }));
  return new Map(ruleset.archetypes.map(({id, rig}) => [id, byRig.get(rig)]));
}

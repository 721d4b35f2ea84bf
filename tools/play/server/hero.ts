// Makes any character playable: imports it, picks its clips, and stands it upright at a player's height.
import {existsSync} from 'node:fs';
import {copyFile, mkdir, readdir, readFile} from 'node:fs/promises';
import {join} from 'node:path';

import {type Client, clipNamesOf, type Received, skeletonOf} from '@hindsight/sdk';
import {Matrix4, Quaternion, Vector3} from 'three';
import {parse} from 'yaml';

import {HEIGHT} from '../common/movement.js';
import type {Look} from '../common/protocol.js';
import {runProgram} from './program.js';

export interface Hero {
  look: Look;
  /** From the rig's axes to Y up, facing -Z. */
  upright: Quaternion;
  scale: number;
  /** With none, it stands at rest. */
  clips: {idle?: string; run?: string; aim?: string};
  fireIntervalsMs: Record<string, number>;
}

export interface HeroSource {
  program: string;
  content: string;
  character: string;
  rules: string;
  chosenClips: Hero['clips'];
}

/** Fills the content folder, and gives the importer's report. */
export async function importHero({program, content, character, rules}: HeroSource): Promise<string> {
  await mkdir(join(content, 'rulesets'), {recursive: true});
  await copyFile(rules, join(content, 'rulesets/arena.yaml'));
  const report = await runProgram(program, ['import', '--content', content, '--name', 'hero', '--', character]);
  return report.replaceAll(join(content, '/'), '');
}

function chooseClips(names: string[], chosen: Hero['clips']): Hero['clips'] {
  const unknown = Object.values<string | undefined>(chosen).find((name) => name !== undefined && !names.includes(name));
  if (unknown !== undefined) {
    throw new Error(`the character has no clip ${JSON.stringify(unknown)}; it has ${JSON.stringify(names)}`);
  }
  // The shortest name is usually the plain one, as "Run" is beside "Run_Strafe_Left".
  const shortestFirst = [...names].sort((a, b) => a.length - b.length);
  const firstLike = (...patterns: RegExp[]): string | undefined =>
    patterns.flatMap((pattern) => shortestFirst.filter((name) => pattern.test(name)))[0];
  return {
    idle: chosen.idle ?? firstLike(/idle|stand/i),
    run: chosen.run ?? firstLike(/run|jog/i, /sprint/i, /walk/i) ?? names[0],
    aim: chosen.aim ?? firstLike(/aim.*neutral/i, /(^|[^a-z])aim/i),
  };
}

/** How far its hitboxes reach along an axis. */
function reachOf(hitboxes: Received.QueryAnswer_PosedHitbox[], axis: Vector3): number {
  return Math.max(...hitboxes.map(({sphere, capsule, box}) => {
    const along = (point?: Received.Vec3): number => point ? axis.dot(point) : 0;
    if (sphere) return along(sphere.center) + sphere.radius;
    if (capsule) return Math.max(along(capsule.a), along(capsule.b)) + capsule.radius;
    const {x, y, z} = axis.clone().applyQuaternion(new Quaternion().copy(box?.rotation ?? new Quaternion()).invert());
    return along(box?.center) + new Vector3(Math.abs(x), Math.abs(y), Math.abs(z)).dot(box?.halfExtents ?? axis);
  }));
}

async function readSettings(file: string): Promise<Pick<Look, 'scale' | 'axes' | 'hiddenMeshes'>> {
  const text = existsSync(file) ? await readFile(file, 'utf8') : '';
  const settings = parse(text) as {scale?: number; axes?: string[]; ignore_meshes?: unknown[]} | null;
  const hiddenMeshes = settings?.ignore_meshes?.map(String) ?? [];
  return {scale: settings?.scale ?? 1, axes: settings?.axes ?? ['x', 'y', 'z'], hiddenMeshes};
}

/** Asks the service about the imported character, in a match of one frame. */
export async function measureHero(hindsight: Client, {content, chosenClips}: HeroSource): Promise<Hero> {
  const match = hindsight.open({rulesetName: 'arena'});
  try {
    const ready = await match.ready;
    const {ruleset} = ready;
    const {verdicts} = await match.step({
      spawns: [{actorId: 1, archetype: 'fighter'}],
      poses: [{actorId: 1}],
      commands: [{query: {hitboxes: {actorId: 1}}}],
    });
    if (!ruleset) throw new Error('the service did not return the rules');
    const skeleton = skeletonOf(ready, 'fighter');
    const up = new Vector3().copy(skeleton.up);
    const back = new Vector3().copy(skeleton.forward).negate();
    const axes = new Matrix4().makeBasis(up.clone().cross(back), up, back);

    const clips = chooseClips(clipNamesOf(ready, 'fighter'), chosenClips);
    if (!skeleton.masks.some(({id}) => id === 'upper_body')) clips.aim = undefined;
    const gunHand = clips.aim && ruleset.rigs[0]?.bones.find((name) => /hand[^a-z]r$|right.?hand$/i.test(name));
    const file = (await readdir(join(content, 'characters'))).find((name) => /^hero\.(glb|gltf|fbx)$/i.test(name));
    const settings = await readSettings(join(content, 'characters/hero.yaml'));
    return {
      look: {url: `/characters/${file ?? ''}`, ...settings, skeleton, gunHand},
      upright: new Quaternion().setFromRotationMatrix(axes).invert(),
      scale: HEIGHT / reachOf(verdicts[0]?.query?.hitboxes ?? [], up),
      clips,
      fireIntervalsMs: Object.fromEntries(ruleset.weapons.map(({id, fireIntervalMs = 0}) => [id, fireIntervalMs])),
    };
  } finally {
    match.close();
  }
}

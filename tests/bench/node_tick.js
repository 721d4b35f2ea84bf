// Node's CPU for a tick of a 64-player match: by clips, and by animating with three.js and sending bones. Both go
// through the SDK to a real server, in turns, and the server's CPU is not counted.
import assert from 'node:assert/strict';
import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {setInterval as everyMs} from 'node:timers/promises';
import {parseArgs} from 'node:util';

import {Client} from '@hindsight/sdk';
import {AnimationMixer, Matrix4, Quaternion, Vector3} from 'three';
import {GLTFLoader} from 'three/addons/loaders/GLTFLoader.js';
import {clone} from 'three/addons/utils/SkeletonUtils.js';

import {CONTENT, startServer} from '../client_sdk/typescript/support.js';

const {values: flags} = parseArgs({options: {quick: {type: 'boolean'}, shots: {type: 'string', default: '16'}}});
const SHOTS = Number(flags.shots);
const ROUNDS = flags.quick ? 1 : 5;
const TICKS = flags.quick ? 60 : 300;
const BUSY_ROOMS = 8;
const PLAYERS = 64;
const TICK_S = 1 / 60;
const REWIND_TICKS = 6;
const TICKS_PER_GAIT = 60;
const FADE_S = 0.2;
const GAITS = ['run', 'walk', 'walk_left', 'idle', 'sprint'];
const ids = Array.from({length: PLAYERS}, (_, index) => index + 1);

const placeOf = (id, tick) =>
  ({x: 6 * (id % 8) + 2 * Math.cos(tick / 30 + id), y: 6 * Math.floor(id / 8) + 2 * Math.sin(tick / 30 + id), z: 0});
const facingOf = (id, tick) => ({x: 0, y: 0, z: Math.sin((tick / 30 + id) / 2), w: Math.cos((tick / 30 + id) / 2)});
const pitchOf = (id, tick) => 20 * Math.sin(tick / 50 + id);
/** Each player changes gait once a second. */
function newGaitOf(id, tick) {
  const isDue = tick === 0 || (tick + id) % TICKS_PER_GAIT === 0;
  return isDue ? GAITS[Math.floor((tick + id) / TICKS_PER_GAIT) % GAITS.length] : undefined;
}

function shotsOf(tick) {
  return Array.from({length: tick < REWIND_TICKS ? 0 : SHOTS}, (_, shot) => {
    const id = tick * SHOTS + shot;
    const actorId = ids[id % PLAYERS];
    const [from, to] = [placeOf(actorId, tick), placeOf(ids[(id + 1) % PLAYERS], tick - REWIND_TICKS)];
    const direction = {x: to.x - from.x, y: to.y - from.y + id % 2, z: -0.4};
    return {id, actorId, clientTimeUs: (tick - REWIND_TICKS) * TICK_S * 1e6, fire: {weapon: 'rifle', direction}};
  });
}

function poseByClips(actorId, tick) {
  const gait = newGaitOf(actorId, tick);
  const animation = gait &&
      {fadeS: FADE_S, layers: [{clip: gait}, {clip: 'aim', mask: 'upper_body', timeS: tick * TICK_S}]};
  const aim = {pitchDegrees: pitchOf(actorId, tick)};
  return {actorId, position: placeOf(actorId, tick), rotation: facingOf(actorId, tick), aim, animation};
}

/** The same gaits, fades, upper body and aim, with nothing allocated that need not be. */
async function posingByBones({bones: names}) {
  const file = new Uint8Array(readFileSync(join(CONTENT, 'characters/humanoid.glb')));
  const {scene, animations} = await new GLTFLoader().parseAsync(file.buffer, '');
  scene.applyMatrix4(new Matrix4().makeBasis(new Vector3(0, 1, 0), new Vector3(0, 0, 1), new Vector3(1, 0, 0)));
  const upperBody = scene.getObjectByName('spine');
  const isUpper = ({name}) => upperBody.getObjectByName(name.split('.')[0]) !== undefined;
  for (const clip of animations) {
    clip.tracks = clip.tracks.filter((track) => isUpper(track) === (clip.name === 'aim'));
  }
  const bodies = ids.map(() => {
    const model = clone(scene);
    const mixer = new AnimationMixer(model);
    const actions = Object.fromEntries(animations.map((clip) => [clip.name, mixer.clipAction(clip)]));
    actions.aim.play();
    const joints = names.map((name) => model.getObjectByName(name));
    const spine = ['spine', 'chest'].map((name) => model.getObjectByName(name));
    return {model, mixer, actions, joints, spine, bones: new Float32Array(7 * names.length)};
  });
  const [position, scale, rotation, bend] = [new Vector3(), new Vector3(), new Quaternion(), new Quaternion()];
  const right = new Vector3(-1, 0, 0);
  // A joint's own axes turn with the character's settings.
  const toJoint = scene.quaternion.clone().invert();
  return (actorId, tick) => {
    const body = bodies[actorId - 1];
    const gait = newGaitOf(actorId, tick);
    if (gait) {
      body.gait?.fadeOut(FADE_S);
      body.gait = body.actions[gait].reset().fadeIn(FADE_S).play();
    }
    body.mixer.update(TICK_S);
    bend.setFromAxisAngle(right, pitchOf(actorId, tick) * Math.PI / 360);
    for (const joint of body.spine) joint.quaternion.multiply(bend);
    body.model.updateMatrixWorld();
    bend.invert();
    for (const joint of body.spine) joint.quaternion.multiply(bend);
    for (let index = 0; index < body.joints.length; index += 1) {
      body.joints[index].matrixWorld.decompose(position, rotation, scale);
      position.toArray(body.bones, 7 * index);
      rotation.multiply(toJoint).toArray(body.bones, 7 * index + 3);
    }
    return {actorId, position: placeOf(actorId, tick), rotation: facingOf(actorId, tick), bones: body.bones};
  };
}

/** Its `nextFrame` is one tick of the game. */
function room(match, poseOf) {
  const counts = {ticks: 0, hits: 0};
  match.on('result', ({hits, problems}) => {
    assert.equal(problems.length, 0);
    counts.hits += hits.length;
  });
  const nextFrame = () => {
    const tick = counts.ticks++;
    const spawns = tick === 0 ? ids.map((actorId) => ({actorId, archetype: 'player'})) : [];
    return {timeUs: tick * TICK_S * 1e6, spawns, poses: ids.map((id) => poseOf(id, tick)), commands: shotsOf(tick)};
  };
  return {match, counts, nextFrame};
}

/** A process that is full: each room ticks again as soon as it has its result. */
async function playBusy(rooms) {
  await Promise.all(rooms.map(async ({match, nextFrame}) => {
    for (let tick = 0; tick < TICKS; tick += 1) await match.step(nextFrame());
  }));
  return rooms.length * TICKS;
}

/** A process that has one room, and sleeps between its ticks. */
async function playAlone([{match, nextFrame}]) {
  let ticks = 0;
  for await (const _ of everyMs(TICK_S * 1000)) {
    if (ticks === TICKS) return ticks;
    match.submit(nextFrame());
    ticks += 1;
  }
}

async function microsecondsPerTick(play, rooms) {
  const before = process.cpuUsage();
  const ticks = await play(rooms);
  const {user, system} = process.cpuUsage(before);
  return (user + system) / ticks;
}

function median(values) {
  return values.sort((a, b) => a - b)[Math.floor(values.length / 2)];
}

const cleanUps = [];
try {
  const {address} = await startServer({after: (cleanUp) => cleanUps.push(cleanUp)});
  const client = new Client({addresses: [address]});
  const sample = client.open({rulesetName: 'shooter'});
  const {ruleset} = await sample.ready;
  sample.close();
  // Nobody dies or reloads, so that every shot is traced.
  ruleset.archetypes = [{id: 'player', rig: 'humanoid', eye: {z: 1.62}, anyWeapon: true}];
  const [clips, bones] = [[], []];
  for (let count = 0; count < BUSY_ROOMS; count += 1) {
    clips.push(room(client.open({ruleset}), poseByClips));
    bones.push(room(client.open({ruleset}), await posingByBones(ruleset.rigs[0])));
  }
  for (const {match} of [...clips, ...bones]) cleanUps.push(() => match.close());
  // For the compiler.
  for (const rooms of [clips, bones, clips, bones]) await playBusy(rooms);

  console.log(`Microseconds of CPU for a tick of ${PLAYERS} players and ${SHOTS} shots, in Node ${process.version}`);
  const table = {};
  for (const [name, play] of [[`${BUSY_ROOMS} rooms, with no pause`, playBusy], ['1 room, at 60 Hz', playAlone]]) {
    const rounds = [];
    while (rounds.length < ROUNDS) {
      rounds.push([await microsecondsPerTick(play, clips), await microsecondsPerTick(play, bones)]);
    }
    const [byClips, byBones] = [0, 1].map((column) => Math.round(median(rounds.map((round) => round[column]))));
    table[name] = {clips: byClips, bones: byBones, ratio: Number((byBones / byClips).toFixed(1))};
  }
  assert.ok(Math.abs(clips[0].counts.hits / bones[0].counts.hits - 1) < 0.1, 'the two did not play the same match');
  console.table(table);
} finally {
  for (const cleanUp of cleanUps.reverse()) cleanUp();
}

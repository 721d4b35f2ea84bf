// Prints where three.js puts a character's joints. It answers each line of JSON with another, since
// loading three.js takes longer than posing does. A request has:
//
// - `file`: the path of a .glb.
// - `joints`: the names to report.
// - `changes`: `Animation` messages in order of time, each with its `at_s`. Fades must not overlap.
// - `times`: when to look, in seconds.
// - `masks`: as in a `Rig`.
// - `full_tracks`: gives each clip a track at rest for whatever it leaves out.
//
// The answer has, for each time and each joint, its `position` and its three `axes` in the world.
import {readFileSync} from 'node:fs';
import {stdin, stdout} from 'node:process';
import {createInterface} from 'node:readline';

import {AnimationMixer, AnimationUtils, LoopOnce, QuaternionKeyframeTrack, VectorKeyframeTrack} from 'three';
import {GLTFLoader} from 'three/addons/loaders/GLTFLoader.js';

const TRACK_TYPES = {position: VectorKeyframeTrack, quaternion: QuaternionKeyframeTrack, scale: VectorKeyframeTrack};
// An action neither wraps nor clamps its time until it has moved.
const NUDGE_S = 1e-9;

async function loadCharacter(file) {
  const {scene, animations} = await new GLTFLoader().parseAsync(new Uint8Array(readFileSync(file)).buffer, '');
  // Each property that a track can move, by the name of such a track.
  const properties = new Map();
  scene.traverse((node) => {
    for (const [path, Track] of Object.entries(TRACK_TYPES)) {
      if (node.name) properties.set(`${node.name}.${path}`, {node, path, Track, rest: node[path].toArray()});
    }
  });
  return {scene, animations, properties};
}

function isInMask(node, mask) {
  if (!node || mask.except?.includes(node.name)) return false;
  return mask.joints.includes(node.name) || isInMask(node.parent, mask);
}

// A copy, since a mixer has only one action for each clip.
function clipOf({animations, properties}, request, layer) {
  const clip = animations.find(({name}) => name === layer.clip).clone();
  if (request.full_tracks) {
    for (const [name, {Track, rest}] of properties) {
      if (!clip.tracks.some((track) => track.name === name)) clip.tracks.push(new Track(name, [0], rest));
    }
  }
  if (layer.mask) {
    const mask = request.masks.find(({id}) => id === layer.mask);
    clip.tracks = clip.tracks.filter(({name}) => isInMask(properties.get(name).node, mask));
  }
  if (layer.additive) {
    clip.tracks = clip.tracks.filter(({name}) => properties.get(name).path !== 'scale');
    AnimationUtils.makeClipAdditive(clip);
  }
  return clip;
}

function startAction(mixer, clip, layer) {
  const action = mixer.clipAction(clip);
  action.time = layer.time_s ?? 0;
  action.timeScale = layer.rate ?? 1;
  action.weight = layer.weight ?? 1;
  action.clampWhenFinished = true;
  if (layer.hold) action.setLoop(LoopOnce);
  return action.play();
}

// A mixer gives its spare weight to the pose that it finds. So one mixer on top of another is a mask.
function mixOnTop(character, request, time, isIncluded) {
  const mixer = new AnimationMixer(character.scene);
  const past = request.changes.filter(({at_s}) => at_s <= time);
  const lastCut = Math.max(past.findLastIndex(({fade_s}) => !fade_s), 0);
  let actions = [];
  for (const {at_s, fade_s, layers = []} of past.slice(lastCut)) {
    mixer.update(at_s - mixer.time);
    for (const action of actions) action.fadeOut(fade_s);
    actions = layers.filter(isIncluded).map((layer) => startAction(mixer, clipOf(character, request, layer), layer));
    if (fade_s) for (const action of actions) action.fadeIn(fade_s);
  }
  mixer.update(time - mixer.time + NUDGE_S);
}

function poseAt(character, request, time) {
  const {scene, properties} = character;
  for (const {node, path, rest} of properties.values()) node[path].fromArray(rest);
  for (const mask of [undefined, ...request.masks.map(({id}) => id)]) {
    const isLast = mask === request.masks.at(-1)?.id;
    mixOnTop(character, request, time, (layer) => (layer.additive ? isLast : layer.mask === mask));
  }
  scene.updateMatrixWorld();
  return request.joints.map((name) => {
    const {elements} = scene.getObjectByName(name).matrixWorld;
    const [x, y, z, position] = [0, 4, 8, 12].map((start) => elements.slice(start, start + 3));
    return {position, axes: [x, y, z]};
  });
}

for await (const line of createInterface({input: stdin})) {
  const request = JSON.parse(line);
  const character = await loadCharacter(request.file);
  stdout.write(`${JSON.stringify(request.times.map((time) => poseAt(character, request, time)))}\n`);
}

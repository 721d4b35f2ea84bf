import type {Animation, Animation_Layer as GivenLayer} from '../generated/requests.js';
import type {Rig} from '../generated/responses.js';
import {NameTable} from '../names.js';
import {BlendSpace} from './blend_space.js';
import {
  fadedWeight, type Layer, LEAST_WEIGHT, type Playback, timeInClip, unwrappedTime, US_PER_SECOND,
} from './playback.js';

/** These are the limits of animation.proto. */
const MAX_LAYERS = 8;
const MAX_CLIPS_PLAYING = 24;
const MAX_RATE = 1000;
const MAX_WEIGHT = 1e6;
const MAX_NUMBER = 1e12;
const LONGEST_FADE_S = 60;
/** A layer that is sent again within this of where it has got to is the same layer. */
const SAME_TIME_S = 1e-4;
const SETTINGS = ['clip', 'rate', 'weight', 'mask', 'blendSpace', 'hold', 'additive'] as const;

function isBetween(value: number | undefined, low: number, high: number): boolean {
  return value === undefined || (value >= low && value <= high);
}

function layerOf(given: GivenLayer, clip: string, durationS: number): Layer {
  const layer: Layer = {clip, durationS, timeS: given.timeS ?? 0, rate: given.rate ?? 1, weight: given.weight ?? 1};
  if (given.mask) layer.mask = given.mask;
  if (given.blendSpace) layer.blendSpace = given.blendSpace;
  if (given.hold) layer.hold = true;
  if (given.additive) layer.additive = true;
  return layer;
}

function phaseOf(playback: Playback | undefined, blendSpace: string, timeUs: number): number {
  const layer = playback?.layers.find((each) => each.blendSpace === blendSpace && !each.fadesOut && each.durationS > 0);
  if (!playback || !layer) return 0;
  return timeInClip(unwrappedTime(playback, layer, timeUs), layer.durationS, layer.hold) / layer.durationS;
}

/** Whether the layers say no more than that the last playback goes on. */
function goesOnAs(last: Playback, layers: Layer[], timeUs: number): boolean {
  const playing = last.layers.filter(({fadesOut}) => !fadesOut);
  return playing.length === layers.length && playing.every((old, index) => {
    const given = layers[index];
    if (!given || SETTINGS.some((name) => old[name] !== given[name])) return false;
    const gapS = unwrappedTime(last, old, timeUs) - given.timeS;
    const halfS = old.durationS / 2;
    return Math.abs(old.hold ? gapS : timeInClip(gapS + halfS, old.durationS) - halfS) <= SAME_TIME_S;
  });
}

/** The layers of `last` that are still to be seen, less the faintest beyond `most`. In a new fade, all fade. */
function fadingLayers(last: Playback, isNewFade: boolean, timeUs: number, most: number): Layer[] {
  const fading = last.layers.filter(({fadesOut}) => isNewFade || fadesOut).map((layer): Layer => ({
    ...layer,
    timeS: unwrappedTime(last, layer, timeUs),
    weight: isNewFade ? fadedWeight(last, layer, timeUs) : layer.weight,
    fadesOut: true,
  })).filter(({weight}) => weight >= LEAST_WEIGHT);
  const faintest = [...fading].sort((a, b) => a.weight - b.weight).slice(0, Math.max(fading.length - most, 0));
  return fading.filter((layer) => !faintest.includes(layer));
}

/** Turns one rig's `Animation` messages into playbacks, as the service does. */
export class Animator {
  private readonly stagesByMask: NameTable<number>;
  private readonly blendSpaces: NameTable<BlendSpace>;

  constructor(rig: Rig, private readonly durationsByClip: NameTable<number>) {
    this.stagesByMask = new NameTable(rig.masks.map(({id}, stage) => [id, stage]));
    this.blendSpaces = new NameTable(rig.blendSpaces.map(({id, clips}) =>
      [id, new BlendSpace(clips.map((entry) => ({...entry, clip: durationsByClip.spell(entry.clip)})))]));
  }

  /** What plays from `timeUs` on, which is `last` itself if nothing changes. Undefined if the service skips it. */
  change(last: Playback | undefined, animation: Animation, timeUs: number): Playback | undefined {
    const given = animation.layers?.map((layer) => this.respelled(layer)) ?? [];
    const {fadeS = 0} = animation;
    if (given.length > MAX_LAYERS || !isBetween(fadeS, 0, LONGEST_FADE_S)) return undefined;
    if (!given.every((layer) => this.isValid(layer))) return undefined;
    const clips = given.flatMap((layer) => this.clipsOf(layer, last, timeUs));
    const layers = this.inMixingOrder(clips.filter(({weight}) => weight >= LEAST_WEIGHT));
    if (layers.length > MAX_CLIPS_PLAYING) return undefined;
    const names = given.map(({clip = '', blendSpace = ''}) => `${clip}\t${blendSpace}`).join('\n');
    if (last?.names === names && goesOnAs(last, layers, timeUs)) return last;

    const next = {startUs: timeUs, layers, fadeFromUs: timeUs, fadeToUs: timeUs, names};
    const room = MAX_CLIPS_PLAYING - layers.length;
    const fadeUs = Math.round(fadeS * US_PER_SECOND);
    if (last?.names === names && timeUs < last.fadeToUs) {
      next.layers = this.inMixingOrder([...fadingLayers(last, false, timeUs, room), ...layers]);
      next.fadeFromUs = last.fadeFromUs;
      next.fadeToUs = last.fadeToUs;
    } else if (last && fadeUs > 0) {
      next.layers = this.inMixingOrder([...fadingLayers(last, true, timeUs, room), ...layers]);
      next.fadeToUs = timeUs + fadeUs;
    }
    return next;
  }

  /** Clients, and the comparisons here, get each name as it was declared. */
  private respelled(layer: GivenLayer): GivenLayer {
    const {clip = '', blendSpace = '', mask = ''} = layer;
    return {
      ...layer,
      clip: this.durationsByClip.spell(clip),
      blendSpace: this.blendSpaces.spell(blendSpace),
      mask: this.stagesByMask.spell(mask),
    };
  }

  private isValid(layer: GivenLayer): boolean {
    const {clip = '', blendSpace = '', mask} = layer;
    const isClip = this.durationsByClip.has(clip) && !blendSpace && layer.phase === undefined;
    const isBlendSpace = this.blendSpaces.has(blendSpace) && !clip && (layer.timeS ?? 0) === 0;
    return (isClip || isBlendSpace) && (!mask || this.stagesByMask.has(mask)) &&
        isBetween(layer.rate, -MAX_RATE, MAX_RATE) && isBetween(layer.weight, 0, layer.additive ? 1 : MAX_WEIGHT) &&
        isBetween(layer.speed, 0, MAX_NUMBER) &&
        [layer.timeS, layer.directionDegrees, layer.phase].every((value) => isBetween(value, -MAX_NUMBER, MAX_NUMBER));
  }

  private clipsOf(given: GivenLayer, last: Playback | undefined, timeUs: number): Layer[] {
    const durationOf = (clip: string): number => this.durationsByClip.get(clip) ?? 0;
    const {clip: named = '', blendSpace = '', directionDegrees = 0, speed = 0, rate = 1, weight = 1} = given;
    const space = this.blendSpaces.get(blendSpace);
    if (!space) return [layerOf(given, named, durationOf(named))];

    // They play in step, through a cycle that lasts the weighted mean of their durations.
    const picked = [...space.weightsAt(directionDegrees, speed)];
    let weightedS = 0;
    let weightThatMoves = 0;
    for (const [clip, share] of picked) {
      weightedS += share * durationOf(clip);
      if (durationOf(clip) > 0) weightThatMoves += share;
    }
    const cyclesPerS = weightedS > 0 ? rate * weightThatMoves / weightedS : 0;
    const phase = given.phase ?? phaseOf(last, blendSpace, timeUs);
    return picked.map(([clip, share]) => ({
      ...layerOf(given, clip, durationOf(clip)),
      timeS: phase * durationOf(clip),
      rate: cyclesPerS * durationOf(clip),
      weight: weight * share,
    }));
  }

  /** The whole body, each mask in the rig's order, and then what is additive. */
  private inMixingOrder(layers: Layer[]): Layer[] {
    const stageOf = ({additive, mask = ''}: Layer): number =>
      additive ? Number.MAX_SAFE_INTEGER : this.stagesByMask.get(mask) ?? -1;
    return layers.sort((a, b) => stageOf(a) - stageOf(b));
  }
}

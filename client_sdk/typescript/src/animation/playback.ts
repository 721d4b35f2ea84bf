// What a body is playing, as a function of time. animation.proto gives the rules.
import {clamp} from '../vectors.js';

/** Fainter than this, a layer is left out. */
export const LEAST_WEIGHT = 1e-9;
export const US_PER_SECOND = 1e6;

/** One clip that is playing. What is false or empty is left out, to keep snapshots small. */
export interface Layer {
  clip: string;
  durationS: number;
  /** At the playback's start. */
  timeS: number;
  rate: number;
  /** Before any fade. */
  weight: number;
  mask?: string;
  /** The one that picked it. */
  blendSpace?: string;
  hold?: true;
  additive?: true;
  fadesOut?: true;
}

export interface Playback {
  startUs: number;
  /** In the order that they are mixed. */
  layers: Layer[];
  /** They are equal if there is no fade. */
  fadeFromUs: number;
  fadeToUs: number;
  /** Stands for the clips and blend spaces that the game named. */
  names: string;
}

/** One clip at one moment. */
export interface ClipSample {
  clip: string;
  timeS: number;
  weight: number;
  /** Undefined for the whole body. */
  mask: string | undefined;
  additive: boolean;
}

/** A time in a clip that loops, or else that holds its ends. */
export function timeInClip(timeS: number, durationS: number, holds = false): number {
  const wrapped = !holds && durationS > 0 ? timeS - Math.floor(timeS / durationS) * durationS : timeS;
  return clamp(wrapped, 0, durationS);
}

export function unwrappedTime(playback: Playback, layer: Layer, timeUs: number): number {
  return layer.timeS + layer.rate * ((timeUs - playback.startUs) / US_PER_SECOND);
}

export function fadedWeight({fadeFromUs, fadeToUs}: Playback, layer: Layer, timeUs: number): number {
  const share = timeUs >= fadeToUs ? 1 : Math.max(timeUs - fadeFromUs, 0) / (fadeToUs - fadeFromUs || 1);
  return layer.weight * (layer.fadesOut ? 1 - share : share);
}

/** In the order that they are mixed. */
export function clipsAt(playback: Playback, timeUs: number): ClipSample[] {
  const samples = playback.layers.map((layer) => ({
    clip: layer.clip,
    timeS: timeInClip(unwrappedTime(playback, layer, timeUs), layer.durationS, layer.hold),
    weight: fadedWeight(playback, layer, timeUs),
    mask: layer.mask,
    additive: layer.additive ?? false,
  }));
  return samples.filter(({weight}) => weight >= LEAST_WEIGHT);
}

// Mixes one joint's samples by the steps in the comment on `Animation`. three.js's own mixer has no masks.
import {type Interpolant, type KeyframeTrack, type Object3D, Quaternion, Vector3} from 'three';

import type {ClipSample} from './playback.js';

/** Weights that are meant to come to 1 may round to a little more or less. */
const WEIGHT_ROUNDING = 1e-6;
const MOST_FOR_REST_LAST = 1.001;

type Property = 'position' | 'quaternion' | 'scale';

interface Transform {
  position: Vector3;
  quaternion: Quaternion;
  scale: Vector3;
}

function newTransform(): Transform {
  return {position: new Vector3(), quaternion: new Quaternion(), scale: new Vector3()};
}

function copy(from: Transform, to: Transform): void {
  to.position.copy(from.position);
  to.quaternion.copy(from.quaternion);
  to.scale.copy(from.scale);
}

function moveTowards(moved: Transform, target: Transform, share: number): void {
  moved.position.lerp(target.position, share);
  moved.quaternion.slerp(target.quaternion, share);
  moved.scale.lerp(target.scale, share);
}

// Shared by all joints, so that a frame allocates nothing.
const sampled = newTransform();
const mixed = newTransform();
const rotation = new Quaternion();

export class Joint {
  /** The masks that it is in. */
  readonly masks = new Set<string>();
  private readonly rest = newTransform();
  private readonly tracksByClip = new Map<string, Partial<Record<Property, Interpolant>>>();

  /** The node must be at rest. */
  constructor(readonly node: Object3D) {
    copy(node, this.rest);
  }

  addTrack(clip: string, property: string, track: KeyframeTrack): void {
    if (property !== 'position' && property !== 'quaternion' && property !== 'scale') return;
    // three.js gives each track this method, for its kind of interpolation, but does not declare it.
    const interpolant = (track as KeyframeTrack & {createInterpolant(): Interpolant}).createInterpolant();
    this.tracksByClip.set(clip, {...this.tracksByClip.get(clip), [property]: interpolant});
  }

  /** Each stage is one additive clip, or else all the clips of one mask. */
  pose(stages: ClipSample[][]): void {
    copy(this.rest, this.node);
    for (const stage of stages) {
      const [first] = stage;
      if (!first || (first.mask !== undefined && !this.masks.has(first.mask))) continue;
      if (first.additive) {
        this.add(first);
      } else {
        this.average(stage);
      }
    }
  }

  private sample(clip: string, timeS: number, into: Transform): void {
    copy(this.rest, into);
    const tracks = this.tracksByClip.get(clip);
    if (tracks?.position) into.position.fromArray(tracks.position.evaluate(timeS));
    if (tracks?.quaternion) into.quaternion.fromArray(tracks.quaternion.evaluate(timeS)).normalize();
    if (tracks?.scale) into.scale.fromArray(tracks.scale.evaluate(timeS));
  }

  private average(stage: ClipSample[]): void {
    let total = 0;
    for (const {clip, timeS, weight} of stage) {
      total += weight;
      this.sample(clip, timeS, sampled);
      if (total === weight) {
        copy(sampled, mixed);
      } else {
        moveTowards(mixed, sampled, weight / total);
      }
    }
    const rotating = stage.filter(({clip}) => this.tracksByClip.get(clip)?.quaternion);
    if (stage.length > 2 && rotating.length < stage.length && total <= MOST_FOR_REST_LAST) {
      this.averageRotationsWithRestLast(rotating, total);
    }
    if (total < 1 - WEIGHT_ROUNDING) moveTowards(mixed, this.node, 1 - total);
    copy(mixed, this.node);
  }

  /** Slerps do not commute, and this is the order that the service shares with three.js's mixer. */
  private averageRotationsWithRestLast(rotating: ClipSample[], total: number): void {
    let withTracks = 0;
    mixed.quaternion.copy(this.rest.quaternion);
    for (const {clip, timeS, weight} of rotating) {
      withTracks += weight;
      this.sample(clip, timeS, sampled);
      mixed.quaternion.slerp(sampled.quaternion, weight / withTracks);
    }
    mixed.quaternion.slerp(this.rest.quaternion, 1 - withTracks / total);
  }

  private add({clip, timeS, weight}: ClipSample): void {
    const start = mixed;
    this.sample(clip, 0, start);
    this.sample(clip, timeS, sampled);
    const change = start.quaternion.invert().multiply(sampled.quaternion);
    this.node.quaternion.multiply(rotation.identity().slerp(change, weight));
    this.node.position.addScaledVector(sampled.position.sub(start.position), weight);
  }
}

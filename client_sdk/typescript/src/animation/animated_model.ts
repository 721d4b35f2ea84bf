import {type AnimationClip, Group, MathUtils, type Object3D, PropertyBinding, Quaternion, Vector3} from 'three';

import type {DrawnBody} from '../client/snapshot_buffer.js';
import {folded} from '../names.js';
import type {Aim, Skeleton} from '../snapshot.js';
import {Joint} from './joint.js';
import type {ClipSample} from './playback.js';

function inStages(samples: ClipSample[]): ClipSample[][] {
  const stages: ClipSample[][] = [];
  for (const sample of samples) {
    const stage = stages.at(-1);
    if (stage && !sample.additive && stage[0]?.mask === sample.mask) {
      stage.push(sample);
    } else {
      stages.push([sample]);
    }
  }
  return stages;
}

/** For callers in plain JavaScript. */
function checkArguments(model: Partial<Object3D> | undefined, skeleton: Partial<Skeleton> | undefined): void {
  if (!model?.isObject3D) throw new TypeError('the model must be an Object3D, such as a clone of `gltf.scene`');
  if (!skeleton?.aimJoints) throw new TypeError('the skeleton must be what `skeletonOf` gave on the server');
}

/** Poses a three.js model as the service poses its hitboxes: with layers, fades, masks, blend spaces and an aim. */
export class AnimatedModel {
  /** The actor's root. Add it to your scene. */
  readonly root = new Group();
  private readonly joints = new Map<Object3D, Joint>();
  private readonly clipNames = new Set<string>();
  private readonly aimJoints: Object3D[];
  private readonly yawAxis: Vector3;
  private readonly pitchAxis: Vector3;

  /**
   * `model` must be at rest, and be this body's own: clone it with `SkeletonUtils.clone`. If the character's
   * settings have a `scale` or `axes`, give the model the same. `skeleton` is from `skeletonOf`, on the server.
   */
  constructor(private readonly model: Object3D, clips: AnimationClip[], skeleton: Skeleton) {
    checkArguments(model, skeleton);
    this.root.add(model);
    this.aimJoints = skeleton.aimJoints.map((name) => this.jointNamed(name));
    this.yawAxis = new Vector3().copy(skeleton.up);
    this.pitchAxis = new Vector3().copy(skeleton.forward).cross(this.yawAxis).normalize();
    // They return to rest in each frame, even if no clip moves them.
    for (const node of this.aimJoints) this.jointFor(node);
    for (const clip of clips) this.addClip(clip);
    for (const {id, joints, except} of skeleton.masks) {
      const stated = new Map<Object3D, boolean>();
      for (const name of joints) stated.set(this.jointNamed(name), true);
      for (const name of except) stated.set(this.jointNamed(name), false);
      const isIn = (node: Object3D | null): boolean => node !== null && (stated.get(node) ?? isIn(node.parent));
      for (const joint of this.joints.values()) if (isIn(joint.node)) joint.masks.add(id);
    }
  }

  /** By its name in the character's file, which three.js's loaders change if it has dots, colons or spaces. */
  jointNamed(name: string): Object3D {
    const nodes: Object3D[] = [];
    this.model.traverse((node) => nodes.push(node));
    const wanted = folded(name);
    const found = nodes.find(({userData}) => typeof userData.name === 'string' && folded(userData.name) === wanted) ??
        nodes.find((node) => folded(node.name) === PropertyBinding.sanitizeNodeName(wanted));
    if (!found) throw new TypeError(`the model has no joint ${JSON.stringify(name)}`);
    return found;
  }

  /** Call it in each frame, with the body from `SnapshotBuffer.view`. */
  pose({position, rotation, scale, clips, aim}: DrawnBody): void {
    const unknown = clips.find(({clip}) => !this.clipNames.has(clip));
    if (unknown) throw new TypeError(`the model has no clip ${JSON.stringify(unknown.clip)}`);
    this.root.position.copy(position);
    this.root.quaternion.set(rotation.x, rotation.y, rotation.z, rotation.w);
    this.root.scale.setScalar(scale);
    const stages = inStages(clips);
    for (const joint of this.joints.values()) joint.pose(stages);
    this.bend(aim);
  }

  private jointFor(node: Object3D): Joint {
    const joint = this.joints.get(node) ?? new Joint(node);
    this.joints.set(node, joint);
    return joint;
  }

  private addClip({name, tracks}: AnimationClip): void {
    if (this.clipNames.has(name)) return;
    this.clipNames.add(name);
    for (const track of tracks) {
      const {nodeName, propertyName} = PropertyBinding.parseTrackName(track.name);
      const node = PropertyBinding.findNode(this.model, nodeName) as Object3D | null;
      if (node) this.jointFor(node).addTrack(name, propertyName, track);
    }
  }

  /** After k of n joints, the body has been bent by yaw^(k/n) pitch^(k/n), in the root's space. */
  private bend({pitchDegrees, yawDegrees}: Aim): void {
    const shareOf = (axis: Vector3, degrees: number): Quaternion =>
      new Quaternion().setFromAxisAngle(axis, MathUtils.degToRad(degrees) / this.aimJoints.length);
    const yaw = shareOf(this.yawAxis, yawDegrees);
    const unyaw = yaw.clone().invert();
    const step = shareOf(this.pitchAxis, pitchDegrees).premultiply(yaw);
    for (const joint of this.aimJoints) {
      const parentInRoot = new Quaternion();
      for (let above = joint.parent; above && above !== this.root; above = above.parent) {
        parentInRoot.premultiply(above.quaternion);
      }
      joint.quaternion.premultiply(parentInRoot).premultiply(step).premultiply(parentInRoot.invert());
      step.premultiply(yaw).multiply(unyaw);
    }
  }
}

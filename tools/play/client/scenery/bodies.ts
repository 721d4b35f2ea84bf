import type {DrawnBody, View} from '@hindsight/sdk/browser';
import {AnimatedModel} from '@hindsight/sdk/three';
import {
  Group, type Material, MathUtils, Mesh, MeshStandardMaterial, type Object3D, Quaternion, type Scene,
  SkinnedMesh, Vector3,
} from 'three';
import {clone} from 'three/addons/utils/SkeletonUtils.js';

import type {FighterState, GameSnapshot, Look} from '../../common/protocol.js';
import type {Character} from './character.js';
import {buildGun, MUZZLE} from './guns.js';

const FALL_US = 450_000;
/** A darker material is a detail, such as a visor, and keeps its colour. */
const DARKEST_TINTED = 0.15;

/** One fighter's model. */
class Body {
  readonly group = new Group();
  readonly gun?: Object3D;
  private readonly model: AnimatedModel;
  private readonly hand?: Object3D;
  private readonly ownMaterials: Material[] = [];

  constructor({model, clips}: Character, private readonly look: Look, {name, color, health}: FighterState) {
    this.model = new AnimatedModel(clone(model), clips, look.skeleton);
    this.model.root.traverse((node) => {
      if (node instanceof Mesh) this.paint(node as Mesh, color);
    });
    this.group.name = name;
    this.group.add(this.model.root);
    if (!look.gunHand || health === undefined) return;
    this.hand = this.model.jointNamed(look.gunHand);
    this.gun = buildGun('rifle');
    this.group.add(this.gun);
  }

  draw(body: DrawnBody, deadForUs: number): void {
    this.model.pose(body);
    const {root} = this.model;
    const up = new Vector3().copy(this.look.skeleton.up);
    const forward = new Vector3().copy(this.look.skeleton.forward);
    const right = forward.clone().cross(up);
    // The dead cannot be hit, so how they fall is the client's affair.
    const fallen = MathUtils.clamp(deadForUs / FALL_US, 0, 1) ** 2;
    root.quaternion.multiply(new Quaternion().setFromAxisAngle(right, fallen * 1.48));
    if (!this.gun || !this.hand) return;
    this.hand.getWorldPosition(this.gun.position);
    const aim = forward
        .applyAxisAngle(right, MathUtils.degToRad(body.aim.pitchDegrees))
        .applyAxisAngle(up, MathUtils.degToRad(body.aim.yawDegrees))
        .applyQuaternion(root.quaternion);
    this.gun.lookAt(this.gun.position.clone().sub(aim));
    this.gun.translateY(0.08).translateZ(-0.12);
  }

  dispose(): void {
    this.group.removeFromParent();
    for (const material of this.ownMaterials) material.dispose();
    this.group.traverse((node) => {
      if (node instanceof SkinnedMesh) node.skeleton.dispose();
    });
  }

  private paint(mesh: Mesh, color: number): void {
    mesh.castShadow = true;
    // Its bounds are those of the rest pose.
    mesh.frustumCulled = false;
    if (!(mesh.material instanceof MeshStandardMaterial)) return;
    const material = mesh.material.clone();
    const {r, g, b} = material.color;
    if (!material.map && Math.max(r, g, b) > DARKEST_TINTED) material.color.set(color);
    // Metal is black where there is no environment to reflect.
    material.metalness = Math.min(material.metalness, 0.2);
    mesh.material = material;
    this.ownMaterials.push(material);
  }
}

/** Everyone but the player. */
export class Bodies {
  private readonly bodies = new Map<number, Body>();

  constructor(
    private readonly scene: Scene,
    private readonly character: Character,
    private readonly look: Look,
    private readonly ownId: number,
  ) {}

  draw({bodies, stamp, from, to}: View<GameSnapshot>): void {
    const absent = new Set(this.bodies.keys());
    for (const drawn of bodies) {
      const states = [...to.fighters, ...from.fighters].filter(({actorId}) => actorId === drawn.actorId);
      const [state] = states;
      if (!state || drawn.actorId === this.ownId) continue;
      const body = this.bodies.get(drawn.actorId) ?? this.add(state);
      const isNewestLife = to.bodies.some(({actorId, life}) => actorId === drawn.actorId && life === drawn.life);
      const diedUs = (isNewestLife ? state : states.at(-1))?.diedUs ?? Infinity;
      body.draw(drawn, stamp.clientTimeUs - diedUs);
      absent.delete(drawn.actorId);
    }
    for (const actorId of absent) {
      this.bodies.get(actorId)?.dispose();
      this.bodies.delete(actorId);
    }
  }

  muzzleOf(actorId: number): Vector3 | undefined {
    return this.bodies.get(actorId)?.gun?.localToWorld(MUZZLE.clone());
  }

  private add(state: FighterState): Body {
    const body = new Body(this.character, this.look, state);
    this.bodies.set(state.actorId, body);
    this.scene.add(body.group);
    return body;
  }
}

import {type Camera, Group, MathUtils, type Vector3} from 'three';

import {RUN_SPEED} from '../../common/movement.js';
import {buildGlow} from './glow.js';
import {buildGun, type GunName, MUZZLE} from './guns.js';

const FLASH_MS = 45;
const KICKS: Record<string, number> = {rifle: 0.35, shotgun: 1.4};
/** Small and near, so that it stays out of the walls. */
const SCALE = 0.45;

/** The gun in the player's hands. */
export class HeldGun {
  weapon: GunName = 'rifle';
  private readonly hands = new Group();
  private readonly flash = new Group().add(buildGlow(0xff9a2e, 0.42), buildGlow(0xfff3cf, 0.2));
  private flashLeftMs = 0;
  private recoil = 0;
  private lowered = 0;
  private stride = 0;

  constructor(camera: Camera) {
    this.flash.position.copy(MUZZLE);
    this.hands.scale.setScalar(SCALE);
    camera.add(this.hands);
    this.hold(this.weapon);
  }

  hold(weapon: GunName): void {
    this.weapon = weapon;
    this.lowered = 1;
    this.hands.clear().add(buildGun(weapon), this.flash);
  }

  kick(weapon: string): void {
    const kick = KICKS[weapon];
    if (kick === undefined) {
      this.lowered = 1;
      return;
    }
    this.recoil = kick;
    this.flashLeftMs = FLASH_MS;
    this.flash.scale.setScalar(0.7 + kick * MathUtils.randFloat(0.5, 0.9));
  }

  muzzle(): Vector3 {
    return this.hands.localToWorld(MUZZLE.clone());
  }

  update(elapsedMs: number, speed: number, isAlive: boolean): void {
    const sway = 0.004 * speed / RUN_SPEED;
    this.stride += elapsedMs * speed / 550;
    this.hands.visible = isAlive;
    this.hands.position.set(
        0.11 + sway * Math.sin(this.stride),
        -0.1 + sway * Math.cos(2 * this.stride) - 0.1 * this.lowered,
        -0.2 + 0.03 * this.recoil);
    this.hands.rotation.set(0.02 + 0.09 * this.recoil - 0.5 * this.lowered, 0.06, 0);
    this.flash.visible = this.flashLeftMs > 0;
    this.flashLeftMs -= elapsedMs;
    this.recoil *= Math.exp(-elapsedMs / 90);
    this.lowered *= Math.exp(-elapsedMs / 110);
  }
}

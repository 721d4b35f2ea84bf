// Draws the service's cosmetics: flashes, tracers, impacts, grenades and blasts.
import type {CosmeticBatch, Vec3} from '@hindsight/sdk/browser';
import {
  AdditiveBlending, BoxGeometry, Mesh, MeshBasicMaterial, MeshStandardMaterial, PlaneGeometry, type Scene,
  SphereGeometry, type Sprite, Vector3,
} from 'three';

import {buildGlow, SOFT_DISC} from './glow.js';

type Shot = CosmeticBatch['shots'][number];
type Flight = CosmeticBatch['flights'][number];
type Piece = Sprite | Mesh<BoxGeometry | PlaneGeometry, MeshBasicMaterial>;

const MOST_PIECES = 500;
/** Its end was missed, as when the tab was hidden. */
const LONGEST_FLIGHT_US = 3e6;
const ZERO = new Vector3();
const SEE_THROUGH = {transparent: true, depthWrite: false};
const TRACER = new BoxGeometry(1, 1, 1).translate(0, 0, 0.5);
const SCORCH = new PlaneGeometry(1, 1);
const GRENADE = new Mesh(new SphereGeometry(0.09, 12, 8), new MeshStandardMaterial({color: 0x22262e, roughness: 0.4}))
    .add(buildGlow(0xff4030, 0.45));

interface Fading {
  piece: Piece;
  ageMs: number;
  lifeMs: number;
  opacity: number;
  velocity: Vector3;
  /** In sizes a second. */
  growth: number;
}

export class Effects {
  private fading: Fading[] = [];
  private readonly grenades = new Map<number, {mesh: Mesh; flights: Flight[]}>();

  constructor(private readonly scene: Scene, private readonly muzzleOf: (actorId: number) => Vector3 | undefined) {}

  show({shots, flights, detonations}: CosmeticBatch): void {
    for (const shot of shots) this.showShot(shot);
    for (const {center = ZERO, radius} of detonations) this.showBlast(center, radius);
    for (const flight of flights) {
      const grenade = this.grenades.get(flight.projectileId) ?? {mesh: GRENADE.clone(), flights: []};
      grenade.flights.push(flight);
      this.grenades.set(flight.projectileId, grenade);
    }
  }

  update(elapsedMs: number, drawnUs: number): void {
    for (const [index, each] of this.fading.entries()) {
      const {piece} = each;
      piece.material.opacity = each.opacity * (1 - each.ageMs / each.lifeMs);
      piece.position.addScaledVector(each.velocity, elapsedMs / 1000);
      piece.scale.multiplyScalar(1 + each.growth * elapsedMs / 1000);
      if (each.ageMs >= each.lifeMs || index < this.fading.length - MOST_PIECES) {
        piece.removeFromParent();
        piece.material.dispose();
      }
      each.ageMs += elapsedMs;
    }
    this.fading = this.fading.filter(({piece}) => piece.parent);
    this.flyGrenades(drawnUs);
  }

  private flyGrenades(drawnUs: number): void {
    for (const [id, {mesh, flights}] of this.grenades) {
      const flight = flights.filter(({timeUs}) => timeUs <= drawnUs).at(-1);
      if (!flight) continue;
      const {position = ZERO, velocity = ZERO, acceleration = ZERO} = flight;
      const seconds = (drawnUs - flight.timeUs) / 1e6;
      mesh.position.copy(position).addScaledVector(new Vector3().copy(velocity), seconds);
      mesh.position.addScaledVector(new Vector3().copy(acceleration), seconds ** 2 / 2);
      this.scene.add(mesh);
      if (flight.kind !== 'KIND_END' && drawnUs - flight.timeUs < LONGEST_FLIGHT_US) continue;
      mesh.removeFromParent();
      this.grenades.delete(id);
    }
  }

  private add(piece: Piece, at: Vec3, lifeMs: number, {opacity = 1, velocity = ZERO, growth = 0} = {}): void {
    piece.position.copy(at);
    this.scene.add(piece);
    this.fading.push({piece, ageMs: 0, lifeMs, opacity, velocity, growth});
  }

  private showShot({shooterId, cue, origin, impacts, misses}: Shot): void {
    if (cue === 'grenade') return;
    const muzzle = this.muzzleOf(shooterId) ?? origin;
    // The player's own shots have no origin, since it has drawn their flash already.
    if (origin && muzzle) this.add(buildGlow(0xffb84d, 0.8), muzzle, 90);
    const ends = [...misses, ...impacts.map(({point = ZERO}) => point)];
    if (muzzle) for (const end of ends) this.showTracer(muzzle, end, origin ? 0.012 : 0.004);
    for (const {point = ZERO, normal = ZERO, actorId} of impacts) {
      // Off the surface, which would cut it in half.
      const raised = new Vector3().copy(normal).multiplyScalar(0.12).add(point);
      this.add(actorId === 0 ? buildGlow(0xffc46b, 0.3) : buildGlow(0xff4d3d, 0.5), raised, 160);
      for (let spark = 0; spark < 3; spark += 1) {
        const velocity = new Vector3().randomDirection().add(normal).multiplyScalar(1.6);
        this.add(buildGlow(0xffd98a, 0.07), point, 260, {velocity});
      }
      if (actorId === 0) this.showScorch(point, normal);
    }
  }

  private showTracer(from: Vec3, to: Vec3, width: number): void {
    const material = new MeshBasicMaterial({...SEE_THROUGH, color: 0xffc46b, blending: AdditiveBlending});
    const tracer = new Mesh(TRACER, material);
    this.add(tracer, from, 110, {opacity: 0.8});
    tracer.lookAt(to.x, to.y, to.z);
    tracer.scale.set(width, width, tracer.position.distanceTo(to));
  }

  private showScorch(point: Vec3, normal: Vec3): void {
    const scorch = new Mesh(SCORCH, new MeshBasicMaterial({...SEE_THROUGH, map: SOFT_DISC, color: 0}));
    scorch.lookAt(normal.x, normal.y, normal.z);
    scorch.scale.setScalar(0.16);
    this.add(scorch, new Vector3().copy(normal).multiplyScalar(0.02).add(point), 6000, {opacity: 0.85});
  }

  private showBlast(center: Vec3, radius: number): void {
    this.add(buildGlow(0xffe9b8, radius), center, 220, {growth: 2});
    for (let puff = 0; puff < 14; puff += 1) {
      const outwards = new Vector3().randomDirection();
      outwards.y = Math.abs(outwards.y);
      const at = (speed: number): Vector3 => outwards.clone().multiplyScalar(speed);
      this.add(buildGlow(0x2b2b30, 2, true), center, 1500, {opacity: 0.6, velocity: at(1.6), growth: 0.5});
      this.add(buildGlow(0xff7518, 1.8), center, 480, {velocity: at(4), growth: 1});
      this.add(buildGlow(0xffd98a, 0.16), center, 600, {velocity: at(2 * radius)});
    }
  }
}

// Guns made of boxes and tubes. They point along -Z, with the grip near the origin.
import {type BufferGeometry, CylinderGeometry, Group, Mesh, MeshStandardMaterial, Vector3} from 'three';
import {RoundedBoxGeometry} from 'three/addons/geometries/RoundedBoxGeometry.js';

export type GunName = 'rifle' | 'shotgun';

export const MUZZLE = new Vector3(0, 0.012, -0.56);

const STEEL = new MeshStandardMaterial({color: 0x2b313c, roughness: 0.45, metalness: 0.2});
const SHELL = new MeshStandardMaterial({color: 0xd9dde3, roughness: 0.5});
const ORANGE = new MeshStandardMaterial({color: 0xff8c14, roughness: 0.5});
const WOOD = new MeshStandardMaterial({color: 0x8a4a1e, roughness: 0.6});

function part(geometry: BufferGeometry, material: MeshStandardMaterial, y: number, z: number, tilt = 0): Mesh {
  const mesh = new Mesh(geometry, material);
  mesh.position.set(0, y, z);
  mesh.rotation.x = tilt;
  return mesh;
}

function box(width: number, height: number, length: number): BufferGeometry {
  return new RoundedBoxGeometry(width, height, length, 1, Math.min(width, height) / 5);
}

function tube(radius: number, length: number): BufferGeometry {
  return new CylinderGeometry(radius, radius, length, 10).rotateX(Math.PI / 2);
}

const GUNS: Record<GunName, Group> = {
  rifle: new Group().add(
      part(box(0.056, 0.075, 0.3), STEEL, 0, -0.02),
      part(box(0.062, 0.066, 0.24), SHELL, 0.006, -0.28),
      part(box(0.065, 0.069, 0.025), ORANGE, 0.006, -0.36),
      part(box(0.059, 0.014, 0.17), ORANGE, 0.004, -0.04),
      part(box(0.022, 0.012, 0.42), STEEL, 0.044, -0.15),
      part(box(0.03, 0.026, 0.02), STEEL, 0.058, 0.02),
      part(box(0.008, 0.034, 0.014), ORANGE, 0.062, -0.35),
      part(tube(0.011, 0.14), STEEL, 0.012, -0.45),
      part(tube(0.017, 0.05), STEEL, 0.012, -0.53),
      part(box(0.036, 0.15, 0.065), STEEL, -0.1, -0.11, 0.2),
      part(box(0.036, 0.11, 0.045), STEEL, -0.08, 0.07, -0.35),
      part(box(0.044, 0.08, 0.2), SHELL, -0.012, 0.22)),
  shotgun: new Group().add(
      part(box(0.06, 0.08, 0.26), STEEL, 0, 0),
      part(box(0.063, 0.02, 0.09), ORANGE, 0.008, -0.04),
      part(tube(0.02, 0.44), STEEL, 0.016, -0.34),
      part(tube(0.015, 0.38), SHELL, -0.022, -0.31),
      part(box(0.066, 0.055, 0.17), WOOD, -0.022, -0.28),
      part(box(0.008, 0.016, 0.012), ORANGE, 0.042, -0.53),
      part(box(0.048, 0.085, 0.26), WOOD, -0.035, 0.23, 0.2)),
};

/** Copies share their geometry and materials. */
export function buildGun(name: GunName): Group {
  return GUNS[name].clone();
}

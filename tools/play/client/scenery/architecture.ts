// The level's blocks, painted, and a skyline that is only for show.
import {
  BoxGeometry, CanvasTexture, Group, MathUtils, Mesh, MeshLambertMaterial, PlaneGeometry, RepeatWrapping,
  SRGBColorSpace, Texture,
} from 'three';

import {type Block, BLOCKS, HALF_SIZE, type Surface, TRACK} from '../../common/arena.js';

type Painter = (pen: CanvasRenderingContext2D) => void;

const TILE = 256;

function texture(paint: Painter, width = TILE, height = TILE): CanvasTexture {
  const canvas = Object.assign(document.createElement('canvas'), {width, height});
  const pen = canvas.getContext('2d');
  if (pen) paint(pen);
  const made = new CanvasTexture(canvas);
  made.wrapS = RepeatWrapping;
  made.wrapT = RepeatWrapping;
  made.colorSpace = SRGBColorSpace;
  return made;
}

function fill(pen: CanvasRenderingContext2D, color: string, x = 0, y = 0, width = TILE, height = TILE): void {
  pen.fillStyle = color;
  pen.fillRect(x, y, width, height);
}

function panels(pen: CanvasRenderingContext2D, color: string, seam: string): void {
  fill(pen, seam);
  fill(pen, color, 1, 1, TILE - 2, TILE - 2);
  for (let speck = 0; speck < 500; speck += 1) {
    fill(pen, speck % 2 ? '#ffffff0a' : '#0000000a', Math.random() * TILE, Math.random() * TILE, 5, 5);
  }
}

/** Each with the metres that a tile covers across and up. 0 stretches it over the face. */
const PAINTS: Record<Surface, {across: number; up: number; paint: Painter}> = {
  floor: {across: 3, up: 3, paint: (pen) => {
    panels(pen, '#939aa3', '#6a717c');
    fill(pen, '#00000012', 0, 0, TILE / 2, TILE / 2);
    fill(pen, '#00000012', TILE / 2, TILE / 2, TILE / 2, TILE / 2);
  }},
  wall: {across: 4, up: 0, paint: (pen) => {
    panels(pen, '#4a6d9b', '#334c6e');
    fill(pen, '#d9dde3', 0, 0, TILE, 16);
    fill(pen, '#ff9f1c', 0, 22, TILE, 5);
    fill(pen, '#334c6e', 0, TILE - 18, TILE, 18);
  }},
  pillar: {across: 0, up: 0, paint: (pen) => {
    panels(pen, '#d8d5cf', '#a5a29c');
    fill(pen, '#4a6d9b', 0, TILE - 44, TILE, 44);
    fill(pen, '#ff9f1c', 0, TILE - 52, TILE, 5);
    fill(pen, '#4a6d9b', 0, 0, TILE, 12);
  }},
  crate: {across: 0, up: 0, paint: (pen) => {
    fill(pen, '#9a5a22');
    fill(pen, '#dc9138', 18, 18, TILE - 36, TILE - 36);
    for (let x = 40; x < TILE - 40; x += 32) fill(pen, '#bf7628', x, 36, 14, TILE - 72);
  }},
  barrier: {across: 1, up: 0, paint: (pen) => {
    panels(pen, '#c4c2bd', '#a5a29c');
    fill(pen, '#22262e', 0, 24, TILE, 56);
    for (let x = 0; x < TILE; x += TILE / 2) fill(pen, '#ffc93c', x, 24, TILE / 4, 56);
  }},
};

function buildBlock({surface, center, halfExtents}: Block, material: MeshLambertMaterial): Mesh {
  const [width, height, depth] = [2 * halfExtents.x, 2 * halfExtents.y, 2 * halfExtents.z];
  const geometry = new BoxGeometry(width, height, depth);
  const {across, up} = PAINTS[surface];
  // A box has four corners for each face: two faces across X, two across Y, and two across Z.
  const faces = [{u: depth, v: height}, {u: width, v: depth}, {u: width, v: height}];
  const uv = geometry.getAttribute('uv');
  for (let corner = 0; corner < uv.count; corner += 1) {
    const {u, v} = faces[Math.floor(corner / 8)] ?? {u: 1, v: 1};
    uv.setXY(corner, uv.getX(corner) * (across ? u / across : 1), uv.getY(corner) * (up ? v / up : 1));
  }
  const mesh = new Mesh(geometry, material);
  mesh.position.copy(center);
  mesh.castShadow = surface !== 'floor';
  mesh.receiveShadow = true;
  return mesh;
}

function buildDecal(width: number, height: number, map: CanvasTexture): Mesh {
  const material = new MeshLambertMaterial({map, transparent: true, polygonOffset: true, polygonOffsetFactor: -2});
  return Object.assign(new Mesh(new PlaneGeometry(width, height), material), {receiveShadow: true, renderOrder: -1});
}

export function buildArena(isPlain: boolean): Group {
  Texture.DEFAULT_ANISOTROPY = isPlain ? 1 : 8;
  const materials = new Map(Object.entries(PAINTS).map(([surface, {paint}]) =>
    [surface, new MeshLambertMaterial({map: texture(paint)})]));
  const arena = new Group();
  for (const block of BLOCKS) arena.add(buildBlock(block, materials.get(block.surface) ?? new MeshLambertMaterial()));

  const track = buildDecal(2 * TRACK.halfLength + 4, 2.6, texture((pen) => {
    fill(pen, '#b5482f');
    for (const y of [8, TILE - 20]) fill(pen, '#f2ece2', 0, y, TILE, 12);
  }));
  track.rotation.x = -Math.PI / 2;
  track.position.set(0, 0.005, TRACK.z);
  const sign = buildDecal(11, 1.375, texture((pen) => {
    Object.assign(pen, {font: '800 112px system-ui, sans-serif', letterSpacing: '26px', textAlign: 'center'});
    pen.fillStyle = '#ffffffb0';
    pen.fillText('HINDSIGHT', 525, 105, 1000);
  }, 1024, 128));
  sign.position.set(0, 2.75, 0.005 - HALF_SIZE);
  return arena.add(track, sign);
}

export function buildSkyline(): Group {
  const towers = 46;
  const material = new MeshLambertMaterial({color: 0x6f86ad});
  const skyline = new Group();
  for (let index = 0; index < towers; index += 1) {
    const random = (salt: number): number => MathUtils.seededRandom(index * 7 + salt);
    const height = 14 + 30 * random(1) ** 2;
    const tower = new Mesh(new BoxGeometry(8 + 8 * random(2), height, 8 + 8 * random(3)), material);
    tower.position.setFromCylindricalCoords(85 + 55 * random(4), 2 * Math.PI * index / towers, height / 2);
    skyline.add(tower);
  }
  return skyline;
}

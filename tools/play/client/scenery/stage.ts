import {
  ACESFilmicToneMapping, BackSide, Color, DirectionalLight, Float32BufferAttribute, Fog, HemisphereLight, MathUtils,
  Mesh, MeshBasicMaterial, PerspectiveCamera, Scene, SphereGeometry, WebGLRenderer,
} from 'three';

import {HALF_SIZE} from '../../common/arena.js';
import {buildArena, buildSkyline} from './architecture.js';

const HORIZON = new Color(0xffd9b0);
const ZENITH = new Color(0x2f6fd0);

function buildSky(): Mesh {
  const geometry = new SphereGeometry(250, 16, 32);
  const {position} = geometry.attributes;
  const colors: number[] = [];
  for (let index = 0; position && index < position.count; index += 1) {
    const share = MathUtils.clamp(position.getY(index) / 130, 0, 1) ** 0.6;
    colors.push(...HORIZON.clone().lerp(ZENITH, share).toArray());
  }
  geometry.setAttribute('color', new Float32BufferAttribute(colors, 3));
  return new Mesh(geometry, new MeshBasicMaterial({vertexColors: true, side: BackSide, fog: false, toneMapped: false}));
}

function buildSun(): DirectionalLight {
  const sun = new DirectionalLight(0xffe3bf, 3.2);
  const reach = 1.5 * HALF_SIZE;
  sun.position.set(-26, 24, 18);
  sun.castShadow = true;
  sun.shadow.mapSize.setScalar(2048);
  sun.shadow.normalBias = 0.04;
  Object.assign(sun.shadow.camera, {left: -reach, right: reach, top: reach, bottom: -reach, far: 90});
  return sun;
}

/** The renderer, the camera, the light and the sky. */
export class Stage {
  readonly scene = new Scene();
  readonly camera = new PerspectiveCamera(65, 1, 0.05, 400);
  private readonly renderer: WebGLRenderer;

  /** `isPlain` leaves out what is slow with no graphics card. */
  constructor(readonly canvas: HTMLCanvasElement, isPlain: boolean) {
    const {scene, camera} = this;
    this.renderer = new WebGLRenderer({canvas, antialias: !isPlain});
    this.renderer.setPixelRatio(isPlain ? 0.5 : Math.min(devicePixelRatio, 2));
    this.renderer.shadowMap.enabled = !isPlain;
    this.renderer.toneMapping = ACESFilmicToneMapping;
    scene.background = HORIZON;
    scene.fog = new Fog(0xe6cdbd, 30, 190);
    scene.add(camera, buildSun(), new HemisphereLight(0xc6dcff, 0xb09a86, 2), buildArena(isPlain));
    if (!isPlain) scene.add(buildSky(), buildSkyline());

    const fitWindow = (): void => {
      this.renderer.setSize(innerWidth, innerHeight, false);
      camera.aspect = innerWidth / innerHeight;
      camera.updateProjectionMatrix();
    };
    addEventListener('resize', fitWindow);
    fitWindow();
  }

  run(update: (nowMs: number, elapsedMs: number) => void): void {
    let lastMs = performance.now();
    this.renderer.setAnimationLoop(() => {
      const nowMs = performance.now();
      update(nowMs, nowMs - lastMs);
      lastMs = nowMs;
      this.renderer.render(this.scene, this.camera);
    });
  }
}

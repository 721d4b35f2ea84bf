// A lit scene on the page's canvas, with a camera that orbits. It draws only when something has changed.
/* exported createRenderer, Viewport */
'use strict';

/** @typedef {{position: THREE.Vector3, target: THREE.Vector3, fov: number}} CameraPose */

/** @returns {THREE.WebGLRenderer | undefined} Nothing where the browser has no WebGL. */
function createRenderer() {
  const canvas = byId('canvas', HTMLCanvasElement);
  // The buffer is kept so that the picture can be copied out of the canvas.
  const context = canvas.getContext('webgl', {
    alpha: false, antialias: true, stencil: true, preserveDrawingBuffer: true,
  });
  return context ? new THREE.WebGLRenderer({canvas, context}) : undefined;
}

class Viewport {
  /** Y is up. */
  scene = new THREE.Scene();
  camera = new THREE.PerspectiveCamera();
  controls;
  /** In CSS pixels. */
  height = 1;
  #stage = byId('stage', HTMLElement);
  #pending = false;
  #renderer;
  #draw;

  /**
   * @param {THREE.WebGLRenderer} renderer
   * @param {() => void} draw Calls `render`, with whatever must go before and after. It is never called at once.
   */
  constructor(renderer, draw) {
    this.#renderer = renderer;
    this.#draw = draw;

    // The lamp rides on the camera, so that no side of a body is ever dark.
    const lamp = new THREE.DirectionalLight(0xffffff, 0.55);
    lamp.position.set(-0.5, 0.7, 1);
    this.camera.add(lamp, lamp.target);
    this.scene.add(this.camera, new THREE.HemisphereLight(0xffffff, 0x505050, 0.55));
    this.scene.background = themeColor('stage');

    this.controls = new THREE.OrbitControls(this.camera, renderer.domElement);
    this.controls.enableKeys = false;
    this.controls.screenSpacePanning = true;
    this.controls.addEventListener('change', () => this.redraw());
    renderer.domElement.addEventListener('webglcontextrestored', () => this.redraw());
    new ResizeObserver(() => this.#resize()).observe(this.#stage);
    this.#resize();
  }

  /** @param {CameraPose} pose */
  look({position, target, fov}) {
    this.camera.position.copy(position);
    this.camera.fov = fov;
    this.controls.target.copy(target);
    this.controls.update();
    this.redraw();
  }

  /** Asks for one drawing before the next frame, however often it is called. */
  redraw() {
    if (this.#pending) return;
    this.#pending = true;
    requestAnimationFrame(() => {
      this.#pending = false;
      this.#draw();
    });
  }

  render() {
    const distance = this.camera.position.distanceTo(this.controls.target);
    this.camera.near = distance / 100;
    this.camera.far = 1000 + 10 * distance;
    this.camera.updateProjectionMatrix();
    this.#renderer.render(this.scene, this.camera);
  }

  #resize() {
    const width = this.#stage.clientWidth || 1;
    this.height = this.#stage.clientHeight || 1;
    this.#renderer.setPixelRatio(devicePixelRatio);
    this.#renderer.setSize(width, this.height, false);
    this.camera.aspect = width / this.height;
    this.redraw();
  }
}

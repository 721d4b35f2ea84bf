// The 3D view: its camera, its controls and its captions. It draws only when something has changed.
/* exported View */
'use strict';

class View {
  #stage = byId('stage', HTMLElement);
  #buttons = [...byId('presets', HTMLElement).querySelectorAll('button')];
  #shooterBox = byId('show-shooter', HTMLInputElement);
  #scene = new THREE.Scene();
  #camera = new THREE.PerspectiveCamera();
  #mirror = new THREE.Group();
  /** Turns the game's units and axes into metres with Y up. */
  #world = new THREE.Group();
  #preset = 'target';
  #pending = false;
  #renderer;
  #controls;
  #level;
  #model;

  /**
   * @param {Inspection} inspection
   * @returns {View | undefined} Nothing where the browser has no WebGL.
   */
  static create(inspection) {
    const canvas = byId('canvas', HTMLCanvasElement);
    // The buffer is kept so that the picture can be copied out of the canvas.
    const context = canvas.getContext('webgl', {
      alpha: false, antialias: true, stencil: true, preserveDrawingBuffer: true,
    });
    return context ? new View(inspection, new THREE.WebGLRenderer({canvas, context})) : undefined;
  }

  /**
   * @param {Inspection} inspection
   * @param {THREE.WebGLRenderer} renderer
   */
  constructor(inspection, renderer) {
    this.#renderer = renderer;
    const unitsPerMeter = inspection.unitsPerMeter || 1;
    const up = toVector(inspection.up);
    if (up.lengthSq() === 0) up.z = 1;
    this.#world.quaternion.setFromUnitVectors(up.normalize(), new THREE.Vector3(0, 1, 0));
    this.#world.scale.setScalar(1 / unitsPerMeter);
    this.#level = new LevelModel(inspection.level ?? {}, unitsPerMeter);
    this.#model = new ShotModel(inspection);
    this.#mirror.add(this.#world.add(this.#level.group, this.#model.group));

    // The lamp rides on the camera, so that no side of a body is ever dark.
    const lamp = new THREE.DirectionalLight(0xffffff, 0.55);
    lamp.position.set(-0.5, 0.7, 1);
    this.#camera.add(lamp, lamp.target);
    this.#scene.add(this.#mirror, this.#camera, new THREE.HemisphereLight(0xffffff, 0x505050, 0.55));
    this.#scene.background = themeColor('stage');

    this.#controls = new THREE.OrbitControls(this.#camera, renderer.domElement);
    this.#controls.enableKeys = false;
    this.#controls.screenSpacePanning = true;
    this.#controls.addEventListener('change', () => this.#redraw());
    this.#listen();
    this.#resize();
  }

  /**
   * @param {Shot} shot
   * @returns {boolean} Whether there is anything to see.
   */
  show(shot) {
    this.#model.show(shot);
    this.#level.centerOn(toVector(shot.origin));
    this.#look(this.#preset);
    return this.#model.whole.length > 0;
  }

  /** @param {number} timeUs */
  scrub(timeUs) {
    this.#model.scrub(timeUs);
    this.#redraw();
  }

  /**
   * @param {string} key
   * @returns {boolean} Whether the key is a camera's.
   */
  press(key) {
    const button = this.#buttons[Number(key) - 1];
    button?.click();
    return !!button;
  }

  #listen() {
    for (const button of this.#buttons) button.addEventListener('click', () => this.#look(button.dataset.camera ?? ''));
    /** @type {Record<string, THREE.Object3D>} */
    const layers = {...this.#model.layers, level: this.#level.group};
    for (const box of byId('legend', HTMLElement).querySelectorAll('input')) {
      box.addEventListener('change', () => {
        if (box.dataset.layer) layers[box.dataset.layer].visible = box.checked;
        this.#redraw();
      });
    }
    // A recording does not say which hand its axes are.
    const mirror = byId('mirror', HTMLButtonElement);
    mirror.addEventListener('click', () => {
      this.#mirror.scale.x *= -1;
      mirror.setAttribute('aria-pressed', String(this.#mirror.scale.x < 0));
      this.#look(this.#preset);
    });
    this.#renderer.domElement.addEventListener('webglcontextrestored', () => this.#redraw());
    new ResizeObserver(() => this.#resize()).observe(this.#stage);
  }

  #resize() {
    const [width, height] = [this.#stage.clientWidth || 1, this.#stage.clientHeight || 1];
    this.#renderer.setPixelRatio(devicePixelRatio);
    this.#renderer.setSize(width, height, false);
    this.#camera.aspect = width / height;
    Pen.screen.viewHeight.value = height;
    Pen.screen.pixelRatio.value = devicePixelRatio;
    this.#redraw();
  }

  /** @param {THREE.Vector3[]} points */
  #inScene(points) {
    return points.map((point) => this.#world.localToWorld(point.clone()));
  }

  /** @param {string} preset */
  #look(preset) {
    this.#preset = preset;
    for (const button of this.#buttons) button.setAttribute('aria-pressed', String(button.dataset.camera === preset));
    this.#mirror.updateMatrixWorld(true);
    const {subject, whole, drift, lacks} = this.#model;
    const usable = (preset === 'eye' ? lacks.eye : lacks.target) ? 'overview' : preset;
    const {position, target, fov} = cameraPreset(
        usable, this.#inScene(subject), this.#inScene(whole), this.#inScene([drift])[0], this.#camera.aspect);
    this.#camera.position.copy(position);
    this.#camera.fov = fov;
    this.#controls.target.copy(target);
    this.#controls.update();
    this.#redraw();
  }

  #redraw() {
    if (this.#pending) return;
    this.#pending = true;
    requestAnimationFrame(() => {
      this.#pending = false;
      this.#draw();
    });
  }

  #draw() {
    const camera = this.#camera;
    const distance = camera.position.distanceTo(this.#controls.target);
    camera.near = distance / 100;
    camera.far = 1000 + 10 * distance;
    camera.updateProjectionMatrix();
    // From the eye, the shooter's own head and arms would fill the view.
    this.#model.shooter.visible = this.#shooterBox.checked && camera.position.length() > 0.8;
    this.#renderer.render(this.#scene, camera);
    byId('labels', HTMLElement).replaceChildren(...this.#model.captions.map((caption) => this.#caption(caption)));
  }

  /** @param {Caption} caption */
  #caption({text, color, around, owner}) {
    if (around.length === 0 || !owner.visible) return '';
    const box = new THREE.Box3().setFromPoints(this.#inScene(around));
    const {x, y, z} = box.getCenter(new THREE.Vector3()).setY(box.max.y).project(this.#camera);
    if (Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) > 1) return '';
    const label = element('span', {class: color}, text);
    label.style.left = `${50 + 50 * x}%`;
    label.style.top = `${50 - 50 * y}%`;
    return label;
  }
}

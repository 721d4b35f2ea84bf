// The 3D view of a shot: its camera's presets, its layers and its captions.
/* exported View */
'use strict';

/** @typedef {{onMove: () => void, onMirror: () => void}} ViewListeners */

class View {
  #buttons = [...byId('presets', HTMLElement).querySelectorAll('button')];
  #shooterBox = byId('show-shooter', HTMLInputElement);
  #mirror = new THREE.Group();
  /** Turns the game's units and axes into metres with Y up. */
  #world = new THREE.Group();
  #preset = 'target';
  /** Whether the user has moved the camera since the last preset. */
  #isFree = false;
  /** @type {Shot | undefined} */
  #shot;
  #timeUs = 0;
  #isLeftHanded;
  #listeners;
  #viewport;
  #level;
  #model;

  /**
   * @param {Inspection} inspection
   * @param {ViewListeners} listeners
   * @returns {View | undefined} Nothing where the browser has no WebGL.
   */
  static create(inspection, listeners) {
    const renderer = createRenderer();
    return renderer && new View(inspection, renderer, listeners);
  }

  /**
   * @param {Inspection} inspection
   * @param {THREE.WebGLRenderer} renderer
   * @param {ViewListeners} listeners
   */
  constructor(inspection, renderer, listeners) {
    this.#listeners = listeners;
    this.#isLeftHanded = !!inspection.leftHanded;
    this.#viewport = new Viewport(renderer, () => this.#draw());
    const unitsPerMeter = inspection.unitsPerMeter || 1;
    const up = toVector(inspection.up);
    if (up.lengthSq() === 0) up.z = 1;
    this.#world.quaternion.setFromUnitVectors(up.normalize(), new THREE.Vector3(0, 1, 0));
    this.#world.scale.setScalar(1 / unitsPerMeter);
    this.#level = new LevelModel(inspection.level ?? {}, unitsPerMeter);
    this.#model = new ShotModel(inspection);
    this.#mirror.add(this.#world.add(this.#level.group, this.#model.group));
    this.#viewport.scene.add(this.#mirror);
    byId('mesh-entry', HTMLElement).hidden = !inspection.skins?.length;
    this.#setMirrored(this.#isLeftHanded);
    this.#listen();
  }

  get isMirrored() {
    return this.#mirror.scale.x < 0;
  }

  /** For a link: what differs from how a shot first shows. */
  settings() {
    const {camera, controls} = this.#viewport;
    const numbers = [...camera.position.toArray(), ...controls.target.toArray(), camera.fov];
    const preset = this.#preset === 'target' ? undefined : this.#preset;
    return {
      camera: this.#isFree ? numbers.map((number) => formatNumber(number)).join(',') : preset,
      mirror: this.isMirrored === this.#isLeftHanded ? undefined : '1',
    };
  }

  /** @param {URLSearchParams} settings */
  restore(settings) {
    this.#setMirrored(this.#isLeftHanded !== settings.has('mirror'));
    this.#listeners.onMirror();
    const camera = settings.get('camera') ?? '';
    this.#look(this.#buttons.some((button) => button.dataset.camera === camera) ? camera : 'target');
    const numbers = camera.split(',').map(Number);
    if (numbers.length !== 7 || !numbers.every(Number.isFinite)) return;
    const [position, target] = [0, 3].map((at) => new THREE.Vector3().fromArray(numbers, at));
    this.#viewport.look({position, target, fov: THREE.Math.clamp(numbers[6], 0.1, 120)});
    this.#letGo();
  }

  /**
   * @param {Shot} shot
   * @returns {boolean} Whether there is anything to see.
   */
  show(shot) {
    this.#shot = shot;
    byId('asked-entry', HTMLElement).hidden = shot.askedUs === undefined;
    byId('seen-name', HTMLElement).textContent = wasClamped(shot) ? 'As it was judged' : 'As the shooter saw it';
    this.#model.show(shot);
    this.#level.centerOn(toVector(shot.origin));
    this.#look(this.#preset);
    return this.#model.whole.length > 0;
  }

  /** @param {number} timeUs */
  scrub(timeUs) {
    this.#timeUs = timeUs;
    this.#model.scrub(timeUs);
    this.#viewport.redraw();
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
        this.#viewport.redraw();
      });
    }
    const meshBox = byId('show-mesh', HTMLInputElement);
    meshBox.addEventListener('change', () => {
      this.#model.showsMeshes = meshBox.checked;
      if (this.#shot) this.#model.show(this.#shot);
      this.scrub(this.#timeUs);
    });
    // A recording does not always show which hand its axes are.
    byId('mirror', HTMLButtonElement).addEventListener('click', () => {
      this.#setMirrored(!this.isMirrored);
      this.#look(this.#preset);
      this.#listeners.onMirror();
    });
    this.#viewport.controls.addEventListener('end', () => this.#letGo());
  }

  /** @param {boolean} isMirrored */
  #setMirrored(isMirrored) {
    this.#mirror.scale.x = isMirrored ? -1 : 1;
    setPressed(byId('mirror', HTMLButtonElement), isMirrored);
  }

  #letGo() {
    this.#isFree = true;
    for (const button of this.#buttons) setPressed(button, false);
    this.#listeners.onMove();
  }

  /** @param {THREE.Vector3[]} points */
  #inScene(points) {
    return points.map((point) => this.#world.localToWorld(point.clone()));
  }

  /** @param {string} preset */
  #look(preset) {
    this.#preset = preset;
    this.#isFree = false;
    this.#listeners.onMove();
    for (const button of this.#buttons) setPressed(button, button.dataset.camera === preset);
    this.#mirror.updateMatrixWorld(true);
    const {subject, whole, drift, lacks, isSwing} = this.#model;
    const usable = (preset === 'eye' ? lacks.eye : lacks.target) ? 'overview' : preset;
    const {aspect} = this.#viewport.camera;
    const [sceneDrift] = this.#inScene([drift]);
    const shot = {subject: this.#inScene(subject), whole: this.#inScene(whole), drift: sceneDrift, isSwing};
    this.#viewport.look(cameraPreset(usable, shot, aspect));
  }

  #draw() {
    const {camera, height} = this.#viewport;
    Pen.screen.viewHeight.value = height;
    Pen.screen.pixelRatio.value = devicePixelRatio;
    // From the eye, the shooter's own head and arms would fill the view.
    this.#model.shooter.visible = this.#shooterBox.checked && camera.position.length() > 0.8;
    this.#viewport.render();
    byId('labels', HTMLElement).replaceChildren(...this.#model.captions.map((caption) => this.#caption(caption)));
  }

  /** @param {Caption} caption */
  #caption({text, color, around, owner}) {
    if (around.length === 0 || !owner.visible) return '';
    const box = new THREE.Box3().setFromPoints(this.#inScene(around));
    const {x, y, z} = box.getCenter(new THREE.Vector3()).setY(box.max.y).project(this.#viewport.camera);
    if (Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) > 1) return '';
    const label = element('span', {class: color}, text);
    label.style.left = `${50 + 50 * x}%`;
    label.style.top = `${50 - 50 * y}%`;
    return label;
  }
}

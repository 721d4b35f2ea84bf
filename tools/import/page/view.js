// The 3D view of the character, and the buttons and checkboxes that lie over it.
/* exported View */
'use strict';

/** A press that moves farther than this many pixels is an orbit, and not a click. */
const CLICK_SLACK = 4;

class View {
  #presets = [...byId('presets', HTMLElement).querySelectorAll('button')];
  #layerBoxes = [...byId('layers', HTMLElement).querySelectorAll('input')];
  #gaps = byId('gaps', HTMLButtonElement);
  /** Scales the character to a size of 1, so that the camera need not know the game's units. */
  #world = new THREE.Group();
  /** @type {string | undefined} Unset once the user has moved the camera, which then stays where it was put. */
  #preset = 'angle';
  /** @type {number | undefined} */
  #highlighted;
  /** @type {Motion | undefined} */
  #motion;
  #time = 0;
  #bounds;
  #model;
  #viewport;

  /**
   * @param {THREE.WebGLRenderer} renderer
   * @param {CharacterModel} model
   */
  constructor(renderer, model) {
    this.#viewport = new Viewport(renderer, () => this.#draw());
    this.#model = model;
    this.#bounds = model.rest;
    const {grid, cell} = groundGrid(model.rest, model.size);
    byId('scale', HTMLElement).textContent = `Grid ${formatSize(cell)}`;
    this.#world.scale.setScalar(1 / model.size);
    this.#viewport.scene.add(this.#world.add(grid, model.group));
    this.#listen();
  }

  /**
   * @param {Motion} motion
   * @param {number} time
   */
  show(motion, time) {
    if (motion !== this.#motion) {
      this.#bounds = this.#model.boundsOver(motion);
      this.#frame();
    }
    this.#motion = motion;
    this.#time = time;
    this.#viewport.redraw();
  }

  /** @param {number | undefined} hitbox */
  highlight(hitbox) {
    this.#highlighted = hitbox;
    this.#viewport.redraw();
  }

  /** @param {{view: string, gaps: boolean, hide: string[]}} state */
  restore({view, gaps, hide}) {
    for (const box of this.#layerBoxes) box.checked = !hide.includes(box.dataset.layer ?? '');
    this.#showGaps(gaps);
    this.#usePreset(view);
  }

  /**
   * @param {string} key
   * @returns {boolean} Whether the key is the view's.
   */
  press(key) {
    const button = key.toLowerCase() === 'g' ? this.#gaps : this.#presets[Number(key) - 1];
    button?.click();
    return !!button;
  }

  /**
   * Reports the hitbox under the pointer, by its index.
   * @param {(hitbox: number | undefined) => void} hover
   * @param {(hitbox: number | undefined) => void} click
   */
  onPoint(hover, click) {
    const canvas = byId('canvas', HTMLCanvasElement);
    /** @param {MouseEvent} event */
    const pick = ({offsetX, offsetY}) => {
      const ray = new THREE.Raycaster();
      const point = {x: 2 * offsetX / canvas.clientWidth - 1, y: 1 - 2 * offsetY / canvas.clientHeight};
      ray.setFromCamera(point, this.#viewport.camera);
      return this.#model.pick(ray);
    };
    let pressed = {x: 0, y: 0};
    canvas.addEventListener('pointerdown', ({x, y}) => pressed = {x, y});
    canvas.addEventListener('pointermove', (event) => hover(event.buttons ? undefined : pick(event)));
    canvas.addEventListener('pointerleave', () => hover(undefined));
    canvas.addEventListener('click', (event) => {
      if (Math.hypot(event.x - pressed.x, event.y - pressed.y) <= CLICK_SLACK) click(pick(event));
    });
  }

  #listen() {
    for (const button of this.#presets) button.addEventListener('click', () => this.#usePreset(button.dataset.camera));
    for (const box of this.#layerBoxes) box.addEventListener('change', () => this.#viewport.redraw());
    this.#gaps.addEventListener('click', () => this.#showGaps(!isPressed(this.#gaps)));
    // The data does not say which hand its axes are.
    const mirror = byId('mirror', HTMLButtonElement);
    mirror.addEventListener('click', () => {
      this.#world.scale.x *= -1;
      setPressed(mirror, this.#world.scale.x < 0);
      this.#frame();
    });
    new ResizeObserver(() => this.#frame()).observe(byId('stage', HTMLElement));
    // A preset moves the camera too, so only a change during a gesture is the user's.
    const {controls} = this.#viewport;
    const release = () => this.#usePreset(undefined);
    controls.addEventListener('start', () => controls.addEventListener('change', release));
    controls.addEventListener('end', () => controls.removeEventListener('change', release));
  }

  /** @param {boolean} on */
  #showGaps(on) {
    setPressed(this.#gaps, on);
    byId('zones', HTMLElement).hidden = on;
    byId('gap-key', HTMLElement).hidden = !on;
    this.#viewport.redraw();
  }

  /** @param {string | undefined} name */
  #usePreset(name) {
    this.#preset = name;
    for (const button of this.#presets) setPressed(button, button.dataset.camera === name);
    this.#frame();
  }

  #frame() {
    const preset = CAMERA_PRESETS.get(this.#preset ?? '');
    this.#world.updateMatrix();
    const box = this.#bounds.clone().applyMatrix4(this.#world.matrix);
    if (preset) this.#viewport.look(cameraPreset(preset, box, this.#viewport.camera.aspect));
    this.#viewport.redraw();
  }

  #draw() {
    for (const [name, layer] of Object.entries(this.#model.layers)) {
      layer.visible = this.#layerBoxes.some((box) => box.dataset.layer === name && box.checked);
    }
    if (this.#motion) this.#model.pose(this.#motion.poseAt(this.#time));
    this.#model.paint(isPressed(this.#gaps) ? 'gaps' : 'zones', this.#highlighted);
    this.#viewport.render();
  }
}

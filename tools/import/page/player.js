// The clock of the clip on show: play and pause, the scrubber and the speed. A clip loops.
/* exported Player */
'use strict';

/** How far an arrow key moves, in seconds. */
const KEY_STEP = 1 / 30;

class Player {
  #button = byId('play', HTMLButtonElement);
  #slider = byId('slider', HTMLInputElement);
  #speed = byId('speed', HTMLSelectElement);
  #motion = new Motion({});
  #time = 0;
  /** Outlasts a change of clip, so that stepping through the list plays each in turn. */
  #playing = false;
  #frameRequest = 0;
  #onChange;

  /** @param {(motion: Motion, time: number) => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    this.#button.addEventListener('click', () => this.setPlaying(!this.#playing));
    this.#slider.addEventListener('input', () => this.pauseAt(this.#slider.valueAsNumber));
  }

  /** @param {Clip} clip */
  load(clip) {
    this.#motion = new Motion(clip);
    this.#slider.max = String(this.#motion.duration);
    this.#slider.disabled = this.#button.disabled = this.#motion.duration === 0;
    this.#seek(0);
    this.setPlaying(this.#playing);
  }

  /** @param {boolean} playing */
  setPlaying(playing) {
    this.#playing = playing;
    const running = playing && this.#motion.duration > 0;
    this.#button.textContent = running ? 'Pause' : 'Play';
    cancelAnimationFrame(this.#frameRequest);
    if (running) this.#frameRequest = requestAnimationFrame((now) => this.#advance(now, now));
  }

  /** @param {number} time */
  pauseAt(time) {
    this.setPlaying(false);
    this.#seek(time);
  }

  /**
   * @param {string} key
   * @returns {boolean} Whether the key is the player's.
   */
  press(key) {
    if (key === ' ') this.#button.click();
    else if (key === 'ArrowLeft') this.pauseAt(this.#time - KEY_STEP);
    else if (key === 'ArrowRight') this.pauseAt(this.#time + KEY_STEP);
    else return false;
    return true;
  }

  /**
   * @param {number} lastMs
   * @param {number} nowMs
   */
  #advance(lastMs, nowMs) {
    this.#seek((this.#time + Number(this.#speed.value) * (nowMs - lastMs) / 1000) % this.#motion.duration);
    this.#frameRequest = requestAnimationFrame((nextMs) => this.#advance(nowMs, nextMs));
  }

  /** @param {number} time */
  #seek(time) {
    const {duration} = this.#motion;
    this.#time = THREE.Math.clamp(time, 0, duration);
    this.#slider.value = String(this.#time);
    byId('moment', HTMLElement).textContent = `${this.#time.toFixed(2)} / ${formatSeconds(duration)}`;
    this.#onChange(this.#motion, this.#time);
  }
}

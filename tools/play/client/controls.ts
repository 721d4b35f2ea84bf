import {MathUtils} from 'three';

import {type Input, wrapAngle} from '../common/movement.js';

const RADIANS_PER_COUNT = 0.002;
const STEEPEST_PITCH = 1.5;

/** The mouse and the keyboard. */
export class Controls {
  yaw = 0;
  pitch = 0;
  isTriggerDown = false;
  private readonly held = new Set<string>();
  /** By `KeyboardEvent.code`, with 'Trigger' for the mouse's button. */
  private readonly actions = new Map<string, () => void>();

  constructor(private readonly canvas: HTMLCanvasElement) {
    canvas.addEventListener('click', () => {
      // A browser refuses for a moment after Esc.
      if (!this.isPlaying) Promise.resolve(canvas.requestPointerLock()).catch(() => undefined);
    });
    document.addEventListener('pointerlockchange', () => {
      document.body.classList.toggle('playing', this.isPlaying);
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
      this.held.clear();
      this.isTriggerDown = false;
    });
    document.addEventListener('mousemove', ({movementX, movementY}) => {
      if (!this.isPlaying) return;
      this.yaw = wrapAngle(this.yaw - movementX * RADIANS_PER_COUNT);
      this.pitch = MathUtils.clamp(this.pitch - movementY * RADIANS_PER_COUNT, -STEEPEST_PITCH, STEEPEST_PITCH);
    });
    document.addEventListener('mousedown', ({button}) => {
      if (!this.isPlaying || button !== 0) return;
      this.isTriggerDown = true;
      this.actions.get('Trigger')?.();
    });
    document.addEventListener('mouseup', ({button}) => {
      if (button === 0) this.isTriggerDown = false;
    });
    document.addEventListener('keydown', ({code, repeat, ctrlKey, metaKey, altKey}) => {
      if (repeat || ctrlKey || metaKey || altKey) return;
      if (this.isPlaying) this.held.add(code);
      this.actions.get(code)?.();
    });
    document.addEventListener('keyup', ({code}) => this.held.delete(code));
  }

  get isPlaying(): boolean {
    return document.pointerLockElement === this.canvas;
  }

  get input(): Input {
    const isHeld = (...codes: string[]): number => Number(codes.some((code) => this.held.has(code)));
    return {
      forward: isHeld('KeyW', 'ArrowUp') - isHeld('KeyS', 'ArrowDown'),
      right: isHeld('KeyD', 'ArrowRight') - isHeld('KeyA', 'ArrowLeft'),
      jump: this.held.has('Space'),
      yaw: this.yaw,
      pitch: this.pitch,
    };
  }

  bind(code: string, action: () => void): void {
    this.actions.set(code, action);
  }
}

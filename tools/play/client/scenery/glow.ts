import {AdditiveBlending, CanvasTexture, NormalBlending, Sprite, SpriteMaterial} from 'three';

const SIZE = 64;

function softDisc(): CanvasTexture {
  const canvas = Object.assign(document.createElement('canvas'), {width: SIZE, height: SIZE});
  const pen = canvas.getContext('2d');
  if (pen) {
    const gradient = pen.createRadialGradient(SIZE / 2, SIZE / 2, 0, SIZE / 2, SIZE / 2, SIZE / 2);
    gradient.addColorStop(0.15, '#ffffffff');
    gradient.addColorStop(0.45, '#ffffff66');
    gradient.addColorStop(1, '#ffffff00');
    pen.fillStyle = gradient;
    pen.fillRect(0, 0, SIZE, SIZE);
  }
  return new CanvasTexture(canvas);
}

export const SOFT_DISC = softDisc();

/** A spot of light, or of smoke. It has a material of its own. */
export function buildGlow(color: number, size: number, isSmoke = false): Sprite {
  const blending = isSmoke ? NormalBlending : AdditiveBlending;
  const material = new SpriteMaterial({map: SOFT_DISC, color, blending, depthWrite: false, toneMapped: false});
  const sprite = new Sprite(material);
  sprite.scale.setScalar(size);
  return sprite;
}

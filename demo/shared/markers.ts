// The two ends of a route in a three.js scene. They differ in letter and shape, as in the garden.

import { CanvasTexture, Sprite, SpriteMaterial, SRGBColorSpace } from 'three';

export type End = 'start' | 'goal';

const LOOKS: Readonly<Record<End, { letter: string; colour: string; cornerRadius: number }>> = {
  start: { letter: 'S', colour: '#1c4fa1', cornerRadius: 28 },
  goal: { letter: 'G', colour: '#a8324a', cornerRadius: 10 },
};

/** A badge that faces the camera and lies over everything else. `size` is in world units. */
export function makeMarker(end: End, size: number): Sprite {
  const canvas: HTMLCanvasElement = document.createElement('canvas');
  canvas.width = 64;
  canvas.height = 64;
  const context: CanvasRenderingContext2D = canvas.getContext('2d') as CanvasRenderingContext2D;
  context.roundRect(4, 4, 56, 56, LOOKS[end].cornerRadius);
  context.fillStyle = LOOKS[end].colour;
  context.fill();
  context.strokeStyle = 'white';
  context.lineWidth = 5;
  context.stroke();
  context.fillStyle = 'white';
  context.font = '700 36px system-ui, sans-serif';
  context.textAlign = 'center';
  context.fillText(LOOKS[end].letter, 32, 45);

  const map: CanvasTexture = new CanvasTexture(canvas);
  map.colorSpace = SRGBColorSpace;
  const marker: Sprite = new Sprite(new SpriteMaterial({ map, depthTest: false }));
  marker.scale.setScalar(size);
  return marker;
}

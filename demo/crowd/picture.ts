// Draws the map and the agents.

import type { Cell, FlowField, TerrainArrays } from '@cranberry-forge/wayfinder';
import type { Agent } from './agents.js';
import { SIZE } from './terrain.js';

type Colour = readonly [number, number, number, number];

const WALL: Colour = [29, 61, 42, 255];
const MUD: readonly Colour[] = [
  [205, 176, 138, 255],
  [186, 154, 114, 255],
];
/** Bands of equal cost, like contour lines. */
const LAWN: readonly Colour[] = [
  [227, 237, 201, 255],
  [218, 231, 188, 255],
];
const CUT_OFF: Colour = [222, 219, 212, 255];
const BAND_COST: number = 12;

export class Picture {
  readonly #context: CanvasRenderingContext2D;
  readonly #ground: OffscreenCanvas = new OffscreenCanvas(SIZE.width, SIZE.height);

  constructor(canvas: HTMLCanvasElement) {
    this.#context = canvas.getContext('2d') as CanvasRenderingContext2D;
    this.#context.scale(canvas.width / SIZE.width, canvas.height / SIZE.height);
    this.#context.imageSmoothingEnabled = false;
  }

  setGround({ blocked, costs }: TerrainArrays, field: FlowField): void {
    const colourAt = (index: number): Colour => {
      const diagonal: number = (index % SIZE.width) + Math.floor(index / SIZE.width);
      if (blocked[index] === 1) return WALL;
      if (costs[index] > 1) return MUD[(diagonal >> 1) % 2];
      return field.costs[index] === Infinity
        ? CUT_OFF
        : LAWN[Math.floor(field.costs[index] / BAND_COST) % 2];
    };
    const image: ImageData = new ImageData(SIZE.width, SIZE.height);
    for (let index: number = 0; index < blocked.length; index++)
      image.data.set(colourAt(index), 4 * index);
    this.#ground.getContext('2d')?.putImageData(image, 0, 0);
  }

  draw(agents: Agent[], goal: Cell): void {
    const context: CanvasRenderingContext2D = this.#context;
    context.drawImage(this.#ground, 0, 0);
    context.fillStyle = '#1c4fa1';
    for (const { x, z, sway } of agents) context.fillRect(x + sway.x, z + sway.z, 0.9, 0.9);

    context.beginPath();
    context.arc(goal.x + 0.5, goal.z + 0.5, 3.5, 0, 2 * Math.PI);
    context.fillStyle = '#a8324a';
    context.strokeStyle = 'white';
    context.fill();
    context.stroke();
  }
}

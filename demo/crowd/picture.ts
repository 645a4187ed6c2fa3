// Draws the map and the units.

import type { Cell, Wayfinder } from '@cranberry-forge/wayfinder';
import { SIZE } from './terrain.js';
import { RADIUS, UNIT_COUNT, type Units } from './units.js';

/** Two opposite corners. */
export type Box = [Cell, Cell];

type Colour = readonly [number, number, number, number];

const WALL: Colour = [29, 61, 42, 255];
const MUD: readonly Colour[] = [
  [205, 176, 138, 255],
  [186, 154, 114, 255],
];
const LAWN: Colour = [227, 237, 201, 255];

/** A unit that walks is drawn longer, by the way that it goes in so many seconds. */
const STRIDE_SECONDS: number = 0.05;

export class Picture {
  readonly #context: CanvasRenderingContext2D;
  readonly #ground: OffscreenCanvas = new OffscreenCanvas(SIZE.width, SIZE.height);
  #drawn: { grid: Wayfinder; revision: number } | undefined;

  constructor(canvas: HTMLCanvasElement) {
    this.#context = canvas.getContext('2d') as CanvasRenderingContext2D;
    this.#context.scale(canvas.width / SIZE.width, canvas.height / SIZE.height);
    this.#context.imageSmoothingEnabled = false;
  }

  draw(grid: Wayfinder, units: Units, box: Box | undefined): void {
    const context: CanvasRenderingContext2D = this.#context;
    if (this.#drawn?.grid !== grid || this.#drawn.revision !== grid.revision) this.#setGround(grid);
    context.drawImage(this.#ground, 0, 0);
    const selected: Set<number> = new Set(units.selected);
    const others: number[] = [...Array(UNIT_COUNT).keys()].filter(
      (id: number): boolean => !selected.has(id),
    );
    this.#drawUnits(units, others, '#1c4fa1');
    this.#drawUnits(units, units.selected, '#d9600b');

    context.lineWidth = 0.3;
    if (box !== undefined) {
      const [one, other] = box;
      const [width, height] = [Math.abs(one.x - other.x) + 1, Math.abs(one.z - other.z) + 1];
      context.strokeRect(Math.min(one.x, other.x), Math.min(one.z, other.z), width, height);
    }
    if (units.goal !== undefined) {
      context.beginPath();
      context.arc(units.goal.x, units.goal.z, 1.2, 0, 2 * Math.PI);
      context.fillStyle = '#a8324a';
      context.strokeStyle = 'white';
      context.fill();
      context.stroke();
    }
  }

  #setGround(grid: Wayfinder): void {
    const { blocked, costs } = grid.terrain();
    const colourAt = (index: number): Colour => {
      const diagonal: number = (index % SIZE.width) + Math.floor(index / SIZE.width);
      if (blocked[index] === 1) return WALL;
      return costs[index] > 1 ? MUD[(diagonal >> 1) % 2] : LAWN;
    };
    const image: ImageData = new ImageData(SIZE.width, SIZE.height);
    for (let index: number = 0; index < blocked.length; index++)
      image.data.set(colourAt(index), 4 * index);
    this.#ground.getContext('2d')?.putImageData(image, 0, 0);
    this.#drawn = { grid, revision: grid.revision };
  }

  #drawUnits({ positions, velocities }: Units, ids: readonly number[], colour: string): void {
    const context: CanvasRenderingContext2D = this.#context;
    context.strokeStyle = colour;
    context.lineCap = 'round';
    context.lineWidth = 1.7 * RADIUS;
    for (const id of ids) {
      const [x, z] = [positions[3 * id], positions[3 * id + 2]];
      context.beginPath();
      context.moveTo(
        x - STRIDE_SECONDS * velocities[3 * id],
        z - STRIDE_SECONDS * velocities[3 * id + 2],
      );
      // A line of no length is not drawn.
      context.lineTo(x + 0.01, z);
      context.stroke();
    }
  }
}

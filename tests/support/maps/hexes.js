// A hex board by geometry alone: centres as Tiled lays them out, and neighbours by their distance.

import { importEntry } from '../package/consumer.js';

export const { HexGrid } = await importEntry('/hex');
export const LAYOUTS = ['odd-r', 'even-r', 'odd-q', 'even-q'];

const RADIUS = 1 / Math.sqrt(3);

export function cellsOf({ width, height }) {
  return Array.from({ length: width * height }, (_, index) => ({
    x: index % width,
    z: Math.floor(index / width),
  }));
}

/** In units of `cellSize`, from the origin. The cell may be off the board. */
export function centreOf(layout, { x, z }) {
  const shift = (line) => ((Math.abs(line) % 2 === 1) === layout.startsWith('odd') ? 0.5 : 0);
  return layout.endsWith('r')
    ? { x: x + 0.5 + shift(z), z: RADIUS * (1 + 1.5 * z) }
    : { x: RADIUS * (1 + 1.5 * x), z: z + 0.5 + shift(x) };
}

export function gapBetween(layout, one, other) {
  const [from, to] = [centreOf(layout, one), centreOf(layout, other)];
  return { x: to.x - from.x, z: to.z - from.z };
}

/** The six cells that touch one, on a board without end. They run clockwise on a screen, from the east. */
export function touching(layout, cell) {
  const around = [];
  for (let index = 0; index < 9; index++) {
    const other = { x: cell.x + (index % 3) - 1, z: cell.z + Math.floor(index / 3) - 1 };
    const { x, z } = gapBetween(layout, cell, other);
    const turns = (Math.atan2(z, x) / (2 * Math.PI) + 1.01) % 1;
    if (Math.abs(Math.hypot(x, z) - 1) < 1e-9) around[Math.floor(6 * turns)] = other;
  }
  return around;
}

/** The fewest steps: the farthest that the gap reaches across any of the three families of lines. */
export function stepsBetween(layout, one, other) {
  const { x, z } = gapBetween(layout, one, other);
  const first = layout.endsWith('r') ? Math.PI / 2 : 0;
  const across = (turn) => x * Math.cos(first + turn) + z * Math.sin(first + turn);
  const reaches = [0, 1, 2].map((third) => Math.abs(across((third * Math.PI) / 3)));
  return Math.round(Math.max(...reaches) / (1.5 * RADIUS));
}

// The board of squares as it begins: a ground floor, and below it in the same grid, the floor above.

import { type Cell, type EdgeEdit, Wayfinder } from '@cranberry-forge/wayfinder';
import { type Board, beside, cellsOf } from './board.js';

const SIZE: { width: number; height: number } = { width: 13, height: 12 };

/** The blocked row that parts the floors. */
export const GAP_ROW: number = 7;

const PILLARS: readonly Cell[] = [
  { x: 6, z: 1 },
  { x: 7, z: 3 },
  { x: 9, z: 10 },
];

/** The first cell of a run, the side of it that is closed, and how many cells the run has. */
type Run = [x: number, z: number, side: keyof typeof SIDES, length: number];

export const SIDES: Readonly<Record<'east' | 'south' | 'west' | 'north', Cell>> = {
  east: { x: 1, z: 0 },
  south: { x: 0, z: 1 },
  west: { x: -1, z: 0 },
  north: { x: 0, z: -1 },
};

const WALLS: readonly Run[] = [
  [3, 1, 'east', 2],
  [3, 4, 'east', 2],
  [1, 1, 'north', 3],
  [1, 5, 'south', 3],
  [1, 1, 'west', 5],
  [5, 8, 'east', 2],
  [5, 11, 'east', 1],
];

/** Each is the side that cannot be climbed. */
const LEDGES: readonly Run[] = [
  [8, 0, 'east', 3],
  [9, 3, 'north', 3],
];

function edgesOf(runs: readonly Run[], twoWay: boolean): EdgeEdit[] {
  return runs.flatMap(([x, z, name, length]: Run): EdgeEdit[] =>
    Array.from({ length }, (_: unknown, index: number): EdgeEdit => {
      const side: Cell = SIDES[name];
      const from: Cell = side.x === 0 ? { x: x + index, z } : { x, z: z + index };
      return { from, to: beside(from, side), blocked: true, twoWay };
    }),
  );
}

export function squareBoard(diagonalCost: number): Board {
  const grid: Wayfinder = new Wayfinder({ ...SIZE, diagonalCost });
  const gap: Cell[] = cellsOf(SIZE).filter(({ z }: Cell): boolean => z === GAP_ROW);
  for (const cell of [...gap, ...PILLARS]) grid.setCell(cell, { blocked: true });
  grid.setEdges([...edgesOf(WALLS, true), ...edgesOf(LEDGES, false)]);
  grid.addLink({ from: { x: 2, z: 2 }, to: { x: 2, z: 9 }, cost: 1, twoWay: true });
  return {
    grid,
    cells: cellsOf(SIZE).filter(({ z }: Cell): boolean => z !== GAP_ROW),
    extent: { x: SIZE.width, z: SIZE.height },
    around: (cell: Cell): Cell[] =>
      Object.values(SIDES).map((side: Cell): Cell => beside(cell, side)),
    start: { scout: { x: 5, z: 4 }, guards: [{ x: 9, z: 5 }], cursor: { x: 3, z: 9 } },
  };
}

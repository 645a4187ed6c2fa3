// The board of hexes as it begins: a river with two fords, a cliff, and some rocks.

import { type Cell, type EdgeEdit, HexGrid } from '@cranberry-forge/wayfinder/hex';
import { type Board, cellsOf, isAmong } from './board.js';

const SIZE: { width: number; height: number } = { width: 12, height: 13 };

const AXIAL_STEPS: readonly [q: number, r: number][] = [
  [1, 0],
  [0, 1],
  [-1, 1],
  [-1, 0],
  [0, -1],
  [1, -1],
];

const ROCKS: readonly Cell[] = [
  { x: 6, z: 3 },
  { x: 7, z: 5 },
  { x: 5, z: 9 },
  { x: 6, z: 9 },
  { x: 1, z: 8 },
];

/** For each row, the first column east of the river. */
const EAST_BANK: readonly number[] = [2, 2, 3, 3, 4, 3, 4, 3, 3, 2, 3, 3, 4];
const FORDS: readonly Cell[] = [
  { x: 3, z: 3 },
  { x: 2, z: 9 },
];

export function hexBoard(): Board {
  const grid: HexGrid = new HexGrid({ ...SIZE, layout: 'odd-r' });
  const cells: Cell[] = cellsOf(SIZE);
  function around(cell: Cell): Cell[] {
    const { q, r } = grid.toAxial(cell);
    return AXIAL_STEPS.map(
      (step: [number, number]): Cell => grid.fromAxial({ q: q + step[0], r: r + step[1] }),
    );
  }
  /** Closes every step that enters a region. */
  function border(isInside: (cell: Cell) => boolean, twoWay: boolean): EdgeEdit[] {
    return cells.filter(isInside).flatMap((to: Cell): EdgeEdit[] =>
      grid
        .neighbors(to)
        .filter((from: Cell): boolean => !isInside(from) && !isAmong(FORDS, to))
        .map((from: Cell): EdgeEdit => ({ from, to, blocked: true, twoWay })),
    );
  }
  const river: EdgeEdit[] = border(({ x, z }: Cell): boolean => x >= EAST_BANK[z], true);
  const cliff: EdgeEdit[] = border(
    (cell: Cell): boolean => grid.distance(cell, { x: 10, z: 1 }) <= 2,
    false,
  );
  grid.setEdges([...river, ...cliff.filter(({ from }: EdgeEdit): boolean => from.x < 11)]);
  for (const rock of ROCKS) grid.setCell(rock, { blocked: true });

  const last: Cell = grid.cellToWorld({ x: 0, z: SIZE.height - 1 });
  return {
    grid,
    cells,
    extent: { x: SIZE.width + 0.5, z: last.z + Math.sqrt(1 / 3) },
    around,
    start: { scout: { x: 5, z: 6 }, guards: [{ x: 8, z: 8 }], cursor: { x: 1, z: 3 } },
  };
}

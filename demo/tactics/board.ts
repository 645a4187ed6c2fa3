// What the game and its picture need to know of a board of squares, or of hexes.

import type { Cell, Wayfinder, WorldXZ } from '@cranberry-forge/wayfinder';
import type { HexGrid } from '@cranberry-forge/wayfinder/hex';

export interface Board {
  grid: Wayfinder | HexGrid;
  /** Those that are in play. */
  cells: readonly Cell[];
  /** The size of the picture, in which neighbours' centres are 1 apart. */
  extent: WorldXZ;
  /** The cells beyond each side, in the order of the bits of `getClosedSides`. */
  around(cell: Cell): Cell[];
  /** Where the pieces begin. */
  start: { scout: Cell; guards: readonly Cell[]; cursor: Cell };
}

export function isSame(one: Cell, other: Cell): boolean {
  return one.x === other.x && one.z === other.z;
}

export function isAmong(cells: readonly Cell[], cell: Cell): boolean {
  return cells.some((other: Cell): boolean => isSame(other, cell));
}

export function beside(cell: Cell, step: Cell): Cell {
  return { x: cell.x + step.x, z: cell.z + step.z };
}

export function cellsOf({ width, height }: { width: number; height: number }): Cell[] {
  return Array.from(
    { length: width * height },
    (_: unknown, index: number): Cell => ({ x: index % width, z: Math.floor(index / width) }),
  );
}

/** From the centre of a cell to a point. */
export function gapFrom({ grid }: Board, cell: Cell, to: WorldXZ): WorldXZ {
  const { x, z } = grid.cellToWorld(cell);
  return { x: to.x - x, z: to.z - z };
}

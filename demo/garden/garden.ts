// The garden's state, and what each tool does to it.

import {
  type Cell,
  type CellPatch,
  type DiagonalPolicy,
  Wayfinder,
  type WayfinderSnapshot,
} from '@cranberry-forge/wayfinder';

export const SIZE: { readonly width: number; readonly height: number } = { width: 12, height: 10 };

export interface Garden {
  grid: Wayfinder;
  start: Cell;
  goal: Cell;
}

export type End = 'start' | 'goal';

const ENDS: readonly End[] = ['start', 'goal'];

const PATCHES: Readonly<Record<string, CellPatch>> = {
  planter: { blocked: true },
  bed: { blocked: false, cost: 5 },
  erase: { blocked: false, cost: 1 },
};

export function plant(layout: readonly string[], diagonal: DiagonalPolicy): Garden {
  const cellsMarked = (mark: string): Cell[] =>
    layout.flatMap((row: string, z: number): Cell[] =>
      [...row].flatMap((found: string, x: number): Cell[] => (found === mark ? [{ x, z }] : [])),
    );
  const grid: Wayfinder = new Wayfinder({
    ...SIZE,
    cellSize: 1.35,
    origin: { x: -8.1, z: -6.75 },
    diagonal,
  });
  grid.setCells([
    ...cellsMarked('#').map((cell: Cell) => ({ ...cell, ...PATCHES.planter })),
    ...cellsMarked('~').map((cell: Cell) => ({ ...cell, ...PATCHES.bed })),
  ]);
  return { grid, start: cellsMarked('S')[0], goal: cellsMarked('G')[0] };
}

export function endAt(garden: Garden, { x, z }: Cell): End | undefined {
  return ENDS.find((end: End): boolean => garden[end].x === x && garden[end].z === z);
}

/** Nothing is planted over an end. */
export function useTool(garden: Garden, tool: string, cell: Cell): void {
  if (tool === 'start' || tool === 'goal') garden[tool] = cell;
  else if (tool !== 'planter' || !endAt(garden, cell)) garden.grid.setCell(cell, PATCHES[tool]);
}

/** Moves the ends out of planters, and lists those that it moved. */
export function freeEnds(garden: Garden): End[] {
  return ENDS.filter((end: End): boolean => {
    const open: Cell | null = garden.grid.nearestOpen(garden[end]);
    if (open === null || !garden.grid.getCell(garden[end]).blocked) return false;
    garden[end] = open;
    return true;
  });
}

/** A grid's policy is fixed, so this makes a new grid with the same terrain and revision. */
export function withPolicy(grid: Wayfinder, diagonal: DiagonalPolicy): Wayfinder {
  const snapshot: WayfinderSnapshot = grid.snapshot();
  return Wayfinder.fromSnapshot({ ...snapshot, config: { ...snapshot.config, diagonal } });
}

// The crowd's map: how it is made, and what the brushes do to it.

import { type Cell, type CellEdit, type CellPatch, Wayfinder } from '@cranberry-forge/wayfinder';

export const SIZE: { readonly width: number; readonly height: number } = {
  width: 128,
  height: 96,
};

export const BRUSHES: Readonly<Record<string, { patch: CellPatch; radius: number }>> = {
  wall: { patch: { blocked: true }, radius: 1 },
  mud: { patch: { blocked: false, cost: 6 }, radius: 3 },
  erase: { patch: { blocked: false, cost: 1 }, radius: 3 },
};

export function randomCell(): Cell {
  return { x: Math.floor(Math.random() * SIZE.width), z: Math.floor(Math.random() * SIZE.height) };
}

/** Paints a disc around each centre, as one edit. */
export function paintDiscs(
  grid: Wayfinder,
  centres: Cell[],
  radius: number,
  patch: CellPatch,
): void {
  // Keyed by index, because one edit may name a cell only once.
  const edits: Map<number, CellEdit> = new Map();
  for (const centre of centres) {
    for (
      let z: number = Math.max(0, centre.z - radius);
      z <= Math.min(SIZE.height - 1, centre.z + radius);
      z++
    ) {
      for (
        let x: number = Math.max(0, centre.x - radius);
        x <= Math.min(SIZE.width - 1, centre.x + radius);
        x++
      ) {
        if (Math.hypot(x - centre.x, z - centre.z) < radius + 0.5)
          edits.set(z * SIZE.width + x, { x, z, ...patch });
      }
    }
  }
  grid.setCells([...edits.values()]);
}

/** A gently bending line of cells. */
function wander(length: number): Cell[] {
  let { x, z } = randomCell();
  let heading: number = Math.random() * 2 * Math.PI;
  const bend: number = (Math.random() - 0.5) * 0.05;
  return Array.from({ length }, (): Cell => {
    heading += bend;
    x += Math.cos(heading);
    z += Math.sin(heading);
    return { x: Math.round(x), z: Math.round(z) };
  });
}

/** The middle is left clear. */
export function makeMap(): Wayfinder {
  const grid: Wayfinder = new Wayfinder(SIZE);
  for (let count: number = 0; count < 6; count++) paintDiscs(grid, wander(9), 4, BRUSHES.mud.patch);
  for (let count: number = 0; count < 16; count++)
    paintDiscs(grid, wander(20), 1, BRUSHES.wall.patch);
  paintDiscs(grid, [{ x: SIZE.width / 2, z: SIZE.height / 2 }], 14, BRUSHES.erase.patch);
  return grid;
}

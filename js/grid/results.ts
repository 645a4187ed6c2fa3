// Builds result objects from the numbers that the core posts at an address.
//
// `| 0` makes the engine store a whole number in the object itself, and not in a box beside it.

import { floatIndex } from '../runtime/instance.js';
import {
  type Cell,
  type CellCost,
  type CellState,
  constants,
  instance,
  type RayHit,
  type RouteResult,
  type WorldPoint,
} from './core.js';

const ROUTE_HEADER: number = 7;

function cellFrom(floats: Float64Array, at: number): Cell {
  return { x: floats[at] | 0, z: floats[at + 1] | 0 };
}

export function buildCell(address: number): Cell | null {
  return address === 0 ? null : cellFrom(instance.floats(), floatIndex(address));
}

export function buildPoint(address: number): WorldPoint {
  const floats: Float64Array = instance.floats();
  const at: number = floatIndex(address);
  return { x: floats[at], y: floats[at + 1], z: floats[at + 2] };
}

export function buildCellState(address: number): CellState {
  const floats: Float64Array = instance.floats();
  const at: number = floatIndex(address);
  return {
    x: floats[at] | 0,
    z: floats[at + 1] | 0,
    blocked: floats[at + 2] === 1,
    cost: floats[at + 3],
  };
}

export function buildRoute(address: number): RouteResult {
  const floats: Float64Array = instance.floats();
  const header: number = floatIndex(address);
  const y: number = Object.is(floats[header + 4], 0) ? 0 : floats[header + 4];
  const cellCount: number = floats[header + 5] | 0;
  const pointCount: number = floats[header + 6] | 0;
  const cells: Cell[] = new Array(cellCount);
  const points: WorldPoint[] = new Array(pointCount);
  // One loop for both, since building these objects is much of the time of a quick search.
  for (let index: number = 0; index < cellCount || index < pointCount; index++) {
    const cell: number = header + ROUTE_HEADER + 2 * index;
    const point: number = cell + 2 * cellCount;
    if (index < cellCount) cells[index] = cellFrom(floats, cell);
    if (index < pointCount) points[index] = { x: floats[point], y, z: floats[point + 1] };
  }
  return {
    status: constants.routeStatuses[floats[header] | 0],
    cells,
    points,
    cost: cells.length === 0 ? null : floats[header + 1],
    visited: floats[header + 2] | 0,
    revision: floats[header + 3],
  };
}

export function buildCellCosts(address: number): CellCost[] {
  const floats: Float64Array = instance.floats();
  let at: number = floatIndex(address);
  const cells: CellCost[] = new Array(floats[at++] | 0);
  for (let index: number = 0; index < cells.length; index++, at += 3) {
    cells[index] = { x: floats[at] | 0, z: floats[at + 1] | 0, cost: floats[at + 2] };
  }
  return cells;
}

/** Whether a ray got through, and if not, where it was stopped. */
export type RaycastResult = { clear: true } | ({ clear: false } & RayHit);

export function buildRaycast(address: number): RaycastResult {
  if (address === 0) return { clear: true };
  const floats: Float64Array = instance.floats();
  const at: number = floatIndex(address);
  return {
    clear: false,
    point: { x: floats[at], z: floats[at + 1] },
    normal: { x: floats[at + 2], z: floats[at + 3] },
    cell: floats[at + 4] < 0 ? null : cellFrom(floats, at + 4),
  };
}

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

const ROUTE_HEADER: number = 6;

function cellFrom(floats: Float64Array, at: number): Cell {
  return { x: floats[at] | 0, z: floats[at + 1] | 0 };
}

function pointFrom(floats: Float64Array, at: number): WorldPoint {
  const y: number = floats[at + 1];
  return { x: floats[at], y: Object.is(y, 0) ? 0 : y, z: floats[at + 2] };
}

export function buildCell(address: number): Cell | null {
  return address === 0 ? null : cellFrom(instance.floats(), floatIndex(address));
}

export function buildPoint(address: number): WorldPoint {
  return pointFrom(instance.floats(), floatIndex(address));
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
  const cells: Cell[] = new Array(floats[header + 4] | 0);
  const points: WorldPoint[] = new Array(floats[header + 5] | 0);
  let at: number = header + ROUTE_HEADER;
  for (let index: number = 0; index < cells.length; index++, at += 2) {
    cells[index] = cellFrom(floats, at);
  }
  for (let index: number = 0; index < points.length; index++, at += 3) {
    points[index] = pointFrom(floats, at);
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

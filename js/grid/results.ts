// Builds a grid's results, in the order of src/wasm/grid/records.rs.

import { readCell } from '../cells/pairs.js';
import { type ResultReader, readNumber } from '../runtime/codec.js';
import {
  type Cell,
  type CellState,
  constants,
  type GridLink,
  type PathBatch,
  type RayHit,
  type RouteLink,
  type RouteResult,
  type RouteStatus,
  type WorldPoint,
  type WorldXZ,
} from './core.js';

/** Whether a ray got through, and if not, where it was stopped. */
export type RaycastResult = { clear: true } | ({ clear: false } & RayHit);

function readWorldXZ(result: ResultReader): WorldXZ {
  return { x: result.number(), z: result.number() };
}

function readStatus(result: ResultReader): RouteStatus {
  return result.variant(constants.routeStatuses);
}

export function readCellState(result: ResultReader): CellState {
  return {
    x: result.integer(),
    z: result.integer(),
    blocked: result.boolean(),
    cost: result.number(),
  };
}

/** The cells of runs along x. */
export function readCellRuns(result: ResultReader): Cell[] {
  const cells: Cell[] = new Array(result.integer());
  for (let runs: number = result.integer(), index: number = 0; runs > 0; runs--) {
    const first: number = result.integer();
    const z: number = result.integer();
    const end: number = first + result.integer();
    for (let x: number = first; x < end; x++) cells[index++] = { x, z };
  }
  return cells;
}

export function readLink(result: ResultReader): GridLink {
  return {
    id: result.number(),
    from: readCell(result),
    to: readCell(result),
    cost: result.number(),
    twoWay: result.boolean(),
    kind: result.integer(),
  };
}

function withLinks<Routes extends { links?: RouteLink[] }>(
  routes: Routes,
  result: ResultReader,
): Routes {
  for (let count: number = result.integer(); count > 0; count--) {
    routes.links ??= [];
    routes.links.push({ id: result.number(), kind: result.integer(), index: result.integer() });
  }
  return routes;
}

function readPointsAt(result: ResultReader, y: number): WorldPoint[] {
  return result.list((): WorldPoint => ({ x: result.number(), y, z: result.number() }));
}

export function readRoute(result: ResultReader): RouteResult {
  return withLinks(readWalk(result), result);
}

function readWalk(result: ResultReader): RouteResult {
  const status: RouteStatus = readStatus(result);
  const cost: number | null = result.optional(readNumber);
  const visited: number = result.integer();
  const revision: number = result.number();
  const height: number = result.number();
  // The literal is a small integer, which the engine stores in each point without a box.
  const y: number = Object.is(height, 0) ? 0 : height;
  const isShaped: boolean = result.boolean();
  if (isShaped) {
    return {
      status,
      cells: result.list(readCell),
      points: readPointsAt(result, y),
      cost,
      visited,
      revision,
    };
  }

  // One loop for both, since building these objects is much of the time of a quick search.
  const count: number = result.integer();
  const cells: Cell[] = new Array(count);
  const points: WorldPoint[] = new Array(count);
  const [numbers, first] = result.run(4 * count);
  for (let index: number = 0, at: number = first; index < count; index++, at += 4) {
    // All reads, then both objects, then both stores: V8 takes a tenth less time in this order.
    const column: number = numbers[at] | 0;
    const row: number = numbers[at + 1] | 0;
    const x: number = numbers[at + 2];
    const z: number = numbers[at + 3];
    const cell: Cell = { x: column, z: row };
    const point: WorldPoint = { x, y, z };
    cells[index] = cell;
    points[index] = point;
  }
  return { status, cells, points, cost, visited, revision };
}

export function readBatch(result: ResultReader): PathBatch {
  const batch: PathBatch = {
    statuses: result.list(readStatus),
    costs: result.typedArray(),
    offsets: result.typedArray(),
    cells: result.typedArray(),
    revision: result.number(),
  };
  return withLinks(batch, result);
}

export function readRaycast(result: ResultReader): RaycastResult {
  const isHit: boolean = result.boolean();
  if (!isHit) return { clear: true };
  return {
    clear: false,
    point: readWorldXZ(result),
    normal: readWorldXZ(result),
    cell: result.optional(readCell),
  };
}

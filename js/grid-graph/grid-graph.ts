import {
  callback,
  describe,
  type Fields,
  number,
  numberField,
  object,
  oneOf,
  optional,
} from '../runtime/checks.js';
import { invalid } from '../runtime/errors.js';
import { floatIndex } from '../runtime/instance.js';
import { nested } from '../runtime/nesting.js';
import {
  cellToWorld,
  checkGraph,
  constants,
  type DiagonalMovement,
  findPath,
  type GraphInput,
  type GridCell,
  type GridPath,
  type Heuristic,
  instance,
  type Point,
  type TilesInput,
  worldToCell,
} from './core.js';

/** What a {@link GridGraph} is made from. */
export interface GridGraphOptions {
  /** Cells across: an integer from 1. */
  cols: number;
  /** Cells down: an integer from 1. */
  rows: number;
  /** In pixels, above 0. */
  tileWidth: number;
  /** In pixels, above 0. */
  tileHeight: number;
  /** Asked afresh in every search, at most once for each cell that the search needs. */
  isWalkable: (col: number, row: number) => boolean;
  /** Multiplies the step into a cell. Default 1. Below 1, a route may not be the cheapest. */
  cost?: (col: number, row: number) => number;
  /** Default `'no-corner-cutting'`. */
  diagonalMovement?: DiagonalMovement;
  /** Default `'manhattan'` without diagonals, and otherwise `'octile'`. */
  heuristic?: Heuristic;
  /** The top left corner in pixels. Default 0, 0. */
  origin?: Point;
}

export function readPoint(name: string, value: unknown): Point {
  const fields: Fields = object(name, value, 'an object with x and y');
  return { x: numberField(name, 'x', fields.x), y: numberField(name, 'y', fields.y) };
}

function readSettings(fields: Fields): GraphInput {
  const origin: Point = optional('origin', fields.origin, readPoint) ?? { x: 0, y: 0 };
  return {
    cols: number('cols', fields.cols),
    rows: number('rows', fields.rows),
    tileWidth: number('tileWidth', fields.tileWidth),
    tileHeight: number('tileHeight', fields.tileHeight),
    originX: origin.x,
    originY: origin.y,
    diagonal: optional(
      'diagonalMovement',
      fields.diagonalMovement,
      oneOf(constants.diagonalMovements),
    ),
    heuristic: optional('heuristic', fields.heuristic, oneOf(constants.heuristics)),
  };
}

/** The options may be a class instance, so its predicates are called as its methods. */
function readTiles(fields: Fields): TilesInput {
  const isWalkable = callback('isWalkable', fields.isWalkable).bind(fields);
  const cost = optional('cost', fields.cost, callback)?.bind(fields);

  function checkedCost(col: number, row: number): number {
    const answer: unknown = cost?.(col, row);
    if (typeof answer === 'number') return answer;
    throw invalid(
      `cost(${col}, ${row}) must return a finite number, but gave ${describe(answer)}.`,
    );
  }
  return {
    isWalkable: (col: number, row: number): boolean => Boolean(isWalkable(col, row)),
    cost: cost && checkedCost,
  };
}

function buildPath(address: number): GridPath {
  const floats: Float64Array = instance.floats();
  const header: number = floatIndex(address);
  const count: number = floats[header + 1] | 0;
  const cells: GridCell[] = new Array(count);
  const waypoints: Point[] = new Array(count);
  for (let index: number = 0; index < count; index++) {
    const cell: number = header + 2 + 2 * index;
    const point: number = cell + 2 * count;
    cells[index] = { col: floats[cell], row: floats[cell + 1] };
    waypoints[index] = { x: floats[point], y: floats[point + 1] };
  }
  return { waypoints, cells, cost: floats[header] };
}

/** A grid in pixels that asks your predicates in every search, so it is never out of date. */
export class GridGraph {
  /** Cells across. */
  readonly cols: number;
  /** Cells down. */
  readonly rows: number;
  /** A cell's width in pixels. */
  readonly tileWidth: number;
  /** A cell's height in pixels. */
  readonly tileHeight: number;
  /** The top left corner in pixels. */
  readonly origin: Readonly<Point>;
  readonly #settings: GraphInput;
  readonly #tiles: TilesInput;

  constructor(options: GridGraphOptions) {
    const fields: Fields = object('options', options, 'an object');
    this.#settings = readSettings(fields);
    this.#tiles = readTiles(fields);
    instance.start();
    checkGraph(this.#settings);

    this.cols = this.#settings.cols;
    this.rows = this.#settings.rows;
    this.tileWidth = this.#settings.tileWidth;
    this.tileHeight = this.#settings.tileHeight;
    this.origin = Object.freeze({ x: this.#settings.originX, y: this.#settings.originY });
    for (const name of ['cols', 'rows', 'tileWidth', 'tileHeight', 'origin']) {
      Object.defineProperty(this, name, { writable: false });
    }
  }

  /** Whether a cell is inside the grid. */
  inBounds(col: number, row: number): boolean {
    const [across, down] = [number('col', col), number('row', row)];
    return across >= 0 && down >= 0 && across < this.cols && down < this.rows;
  }

  /** The cell that holds a point. It may lie outside the grid. */
  worldToCell(point: Point): GridCell {
    const { x, y } = readPoint('point', point);
    const at: number = floatIndex(worldToCell(this.#settings, x, y));
    return { col: instance.floats()[at], row: instance.floats()[at + 1] };
  }

  /** The centre of a cell. */
  cellToWorld(col: number, row: number): Point {
    const at: number = floatIndex(
      cellToWorld(this.#settings, number('col', col), number('row', row)),
    );
    return { x: instance.floats()[at], y: instance.floats()[at + 1] };
  }

  /** The cheapest route between two points in pixels, or `null`. The start may be blocked. */
  findPath(start: Point, goal: Point): GridPath | null {
    const from: Point = readPoint('start', start);
    const to: Point = readPoint('goal', goal);
    const address: number = nested((): number =>
      findPath(this.#settings, this.#tiles, from.x, from.y, to.x, to.y),
    );
    return address === 0 ? null : buildPath(address);
  }
}

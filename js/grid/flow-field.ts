import { indexOfPair } from '../cells/pairs.js';
import type { ResultReader } from '../runtime/codec.js';
import type { Cell } from './core.js';

/** The way from every cell to its cheapest goal. Reading it never touches its grid. */
export interface FlowField {
  /** For each cell, row by row, the cost to its cheapest goal, or `Infinity`. */
  readonly costs: Float64Array;
  /** The grid's revision when the field was made, or last updated. */
  readonly revision: number;
  /** The cost from a cell to its cheapest goal; `Infinity` with no route, or outside the grid. */
  costAt(cell: Cell): number;
  /** The neighbour or link's end to step to; `null` where the way ends, with no route, or outside the grid. */
  next(cell: Cell): Cell | null;
}

/** A field's contents, row by row. */
export interface FlowTables {
  readonly costs: Float64Array;
  /** For each cell, a place in the 3 × 3 square around it, counted row by row. */
  readonly steps: Uint8Array;
  /** By index, where the way goes on from the cells that take a link. */
  links: Map<number, number>;
}

export function readFlowLinks(result: ResultReader): Map<number, number> {
  return new Map(result.list((): [number, number] => [result.integer(), result.integer()]));
}

export function readFlowTables(result: ResultReader): FlowTables {
  return { costs: result.typedArray(), steps: result.typedArray(), links: readFlowLinks(result) };
}

export function readFlowField(result: ResultReader, width: number): FlowField {
  return fieldOver(readFlowTables(result), result.number(), width);
}

export function fieldOver(tables: FlowTables, revision: number, width: number): FlowField {
  const { costs, steps } = tables;
  const height: number = steps.length / width;

  return {
    costs,
    revision,
    costAt(cell: Cell): number {
      const index: number | undefined = indexOfPair(cell, width, height);
      return index === undefined ? Infinity : costs[index];
    },
    next(cell: Cell): Cell | null {
      const index: number | undefined = indexOfPair(cell, width, height);
      if (index === undefined) return null;
      const dx: number = (steps[index] % 3) - 1;
      const dz: number = Math.floor(steps[index] / 3) - 1;
      const next: number | undefined =
        dx === 0 && dz === 0 ? tables.links.get(index) : index + dz * width + dx;
      return next === undefined ? null : { x: next % width, z: Math.floor(next / width) };
    },
  };
}

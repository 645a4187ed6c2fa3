import { wrongType } from '../runtime/checks.js';
import { readLoosePair } from './arguments.js';
import type { Cell } from './core.js';

/** The way from every cell to its cheapest goal. It is plain data, detached from its grid. */
export interface FlowField {
  /** For each cell, row by row, the cost to its cheapest goal, or `Infinity`. */
  readonly costs: Float64Array;
  /** The grid's revision when the field was made. */
  readonly revision: number;
  /** The cost from a cell to its cheapest goal; `Infinity` with no route, or outside the grid. */
  costAt(cell: Cell): number;
  /** The neighbour to step to; `null` at a goal, with no route, or outside the grid. */
  next(cell: Cell): Cell | null;
}

const STAY: number = 4;

/** `steps` holds for each cell a place in the 3 × 3 square around it, counted row by row. */
export function buildFlowField(
  width: number,
  costs: Float64Array,
  steps: Uint8Array,
  revision: number,
): FlowField {
  const height: number = steps.length / width;

  function indexOf(cell: unknown): number | undefined {
    const { x, z } = readLoosePair('cell', cell);
    if (!Number.isSafeInteger(x)) throw wrongType('cell.x', 'an integer', x);
    if (!Number.isSafeInteger(z)) throw wrongType('cell.z', 'an integer', z);
    return x >= 0 && z >= 0 && x < width && z < height ? z * width + x : undefined;
  }

  return {
    costs,
    revision,
    costAt(cell: Cell): number {
      const index: number | undefined = indexOf(cell);
      return index === undefined ? Infinity : costs[index];
    },
    next(cell: Cell): Cell | null {
      const index: number | undefined = indexOf(cell);
      if (index === undefined || steps[index] === STAY) return null;
      const step: number = steps[index];
      return {
        x: (index % width) + (step % 3) - 1,
        z: Math.floor(index / width) + Math.floor(step / 3) - 1,
      };
    },
  };
}

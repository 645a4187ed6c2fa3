// Checked copies of edits.

import { array, booleanField, type Fields, numberField, record } from '../runtime/checks.js';
import { allocate, inEntry, WayfinderError } from '../runtime/errors.js';
import type { Slot } from '../runtime/slot.js';
import { coordinates } from './arguments.js';
import type { Cell, CellPatch, GridCore } from './core.js';

const PATCH_KEYS: readonly string[] = ['blocked', 'cost'];
const EDIT_KEYS: readonly string[] = ['x', 'z', ...PATCH_KEYS];

/** x, z, a bit for each field that is present, blocked and cost. */
const NUMBERS_PER_EDIT: number = 5;
const HAS_BLOCKED: number = 1;
const HAS_COST: number = 2;

/** A field that is present must have a value, so `{ cost: undefined }` is refused. */
function patchOf(name: string, fields: Fields): CellPatch {
  return {
    blocked: 'blocked' in fields ? booleanField(name, 'blocked', fields.blocked) : undefined,
    cost: 'cost' in fields ? numberField(name, 'cost', fields.cost) : undefined,
  };
}

export function readPatch(value: unknown): CellPatch {
  return patchOf('patch', record('patch', value, PATCH_KEYS));
}

function pack(packed: Float64Array, index: number, cell: Cell, { blocked, cost }: CellPatch): void {
  const start: number = index * NUMBERS_PER_EDIT;
  packed[start] = cell.x;
  packed[start + 1] = cell.z;
  packed[start + 2] =
    (blocked === undefined ? 0 : HAS_BLOCKED) | (cost === undefined ? 0 : HAS_COST);
  packed[start + 3] = blocked ? 1 : 0;
  packed[start + 4] = cost ?? 0;
}

export function packEdits(value: unknown, slot: Slot<GridCore>): Float64Array {
  const edits: readonly unknown[] = array('edits', value);
  const count: number = edits.length;
  slot.use().checkEditCount(count);
  const packed: Float64Array = allocate(
    (): Float64Array => new Float64Array(count * NUMBERS_PER_EDIT),
  );

  for (let index: number = 0; index < count; index++) {
    let cell: Cell | undefined;
    try {
      const fields: Fields = record('edit', edits[index], EDIT_KEYS);
      cell = coordinates('edit', fields);
      pack(packed, index, cell, patchOf('edit', fields));
    } catch (error) {
      if (!(error instanceof WayfinderError)) throw error;
      // The first fault decides the code, and one that only the core can see may come earlier.
      if (cell !== undefined) pack(packed, index, cell, { blocked: false });
      const checked: number = cell === undefined ? index : index + 1;
      slot.use().checkEdits(packed.subarray(0, checked * NUMBERS_PER_EDIT));
      throw inEntry('edits', index, error);
    }
  }
  return packed;
}

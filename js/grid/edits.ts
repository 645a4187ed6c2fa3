// Checked copies of edits.

import {
  array,
  booleanField,
  type Fields,
  numberField,
  optional,
  record,
} from '../runtime/checks.js';
import { allocate, inEntry, WayfinderError } from '../runtime/errors.js';
import { packAreas, packFlags, packNumbers } from '../runtime/lists.js';
import type { Slot } from '../runtime/slot.js';
import { coordinates } from './arguments.js';
import type { Cell, CellPatch, GridCore } from './core.js';

const PATCH_KEYS: readonly string[] = ['blocked', 'cost', 'area'];
const EDIT_KEYS: readonly string[] = ['x', 'z', ...PATCH_KEYS];

/** x, z, a bit for each field that is present, blocked, cost and area. */
const NUMBERS_PER_EDIT: number = 6;
const HAS_BLOCKED: number = 1;
const HAS_COST: number = 2;
const HAS_AREA: number = 4;

/** A field that is present must have a value, so `{ cost: undefined }` is refused. */
function patchOf(name: string, fields: Fields): CellPatch {
  return {
    blocked: 'blocked' in fields ? booleanField(name, 'blocked', fields.blocked) : undefined,
    cost: 'cost' in fields ? numberField(name, 'cost', fields.cost) : undefined,
    area: 'area' in fields ? numberField(name, 'area', fields.area) : undefined,
  };
}

export function readPatch(value: unknown): CellPatch {
  return patchOf('patch', record('patch', value, PATCH_KEYS));
}

function pack(
  packed: Float64Array,
  index: number,
  cell: Cell,
  { blocked, cost, area }: CellPatch,
): void {
  const start: number = index * NUMBERS_PER_EDIT;
  packed[start] = cell.x;
  packed[start + 1] = cell.z;
  packed[start + 2] =
    (blocked === undefined ? 0 : HAS_BLOCKED) |
    (cost === undefined ? 0 : HAS_COST) |
    (area === undefined ? 0 : HAS_AREA);
  packed[start + 3] = blocked ? 1 : 0;
  packed[start + 4] = cost ?? 0;
  packed[start + 5] = area ?? 0;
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

export interface PackedTerrain {
  blocked?: Uint8Array;
  costs?: Float64Array;
  areas?: Uint8Array;
}

export function packTerrain(value: unknown, size: number): PackedTerrain {
  const fields: Fields = record('terrain', value, ['blocked', 'costs', 'areas']);
  return {
    blocked: optional('blocked', fields.blocked, (name: string, list: unknown) =>
      packFlags(name, list, size),
    ),
    costs: optional('costs', fields.costs, (name: string, list: unknown) =>
      packNumbers(name, list, size),
    ),
    areas: optional('areas', fields.areas, (name: string, list: unknown) =>
      packAreas(name, list, size),
    ),
  };
}

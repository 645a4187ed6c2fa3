// Checked copies of the edits of a grid or a planet.

import type { CellPatch } from '../generated/grid/core.js';
import { array, booleanField, type Fields, numberField, optional, record } from './checks.js';
import { allocate, inEntry, WayfinderError } from './errors.js';
import { packAreas, packFlags, packNumbers } from './lists.js';
import type { Core, Slot } from './slot.js';

interface Coordinates {
  face?: number;
  x: number;
  z: number;
}

/** What the edits of one kind of map look like. */
export interface EditForm {
  readonly patchKeys: readonly string[];
  readonly editKeys: readonly string[];
  readonly terrainKeys: readonly string[];
  readonly coordinates: (name: string, fields: Fields) => Coordinates;
}

interface EditChecker extends Core {
  checkEditCount(count: number): void;
  checkEdits(edits: Float64Array): void;
}

/** face, x, z, a bit for each field that is present, blocked, cost and area. */
const NUMBERS_PER_EDIT: number = 7;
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

export function readPatch(value: unknown, form: EditForm): CellPatch {
  return patchOf('patch', record('patch', value, form.patchKeys));
}

function pack(
  packed: Float64Array,
  index: number,
  cell: Coordinates,
  { blocked, cost, area }: CellPatch,
): void {
  const start: number = index * NUMBERS_PER_EDIT;
  packed[start] = cell.face ?? 0;
  packed[start + 1] = cell.x;
  packed[start + 2] = cell.z;
  packed[start + 3] =
    (blocked === undefined ? 0 : HAS_BLOCKED) |
    (cost === undefined ? 0 : HAS_COST) |
    (area === undefined ? 0 : HAS_AREA);
  packed[start + 4] = blocked ? 1 : 0;
  packed[start + 5] = cost ?? 0;
  packed[start + 6] = area ?? 0;
}

export function packEdits<Kind extends EditChecker>(
  value: unknown,
  form: EditForm,
  slot: Slot<Kind>,
): Float64Array {
  const edits: readonly unknown[] = array('edits', value);
  const count: number = edits.length;
  slot.use().checkEditCount(count);
  const packed: Float64Array = allocate(
    (): Float64Array => new Float64Array(count * NUMBERS_PER_EDIT),
  );

  for (let index: number = 0; index < count; index++) {
    let cell: Coordinates | undefined;
    try {
      const fields: Fields = record('edit', edits[index], form.editKeys);
      cell = form.coordinates('edit', fields);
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

export function packTerrain(value: unknown, form: EditForm, size: number): PackedTerrain {
  const fields: Fields = record('terrain', value, form.terrainKeys);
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

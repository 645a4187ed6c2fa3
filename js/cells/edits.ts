// Checks and writes the edits of a map of cells, and reads its terrain.

import type { CellPatch, TerrainArrays } from '../generated/grid/core.js';
import { ArgWriter, type ResultReader, type Write } from '../runtime/codec.js';
import { inEntry, WayfinderError } from '../runtime/errors.js';
import type { Core, Handle } from '../runtime/lifetime.js';
import type { Instance } from '../runtime/loader.js';
import {
  array,
  booleanField,
  copyAreas,
  copyFlags,
  copyNumbers,
  copySides,
  type Fields,
  numberField,
  record,
} from '../runtime/validate.js';

/** What the edits of one kind of map look like. */
export interface EditForm<Cell> {
  readonly patchKeys: readonly string[];
  readonly editKeys: readonly string[];
  readonly terrainKeys: readonly string[];
  /** The greatest entry of `closedSides`, if the map has those. */
  readonly mostSides?: number;
  /** Checks and copies the coordinates among a record's fields. */
  readonly cellOf: (name: string, fields: Fields) => Cell;
  readonly pushCell: (args: ArgWriter, cell: Cell) => void;
}

export interface EditChecker extends Core {
  checkEditCount(count: number): void;
  checkEdits(args: number): void;
}

/** A field that is present must have a value, so `{ cost: undefined }` is refused. */
function patchOf(name: string, fields: Fields): CellPatch {
  return {
    blocked: 'blocked' in fields ? booleanField(name, 'blocked', fields.blocked) : undefined,
    cost: 'cost' in fields ? numberField(name, 'cost', fields.cost) : undefined,
    area: 'area' in fields ? numberField(name, 'area', fields.area) : undefined,
  };
}

/** What `getCell` returned is a patch too, whose coordinates are ignored. */
export function checkPatch<Cell>(value: unknown, form: EditForm<Cell>): CellPatch {
  const isCellState: boolean = 'blocked' in Object(value) && 'cost' in Object(value);
  const ignored: readonly string[] | undefined = isCellState ? form.editKeys : undefined;
  return patchOf('patch', record('patch', value, form.patchKeys, ignored));
}

export function pushPatch(args: ArgWriter, { blocked, cost, area }: CellPatch): ArgWriter {
  return args
    .pushOptional(blocked === undefined ? undefined : Number(blocked))
    .pushOptional(cost)
    .pushOptional(area);
}

export function editArgs<Cell, Kind extends EditChecker>(
  value: unknown,
  form: EditForm<Cell>,
  instance: Instance,
  handle: Handle<Kind>,
): ArgWriter {
  const edits: readonly unknown[] = array('edits', value);
  const count: number = edits.length;
  handle.use().checkEditCount(count);
  const args: ArgWriter = new ArgWriter();
  const list: number = args.beginList();

  for (let index: number = 0; index < count; index++) {
    let cell: Cell | undefined;
    let patch: CellPatch;
    try {
      const fields: Fields = record('edit', edits[index], form.editKeys);
      cell = form.cellOf('edit', fields);
      patch = patchOf('edit', fields);
    } catch (error) {
      if (!(error instanceof WayfinderError)) throw error;
      // The first fault decides the code, and one that only the core can see may come earlier.
      if (cell !== undefined) {
        form.pushCell(args, cell);
        pushPatch(args, { blocked: false });
      }
      args.endList(list, cell === undefined ? index : index + 1);
      handle.use().checkEdits(instance.send(args));
      throw inEntry('edits', index, error);
    }
    form.pushCell(args, cell);
    pushPatch(args, patch);
  }
  return args.endList(list, count);
}

export function terrainArgs<Cell>(value: unknown, form: EditForm<Cell>, size: number): ArgWriter {
  const fields: Fields = record('terrain', value, form.terrainKeys);
  const layer =
    (copy: (name: string, list: unknown, size: number) => Uint8Array | Float64Array): Write =>
    (args: ArgWriter, name: string, list: unknown): void => {
      args.typedArray(copy(name, list, size));
    };
  return new ArgWriter()
    .optional('blocked', fields.blocked, layer(copyFlags))
    .optional('costs', fields.costs, layer(copyNumbers))
    .optional('areas', fields.areas, layer(copyAreas))
    .optional(
      'closedSides',
      fields.closedSides,
      layer(
        (name: string, list: unknown): Uint8Array => copySides(name, list, size, form.mostSides),
      ),
    );
}

export function readTerrain(result: ResultReader): TerrainArrays {
  const terrain: TerrainArrays = {
    blocked: result.typedArray(),
    costs: result.typedArray(),
    areas: result.typedArray(),
  };
  if (result.boolean()) terrain.closedSides = result.typedArray<Uint8Array>();
  return terrain;
}

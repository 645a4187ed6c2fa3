// Cells that are an `x` and a `z`, as grids and hex boards have them, in the order of src/wasm/cells.rs.

import type { Cell, CellCost } from '../generated/grid/core.js';
import {
  ArgWriter,
  type ResultReader,
  writeAreas,
  writeBoolean,
  writeNumber,
} from '../runtime/codec.js';
import {
  array,
  type Fields,
  numberField,
  object,
  record,
  safeInteger,
} from '../runtime/validate.js';
import type { EditForm } from './edits.js';

/** The `x` and `z` of a record that has already been checked. */
export function cellOf(name: string, fields: Fields): Cell {
  return { x: numberField(name, 'x', fields.x), z: numberField(name, 'z', fields.z) };
}

export function pushCell(args: ArgWriter, { x, z }: Cell): void {
  args.push(x).push(z);
}

export const EDIT_FORM: EditForm<Cell> = {
  patchKeys: ['blocked', 'cost', 'area'],
  editKeys: ['x', 'z', 'blocked', 'cost', 'area'],
  terrainKeys: ['blocked', 'costs', 'areas', 'closedSides'],
  cellOf,
  pushCell,
};

/** A cell or a world point as most methods take it: anything with an `x` and a `z`. */
export function checkLoosePair(name: string, value: unknown): Cell {
  return cellOf(name, object(name, value, 'an object with x and z'));
}

export function writeLoosePair(args: ArgWriter, name: string, value: unknown): void {
  pushCell(args, checkLoosePair(name, value));
}

function writeEdge(args: ArgWriter, name: string, value: unknown): void {
  const { from, to, blocked, twoWay } = record(name, value, ['from', 'to', 'blocked', 'twoWay']);
  args
    .add('from', from, writeLoosePair)
    .add('to', to, writeLoosePair)
    .add('blocked', blocked, writeBoolean)
    .optional('twoWay', twoWay, writeBoolean);
}

export function writeEdges(args: ArgWriter, name: string, value: unknown): void {
  args.list(name, array(name, value), 'edge', writeEdge);
}

export function visibilityArgs(cell: unknown, radius: unknown, options: unknown = {}): ArgWriter {
  return new ArgWriter()
    .add('cell', cell, writeLoosePair)
    .add('radius', radius, writeNumber)
    .optional('opaque', record('options', options, ['opaque']).opaque, writeAreas);
}

export function readCell(result: ResultReader): Cell {
  return { x: result.integer(), z: result.integer() };
}

/** A loop of its own is faster than `list`, which calls a function for each item. */
export function readCellCosts(result: ResultReader): CellCost[] {
  const cells: CellCost[] = new Array(result.integer());
  for (let index: number = 0; index < cells.length; index++) {
    cells[index] = { x: result.integer(), z: result.integer(), cost: result.number() };
  }
  return cells;
}

/** A caller's cell as an index into row-major arrays, unless it is outside. */
export function indexOfPair(cell: unknown, width: number, height: number): number | undefined {
  const { x, z } = checkLoosePair('cell', cell);
  safeInteger('cell.x', x);
  safeInteger('cell.z', z);
  return x >= 0 && z >= 0 && x < width && z < height ? z * width + x : undefined;
}

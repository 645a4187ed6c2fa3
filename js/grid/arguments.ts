// Checked copies of cells and configurations.

import {
  array,
  type Fields,
  number,
  numberField,
  object,
  oneOf,
  optional,
  record,
} from '../runtime/checks.js';
import type { EditForm } from '../runtime/edits.js';
import { forEachEntry, toFloats } from '../runtime/lists.js';
import { type Cell, type ConfigInput, constants } from './core.js';

const PAIR_KEYS: readonly string[] = ['x', 'z'];
export const CONFIG_KEYS: readonly string[] = [
  'width',
  'height',
  'cellSize',
  'origin',
  'diagonal',
  'defaultCost',
];

/** The `x` and `z` of a record that has already been checked. */
function coordinates(name: string, fields: Fields): Cell {
  return { x: numberField(name, 'x', fields.x), z: numberField(name, 'z', fields.z) };
}

export const EDIT_FORM: EditForm = {
  patchKeys: ['blocked', 'cost', 'area'],
  editKeys: ['x', 'z', 'blocked', 'cost', 'area'],
  terrainKeys: ['blocked', 'costs', 'areas'],
  coordinates,
};

/** A cell or a world point: a plain `{ x, z }` and nothing more. */
export function readPair(name: string, value: unknown): Cell {
  return coordinates(name, record(name, value, PAIR_KEYS));
}

export function readConfig(name: string, value: unknown): ConfigInput {
  const fields: Fields = record(name, value, CONFIG_KEYS);
  return {
    width: number('width', fields.width),
    height: number('height', fields.height),
    cellSize: optional('cellSize', fields.cellSize, number),
    origin: optional('origin', fields.origin, readPair),
    diagonal: optional('diagonal', fields.diagonal, oneOf(constants.diagonalPolicies)),
    defaultCost: optional('defaultCost', fields.defaultCost, number),
  };
}

/** A cell or a world point as the newer methods take it: anything with an `x` and a `z`. */
export function readLoosePair(name: string, value: unknown): Cell {
  return coordinates(name, object(name, value, 'an object with x and z'));
}

/** A list of cells as x, z, x, z and so on. */
export function packCellList(name: string, value: unknown): Float64Array {
  const numbers: number[] = [];
  forEachEntry(name, array(name, value), (entry: unknown): void => {
    const { x, z } = readLoosePair('cell', entry);
    numbers.push(x, z);
  });
  return toFloats(numbers);
}

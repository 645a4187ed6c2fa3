// Checked copies of cells, configurations and search options.

import { type Fields, number, numberField, oneOf, optional, record } from '../runtime/checks.js';
import { type Cell, type ConfigInput, constants, type SearchInput } from './core.js';

const PAIR_KEYS: readonly string[] = ['x', 'z'];
const SEARCH_KEYS: readonly string[] = ['maxVisited', 'y'];
export const CONFIG_KEYS: readonly string[] = [
  'width',
  'height',
  'cellSize',
  'origin',
  'diagonal',
  'defaultCost',
];

/** The `x` and `z` of a record that has already been checked. */
export function coordinates(name: string, fields: Fields): Cell {
  return { x: numberField(name, 'x', fields.x), z: numberField(name, 'z', fields.z) };
}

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

export function readSearchOptions(value: unknown): SearchInput | undefined {
  if (value === undefined) return undefined;
  const fields: Fields = record('options', value, SEARCH_KEYS);
  return {
    maxVisited: optional('maxVisited', fields.maxVisited, number),
    y: optional('y', fields.y, number),
  };
}

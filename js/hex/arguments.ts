// What a hex board's arguments and results look like, in the order of src/wasm/hex/records.rs.

import { EDIT_FORM, indexOfPair, readCell, readCellCosts, writeLoosePair } from '../cells/pairs.js';
import { AGENT_KEYS, ROUTE_KEYS } from '../queries/arguments.js';
import { type CellForm, routeReader } from '../queries/cell-map.js';
import type { Indexing } from '../queries/flow-field.js';
import {
  type ArgWriter,
  variantWriter,
  type Write,
  writeBoolean,
  writeNumber,
} from '../runtime/codec.js';
import { type Fields, numberField, object, record } from '../runtime/validate.js';
import { type Cell, constants, type HexConfig, instance } from './core.js';

const RANGE_KEYS: readonly string[] = ['within', 'lineOfSight'];
const writeLayout: Write = variantWriter(constants.hexLayouts);

export const FORM: CellForm<Cell> = {
  instance,
  names: ['start', 'goal', 'cell'],
  writePlace: writeLoosePair,
  searchKeys: [...ROUTE_KEYS, ...RANGE_KEYS, 'y'],
  batchKeys: [...ROUTE_KEYS, ...RANGE_KEYS],
  reachKeys: [...AGENT_KEYS, ...RANGE_KEYS],
  writeOwnOptions(args: ArgWriter, { y, within, lineOfSight }: Fields): void {
    args
      .optional('y', y, writeNumber)
      .optional('within', within, writeNumber)
      .optional('lineOfSight', lineOfSight, writeBoolean);
  },
  edits: { ...EDIT_FORM, mostSides: 63 },
  statuses: constants.routeStatuses,
  readRoute: routeReader(constants.routeStatuses, readCell),
  readCell,
  readCellCosts,
};

export function writeConfig(args: ArgWriter, name: string, value: unknown): void {
  const fields: Fields = record(name, value, [
    'width',
    'height',
    'layout',
    'cellSize',
    'origin',
    'defaultCost',
  ]);
  args
    .add('width', fields.width, writeNumber)
    .add('height', fields.height, writeNumber)
    .add('layout', fields.layout, writeLayout)
    .optional('cellSize', fields.cellSize, writeNumber)
    .optional('origin', fields.origin, writeLoosePair)
    .optional('defaultCost', fields.defaultCost, writeNumber);
}

export function writeAxial(args: ArgWriter, name: string, value: unknown): void {
  const { q, r } = object(name, value, 'an object with q and r');
  args.push(numberField(name, 'q', q)).push(numberField(name, 'r', r));
}

export function indexingOf({ width, height }: HexConfig): Indexing<Cell> {
  return {
    indexOf: (cell: unknown): number | undefined => indexOfPair(cell, width, height),
    placeAt: (index: number): Cell => ({ x: index % width, z: Math.floor(index / width) }),
  };
}

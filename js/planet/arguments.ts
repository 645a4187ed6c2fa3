// What a planet's arguments look like, in the order of src/wasm/planet/records.rs.

import { AGENT_KEYS, ROUTE_KEYS } from '../queries/arguments.js';
import { type CellForm, routeReader } from '../queries/cell-map.js';
import type { Indexing } from '../queries/flow-field.js';
import { type ArgWriter, variantWriter, type Write, writeNumber } from '../runtime/codec.js';
import { type Fields, numberField, object, record, safeInteger } from '../runtime/validate.js';
import { constants, instance, type PlanetCell } from './core.js';
import { readCell, readCellCosts } from './results.js';

export const FACES: number = 6;

export const writeMode: Write = variantWriter(constants.searchModes);
const writeDiagonal: Write = variantWriter(constants.diagonalPolicies);

function cellOf(name: string, fields: Fields): PlanetCell {
  return {
    face: numberField(name, 'face', fields.face),
    x: numberField(name, 'x', fields.x),
    z: numberField(name, 'z', fields.z),
  };
}

function pushCell(args: ArgWriter, { face, x, z }: PlanetCell): void {
  args.push(face).push(x).push(z);
}

function checkCell(name: string, value: unknown): PlanetCell {
  return cellOf(name, object(name, value, 'an object with face, x and z'));
}

export function writeCell(args: ArgWriter, name: string, value: unknown): void {
  pushCell(args, checkCell(name, value));
}

export function writeConfig(args: ArgWriter, name: string, value: unknown): void {
  const fields: Fields = record(name, value, ['faceSize', 'radius', 'diagonal', 'defaultCost']);
  args
    .add('faceSize', fields.faceSize, writeNumber)
    .optional('radius', fields.radius, writeNumber)
    .optional('diagonal', fields.diagonal, writeDiagonal)
    .optional('defaultCost', fields.defaultCost, writeNumber);
}

export const FORM: CellForm<PlanetCell> = {
  instance,
  names: ['start', 'goal', 'cell'],
  writePlace: writeCell,
  searchKeys: ['mode', ...ROUTE_KEYS, 'altitude'],
  batchKeys: ['mode', ...ROUTE_KEYS],
  reachKeys: AGENT_KEYS,
  writeOwnOptions(args: ArgWriter, { mode, altitude }: Fields): void {
    args.optional('mode', mode, writeMode).optional('altitude', altitude, writeNumber);
  },
  edits: {
    patchKeys: ['blocked', 'cost', 'area'],
    editKeys: ['face', 'x', 'z', 'blocked', 'cost', 'area'],
    terrainKeys: ['blocked', 'costs', 'areas'],
    cellOf,
    pushCell,
  },
  statuses: constants.routeStatuses,
  readRoute: routeReader(constants.routeStatuses, readCell),
  readCell,
  readCellCosts,
};

export function indexingOf(side: number): Indexing<PlanetCell> {
  return {
    indexOf(cell: unknown): number | undefined {
      const { face, x, z } = checkCell('cell', cell);
      const least: number = Math.min(
        safeInteger('cell.face', face),
        safeInteger('cell.x', x),
        safeInteger('cell.z', z),
      );
      return least >= 0 && face < FACES && x < side && z < side
        ? (face * side + z) * side + x
        : undefined;
    },
    placeAt(index: number): PlanetCell {
      const row: number = Math.floor(index / side);
      return { face: Math.floor(row / side), x: index % side, z: row % side };
    },
  };
}

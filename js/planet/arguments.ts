// Checked copies of a planet's arguments.

import {
  type Fields,
  number,
  numberField,
  object,
  oneOf,
  optional,
  record,
} from '../runtime/checks.js';
import type { EditForm } from '../runtime/edits.js';
import { constants, type PlanetCell, PlanetCore } from './core.js';

function coordinates(name: string, fields: Fields): PlanetCell {
  return {
    face: numberField(name, 'face', fields.face),
    x: numberField(name, 'x', fields.x),
    z: numberField(name, 'z', fields.z),
  };
}

export const EDIT_FORM: EditForm = {
  patchKeys: ['blocked', 'cost'],
  editKeys: ['face', 'x', 'z', 'blocked', 'cost'],
  terrainKeys: ['blocked', 'costs'],
  coordinates,
};

export const readMode: (name: string, value: unknown) => number = oneOf(constants.searchModes);

export function readCell(name: string, value: unknown): PlanetCell {
  return coordinates(name, object(name, value, 'an object with face, x and z'));
}

export function makeCore(options: unknown): PlanetCore {
  const fields: Fields = record('options', options, [
    'faceSize',
    'radius',
    'diagonal',
    'defaultCost',
  ]);
  return new PlanetCore(
    number('faceSize', fields.faceSize),
    optional('radius', fields.radius, number),
    optional('diagonal', fields.diagonal, oneOf(constants.diagonalPolicies)),
    optional('defaultCost', fields.defaultCost, number),
  );
}

export interface SearchInput {
  mode?: number;
  maxVisited?: number;
  altitude?: number;
}

export function readSearchOptions(options: unknown = {}): SearchInput {
  const fields: Fields = record('options', options, ['mode', 'maxVisited', 'altitude']);
  return {
    mode: optional('mode', fields.mode, readMode),
    maxVisited: optional('maxVisited', fields.maxVisited, number),
    altitude: optional('altitude', fields.altitude, number),
  };
}

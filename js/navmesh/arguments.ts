// Checked copies of a mesh's arguments, packed in the order that the core reads them.

import {
  callback,
  type Fields,
  number,
  numberField,
  object,
  oneOf,
  optional,
  record,
} from '../runtime/checks.js';
import { invalid } from '../runtime/errors.js';
import { arrayLike, packAreaCosts, packAreas, packFlags, toFloats } from '../runtime/lists.js';
import { Parcel, packBoolean, packNumber, packNumberList, packPoint } from '../runtime/parcel.js';
import { constants, MeshCore } from './core.js';

export const QUERY_KEYS: readonly string[] = ['filter', 'snap', 'maxNodes', 'maxLength', 'mode'];

export const readMode: (name: string, value: unknown) => number = oneOf(constants.modes);

function packCosts(parcel: Parcel, name: string, value: unknown): void {
  packNumberList(parcel, name, packAreaCosts(name, value));
}

/** Packs the query options among the fields of a record that has been checked. */
export function packQueryFields(fields: Fields): Float64Array {
  const parcel: Parcel = new Parcel();
  const filter: Fields = record('filter', fields.filter ?? {}, ['costs', 'exclude', 'linkKinds']);
  parcel.optional('filter.costs', filter.costs, packCosts);
  parcel.optional('filter.exclude', filter.exclude, packNumberList);
  parcel.optional('filter.linkKinds', filter.linkKinds, packNumberList);
  parcel.optional('snap', fields.snap, packPoint);
  parcel.optional('maxNodes', fields.maxNodes, packNumber);
  parcel.optional('maxLength', fields.maxLength, packNumber);
  parcel.add(optional('mode', fields.mode, readMode) ?? 0);
  return parcel.finish();
}

export function packOptions(value: unknown): Float64Array | undefined {
  return value === undefined ? undefined : packQueryFields(record('options', value, QUERY_KEYS));
}

function packDetail(parcel: Parcel, name: string, value: unknown): void {
  const fields: Fields = record(name, value, ['vertices', 'indices']);
  packNumberList(parcel, 'vertices', fields.vertices);
  packNumberList(parcel, 'indices', fields.indices);
}

function packPolygons(parcel: Parcel, name: string, value: unknown): void {
  parcel.list(name, value, (_: Parcel, __: string, ring: unknown): void =>
    packNumberList(parcel, 'polygon', ring),
  );
}

function packDetails(parcel: Parcel, name: string, value: unknown): void {
  // A hole counts as `null`, so nothing else would stop an enormous sparse array. Each polygon has
  // put numbers in the parcel by now.
  if (arrayLike(name, value).length > parcel.finish().length) {
    throw invalid(`${name} has more entries than there are polygons.`);
  }
  parcel.list(name, value, (_: Parcel, entry: string, detail: unknown): void =>
    parcel.optional(entry, detail, packDetail),
  );
}

export function packGeometry(value: unknown): Float64Array {
  const fields: Fields = record('geometry', value, [
    'vertices',
    'polygons',
    'indices',
    'areas',
    'detail',
  ]);
  const parcel: Parcel = new Parcel();
  packNumberList(parcel, 'vertices', fields.vertices);
  parcel.optional('polygons', fields.polygons, packPolygons);
  parcel.optional('indices', fields.indices, packNumberList);
  parcel.optional('areas', fields.areas, packNumberList);
  parcel.optional('detail', fields.detail, packDetails);
  return parcel.finish();
}

export function packLink(value: unknown): Float64Array {
  const fields: Fields = record('link', value, ['from', 'to', 'cost', 'kind', 'twoWay', 'radius']);
  const parcel: Parcel = new Parcel();
  packPoint(parcel, 'from', fields.from);
  packPoint(parcel, 'to', fields.to);
  parcel.optional('cost', fields.cost, packNumber);
  parcel.optional('kind', fields.kind, packNumber);
  parcel.optional('twoWay', fields.twoWay, packBoolean);
  parcel.optional('radius', fields.radius, packNumber);
  return parcel.finish();
}

function packPathLink(parcel: Parcel, name: string, value: unknown): void {
  const link: Fields = object(name, value, 'an object with id, kind and index');
  for (const key of ['id', 'kind', 'index']) parcel.add(numberField(name, key, link[key]));
}

/** Starts a parcel with the `points` and `links` of a path or of corners. */
export function packCorners(name: string, fields: Fields): Parcel {
  const parcel: Parcel = new Parcel();
  parcel.list(`${name}.points`, fields.points, packPoint);
  parcel.list(`${name}.links`, fields.links, packPathLink);
  return parcel;
}

export function packPath(value: unknown): Float64Array {
  const path: Fields = object('path', value, 'what findPath returned');
  const parcel: Parcel = packCorners('path', path);
  packNumberList(parcel, 'path.polygons', path.polygons);
  packNumber(parcel, 'path.revision', path.revision);
  return parcel.finish();
}

function readOrigin(name: string, value: unknown): [x: number, z: number] {
  const origin: Fields = object(name, value, 'an object with x and z');
  return [numberField(name, 'x', origin.x), numberField(name, 'z', origin.z)];
}

export function makeTiledCore(options: unknown): MeshCore {
  const fields: Fields = record('options', options, ['tileSize', 'origin', 'maxStep']);
  const tileSize: number = number('tileSize', fields.tileSize);
  const [x, z] = optional('origin', fields.origin, readOrigin) ?? [0, 0];
  return new MeshCore(tileSize, x, z, optional('maxStep', fields.maxStep, number));
}

/** What `NavMesh.fromGrid` reads of a `Wayfinder`. */
export interface GridSource {
  /** The grid's size and place. */
  readonly config: {
    width: number;
    height: number;
    cellSize: number;
    origin: { x: number; z: number };
  };
  /** Its cells, row by row. */
  terrain(): { blocked: ArrayLike<boolean | number>; areas: ArrayLike<number> };
}

export function makeGridCore(source: unknown, options: unknown = {}): MeshCore {
  const y: number = optional('y', record('options', options, ['y']).y, number) ?? 0;
  const grid: Fields = object('grid', source, 'a Wayfinder');
  const config: Fields = object('grid.config', grid.config, "a Wayfinder's configuration");
  const sizes: number[] = ['width', 'height', 'cellSize'].map((key: string): number =>
    numberField('grid.config', key, config[key]),
  );
  const [x, z] = readOrigin('grid.config.origin', config.origin);
  const terrain: Fields = object(
    'grid.terrain()',
    callback('grid.terrain', grid.terrain).call(grid),
    'an object',
  );
  const blocked: ArrayLike<unknown> = arrayLike('blocked', terrain.blocked);
  return MeshCore.fromGrid(
    toFloats([...sizes, x, y, z]),
    packFlags('blocked', blocked, blocked.length),
    packAreas('areas', terrain.areas, blocked.length),
  );
}

// Checks and writes a mesh's arguments, in the order of src/wasm/navmesh/records.rs.

import {
  ArgWriter,
  FILTER_KEYS,
  type Opaque,
  variantWriter,
  type Write,
  writeAreaCosts,
  writeBoolean,
  writeNumber,
  writePoint,
} from '../runtime/codec.js';
import { invalid } from '../runtime/errors.js';
import { shapeWriter } from '../runtime/shape.js';
import {
  arrayLike,
  callback,
  copyAreas,
  copyFlags,
  type Fields,
  number,
  numberField,
  object,
  optional,
  record,
  variantIndex,
} from '../runtime/validate.js';
import { constants, instance, MeshCore } from './core.js';

const QUERY_KEYS: readonly string[] = [
  'filter',
  'snap',
  'maxNodes',
  'maxLength',
  'mode',
  'partial',
  'drape',
];
const RANDOM_KEYS: readonly string[] = ['seed', 'around', 'radius', ...QUERY_KEYS];
const GEOMETRY_KEYS: readonly string[] = ['vertices', 'polygons', 'indices', 'areas', 'detail'];

const writeMode: Write = variantWriter(constants.modes);

export const writeShape: Write = shapeWriter(constants.volumeTypes);

function writeList(args: ArgWriter, name: string, value: unknown, write: Write): void {
  args.list(name, arrayLike(name, value), 'the entry', write);
}

function writeNumbers(args: ArgWriter, name: string, value: unknown): void {
  writeList(args, name, value, writeNumber);
}

function writeQueryFields(args: ArgWriter, fields: Fields): void {
  const filter: Fields = record('filter', fields.filter ?? {}, FILTER_KEYS);
  args
    .optional('filter.costs', filter.costs, writeAreaCosts)
    .optional('filter.exclude', filter.exclude, writeNumbers)
    .optional('filter.linkKinds', filter.linkKinds, writeNumbers)
    .optional('snap', fields.snap, writePoint)
    .optional('maxNodes', fields.maxNodes, writeNumber)
    .optional('maxLength', fields.maxLength, writeNumber)
    .optional('mode', fields.mode, writeMode)
    .optional('partial', fields.partial, writeBoolean)
    .optional('drape', fields.drape, writeBoolean);
}

export function writeOptions(args: ArgWriter, name: string, value: unknown): void {
  if (args.flag(value !== undefined)) writeQueryFields(args, record(name, value, QUERY_KEYS));
}

/** Here the mode is required, and is checked first. */
export function writePrepareOptions(args: ArgWriter, name: string, value: unknown): void {
  const { mode, filter } = record(name, value, ['mode', 'filter']);
  variantIndex('mode', mode, constants.modes);
  writeQueryFields(args, { mode, filter });
}

export function writeRandomOptions(args: ArgWriter, name: string, value: unknown): void {
  const fields: Fields = record(name, value, RANDOM_KEYS);
  args
    .add('seed', fields.seed, writeNumber)
    .optional('around', fields.around, writePoint)
    .optional('radius', fields.radius, writeNumber);
  writeQueryFields(args, fields);
}

export function writeBounds(args: ArgWriter, name: string, value: unknown): void {
  const { min, max } = object(name, value, 'an object with min and max');
  args.add('min', min, writePoint).add('max', max, writePoint);
}

function writeDetail(args: ArgWriter, name: string, value: unknown): void {
  const fields: Fields = record(name, value, ['vertices', 'indices']);
  args.add('vertices', fields.vertices, writeNumbers).add('indices', fields.indices, writeNumbers);
}

function writePolygons(args: ArgWriter, name: string, value: unknown): void {
  args.list(name, arrayLike(name, value), 'polygon', writeNumbers);
}

function writeDetails(args: ArgWriter, name: string, value: unknown): void {
  // A hole counts as `null`, so nothing else would stop an enormous sparse array. Each polygon has
  // been written by now.
  if (arrayLike(name, value).length > args.length) {
    throw invalid(`${name} has more entries than there are polygons.`);
  }
  writeList(args, name, value, (_: ArgWriter, entry: string, detail: unknown): void => {
    args.optional(entry, detail, writeDetail);
  });
}

/** A `Geometry` that another binary wrote as numbers, in the order of `writeGeometry`. */
export class EncodedGeometry {
  /** Only so that this passes for a `Geometry`. */
  readonly vertices: readonly number[] = [];
  readonly numbers: Opaque;

  constructor(numbers: Opaque) {
    this.numbers = numbers;
  }
}

export function writeGeometry(args: ArgWriter, name: string, value: unknown): void {
  if (value instanceof EncodedGeometry) {
    args.opaque(value.numbers);
    return;
  }
  const fields: Fields = record(name, value, GEOMETRY_KEYS);
  args
    .add('vertices', fields.vertices, writeNumbers)
    .optional('polygons', fields.polygons, writePolygons)
    .optional('indices', fields.indices, writeNumbers)
    .optional('areas', fields.areas, writeNumbers)
    .optional('detail', fields.detail, writeDetails);
}

export function writeLink(args: ArgWriter, name: string, value: unknown): void {
  const fields: Fields = record(name, value, ['from', 'to', 'cost', 'kind', 'twoWay', 'radius']);
  args
    .add('from', fields.from, writePoint)
    .add('to', fields.to, writePoint)
    .optional('cost', fields.cost, writeNumber)
    .optional('kind', fields.kind, writeNumber)
    .optional('twoWay', fields.twoWay, writeBoolean)
    .optional('radius', fields.radius, writeNumber);
}

export function writeObstacle(args: ArgWriter, name: string, value: unknown): void {
  const fields: Fields = record(name, value, ['shape', 'padding', 'area']);
  args
    .add('shape', fields.shape, writeShape)
    .optional('padding', fields.padding, writeNumber)
    .optional('area', fields.area, writeNumber);
}

function writePathLink(args: ArgWriter, name: string, value: unknown): void {
  const link: Fields = object(name, value, 'an object with id, kind and index');
  for (const key of ['id', 'kind', 'index']) args.push(numberField(name, key, link[key]));
}

/** The `points` and `links` of a path or of corners. */
export function writeCornerFields(args: ArgWriter, name: string, fields: Fields): void {
  writeList(args, `${name}.points`, fields.points, writePoint);
  writeList(args, `${name}.links`, fields.links, writePathLink);
}

export function writePath(args: ArgWriter, name: string, value: unknown): void {
  const path: Fields = object(name, value, 'what findPath returned');
  writeCornerFields(args, name, path);
  args
    .add(`${name}.polygons`, path.polygons, writeNumbers)
    .add(`${name}.revision`, path.revision, writeNumber);
}

function checkOrigin(name: string, value: unknown): [x: number, z: number] {
  const origin: Fields = object(name, value, 'an object with x and z');
  return [numberField(name, 'x', origin.x), numberField(name, 'z', origin.z)];
}

export function makeTiledCore(options: unknown): MeshCore {
  const fields: Fields = record('options', options, ['tileSize', 'origin', 'maxStep']);
  const tileSize: number = number('tileSize', fields.tileSize);
  const [x, z] = optional('origin', fields.origin, checkOrigin) ?? [0, 0];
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
  const [x, z] = checkOrigin('grid.config.origin', config.origin);
  const terrain: Fields = object(
    'grid.terrain()',
    callback('grid.terrain', grid.terrain).call(grid),
    'an object',
  );
  if (terrain.closedSides !== undefined) {
    throw invalid('The grid has closedSides, which a navmesh cannot hold. Block cells instead.');
  }
  const blocked: ArrayLike<unknown> = arrayLike('blocked', terrain.blocked);
  const args: ArgWriter = new ArgWriter();
  for (const value of [...sizes, x, y, z]) args.push(value);
  args.typedArray(copyFlags('blocked', blocked, blocked.length));
  args.typedArray(copyAreas('areas', terrain.areas, blocked.length));
  return MeshCore.fromGrid(instance.send(args));
}

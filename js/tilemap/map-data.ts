// A checked copy of a map's size and layout.

import { type ArgWriter, variantWriter, writeNumber } from '../runtime/codec.js';
import { invalid, WayfinderError } from '../runtime/errors.js';
import { type Fields, object, variantIndex, wrongType } from '../runtime/validate.js';
import { constants, type Orientation, type ParsedTilemap, type TileLayer } from './core.js';

/** A tile map from `parseTiled`, from an engine, or made by hand. */
export interface TilemapData
  extends Pick<ParsedTilemap, 'width' | 'height' | 'tileWidth' | 'tileHeight'>,
    Partial<
      Omit<
        ParsedTilemap,
        'width' | 'height' | 'tileWidth' | 'tileHeight' | 'tileLayers' | 'objectLayers' | 'tilesets'
      >
    > {
  /** A gid of 0 or −1 is no tile. */
  tileLayers: readonly (Partial<Omit<TileLayer, 'data'>> & {
    name: string;
    data: ArrayLike<number>;
  })[];
  /** As `parseTiled` gives them. Only the functions that give shapes read them. */
  objectLayers?: readonly unknown[];
  /** As `parseTiled` gives them. Only what asks about a tile needs them. */
  tilesets?: readonly unknown[];
}

/** A map's size and layout, with or without its layers. */
export type TilemapLayout = Omit<TilemapData, 'tileLayers'> | TilemapData;

export interface MapFrame {
  fields: Fields;
  width: number;
  height: number;
  tileWidth: number;
  tileHeight: number;
  startCol: number;
  startRow: number;
  orientation: Orientation;
}

export function count(name: string, value: unknown): number {
  if (!Number.isInteger(value) || (value as number) < 1)
    throw wrongType(name, 'an integer from 1', value);
  return value as number;
}

function pixels(name: string, value: unknown): number {
  if (!Number.isFinite(value) || (value as number) <= 0)
    throw wrongType(name, 'finite and above 0', value);
  return value as number;
}

function wholeOrZero(name: string, value: unknown): number {
  if (!Number.isSafeInteger(value ?? 0)) throw wrongType(name, 'an integer', value);
  return (value ?? 0) as number;
}

export function checkCellCount(cells: number): void {
  if (cells <= constants.maxCells) return;
  throw new WayfinderError(
    'LIMIT_REACHED',
    `The map has ${cells} cells, but the limit is ${constants.maxCells}.`,
  );
}

export function readFrame(data: unknown): MapFrame {
  const fields: Fields = object('data', data, 'a tile map');
  const orientation: Orientation =
    constants.orientations[
      variantIndex('data.orientation', fields.orientation ?? 'orthogonal', constants.orientations)
    ];
  const [width, height] = [count('data.width', fields.width), count('data.height', fields.height)];
  checkCellCount(width * height);
  return {
    fields,
    width,
    height,
    tileWidth: pixels('data.tileWidth', fields.tileWidth),
    tileHeight: pixels('data.tileHeight', fields.tileHeight),
    startCol: wholeOrZero('data.startCol', fields.startCol),
    startRow: wholeOrZero('data.startRow', fields.startRow),
    orientation,
  };
}

/** In the order of src/wasm/tilemap/records.rs. */
export function pushFrame(args: ArgWriter, frame: MapFrame): ArgWriter {
  const { fields, width, height, tileWidth, tileHeight, startCol, startRow, orientation } = frame;
  for (const value of [width, height, tileWidth, tileHeight, startCol, startRow]) args.push(value);
  args
    .push(constants.orientations.indexOf(orientation))
    .optional('data.staggerAxis', fields.staggerAxis, variantWriter(constants.staggerAxes))
    .optional('data.staggerIndex', fields.staggerIndex, variantWriter(constants.staggerIndices));
  for (const key of ['hexSideLength', 'skewX', 'skewY', 'originX'])
    args.optional(`data.${key}`, fields[key], writeNumber);
  return args;
}

/** For what needs cells that are rectangles in map pixels. */
export function refuseStaggered({ orientation }: MapFrame, feature: string): void {
  if (orientation !== 'staggered' && orientation !== 'hexagonal') return;
  throw invalid(
    `${feature} cannot be used on a ${orientation} map. Use terrainFromTilemap() with tile layers.`,
  );
}

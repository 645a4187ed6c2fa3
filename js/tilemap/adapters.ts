// From a map to a GridGraph, or to terrain for a Wayfinder.

import type { Point } from '../grid-graph/core.js';
import { checkPixel, GridGraph, type GridGraphOptions } from '../grid-graph/grid-graph.js';
import { invalid } from '../runtime/errors.js';
import { type Fields, object, optional } from '../runtime/validate.js';
import type { PropertyValue, Shape, ThinWalls, Touching } from './core.js';
import type { LayerSelection } from './layers.js';
import {
  checkCellCount,
  count,
  type MapFrame,
  readFrame,
  refuseStaggered,
  type TilemapData,
  type TilemapLayout,
} from './map-data.js';
import { coverShapes } from './shapes.js';
import type { TileInfo } from './tile-info.js';
import { openTerrain, readTileLayers, subdivided, type TilemapTerrain } from './tile-layers.js';

export type { TilemapTerrain };

/** The options of {@link gridFromTilemap}. It needs `layers` or `blocked`. */
export interface TilemapGridOptions
  extends Pick<GridGraphOptions, 'origin' | 'diagonalMovement' | 'heuristic'> {
  /** The tile layers to read, by name, path or predicate. With `blocked`, the default is all. */
  layers?: LayerSelection;
  /** Sees every cell of every layer, without the gid's flag bits. Default: any tile blocks. */
  blocked?: (gid: number, col: number, row: number, tile: TileInfo | null) => unknown;
  /** Sees the tiles that are not empty. It must give a number, which may be a property's. A cell gets the highest, and at least 1. */
  cost?: (gid: number, col: number, row: number, tile: TileInfo) => PropertyValue;
}

/** The options of {@link gridFromColliders}. */
export interface ColliderGridOptions
  extends Pick<GridGraphOptions, 'origin' | 'diagonalMovement' | 'heuristic'> {
  /** In map pixels. `origin` moves them together with the grid. */
  shapes: readonly Shape[];
  /** Default `'blocked'`. */
  touching?: Touching;
}

/** The options of {@link terrainFromTilemap}. It needs `layers`, `blocked` or `shapes`. */
export interface TerrainOptions extends Pick<TilemapGridOptions, 'layers' | 'blocked' | 'cost'> {
  /** Sees the tiles that are not empty. A cell gets the last value that is not 0, from 0 to 63. */
  area?: (gid: number, col: number, row: number, tile: TileInfo) => PropertyValue | undefined;
  /** In map pixels. */
  shapes?: readonly Shape[];
  /** Default `'open'`. */
  touching?: Touching;
  /** With `'edges'`, a thin wall along a grid line closes the steps across it. Default `'cells'`. */
  thinWalls?: ThinWalls;
  /** How many cells there are along each side of a tile. Default 1. */
  subdivide?: number;
}

function toGraph(
  frame: MapFrame,
  options: Fields,
  blocked: Uint8Array,
  costs?: Float64Array,
): GridGraph {
  for (const key of ['subdivide', 'thinWalls']) {
    if (options[key] !== undefined)
      throw invalid(`${key} is an option of terrainFromTilemap() alone.`);
  }
  const { width, height, tileHeight } = frame;
  // In the map pixels of an isometric map, a cell is a square.
  const tileWidth: number = frame.orientation === 'isometric' ? tileHeight : frame.tileWidth;
  const origin: Point = optional('origin', options.origin, checkPixel) ?? { x: 0, y: 0 };
  return new GridGraph({
    cols: width,
    rows: height,
    tileWidth,
    tileHeight,
    // An infinite map's first cell may be anywhere, and pixels must match the editor's.
    origin: { x: origin.x + frame.startCol * tileWidth, y: origin.y + frame.startRow * tileHeight },
    isWalkable: (col: number, row: number): boolean => blocked[row * width + col] === 0,
    cost: costs && ((col: number, row: number): number => costs[row * width + col]),
    diagonalMovement: options.diagonalMovement as GridGraphOptions['diagonalMovement'],
    heuristic: options.heuristic as GridGraphOptions['heuristic'],
  });
}

/** A graph of a map's tile layers, which are read once. */
export function gridFromTilemap(data: TilemapData, options: TilemapGridOptions): GridGraph {
  const frame: MapFrame = readFrame(data);
  const fields: Fields = object('options', options, 'an object with layers');
  refuseStaggered(frame, 'gridFromTilemap()');
  const { blocked, costs } = readTileLayers(frame, fields, fields.layers, ['blocked', 'cost']);
  return toGraph(frame, fields, blocked, fields.cost ? costs : undefined);
}

/** A graph of a map's size, in which shapes block the cells that they meet. */
export function gridFromColliders(data: TilemapLayout, options: ColliderGridOptions): GridGraph {
  const frame: MapFrame = readFrame(data);
  const fields: Fields = object('options', options, 'an object with shapes');
  const [blocked] = coverShapes(frame, fields.shapes, { touching: fields.touching ?? 'blocked' });
  return toGraph(frame, fields, blocked);
}

/** A map's cells for `setTerrain`, from tile layers, shapes or both. */
export function terrainFromTilemap(data: TilemapData, options: TerrainOptions): TilemapTerrain {
  const frame: MapFrame = readFrame(data);
  const fields: Fields = object('options', options, 'an object with layers or shapes');
  const { layers, shapes, thinWalls } = fields;
  const parts: number = optional('subdivide', fields.subdivide, count) ?? 1;
  const size: number = frame.width * frame.height * parts * parts;
  checkCellCount(size);
  if (parts > 1) refuseStaggered(frame, 'subdivide');
  const hasLayers: boolean = (layers ?? fields.blocked ?? null) !== null;
  if (!hasLayers && (shapes ?? null) === null) throw invalid('options needs layers or shapes.');

  const [covered, closedSides] =
    (shapes ?? thinWalls ?? null) === null
      ? []
      : coverShapes(frame, shapes ?? [], { touching: fields.touching ?? 'open', thinWalls, parts });
  const readsTiles: boolean = hasLayers || (fields.cost ?? fields.area ?? null) !== null;
  // Where shapes are the only walls, tiles still give costs and areas.
  const rules: Fields = hasLayers
    ? fields
    : Object.create(fields, { blocked: { value: (): boolean => false } });
  const terrain: TilemapTerrain = readsTiles
    ? readTileLayers(frame, rules, layers, ['blocked', 'cost', 'area'])
    : openTerrain(size);
  if (readsTiles) {
    for (const [key, values] of Object.entries(terrain))
      Object.assign(terrain, { [key]: subdivided(values, frame.width, parts) });
  }
  const { blocked } = terrain;
  for (let index: number = 0; covered !== undefined && index < size; index++)
    blocked[index] |= covered[index];
  return closedSides?.length ? { ...terrain, closedSides } : terrain;
}

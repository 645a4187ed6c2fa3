/**
 * Grids from tile maps, collider shapes and Tiled files.
 *
 * @packageDocumentation
 */

export { GridGraph } from '../grid-graph/grid-graph.js';
export { WayfinderError } from '../runtime/errors.js';
export {
  type ColliderGridOptions,
  gridFromColliders,
  gridFromTilemap,
  type TerrainOptions,
  type TilemapGridOptions,
  type TilemapTerrain,
  terrainFromTilemap,
} from './adapters.js';
export type {
  MapObject,
  ObjectLayer,
  ParsedTilemap,
  Properties,
  PropertyValue,
  Shape,
  ThinWalls,
  Tile,
  TileLayer,
  Tileset,
  Touching,
} from './core.js';
export type { LayerInfo, LayerSelection, LayerSelector } from './layers.js';
export type { TilemapData, TilemapLayout } from './map-data.js';
export {
  type CollisionShapeOptions,
  getCollisionShapes,
  getTileShapes,
  type TileShapeOptions,
} from './map-shapes.js';
export { cellToPixel, pixelToCell } from './pixels.js';
export { type TileInfo, tileInfo } from './tile-info.js';
export { type ParseOptions, parseTiled } from './tiled.js';

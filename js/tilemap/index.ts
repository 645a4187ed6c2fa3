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
  Shape,
  TileLayer,
  Tileset,
  Touching,
} from './core.js';
export type { TilemapData } from './map-data.js';
export { getCollisionShapes, type ParseOptions, parseTiled } from './tiled.js';

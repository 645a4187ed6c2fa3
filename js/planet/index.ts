/**
 * Pathfinding over a cube planet.
 *
 * @packageDocumentation
 */

export { WayfinderError } from '../runtime/errors.js';
export type { Field } from '../queries/flow-field.js';
export type { RouteSearch } from '../queries/map.js';
export type { Live } from '../runtime/live-field.js';
export type {
  DiagonalPolicy,
  FaceIsland,
  IslandGraph,
  IslandLink,
  PlanetCell,
  PlanetCellEdit,
  PlanetCellPatch,
  PlanetCellState,
  PlanetConfig,
  PlanetOptions,
  AreaFilter, CellPatch, CellRoute, FieldOptions, NearestCellOptions, QueryOptions, RouteBatch, RouteOptions,
  PlanetSearchMode,
  PlanetSearchOptions,
  PlanetTerrainArrays,
  PlanetTerrainPatch,
  RouteStatus,
  WorldPoint,
} from './core.js';
export { Planet, type PlanetRoute } from './planet.js';

/**
 * Pathfinding over a cube planet.
 *
 * @packageDocumentation
 */

export type { Field } from '../queries/flow-field.js';
export type { RouteSearch } from '../queries/map.js';
export { WayfinderError } from '../runtime/errors.js';
export type { Live } from '../runtime/live-field.js';
export type {
  AreaFilter,
  CellRoute,
  DiagonalPolicy,
  FaceIsland,
  FieldOptions,
  IslandGraph,
  IslandLink,
  NearestCellOptions,
  PlanetCell,
  PlanetCellCost,
  PlanetCellEdit,
  PlanetCellPatch,
  PlanetCellState,
  PlanetConfig,
  PlanetOptions,
  PlanetSearchMode,
  PlanetSearchOptions,
  PlanetTerrainArrays,
  PlanetTerrainPatch,
  QueryOptions,
  RouteBatch,
  RouteOptions,
  RouteStatus,
  WorldPoint,
} from './core.js';
export { Planet, type PlanetRoute } from './planet.js';

/**
 * Pathfinding over a cube planet.
 *
 * @packageDocumentation
 */

export { WayfinderError } from '../runtime/errors.js';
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
  PlanetRoute,
  PlanetSearchMode,
  PlanetSearchOptions,
  PlanetTerrainArrays,
  PlanetTerrainPatch,
  RouteStatus,
  WorldPoint,
} from './core.js';
export { Planet } from './planet.js';

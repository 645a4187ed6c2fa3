/**
 * Pathfinding on a board of hexes.
 *
 * @packageDocumentation
 */

export type { Field } from '../queries/flow-field.js';
export type { RouteSearch } from '../queries/map.js';
export { WayfinderError } from '../runtime/errors.js';
export type { Live } from '../runtime/live-field.js';
export type {
  AreaFilter,
  Axial,
  Cell,
  CellCost,
  CellEdit,
  CellPatch,
  CellRoute,
  CellState,
  EdgeEdit,
  FieldOptions,
  HexConfig,
  HexLayout,
  HexOptions,
  HexSearchOptions,
  NearestCellOptions,
  QueryOptions,
  RouteBatch,
  RouteOptions,
  RouteStatus,
  TerrainArrays,
  TerrainPatch,
  VisibilityOptions,
  WorldPoint,
  WorldXZ,
} from './core.js';
export { HexGrid, type HexRoute } from './hex-grid.js';

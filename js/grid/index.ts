/**
 * Weighted grid pathfinding for games.
 *
 * @packageDocumentation
 */

import { version } from '../generated/version.js';
import { constants, type Limits } from './core.js';

export type * from '../crowd/types.js';
export { WayfinderError } from '../runtime/errors.js';
export type { BatchOptions, PrepareOptions, ReachOptions } from './arguments.js';
export type {
  AgentFilter,
  AgentOptions,
  Cell,
  CellCost,
  CellEdit,
  CellPatch,
  CellState,
  DiagonalPolicy,
  EdgeEdit,
  FlowFieldOptions,
  GoalSize,
  GridConfig,
  GridLink,
  GridLinkOptions,
  NearestOptions,
  PathBatch,
  RangeOptions,
  RouteLink,
  RouteResult,
  RouteStatus,
  SearchMode,
  SearchOptions,
  TerrainArrays,
  TerrainPatch,
  TurnOptions,
  VisibilityOptions,
  WayfinderErrorCode,
  WayfinderOptions,
  WayfinderSnapshot,
  WorldPoint,
  WorldSearchOptions,
  WorldXZ,
} from './core.js';
export type { FlowField } from './flow-field.js';
export type { LiveFlowField } from './live-flow-field.js';
export type { RaycastResult } from './results.js';
export type { CheckRouteOptions } from './route-checker.js';
export { type PathSearch, Wayfinder } from './wayfinder.js';

/** The package's version. */
export const VERSION: string = version;

/** The version of the JSON that `snapshot()` writes for a grid that the original package could hold. */
export const SNAPSHOT_VERSION: 1 = constants.snapshotVersion;

/** The bounds on input. */
export const LIMITS: Readonly<Limits> = Object.freeze(constants.limits);

/**
 * Weighted grid pathfinding for games.
 *
 * @packageDocumentation
 */

import { version } from '../generated/version.js';
import { constants, type Limits } from './core.js';

export { WayfinderError } from '../runtime/errors.js';
export type {
  Cell,
  CellEdit,
  CellPatch,
  CellState,
  DiagonalPolicy,
  GridConfig,
  RouteResult,
  RouteStatus,
  SearchOptions,
  WayfinderErrorCode,
  WayfinderOptions,
  WayfinderSnapshot,
  WorldPoint,
  WorldXZ,
} from './core.js';
export { Wayfinder } from './wayfinder.js';

/** The package's version. */
export const VERSION: string = version;

/** The version of the JSON that `snapshot()` writes. */
export const SNAPSHOT_VERSION: 1 = constants.snapshotVersion;

/** The bounds on input. */
export const LIMITS: Readonly<Limits> = Object.freeze(constants.limits);

/**
 * Pathfinding over a waypoint graph: platforms, roads or stars.
 *
 * @packageDocumentation
 */

export type { Field } from '../queries/flow-field.js';
export type { RouteSearch } from '../queries/map.js';
export { WayfinderError } from '../runtime/errors.js';
export type { Live } from '../runtime/live-field.js';
export type {
  AreaFilter,
  EdgeOptions,
  EdgePatch,
  FieldOptions,
  GraphData,
  GraphEdge,
  GraphRoute,
  NodeCost,
  QueryOptions,
  RouteOptions,
  RouteStatus,
  WorldPoint,
} from './core.js';
export type { GraphEdit } from './edit.js';
export { Graph } from './graph.js';
export type { GraphField } from './results.js';

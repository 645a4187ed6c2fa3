/**
 * A grid in pixels whose cells are live predicates.
 *
 * @packageDocumentation
 */

export { WayfinderError } from '../runtime/errors.js';
export type { DiagonalMovement, GridCell, GridPath, Heuristic, Point } from './core.js';
export { GridGraph, type GridGraphOptions } from './grid-graph.js';

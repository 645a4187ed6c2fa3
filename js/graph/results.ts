// Builds a graph's results, in the order of src/wasm/graph/records.rs.

import { entryOf, type Field, type FieldTables, fieldOver } from '../queries/flow-field.js';
import { type ResultReader, readNumber } from '../runtime/codec.js';
import { safeInteger } from '../runtime/validate.js';
import {
  constants,
  type GraphEdge,
  type GraphRoute,
  type NodeCost,
  type RouteStatus,
  type WorldPoint,
} from './core.js';

/** The way from every node to its cheapest goal. Reading it never touches its graph. */
export interface GraphField extends Field<number> {
  /** The id of the edge that leads to `next(node)`, or `null` if there is none. */
  nextEdge(node: number): number | null;
}

export function readRoute(result: ResultReader): GraphRoute {
  const status: RouteStatus = result.variant(constants.routeStatuses);
  const cost: number | null = result.optional(readNumber);
  const visited: number = result.integer();
  const revision: number = result.number();
  const count: number = result.integer();
  const nodes: number[] = new Array(count);
  const edges: number[] = new Array(Math.max(count - 1, 0));
  const points: WorldPoint[] = new Array(count);
  const [numbers, first] = result.run(5 * count);
  for (let index: number = 0, at: number = first; index < count; index++, at += 5) {
    nodes[index] = numbers[at] | 0;
    if (index < count - 1) edges[index] = numbers[at + 1] | 0;
    points[index] = { x: numbers[at + 2], y: numbers[at + 3], z: numbers[at + 4] };
  }
  return { status, nodes, edges, points, cost, visited, revision };
}

export function readEdge(result: ResultReader): GraphEdge {
  return {
    from: result.integer(),
    to: result.integer(),
    cost: result.number(),
    twoWay: result.boolean(),
    kind: result.integer(),
    blocked: result.boolean(),
  };
}

export function readNodeCost(result: ResultReader): NodeCost {
  return { node: result.integer(), cost: result.number() };
}

function indexOf(node: unknown): number | undefined {
  const id: number = safeInteger('node', node);
  return id >= 0 ? id : undefined;
}

export function graphField(tables: FieldTables, revision: number): GraphField {
  return {
    ...fieldOver(tables, revision, { indexOf, placeAt: Number }),
    nextEdge: (node: number): number | null => entryOf(tables.edges, indexOf(node)),
  };
}

// What a graph's arguments look like, in the order of src/wasm/graph/records.rs.

import { AGENT_KEYS, type MapForm, ROUTE_KEYS } from '../queries/arguments.js';
import { type ArgWriter, writeBoolean, writeNumber } from '../runtime/codec.js';
import { array, arrayLike, copyNumberList, type Fields, record } from '../runtime/validate.js';
import { type GraphRoute, instance, WaypointCore } from './core.js';
import { readRoute } from './results.js';

const EDGE_KEYS: readonly string[] = ['from', 'to', 'cost', 'twoWay', 'kind', 'blocked'];

/** The most that `writeEdge` writes. */
const EDGE_NUMBERS: number = 10;

export const FORM: MapForm<GraphRoute> = {
  instance,
  names: ['from', 'to', 'node'],
  writePlace: writeNumber,
  searchKeys: ROUTE_KEYS,
  reachKeys: AGENT_KEYS,
  readRoute,
};

export function writeEdge(args: ArgWriter, name: string, value: unknown): void {
  const fields: Fields = record(name, value, EDGE_KEYS);
  args
    .add('from', fields.from, writeNumber)
    .add('to', fields.to, writeNumber)
    .optional('cost', fields.cost, writeNumber)
    .optional('twoWay', fields.twoWay, writeBoolean)
    .optional('kind', fields.kind, writeNumber)
    .optional('blocked', fields.blocked, writeBoolean);
}

/** As with a cell, a field that is present must have a value. */
export function writePatch(args: ArgWriter, name: string, value: unknown): void {
  const fields: Fields = record(name, value, ['cost', 'blocked']);
  if (args.flag('cost' in fields)) args.add('patch.cost', fields.cost, writeNumber);
  if (args.flag('blocked' in fields)) args.add('patch.blocked', fields.blocked, writeBoolean);
}

export function writeData(args: ArgWriter, name: string, value: unknown): void {
  const fields: Fields = record(name, value, ['positions', 'edges']);
  const positions: ArrayLike<unknown> = arrayLike('positions', fields.positions);
  const edges: readonly unknown[] = array('edges', fields.edges);
  WaypointCore.checkSize(positions.length, edges.length);
  args.typedArray(copyNumberList('positions', positions));
  args.reserve(1 + EDGE_NUMBERS * edges.length).list('edges', edges, 'edge', writeEdge);
}

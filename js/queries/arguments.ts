// Checks and writes the options that every map takes, in the order of src/wasm/queries.rs.

import {
  type ArgWriter,
  type Read,
  type Write,
  writeAreaCosts,
  writeAreas,
  writeBoolean,
  writeNumber,
} from '../runtime/codec.js';
import type { Instance } from '../runtime/loader.js';
import { array, type Fields, record } from '../runtime/validate.js';

/** What one kind of map's arguments and results look like. A place is a cell, or a node's id. */
export interface MapForm<Route> {
  readonly instance: Instance;
  /** What messages call a route's ends, and an entry in a list of places. */
  readonly names: readonly [start: string, goal: string, entry: string];
  readonly writePlace: Write;
  /** All options of a search, and those of `isReachable`. */
  readonly searchKeys: readonly string[];
  readonly reachKeys: readonly string[];
  /** Writes the search options that only this map has. */
  readonly writeOwnOptions?: (args: ArgWriter, fields: Fields) => void;
  readonly readRoute: Read<Route>;
}

type AnyForm = MapForm<unknown>;

export const AGENT_KEYS: readonly string[] = ['filter', 'avoid', 'stopAt'];
export const ROUTE_KEYS: readonly string[] = ['maxVisited', 'partial', 'filter', 'avoid', 'stopAt'];

export function writeFilter(args: ArgWriter, name: string, value: unknown): void {
  const { costs, exclude } = record(name, value, ['costs', 'exclude']);
  args
    .optional('filter.costs', costs, writeAreaCosts)
    .optional('filter.exclude', exclude, writeAreas);
}

export function placesWriter(form: AnyForm): Write {
  return (args: ArgWriter, name: string, value: unknown): void => {
    args.list(name, array(name, value), form.names[2], form.writePlace);
  };
}

/** Checks that the options have no keys but these, writes the agent's among them, and gives all. */
export function writeAgent(
  args: ArgWriter,
  form: AnyForm,
  keys: readonly string[],
  options: unknown = {},
): Fields {
  const fields: Fields = record('options', options, keys);
  const writePlaces: Write = placesWriter(form);
  args
    .optional('filter', fields.filter, writeFilter)
    .optional('avoid', fields.avoid, writePlaces)
    .optional('stopAt', fields.stopAt, writePlaces);
  return fields;
}

export function writeSearchOptions(
  args: ArgWriter,
  form: AnyForm,
  keys: readonly string[],
  options: unknown,
): ArgWriter {
  if (args.flag(options !== undefined)) {
    const fields: Fields = writeAgent(args, form, keys, options);
    args
      .optional('maxVisited', fields.maxVisited, writeNumber)
      .optional('partial', fields.partial, writeBoolean);
    form.writeOwnOptions?.(args, fields);
  }
  return args;
}

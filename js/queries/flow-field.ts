// Flow fields over the arrays that src/queries/flow_field.rs gives.

import type { ResultReader } from '../runtime/codec.js';
import { allocate } from '../runtime/errors.js';

/** The way from every place to its cheapest goal. Reading it never touches its map. */
export interface Field<Place> {
  /** For each cell by index, or each node by id, the cost to its cheapest goal, or `Infinity`. */
  readonly costs: Float64Array;
  /** The map's revision when the field was made, or last updated. */
  readonly revision: number;
  /** The cost to the cheapest goal; `Infinity` with no route, or outside the map. */
  costAt(place: Place): number;
  /** Where to step; `null` where the way ends, with no route, or outside the map. */
  next(place: Place): Place | null;
}

/** How one map's places stand in a field's arrays. */
export interface Indexing<Place> {
  /** Checks a caller's place. One that is outside has no index, or one past the arrays. */
  indexOf(place: unknown): number | undefined;
  placeAt(index: number): Place;
}

export interface FieldTables {
  costs: Float64Array;
  next: Uint32Array;
  /** Empty if the map has no edges. */
  edges: Uint32Array;
}

const NONE: number = 2 ** 32 - 1;

/** What `next` or `edges` holds at an index, if anything. */
export function entryOf(table: Uint32Array, index: number | undefined): number | null {
  const entry: number = index === undefined ? NONE : (table[index] ?? NONE);
  return entry === NONE ? null : entry;
}

export function readTables(result: ResultReader): FieldTables {
  return { costs: result.typedArray(), next: result.typedArray(), edges: result.typedArray() };
}

export function fieldOver<Place>(
  tables: FieldTables,
  revision: number,
  { indexOf, placeAt }: Indexing<Place>,
): Field<Place> {
  return {
    costs: tables.costs,
    revision,
    costAt(place: Place): number {
      const index: number | undefined = indexOf(place);
      return index === undefined || index >= tables.next.length ? Infinity : tables.costs[index];
    },
    next(place: Place): Place | null {
      const next: number | null = entryOf(tables.next, indexOf(place));
      return next === null ? null : placeAt(next);
    },
  };
}

/** For a graph that has gained nodes. Each array is a view of a longer one, so that growing seldom copies. */
function grown<Table extends Float64Array | Uint32Array>(
  table: Table,
  length: number,
  blank: number,
): Table {
  const Class = table.constructor as new (
    source: number | ArrayBufferLike,
    start?: number,
    length?: number,
  ) => Table;
  let buffer: ArrayBufferLike = table.buffer;
  if (buffer.byteLength < length * table.BYTES_PER_ELEMENT) {
    const longer: Table = allocate((): Table => new Class(length + (length >> 2)));
    longer.fill(blank).set(table);
    buffer = longer.buffer;
  }
  return new Class(buffer, 0, length);
}

/** Takes in one update of a live field. */
export function applyChanges(tables: FieldTables, result: ResultReader): void {
  const length: number = result.integer();
  if (length > tables.next.length) {
    Object.assign(tables, {
      costs: grown(tables.costs, length, Infinity),
      next: grown(tables.next, length, NONE),
      edges: grown(tables.edges, length, NONE),
    });
  }
  const { costs, next, edges } = tables;
  if (result.boolean()) {
    const whole: FieldTables = readTables(result);
    costs.set(whole.costs);
    next.set(whole.next);
    edges.set(whole.edges);
    return;
  }
  for (let count: number = result.integer(); count > 0; count--) {
    const index: number = result.integer();
    costs[index] = result.number();
    next[index] = result.number();
    edges[index] = result.number();
  }
}

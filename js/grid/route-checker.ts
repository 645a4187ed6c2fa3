// Reads as few of a route's cells as the core needs to check it. src/grid/query/check_route.rs has
// the rules.

import { ArgWriter, type ResultReader } from '../runtime/codec.js';
import { inEntry } from '../runtime/errors.js';
import type { Handle } from '../runtime/lifetime.js';
import { array, type Fields, object, record, wrongType } from '../runtime/validate.js';
import { checkLoosePair, OPTION_KEYS, writeAgentFields } from './arguments.js';
import { type AgentOptions, type Cell, type GridCore, instance, type RouteResult } from './core.js';
import { type RouteStamp, readRoute, readStamp } from './results.js';

/** The options of `checkRoute`. */
export interface CheckRouteOptions extends AgentOptions {
  /** The index in `cells` at which the agent stands. Earlier cells are not checked. Default 0. */
  from?: number;
}

/** A list of cells as it was when it could last be followed. */
interface Known extends RouteStamp {
  readonly cells: readonly unknown[];
  /** It holds from this {@link placeIn} on. */
  from: number;
  generation: number;
}

/** No more cells than this are simply walked. */
const FEW_CELLS: number = 64;

/** How many cells of a longer list are seen to be unchanged. Each is a miss in the processor's cache. */
const SAMPLES: number = 8;

/** How many cells are walked at a time near an edit. */
const STRETCH: number = 16;

function checkFrom(value: unknown): number {
  if (Number.isSafeInteger(value) && (value as number) >= 0) return (value as number) + 0;
  throw wrongType('from', 'an integer from 0', value);
}

function cellAt(cells: readonly unknown[], index: number): Cell {
  try {
    return checkLoosePair('cell', cells[index]);
  } catch (error) {
    throw inEntry('route.cells', index, error);
  }
}

/** Where a check begins among the known cells. With no step into its first cell, it is half a step on. */
function placeIn(known: readonly unknown[], cells: readonly unknown[], from: number): number {
  return known.length - cells.length + (from === 0 ? 0.5 : from);
}

/**
 * Whether the cells from `from` on are still the end of the known ones, so a game may shift off
 * those that it has passed. Comparing them all would cost a third as much as walking them.
 */
function isUnchanged(cells: readonly unknown[], from: number, known: Known): boolean {
  const last: number = cells.length - 1;
  const shifted: number = known.cells.length - cells.length;
  if (placeIn(known.cells, cells, from) < known.from) return false;
  const stride: number = Math.ceil((last - from) / SAMPLES);
  // Unlike `===`, this does not load the objects themselves.
  for (let index: number = Math.max(from - 1, 0); index < last; index += stride) {
    if (!Object.is(cells[index], known.cells[index + shifted])) return false;
  }
  return Object.is(cells[last], known.cells[last + shifted]);
}

function isSameAgent(one: RouteStamp, other: RouteStamp): boolean {
  return (
    one.agentSize === other.agentSize &&
    one.excludedLow === other.excludedLow &&
    one.excludedHigh === other.excludedHigh
  );
}

/** Checks routes on one grid. It trusts only what it saw itself, and never a route's `revision`. */
export class RouteChecker {
  readonly #handle: Handle<GridCore>;
  readonly #known: WeakMap<readonly unknown[], Known> = new WeakMap();

  constructor(handle: Handle<GridCore>) {
    this.#handle = handle;
  }

  /** Reads the result of a search, whose route can be followed as the grid is now. */
  readRoute(result: ResultReader): RouteResult {
    const route: RouteResult = readRoute(result);
    if (route.cells.length > FEW_CELLS) this.#remember(route.cells, 0, readStamp(result));
    return route;
  }

  check(route: unknown, options: unknown = {}): number {
    const cells: readonly unknown[] = array(
      'route.cells',
      object('route', route, 'an object with cells').cells,
    );
    const agent: Fields = record('options', options, OPTION_KEYS.checkRoute);
    const length: number = cells.length;
    const from: number = checkFrom(agent.from ?? 0);
    if (length - from <= FEW_CELLS) return this.#walk(cells, from, length, agent);

    const args: ArgWriter = new ArgWriter();
    writeAgentFields(args, agent);
    const stamp: RouteStamp | null = instance
      .result(this.#handle.use().routeStamp(instance.send(args)))
      .optional(readStamp);
    const known: Known | undefined = this.#known.get(cells);
    if (stamp && known && isSameAgent(stamp, known) && isUnchanged(cells, from, known)) {
      const fault: number = this.#walkNearEdits(cells, from, known, agent);
      if (fault < 0) {
        known.from = placeIn(known.cells, cells, from);
        known.generation = stamp.generation;
      }
      return fault;
    }
    const fault: number = this.#walk(cells, from, length, agent);
    if (stamp && fault < 0) this.#remember(cells, from, stamp);
    return fault;
  }

  #remember(cells: readonly unknown[], from: number, stamp: RouteStamp): void {
    const { generation, agentSize, excludedLow, excludedHigh } = stamp;
    this.#known.set(cells, {
      generation,
      agentSize,
      excludedLow,
      excludedHigh,
      from: placeIn(cells, cells, from),
      cells: cells.slice(),
    });
  }

  #walkNearEdits(cells: readonly unknown[], from: number, then: RouteStamp, agent: Fields): number {
    const length: number = cells.length;
    for (let index: number = from; index < length; ) {
      const { x, z } = cellAt(cells, index);
      const untouched: number | undefined = this.#handle
        .use()
        .untouchedCells(then.generation, then.agentSize, x, z);
      if (untouched) {
        index += untouched;
        continue;
      }
      const end: number = untouched === 0 ? Math.min(index + STRETCH, length) : length;
      const fault: number = this.#walk(cells, index, end, agent);
      if (fault >= 0) return fault;
      index = end;
    }
    return -1;
  }

  #walk(cells: readonly unknown[], from: number, end: number, agent: Fields): number {
    const start: number = Math.min(from, end);
    const first: number = Math.max(start - 1, 0);
    const args: ArgWriter = new ArgWriter().push(start).push(end - first);
    for (let index: number = first; index < end; index++) {
      const { x, z } = cellAt(cells, index);
      args.push(x).push(z);
    }
    writeAgentFields(args, agent);
    return this.#handle.use().checkRoute(instance.send(args)) ?? -1;
  }
}

// Reads as few of a route's cells as the core needs to check it. src/grid/route/check.rs has the rules.

import { writeLoosePair } from '../cells/pairs.js';
import { ArgWriter, type ResultReader } from '../runtime/codec.js';
import { inEntry, invalid } from '../runtime/errors.js';
import type { Handle } from '../runtime/lifetime.js';
import {
  copyTypedArray,
  type Fields,
  object,
  record,
  typedArrayKind,
  wrongType,
} from '../runtime/validate.js';
import { OPTION_KEYS, writeAgentFields } from './arguments.js';
import { type AgentOptions, constants, type GridCore, instance, type RouteResult } from './core.js';
import { readRoute } from './results.js';

/** The options of `checkRoute`. */
export interface CheckRouteOptions extends AgentOptions {
  /** The index in `cells` at which the agent stands. Earlier cells are not checked. Default 0. */
  from?: number;
}

/** Objects, or the row-major indices of `findPaths`. */
type Cells = readonly unknown[] | Uint32Array;

/** Cells to walk, by how many steps the first and the last lie from the route's end. */
type Part = [farthest: number, nearest: number];

/** A list of cells as it could last be followed. All is counted from its end, which a `shift` keeps. */
interface Known {
  readonly grid: symbol;
  generation: number;
  /** The rest of the core's `RouteOutline`. */
  readonly outline: readonly number[];
  /** The objects at the ends of its stretches, by which a list that was changed is told. */
  readonly ends: Cells;
  /** How many steps the outline spans, and the {@link extent} of the last check. */
  readonly steps: number;
  extent: number;
}

class Adopter {
  constructor(target: object) {
    // biome-ignore lint/correctness/noConstructorReturn: a subclass then puts its fields on the target
    return target;
  }
}

/**
 * Keeps a {@link Known} in a private field of its list, which nothing else can see or copy. A WeakMap
 * would do the same, but its work for the garbage collector slows a quick search by a twentieth.
 */
class Annotated extends Adopter {
  #known: Known | undefined;

  static read(cells: object): Known | undefined {
    return #known in cells ? cells.#known : undefined;
  }

  static write(cells: object, known: Known): void {
    if (#known in cells) cells.#known = known;
    else if (Object.isExtensible(cells)) new Annotated(cells).#known = known;
  }
}

const STRETCH: number = constants.routeStretch;

/** How many steps a check covers. The first cell, with no step into it, counts as half of one. */
function extent(cells: Cells, from: number): number {
  return cells.length - (from === 0 ? 0.5 : from);
}

/** Where a stretch ends. It is negative if that cell has been shifted off. */
function endOf(stretch: number, cells: Cells, steps: number): number {
  return cells.length - 1 - Math.min(stretch * STRETCH, steps);
}

/** Comparing every cell would take longer than all the rest of the check. */
function isUnchanged(cells: Cells, from: number, known: Known): boolean {
  for (let stretch: number = 0; stretch < known.ends.length; stretch++) {
    const index: number = endOf(stretch, cells, known.steps);
    // Unlike `===`, this does not load the objects themselves.
    if (index >= 0 && !Object.is(cells[index], known.ends[stretch])) return false;
    if (index < from) break;
  }
  return extent(cells, from) <= known.extent;
}

function checkCells(value: unknown): Cells {
  if (Array.isArray(value)) return value;
  if (typedArrayKind(value) !== 'Uint32Array')
    throw wrongType('route.cells', 'an array or a Uint32Array', value);
  // One that was transferred away looks empty, and is refused when it is copied.
  const indices: Uint32Array = value as Uint32Array;
  return indices.length > 0 ? indices : copyTypedArray('route.cells', indices, Uint32Array);
}

function checkFrom(value: unknown): number {
  if (Number.isSafeInteger(value) && (value as number) >= 0) return value as number;
  throw wrongType('from', 'an integer from 0', value);
}

function readInteger(result: ResultReader): number {
  return result.integer();
}

function readPart(result: ResultReader): Part {
  return [result.integer(), result.integer()];
}

/** Checks routes on one grid. It trusts only what it saw itself, and never a route's `revision`. */
export class RouteChecker {
  readonly #handle: Handle<GridCore>;
  /** Stands for the grid in what is known of a route, and does not keep it alive. */
  readonly #grid: symbol = Symbol();

  constructor(handle: Handle<GridCore>) {
    this.#handle = handle;
  }

  /** Reads the result of a search, whose route can be followed as the grid is now. */
  readRoute(result: ResultReader): RouteResult {
    const route: RouteResult = readRoute(result);
    if (result.boolean()) this.#remember(route.cells, 0, result);
    return route;
  }

  check(route: unknown, options: unknown = {}): number {
    const fields: Fields = object('route', route, 'an object with cells');
    const cells: Cells = checkCells(fields.cells);
    if (!Array.isArray(cells) && Object(fields.offsets).length > 2) {
      throw invalid('route holds several routes. Pass { cells } with the subarray of one.');
    }
    const agent: Fields = record('options', options, OPTION_KEYS.checkRoute);
    const from: number = Math.min(checkFrom(agent.from ?? 0), cells.length);
    const known: Known | undefined =
      cells.length - from > STRETCH ? Annotated.read(cells) : undefined;
    if (known?.grid === this.#grid && isUnchanged(cells, from, known)) {
      const fault: number | undefined = this.#walkNearEdits(cells, from, agent, known);
      if (fault !== undefined) return fault;
    }
    return this.#walk(cells, from, cells.length, agent);
  }

  /** `undefined` if all of the route has to be walked. */
  #walkNearEdits(cells: Cells, from: number, agent: Fields, known: Known): number | undefined {
    const args: ArgWriter = new ArgWriter().push(known.generation);
    for (const number of known.outline) args.push(number);
    writeAgentFields(args, agent);
    const result: ResultReader = instance.result(
      this.#handle.use().editedStretches(instance.send(args)),
    );
    if (!result.boolean()) return undefined;
    const generation: number = result.number();
    const parts: Part[] = result.list(readPart);

    // A stretch that has lost its first cell may have lost others.
    const last: number = cells.length - 1;
    if (last < known.steps) parts.unshift([last, last - (last % STRETCH)]);
    for (const [farthest, nearest] of parts) {
      const first: number = Math.max(last - farthest, from);
      const end: number = last - nearest + 1;
      const fault: number = first < end ? this.#walk(cells, first, end, agent) : -1;
      if (fault >= 0) return fault;
    }
    known.generation = generation;
    known.extent = extent(cells, from);
    return -1;
  }

  #walk(cells: Cells, from: number, end: number, agent: Fields): number {
    const first: number = Math.max(from - 1, 0);
    const hasIndices: boolean = !Array.isArray(cells);
    const args: ArgWriter = new ArgWriter()
      .push(from)
      .push(+hasIndices)
      .push(end - first);
    for (let index: number = first; index < end; index++) {
      try {
        if (hasIndices) args.push(cells[index] as number).push(0);
        else writeLoosePair(args, 'cell', cells[index]);
      } catch (error) {
        throw inEntry('route.cells', index, error);
      }
    }
    writeAgentFields(args, agent);
    const result: ResultReader = instance.result(
      this.#handle.use().checkRoute(instance.send(args)),
    );
    const fault: number = result.optional(readInteger) ?? -1;
    if (result.boolean() && end === cells.length) this.#remember(cells, from, result);
    return fault;
  }

  /** Reads the outline of the cells from `from` on. */
  #remember(cells: Cells, from: number, result: ResultReader): void {
    const generation: number = result.number();
    const outline: number[] = result.list(readInteger);
    const steps: number = cells.length - Math.max(from, 1);
    const ends: unknown[] = new Array(Math.ceil(steps / STRETCH) + 1);
    for (let stretch: number = 0; stretch < ends.length; stretch++) {
      ends[stretch] = cells[endOf(stretch, cells, steps)];
    }
    Annotated.write(cells, {
      grid: this.#grid,
      generation,
      outline,
      ends,
      steps,
      extent: extent(cells, from),
    });
  }
}

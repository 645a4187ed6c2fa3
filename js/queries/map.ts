// The methods that hex boards, graphs and planets share. src/queries does the work.

import {
  ArgWriter,
  type ResultReader,
  writeBytes,
  writeGoalCosts,
  writeNumber,
} from '../runtime/codec.js';
import {
  Disposer,
  type Evict,
  Handle,
  type Reload,
  type UsingSupport,
} from '../runtime/lifetime.js';
import { type Apply, type FieldSource, type Live, liveField } from '../runtime/live-field.js';
import type { Instance } from '../runtime/loader.js';
import { type SearchSource, SlicedSearch } from '../runtime/sliced.js';
import { boolean, type Fields } from '../runtime/validate.js';
import {
  AGENT_KEYS,
  type MapForm,
  placesWriter,
  writeAgent,
  writeSearchOptions,
} from './arguments.js';
import { applyChanges, type Field, type FieldTables, readTables } from './flow-field.js';

/** A search spread over frames. After an edit of its map, it throws `STALE`. */
export interface RouteSearch<Route> extends UsingSupport {
  /** Expands up to `maxNodes` more cells or nodes, and returns `true` once the search is over. */
  step(maxNodes: number): boolean;
  /** What `findPath` would return. Called early it gives `budget-exceeded`, and the search can go on. */
  finish(): Route;
  /** Gives the search's memory back at once. This is optional. */
  dispose(): void;
}

export interface MapCore extends SearchSource<MapCore>, FieldSource<MapCore> {
  findPath(args: number): number;
  findPathToAny(args: number): number;
  isReachable(args: number): boolean;
  islandAt(args: number): number | undefined;
  within(args: number): number;
  flowField(args: number): number;
  toBytes(): number;
}

interface CoreClass<Kind> {
  fromBytes(args: number): Kind;
}

const FIELD_KEYS: readonly string[] = ['goalCosts', 'maxCost', 'live', 'filter', 'avoid', 'stopAt'];

export function loadCore<Kind>(instance: Instance, Class: CoreClass<Kind>, bytes: unknown): Kind {
  instance.start();
  return Class.fromBytes(instance.send(new ArgWriter().add('bytes', bytes, writeBytes)));
}

/** A map is evicted to its save. */
export function handleOf<Kind extends MapCore>(
  instance: Instance,
  Class: CoreClass<Kind>,
  core: Kind,
): Handle<Kind> {
  return new Handle(core, evictor(instance, Class));
}

function evictor<Kind extends MapCore>(
  instance: Instance,
  Class: CoreClass<Kind>,
): Evict<Kind, void> {
  return (core: Kind): Reload<Kind> => {
    const bytes: Uint8Array = instance.result(core.toBytes()).typedArray();
    return (): Kind => Class.fromBytes(instance.send(new ArgWriter().typedArray(bytes)));
  };
}

/** Runs `cellsWithin` or `nodesWithin`. */
export function within(
  handle: Pick<Handle<MapCore>, 'use'>,
  form: MapForm<unknown>,
  start: unknown,
  maxCost: unknown,
  options: unknown,
): ResultReader {
  const args: ArgWriter = new ArgWriter()
    .add(form.names[0], start, form.writePlace)
    .add('maxCost', maxCost, writeNumber);
  writeAgent(args, form, AGENT_KEYS, options);
  return form.instance.result(handle.use().within(form.instance.send(args)));
}

/** The types that one kind of map takes and gives. They are generated for each entry point. */
export interface MapTypes {
  /** A cell, or a node's id. */
  place: unknown;
  /** What a search gives. */
  route: unknown;
  /** What `flowField` gives. */
  field: Field<unknown>;
  /** The options of a search. */
  searchOptions: unknown;
  /** Those of `isReachable`. */
  reachOptions: unknown;
  /** Those of `flowField`. */
  fieldOptions: unknown;
}

/** The queries of every hex board, graph and planet. */
export class SearchableMap<Types extends MapTypes> extends Disposer {
  readonly #handle: Handle<MapCore>;
  readonly #form: MapForm<Types['route']>;
  readonly #fieldOver: (tables: FieldTables, revision: number) => Types['field'];

  /** @internal */
  constructor(
    handle: unknown,
    form: MapForm<Types['route']>,
    fieldOver: (tables: FieldTables, revision: number) => Types['field'],
  ) {
    super();
    this.#handle = handle as Handle<MapCore>;
    this.#form = form;
    this.#fieldOver = fieldOver;
  }

  /** Counts the edits that changed something, from 0. */
  get revision(): number {
    return this.#handle.use().generation;
  }

  /** The cheapest route between two places. Having none is a status, not an error. */
  findPath(
    start: Types['place'],
    goal: Types['place'],
    options?: Types['searchOptions'],
  ): Types['route'] {
    const { instance, readRoute, searchKeys } = this.#form;
    const args: ArgWriter = this.#tripArgs(start, goal, searchKeys, options);
    return readRoute(instance.result(this.#handle.use().findPath(instance.send(args))));
  }

  /** The route to the cheapest of several goals. Those that are blocked, outside or removed are passed over. */
  findPathToAny(
    start: Types['place'],
    goals: readonly Types['place'][],
    options?: Types['searchOptions'],
  ): Types['route'] {
    const { instance, names, readRoute, searchKeys, writePlace } = this.#form;
    const args: ArgWriter = new ArgWriter()
      .add(names[0], start, writePlace)
      .add('goals', goals, placesWriter(this.#form));
    writeSearchOptions(args, this.#form, searchKeys, options);
    return readRoute(instance.result(this.#handle.use().findPathToAny(instance.send(args))));
  }

  /** Starts a search that can be spread over frames. It needs no clean-up if you abandon it. */
  beginPath(
    start: Types['place'],
    goal: Types['place'],
    options?: Types['searchOptions'],
  ): RouteSearch<Types['route']> {
    const { instance, readRoute, searchKeys } = this.#form;
    const args: ArgWriter = this.#tripArgs(start, goal, searchKeys, options);
    return new SlicedSearch(instance, this.#handle, args.save(), readRoute);
  }

  /** Whether `findPath` would find a route. It needs no search unless one-way steps or the options come into it. */
  isReachable(
    start: Types['place'],
    goal: Types['place'],
    options?: Types['reachOptions'],
  ): boolean {
    const args: ArgWriter = this.#tripArgs(start, goal, this.#form.reachKeys, options);
    return this.#handle.use().isReachable(this.#form.instance.send(args));
  }

  /** The lowest index or id among all places connected to this one either way, or `null` on a blocked cell. */
  islandAt(place: Types['place']): number | null {
    const { instance, names, writePlace } = this.#form;
    const args: ArgWriter = new ArgWriter().add(names[2], place, writePlace);
    return this.#handle.use().islandAt(instance.send(args)) ?? null;
  }

  /** The way from every place to its cheapest goal, with an `update()` that follows later edits. */
  flowField(
    goals: readonly Types['place'][],
    options: Types['fieldOptions'] & { live: true },
  ): Types['field'] & Live;
  /** The way from every place to its cheapest goal, for crowds. Later edits do not change it. */
  flowField(goals: readonly Types['place'][], options?: Types['fieldOptions']): Types['field'];
  flowField(goals: readonly Types['place'][], options?: Types['fieldOptions']): Types['field'] {
    const { instance } = this.#form;
    const args: ArgWriter = new ArgWriter().add('goals', goals, placesWriter(this.#form));
    const fields: Fields = writeAgent(args, this.#form, FIELD_KEYS, options);
    args
      .optional('goalCosts', fields.goalCosts, writeGoalCosts)
      .optional('maxCost', fields.maxCost, writeNumber);
    if (!args.flag(boolean('live', fields.live ?? false))) {
      const result: ResultReader = instance.result(
        this.#handle.use().flowField(instance.send(args)),
      );
      const revision: number = result.number();
      return this.#fieldOver(readTables(result), revision);
    }
    return liveField(
      instance,
      this.#handle,
      args.save(),
      (first: ResultReader, revision: number): [Types['field'], Apply] => {
        // The first update always gives whole tables, after their length and the flag that says so.
        first.run(2);
        const tables: FieldTables = readTables(first);
        const field: Types['field'] = this.#fieldOver(tables, revision);
        return [
          field,
          (result: ResultReader): void => {
            applyChanges(tables, result);
            Object.assign(field, { costs: tables.costs });
          },
        ];
      },
    );
  }

  /** The whole map as compact bytes, which can be stored or transferred to a worker. */
  toBytes(): Uint8Array {
    return this.#form.instance.result(this.#handle.use().toBytes()).typedArray();
  }

  /** Gives the map's memory back at once. This is optional; any later use throws `DISPOSED`. */
  dispose(): void {
    this.#handle.dispose();
  }

  #tripArgs(
    start: Types['place'],
    goal: Types['place'],
    keys: readonly string[],
    options: unknown,
  ): ArgWriter {
    const { names, writePlace } = this.#form;
    const args: ArgWriter = new ArgWriter()
      .add(names[0], start, writePlace)
      .add(names[1], goal, writePlace);
    return writeSearchOptions(args, this.#form, keys, options);
  }
}

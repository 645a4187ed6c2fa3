// The methods that hex boards and planets share beyond those of every map.

import {
  checkPatch,
  type EditChecker,
  type EditForm,
  editArgs,
  pushPatch,
  terrainArgs,
} from '../cells/edits.js';
import type { CellRoute, RouteStatus } from '../generated/hex/core.js';
import {
  ArgWriter,
  type Read,
  type ResultReader,
  readNumber,
  readPoint,
  writeNumber,
} from '../runtime/codec.js';
import type { Handle } from '../runtime/lifetime.js';
import { copyTypedArray, type Fields } from '../runtime/validate.js';
import { type MapForm, writeAgent, writeSearchOptions } from './arguments.js';
import { type FieldTables, fieldOver, type Indexing } from './flow-field.js';
import { type MapCore, type MapTypes, SearchableMap, within } from './map.js';

interface CellCore extends MapCore, EditChecker {
  getCell(args: number): number;
  setCell(args: number): number;
  setCells(args: number): number;
  setTerrain(args: number): number;
  neighbors(args: number): number;
  findPaths(args: number): number;
  nearestOpen(args: number): number;
}

export interface CellForm<Cell> extends MapForm<CellRoute<Cell>> {
  readonly edits: EditForm<Cell>;
  readonly batchKeys: readonly string[];
  readonly statuses: readonly RouteStatus[];
  readonly readCell: Read<Cell>;
  readonly readCellCosts: Read<(Cell & { cost: number })[]>;
}

/** The types that a map of cells adds. */
export interface CellTypes extends MapTypes {
  /** What `getCell` gives. */
  cellState: unknown;
  /** What `setCell` takes. */
  cellPatch: unknown;
  /** What `setCells` takes a list of. */
  cellEdit: unknown;
  /** What `setTerrain` takes. */
  terrainPatch: unknown;
  /** What `cellsWithin` gives a list of. */
  cellCost: unknown;
  /** The options of `cellsWithin`. */
  rangeOptions: unknown;
  /** Those of `nearestOpen`. */
  nearestOptions: unknown;
  /** Those of `findPaths`. */
  batchOptions: unknown;
  /** What `findPaths` gives. */
  batch: unknown;
}

const NEAREST_KEYS: readonly string[] = [
  'maxDistance',
  'reachableFrom',
  'filter',
  'avoid',
  'stopAt',
];

export function routeReader<Cell>(
  statuses: readonly RouteStatus[],
  readCell: Read<Cell>,
): Read<CellRoute<Cell>> {
  return (result: ResultReader): CellRoute<Cell> => ({
    status: result.variant(statuses),
    cells: result.list(readCell),
    points: result.list(readPoint),
    cost: result.optional(readNumber),
    visited: result.integer(),
    revision: result.number(),
  });
}

/** Reads all that one cell holds. */
export function contentsOf<Cell>(
  handle: Pick<Handle<CellCore>, 'use'>,
  form: CellForm<Cell>,
  cell: unknown,
): { cell: Cell; blocked: boolean; cost: number; area: number; sides: number } {
  const args: ArgWriter = new ArgWriter().add('cell', cell, form.writePlace);
  const result: ResultReader = form.instance.result(handle.use().getCell(form.instance.send(args)));
  return {
    cell: form.readCell(result),
    blocked: result.boolean(),
    cost: result.number(),
    area: result.integer(),
    sides: result.integer(),
  };
}

/** The edits and queries of hex boards and planets. */
export class CellMap<Types extends CellTypes> extends SearchableMap<Types> {
  readonly #handle: Handle<CellCore>;
  readonly #form: CellForm<Types['place']>;
  readonly #size: number;

  /** @internal */
  constructor(
    handle: unknown,
    form: CellForm<Types['place']>,
    size: number,
    indexing: Indexing<Types['place']>,
  ) {
    super(handle, form, (tables: FieldTables, revision: number): Types['field'] =>
      fieldOver(tables, revision, indexing),
    );
    this.#handle = handle as Handle<CellCore>;
    this.#form = form;
    this.#size = size;
  }

  /** The number of cells. */
  get size(): number {
    this.#handle.checkAlive();
    return this.#size;
  }

  /** Reads one cell. */
  getCell(cell: Types['place']): Types['cellState'] {
    const { cell: checked, blocked, cost } = contentsOf(this.#handle, this.#form, cell);
    return Object.assign(checked as object, { blocked, cost });
  }

  /** Reads one cell's area. */
  getArea(cell: Types['place']): number {
    return contentsOf(this.#handle, this.#form, cell).area;
  }

  /** Changes one cell, and returns the revision. */
  setCell(cell: Types['place'], patch: Types['cellPatch']): number {
    const args: ArgWriter = new ArgWriter().add('cell', cell, this.#form.writePlace);
    pushPatch(args, checkPatch(patch, this.#form.edits));
    return this.#handle.use().setCell(this.#form.instance.send(args));
  }

  /** Makes all of the edits or none, and returns the revision. Name each cell once. */
  setCells(edits: readonly Types['cellEdit'][]): number {
    const { instance } = this.#form;
    const args: ArgWriter = editArgs(edits, this.#form.edits, instance, this.#handle);
    return this.#handle.use().setCells(instance.send(args));
  }

  /** Sets every cell from arrays in the order of their indices, as one edit. Returns the revision. */
  setTerrain(terrain: Types['terrainPatch']): number {
    const args: ArgWriter = terrainArgs(terrain, this.#form.edits, this.size);
    return this.#handle.use().setTerrain(this.#form.instance.send(args));
  }

  /** The cells that one step may enter from here, whether or not this one is blocked. */
  neighbors(cell: Types['place']): Types['place'][] {
    const { instance, readCell, writePlace } = this.#form;
    const args: ArgWriter = new ArgWriter().add('cell', cell, writePlace);
    return instance.result(this.#handle.use().neighbors(instance.send(args))).list(readCell);
  }

  /** Many routes as flat arrays. `ends` holds the numbers of a start and then those of a goal for each. */
  findPaths(ends: Int32Array, options?: Types['batchOptions']): Types['batch'] {
    const { batchKeys, instance, statuses } = this.#form;
    const args: ArgWriter = new ArgWriter().typedArray(copyTypedArray('ends', ends, Int32Array));
    writeSearchOptions(args, this.#form, batchKeys, options);
    const result: ResultReader = instance.result(this.#handle.use().findPaths(instance.send(args)));
    return {
      statuses: result.list((): RouteStatus => result.variant(statuses)),
      costs: result.typedArray(),
      offsets: result.typedArray(),
      cells: result.typedArray(),
      revision: result.number(),
    };
  }

  /** Every cell that costs at most `maxCost` to reach: cheapest first, then by index. */
  cellsWithin(
    start: Types['place'],
    maxCost: number,
    options?: Types['rangeOptions'],
  ): Types['cellCost'][] {
    return this.#form.readCellCosts(within(this.#handle, this.#form, start, maxCost, options));
  }

  /** The open cell nearest to `cell`, or `null`. */
  nearestOpen(cell: Types['place'], options?: Types['nearestOptions']): Types['place'] | null {
    const { instance, readCell, writePlace } = this.#form;
    const args: ArgWriter = new ArgWriter().add('cell', cell, writePlace);
    const fields: Fields = writeAgent(args, this.#form, NEAREST_KEYS, options);
    args
      .optional('maxDistance', fields.maxDistance, writeNumber)
      .optional('reachableFrom', fields.reachableFrom, writePlace);
    return instance.result(this.#handle.use().nearestOpen(instance.send(args))).optional(readCell);
  }
}

import { number } from '../runtime/checks.js';
import { Slot } from '../runtime/slot.js';
import { readConfig, readPair, readSearchOptions } from './arguments.js';
import {
  type Cell,
  type CellEdit,
  type CellPatch,
  type CellState,
  type ConfigInput,
  type GridConfig,
  GridCore,
  instance,
  type RouteResult,
  type SearchInput,
  type SearchOptions,
  type SnapshotInput,
  type WayfinderOptions,
  type WayfinderSnapshot,
  type WorldPoint,
  type WorldXZ,
} from './core.js';
import { packEdits, readPatch } from './edits.js';
import { buildCell, buildCellState, buildPoint, buildRoute } from './results.js';
import { buildSnapshot, readSnapshot } from './snapshot.js';

function spill(core: GridCore): () => GridCore {
  const bytes: Uint8Array = core.toBytes();
  return (): GridCore => GridCore.fromBytes(bytes);
}

/** A weighted grid on the XZ plane. Every method is synchronous, and nothing needs to be freed. */
export class Wayfinder {
  readonly #slot: Slot<GridCore>;
  readonly #config: GridConfig;

  /** Makes a grid with every cell open at `defaultCost`. */
  constructor(options: WayfinderOptions);
  constructor(source: WayfinderOptions | GridCore) {
    instance.start();
    const core: GridCore =
      source instanceof GridCore ? source : new GridCore(readConfig('options', source));
    this.#config = core.config();
    this.#slot = new Slot(core, spill);
  }

  /** Goes through the constructor's hidden signature, which callers have no core to use. */
  static #adopt(core: GridCore): Wayfinder {
    return new Wayfinder(core as unknown as WayfinderOptions);
  }

  /** Makes a grid from a snapshot, with its configuration, terrain and revision. */
  static fromSnapshot(snapshot: WayfinderSnapshot): Wayfinder {
    instance.start();
    return Wayfinder.#adopt(GridCore.fromSnapshot(readSnapshot(snapshot)));
  }

  /** A copy of the configuration, with every default filled in. */
  get config(): GridConfig {
    return { ...this.#config, origin: { ...this.#config.origin } };
  }

  /** The number of cells: width × height. */
  get size(): number {
    return this.#config.width * this.#config.height;
  }

  /** Counts the edits that changed something, from 0. */
  get revision(): number {
    return this.#slot.use().revision();
  }

  /** Reads one cell. */
  getCell(cell: Cell): CellState {
    const { x, z } = readPair('cell', cell);
    return buildCellState(this.#slot.use().getCell(x, z));
  }

  /** Changes one cell, and returns the revision. */
  setCell(cell: Cell, patch: CellPatch): number {
    const { x, z } = this.#readCellInside(cell);
    const { blocked, cost } = readPatch(patch);
    return this.#slot.use().setCell(x, z, blocked, cost);
  }

  /** Makes all of the edits or none, and returns the revision. Name each cell once. */
  setCells(edits: readonly CellEdit[]): number {
    const packed: Float64Array = packEdits(edits, this.#slot);
    return this.#slot.use().setCells(packed);
  }

  /** The cell that holds a world point, or `null` outside the grid. */
  worldToCell(point: WorldXZ): Cell | null {
    const { x, z } = readPair('point', point);
    return buildCell(this.#slot.use().worldToCell(x, z));
  }

  /** The centre of a cell, at the height `y` (default 0). */
  cellToWorld(cell: Cell, y: number = 0): WorldPoint {
    const { x, z } = this.#readCellInside(cell);
    const height: number = number('y', y);
    return buildPoint(this.#slot.use().cellToWorld(x, z, height));
  }

  /** The cheapest route between two cells. Having none is a status, not an error. */
  findPath(start: Cell, goal: Cell, options?: SearchOptions): RouteResult {
    const from: Cell = readPair('start', start);
    const to: Cell = readPair('goal', goal);
    const input: SearchInput | undefined = readSearchOptions(options);
    return buildRoute(this.#slot.use().findPath(from.x, from.z, to.x, to.z, input));
  }

  /** The cheapest route between the cells that hold two world points. */
  findWorldPath(start: WorldXZ, goal: WorldXZ, options?: SearchOptions): RouteResult {
    const from: WorldXZ = readPair('start', start);
    const to: WorldXZ = readPair('goal', goal);
    const input: SearchInput | undefined = readSearchOptions(options);
    return buildRoute(this.#slot.use().findWorldPath(from.x, from.z, to.x, to.z, input));
  }

  /** The whole grid as plain data, ready for `JSON.stringify`. */
  snapshot(): WayfinderSnapshot {
    return buildSnapshot(this.#slot.use());
  }

  /** Replaces the terrain and revision with those of a snapshot of an equal configuration. */
  restore(snapshot: WayfinderSnapshot): this {
    const input: SnapshotInput = readSnapshot(snapshot, (config: ConfigInput): void =>
      this.#slot.use().checkCompatible(config),
    );
    this.#slot.use().restore(input);
    return this;
  }

  /** A cell outside is refused before the next argument is looked at. */
  #readCellInside(value: unknown): Cell {
    const cell: Cell = readPair('cell', value);
    this.#slot.use().checkCell(cell.x, cell.z);
    return cell;
  }
}

import { number } from '../runtime/checks.js';
import { Disposer } from '../runtime/disposer.js';
import { packEdits, packTerrain, readPatch } from '../runtime/edits.js';
import { copyBytes, copyTypedArray } from '../runtime/lists.js';
import { SlicedSearch } from '../runtime/sliced.js';
import { type Reload, Slot } from '../runtime/slot.js';
import { EDIT_FORM, packCellList, readConfig, readLoosePair, readPair } from './arguments.js';
import {
  type AgentOptions,
  type Cell,
  type CellCost,
  type CellEdit,
  type CellPatch,
  type CellState,
  type ConfigInput,
  constants,
  type GridConfig,
  GridCore,
  instance,
  type NearestOptions,
  type OptionsInput,
  type PathBatch,
  type RouteResult,
  type RouteStatus,
  type SearchOptions,
  type SnapshotInput,
  type TerrainArrays,
  type TerrainPatch,
  type WayfinderOptions,
  type WayfinderSnapshot,
  type WorldPoint,
  type WorldSearchOptions,
  type WorldXZ,
} from './core.js';
import { buildFlowField, type FlowField } from './flow-field.js';
import {
  type BatchOptions,
  OPTION_KEYS,
  type PrepareOptions,
  readOptions,
  readPrepareOptions,
} from './options.js';
import {
  buildCell,
  buildCellCosts,
  buildCellState,
  buildPoint,
  buildRaycast,
  buildRoute,
  type RaycastResult,
} from './results.js';
import { type PathSearch, starter } from './search.js';
import { buildSnapshot, readSnapshot } from './snapshot.js';

function spill(core: GridCore): Reload<GridCore> {
  const bytes: Uint8Array = core.toBytes();
  const edition: number = core.edition;
  return (): GridCore => Object.assign(GridCore.fromBytes(bytes), { edition });
}

/** A weighted grid on the XZ plane. Every method is synchronous, and nothing needs to be freed. */
export class Wayfinder extends Disposer {
  readonly #slot: Slot<GridCore>;
  readonly #config: GridConfig;

  /** Makes a grid with every cell open at `defaultCost`. */
  constructor(options: WayfinderOptions);
  constructor(source: WayfinderOptions | GridCore) {
    super();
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

  /** Makes a grid from what `toBytes()` returned. A cut or damaged save is refused. */
  static fromBytes(bytes: Uint8Array | ArrayBuffer): Wayfinder {
    instance.start();
    return Wayfinder.#adopt(GridCore.fromBytes(copyBytes('bytes', bytes)));
  }

  /** A copy of the configuration, with every default filled in. */
  get config(): GridConfig {
    this.#slot.checkAlive();
    return { ...this.#config, origin: { ...this.#config.origin } };
  }

  /** The number of cells: width × height. */
  get size(): number {
    this.#slot.checkAlive();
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

  /** Reads one cell's area. */
  getArea(cell: Cell): number {
    const { x, z } = readLoosePair('cell', cell);
    return this.#slot.use().getArea(x, z);
  }

  /** Changes one cell, and returns the revision. */
  setCell(cell: Cell, patch: CellPatch): number {
    const { x, z } = this.#readCellInside(cell);
    const { blocked, cost, area } = readPatch(patch, EDIT_FORM);
    return this.#slot.use().setCell(x, z, blocked, cost, area);
  }

  /** Makes all of the edits or none, and returns the revision. Name each cell once. */
  setCells(edits: readonly CellEdit[]): number {
    const packed: Float64Array = packEdits(edits, EDIT_FORM, this.#slot);
    return this.#slot.use().setCells(packed);
  }

  /** Sets every cell from row-major arrays, as one edit, and returns the revision. */
  setTerrain(terrain: TerrainPatch): number {
    const { blocked, costs, areas } = packTerrain(terrain, EDIT_FORM, this.size);
    return this.#slot.use().setTerrain(blocked, costs, areas);
  }

  /** Copies every cell into row-major arrays. */
  terrain(): TerrainArrays {
    const [blocked, costs, areas] = this.#slot.use().terrain();
    return { blocked, costs, areas };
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
    const input: OptionsInput | undefined = readOptions(options, OPTION_KEYS.search);
    return buildRoute(this.#slot.use().findPath(from.x, from.z, to.x, to.z, input));
  }

  /** The cheapest route between the cells that hold two world points. */
  findWorldPath(start: WorldXZ, goal: WorldXZ, options?: WorldSearchOptions): RouteResult {
    const from: WorldXZ = readPair('start', start);
    const to: WorldXZ = readPair('goal', goal);
    const input: OptionsInput | undefined = readOptions(options, OPTION_KEYS.worldSearch);
    return buildRoute(this.#slot.use().findWorldPath(from.x, from.z, to.x, to.z, input));
  }

  /** The route to the cheapest of several goals. Blocked and outside goals are passed over. */
  findPathToAny(start: Cell, goals: readonly Cell[], options?: SearchOptions): RouteResult {
    const { x, z } = readLoosePair('start', start);
    const packed: Float64Array = packCellList('goals', goals);
    const input: OptionsInput | undefined = readOptions(options, OPTION_KEYS.search);
    return buildRoute(this.#slot.use().findPathToAny(x, z, packed, input));
  }

  /** Many routes as flat arrays. `ends` holds start x, start z, goal x and goal z for each. */
  findPaths(ends: Int32Array, options?: BatchOptions): PathBatch {
    const packed: Int32Array = copyTypedArray('ends', ends, Int32Array);
    const input: OptionsInput | undefined = readOptions(options, OPTION_KEYS.batch);
    const [codes, costs, offsets, cells] = this.#slot.use().findPaths(packed, input);
    const statuses: RouteStatus[] = Array.from(
      codes,
      (code: number) => constants.routeStatuses[code],
    );
    return { statuses, costs, offsets, cells, revision: this.revision };
  }

  /** Starts a search that can be spread over frames. It needs no clean-up if you abandon it. */
  beginPath(start: Cell, goal: Cell, options?: SearchOptions): PathSearch {
    const from: Cell = readLoosePair('start', start);
    const to: Cell = readLoosePair('goal', goal);
    const input: OptionsInput | undefined = readOptions(options, OPTION_KEYS.search);
    return new SlicedSearch(this.#slot, starter(from, to, input), buildRoute);
  }

  /** Builds now what a search with these options would otherwise build on first use. */
  prepare(options: PrepareOptions): void {
    const input: OptionsInput = readPrepareOptions(options);
    this.#slot.use().prepare(input);
  }

  /** Whether `findPath` would find a route. Takes constant time unless `avoid` is given. */
  isReachable(start: Cell, goal: Cell, options?: AgentOptions): boolean {
    const from: Cell = readLoosePair('start', start);
    const to: Cell = readLoosePair('goal', goal);
    const input: OptionsInput | undefined = readOptions(options, OPTION_KEYS.agent);
    return this.#slot.use().isReachable(from.x, from.z, to.x, to.z, input);
  }

  /** The lowest row-major index among the cells connected to this one, or `null` if it is blocked. */
  islandAt(cell: Cell): number | null {
    const { x, z } = readLoosePair('cell', cell);
    return this.#slot.use().islandAt(x, z) ?? null;
  }

  /** Every cell that costs at most `maxCost` to reach: cheapest first, then by index. */
  cellsWithin(start: Cell, maxCost: number, options?: AgentOptions): CellCost[] {
    const { x, z } = readLoosePair('start', start);
    const limit: number = number('maxCost', maxCost);
    const input: OptionsInput | undefined = readOptions(options, OPTION_KEYS.agent);
    return buildCellCosts(this.#slot.use().cellsWithin(x, z, limit, input));
  }

  /** The way from every cell to its cheapest goal, for crowds. Later edits do not change it. */
  flowField(goals: readonly Cell[], options?: AgentOptions): FlowField {
    const packed: Float64Array = packCellList('goals', goals);
    const input: OptionsInput | undefined = readOptions(options, OPTION_KEYS.agent);
    const [costs, steps] = this.#slot.use().flowField(packed, input);
    return buildFlowField(this.#config.width, costs, steps, this.revision);
  }

  /** The open cell nearest in a straight line to `cell`, which may lie outside, or `null`. */
  nearestOpen(cell: Cell, options?: NearestOptions): Cell | null {
    const { x, z } = readLoosePair('cell', cell);
    const input: OptionsInput | undefined = readOptions(options, OPTION_KEYS.nearest);
    return buildCell(this.#slot.use().nearestOpen(x, z, input));
  }

  /** Follows a straight line between world points to the first blocked cell or the border. */
  raycast(from: WorldXZ, to: WorldXZ, options?: AgentOptions): RaycastResult {
    const start: WorldXZ = readLoosePair('from', from);
    const end: WorldXZ = readLoosePair('to', to);
    const input: OptionsInput | undefined = readOptions(options, OPTION_KEYS.agent);
    return buildRaycast(this.#slot.use().raycast(start.x, start.z, end.x, end.z, input));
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

  /** The whole grid as compact bytes, which can be stored or transferred to a worker. */
  toBytes(): Uint8Array {
    return this.#slot.use().toBytes();
  }

  /** Gives the grid's memory back at once. This is optional; any later use throws `DISPOSED`. */
  dispose(): void {
    this.#slot.dispose();
  }

  /** A cell outside is refused before the next argument is looked at. */
  #readCellInside(value: unknown): Cell {
    const cell: Cell = readPair('cell', value);
    this.#slot.use().checkCell(cell.x, cell.z);
    return cell;
  }
}

import { checkPatch, editArgs, readTerrain, terrainArgs } from '../cells/edits.js';
import {
  checkLoosePair,
  EDIT_FORM,
  readCell,
  readCellCosts,
  visibilityArgs,
  writeEdges,
  writeLoosePair,
} from '../cells/pairs.js';
import { MapCrowd } from '../crowd/crowd.js';
import type { Crowd, CrowdOptions } from '../crowd/types.js';
import {
  ArgWriter,
  type ResultReader,
  readPoint,
  writeBytes,
  writeNumber,
} from '../runtime/codec.js';
import { Disposer, Handle, type Reload, type UsingSupport } from '../runtime/lifetime.js';
import { SlicedSearch } from '../runtime/sliced.js';
import { copyTypedArray, number } from '../runtime/validate.js';
import {
  type BatchOptions,
  checkCell,
  checkPoint,
  flowFieldArgs,
  OPTION_KEYS,
  optionArgs,
  type PrepareOptions,
  prepareArgs,
  type ReachOptions,
  writeCells,
  writeConfig,
  writeLink,
  writeOptions,
} from './arguments.js';
import {
  type AgentOptions,
  type Cell,
  type CellCost,
  type CellEdit,
  type CellPatch,
  type CellState,
  constants,
  type EdgeEdit,
  type FlowFieldOptions,
  type GridConfig,
  GridCore,
  type GridLink,
  type GridLinkOptions,
  instance,
  type NearestOptions,
  type PathBatch,
  type RangeOptions,
  type RouteResult,
  type SearchOptions,
  type TerrainArrays,
  type TerrainPatch,
  type VisibilityOptions,
  type WayfinderOptions,
  type WayfinderSnapshot,
  type WorldPoint,
  type WorldSearchOptions,
  type WorldXZ,
} from './core.js';
import { type FlowField, readFlowField } from './flow-field.js';
import { type LiveFlowField, liveFlowField } from './live-flow-field.js';
import {
  type RaycastResult,
  readBatch,
  readCellRuns,
  readCellState,
  readLink,
  readRaycast,
} from './results.js';
import { type CheckRouteOptions, RouteChecker } from './route-checker.js';
import { readSnapshot, snapshotArgs } from './snapshot.js';

/** A search spread over frames. After an edit or a restore of its grid, it throws `STALE`. */
export interface PathSearch extends UsingSupport {
  /** Expands up to `maxNodes` more cells, and returns `true` once the search is over. */
  step(maxNodes: number): boolean;
  /** What `findPath` would return. Called early it gives `budget-exceeded`, and the search can go on. */
  finish(): RouteResult;
  /** Gives the search's memory back at once. This is optional. */
  dispose(): void;
}

function evict(core: GridCore): Reload<GridCore> {
  const bytes: Uint8Array = instance.result(core.toBytes()).typedArray();
  const generation: number = core.generation;
  return (): GridCore =>
    Object.assign(GridCore.fromBytes(instance.send(new ArgWriter().typedArray(bytes))), {
      generation,
    });
}

/** A weighted grid on the XZ plane. Every method is synchronous, and nothing needs to be freed. */
export class Wayfinder extends Disposer {
  readonly #handle: Handle<GridCore>;
  readonly #config: GridConfig;
  readonly #routes: RouteChecker;

  /** Makes a grid with every cell open at `defaultCost`. */
  constructor(options: WayfinderOptions);
  constructor(source: WayfinderOptions | GridCore) {
    super();
    instance.start();
    const core: GridCore =
      source instanceof GridCore
        ? source
        : new GridCore(instance.send(new ArgWriter().add('options', source, writeConfig)));
    this.#config = core.config();
    this.#handle = new Handle(core, evict);
    this.#routes = new RouteChecker(this.#handle);
  }

  /** Goes through the constructor's hidden signature, which callers have no core to use. */
  static #adopt(core: GridCore): Wayfinder {
    return new Wayfinder(core as unknown as WayfinderOptions);
  }

  /** Makes a grid from a snapshot, with its configuration, terrain and revision. */
  static fromSnapshot(snapshot: WayfinderSnapshot): Wayfinder {
    instance.start();
    return Wayfinder.#adopt(GridCore.fromSnapshot(instance.send(snapshotArgs(snapshot))));
  }

  /** Makes a grid from what `toBytes()` returned. A cut or damaged save is refused. */
  static fromBytes(bytes: Uint8Array | ArrayBuffer): Wayfinder {
    instance.start();
    return Wayfinder.#adopt(
      GridCore.fromBytes(instance.send(new ArgWriter().add('bytes', bytes, writeBytes))),
    );
  }

  /** A copy of the configuration, with every default filled in. */
  get config(): GridConfig {
    this.#handle.checkAlive();
    return { ...this.#config, origin: { ...this.#config.origin } };
  }

  /** The number of cells: width × height. */
  get size(): number {
    this.#handle.checkAlive();
    return this.#config.width * this.#config.height;
  }

  /** Counts the edits that changed something, from 0. */
  get revision(): number {
    return this.#handle.use().revision();
  }

  /** Reads one cell. */
  getCell(cell: Cell): CellState {
    const { x, z } = checkCell('cell', cell);
    return readCellState(instance.result(this.#handle.use().getCell(x, z)));
  }

  /** Reads one cell's area. */
  getArea(cell: Cell): number {
    const { x, z } = checkLoosePair('cell', cell);
    return this.#handle.use().getArea(x, z);
  }

  /** Changes one cell, and returns the revision. */
  setCell(cell: Cell, patch: CellPatch): number {
    const { x, z } = this.#checkCellInside(cell);
    const { blocked, cost, area } = checkPatch(patch, EDIT_FORM);
    return this.#handle.use().setCell(x, z, blocked, cost, area);
  }

  /** Makes all of the edits or none, and returns the revision. Name each cell once. */
  setCells(edits: readonly CellEdit[]): number {
    const args: ArgWriter = editArgs(edits, EDIT_FORM, instance, this.#handle);
    return this.#handle.use().setCells(instance.send(args));
  }

  /** Sets every cell from row-major arrays, as one edit, and returns the revision. */
  setTerrain(terrain: TerrainPatch): number {
    const args: ArgWriter = terrainArgs(terrain, EDIT_FORM, this.size);
    return this.#handle.use().setTerrain(instance.send(args));
  }

  /** Closes or opens steps between cells that share a side, all or none, and returns the revision. */
  setEdges(edges: readonly EdgeEdit[]): number {
    const args: ArgWriter = new ArgWriter().add('edges', edges, writeEdges);
    return this.#handle.use().setEdges(instance.send(args));
  }

  /** A bit for each side that a cell cannot be left by: 1 is +x, 2 is +z, 4 is −x and 8 is −z. */
  getClosedSides(cell: Cell): number {
    const { x, z } = checkLoosePair('cell', cell);
    return this.#handle.use().getClosedSides(x, z);
  }

  /** Joins any two cells, and returns the link's id. It works while both are open. */
  addLink(link: GridLinkOptions): number {
    const args: ArgWriter = new ArgWriter().add('link', link, writeLink);
    return this.#handle.use().addLink(instance.send(args));
  }

  /** Removes the link with this id, and returns the revision. */
  removeLink(id: number): number {
    return this.#handle.use().removeLink(number('id', id));
  }

  /** Copies every link, by rising id. */
  links(): GridLink[] {
    return instance.result(this.#handle.use().links()).list(readLink);
  }

  /** Copies every cell into row-major arrays. */
  terrain(): TerrainArrays {
    return readTerrain(instance.result(this.#handle.use().terrain()));
  }

  /** The cell that holds a world point, or `null` outside the grid. */
  worldToCell(point: WorldXZ): Cell | null {
    const { x, z } = checkPoint('point', point);
    return instance.result(this.#handle.use().worldToCell(x, z)).optional(readCell);
  }

  /** The centre of a cell, at the height `y` (default 0). */
  cellToWorld(cell: Cell, y: number = 0): WorldPoint {
    const { x, z } = this.#checkCellInside(cell);
    const height: number = number('y', y);
    return readPoint(instance.result(this.#handle.use().cellToWorld(x, z, height)));
  }

  /** The cheapest route between two cells. Having none is a status, not an error. */
  findPath(start: Cell, goal: Cell, options?: SearchOptions): RouteResult {
    const from: Cell = checkCell('start', start);
    const to: Cell = checkCell('goal', goal);
    const args: ArgWriter | undefined = optionArgs(options, OPTION_KEYS.search);
    return this.#routes.readRoute(
      instance.result(this.#handle.use().findPath(from.x, from.z, to.x, to.z, instance.send(args))),
    );
  }

  /** The cheapest route between the cells that hold two world points. */
  findWorldPath(start: WorldXZ, goal: WorldXZ, options?: WorldSearchOptions): RouteResult {
    const from: WorldXZ = checkPoint('start', start);
    const to: WorldXZ = checkPoint('goal', goal);
    const args: ArgWriter | undefined = optionArgs(options, OPTION_KEYS.worldSearch);
    return this.#routes.readRoute(
      instance.result(
        this.#handle.use().findWorldPath(from.x, from.z, to.x, to.z, instance.send(args)),
      ),
    );
  }

  /** The route to the cheapest of several goals. Blocked and outside goals are passed over. */
  findPathToAny(start: Cell, goals: readonly Cell[], options?: SearchOptions): RouteResult {
    const args: ArgWriter = new ArgWriter()
      .add('start', start, writeLoosePair)
      .add('goals', goals, writeCells);
    writeOptions(args, options, OPTION_KEYS.search);
    return this.#routes.readRoute(
      instance.result(this.#handle.use().findPathToAny(instance.send(args))),
    );
  }

  /** Many routes as flat arrays. `ends` holds start x, start z, goal x and goal z for each. */
  findPaths(ends: Int32Array, options?: BatchOptions): PathBatch {
    const args: ArgWriter = new ArgWriter().typedArray(copyTypedArray('ends', ends, Int32Array));
    writeOptions(args, options, OPTION_KEYS.batch);
    return readBatch(instance.result(this.#handle.use().findPaths(instance.send(args))));
  }

  /** Starts a search that can be spread over frames. It needs no clean-up if you abandon it. */
  beginPath(start: Cell, goal: Cell, options?: SearchOptions): PathSearch {
    const args: ArgWriter = new ArgWriter()
      .add('start', start, writeLoosePair)
      .add('goal', goal, writeLoosePair);
    writeOptions(args, options, OPTION_KEYS.search);
    return new SlicedSearch(
      instance,
      this.#handle,
      args.save(),
      (result: ResultReader): RouteResult => this.#routes.readRoute(result),
    );
  }

  /**
   * The index of the first cell at or after `from` that can no longer be stepped to, or −1. A route
   * that no edit has come near is not walked. The cells may be indices, as `findPaths` gives them.
   */
  checkRoute(
    route: { readonly cells: readonly Cell[] | Uint32Array },
    options?: CheckRouteOptions,
  ): number {
    return this.#routes.check(route, options);
  }

  /**
   * Builds now what a search with these options would otherwise build on first use, or catches up
   * with edits. Returns `true` once all is built, which with `maxMs` may take several calls.
   */
  prepare(options: PrepareOptions): boolean {
    const [args, maxMs] = prepareArgs(options);
    const deadline: number = maxMs > 0 ? performance.now() + maxMs : 0;
    while (!this.#handle.use().prepare(instance.send(new ArgWriter().opaque(args)))) {
      if (performance.now() >= deadline) return false;
    }
    return true;
  }

  /** Whether `findPath` would find a route. It needs no search unless one-way steps, a range, `avoid` or `stopAt` come into it. */
  isReachable(start: Cell, goal: Cell, options?: ReachOptions): boolean {
    const from: Cell = checkLoosePair('start', start);
    const to: Cell = checkLoosePair('goal', goal);
    const args: ArgWriter | undefined = optionArgs(options, OPTION_KEYS.reach);
    return this.#handle.use().isReachable(from.x, from.z, to.x, to.z, instance.send(args));
  }

  /** The lowest row-major index among the cells connected to this one, or `null` if it is blocked. */
  islandAt(cell: Cell): number | null {
    const { x, z } = checkLoosePair('cell', cell);
    return this.#handle.use().islandAt(x, z) ?? null;
  }

  /** Every cell that costs at most `maxCost` to reach: cheapest first, then by index. */
  cellsWithin(start: Cell, maxCost: number, options?: RangeOptions): CellCost[] {
    const args: ArgWriter = new ArgWriter()
      .add('start', start, writeLoosePair)
      .add('maxCost', maxCost, writeNumber);
    writeOptions(args, options, OPTION_KEYS.range);
    return readCellCosts(instance.result(this.#handle.use().cellsWithin(instance.send(args))));
  }

  /** The cells in sight of one, walls included, within `radius` cells of its centre. By rising index. */
  visibleCells(cell: Cell, radius: number, options?: VisibilityOptions): Cell[] {
    const args: ArgWriter = visibilityArgs(cell, radius, options);
    return readCellRuns(instance.result(this.#handle.use().visibleCells(instance.send(args))));
  }

  /** The way from every cell to its cheapest goal, with an `update()` that follows later edits. */
  flowField(goals: readonly Cell[], options: FlowFieldOptions & { live: true }): LiveFlowField;
  /** The way from every cell to its cheapest goal, for crowds. Later edits do not change it. */
  flowField(goals: readonly Cell[], options?: FlowFieldOptions): FlowField;
  flowField(goals: readonly Cell[], options?: FlowFieldOptions): FlowField {
    const [args, isLive] = flowFieldArgs(goals, options);
    if (isLive) return liveFlowField(this.#handle, args.save(), this.#config.width);
    return readFlowField(
      instance.result(this.#handle.use().flowField(instance.send(args))),
      this.#config.width,
    );
  }

  /** Agents that find their own way over this grid, follow its edits, and go round each other. */
  crowd(options?: CrowdOptions): Crowd {
    return new MapCrowd({ instance, constants, hasHeights: false }, this.#handle, options);
  }

  /** The open cell nearest in a straight line to `cell`, which may lie outside, or `null`. */
  nearestOpen(cell: Cell, options?: NearestOptions): Cell | null {
    const args: ArgWriter = new ArgWriter().add('cell', cell, writeLoosePair);
    writeOptions(args, options, OPTION_KEYS.nearest);
    return instance.result(this.#handle.use().nearestOpen(instance.send(args))).optional(readCell);
  }

  /** Follows a straight line between world points to the first blocked cell or wall, or the border. */
  raycast(from: WorldXZ, to: WorldXZ, options?: AgentOptions): RaycastResult {
    const start: WorldXZ = checkLoosePair('from', from);
    const end: WorldXZ = checkLoosePair('to', to);
    const args: ArgWriter | undefined = optionArgs(options, OPTION_KEYS.agent);
    return readRaycast(
      instance.result(
        this.#handle.use().raycast(start.x, start.z, end.x, end.z, instance.send(args)),
      ),
    );
  }

  /** The whole grid as plain data, ready for `JSON.stringify`. */
  snapshot(): WayfinderSnapshot {
    return readSnapshot(instance.result(this.#handle.use().snapshot()), this.config);
  }

  /** Replaces the terrain and revision with those of a snapshot of an equal configuration. */
  restore(snapshot: WayfinderSnapshot): this {
    const args: ArgWriter = snapshotArgs(snapshot, (config: ArgWriter): void =>
      this.#handle.use().checkCompatible(instance.send(config)),
    );
    this.#handle.use().restore(instance.send(args));
    return this;
  }

  /** The whole grid as compact bytes, which can be stored or transferred to a worker. */
  toBytes(): Uint8Array {
    return instance.result(this.#handle.use().toBytes()).typedArray();
  }

  /** Gives the grid's memory back at once. This is optional; any later use throws `DISPOSED`. */
  dispose(): void {
    this.#handle.dispose();
  }

  /** A cell outside is refused before the next argument is looked at. */
  #checkCellInside(value: unknown): Cell {
    const cell: Cell = checkCell('cell', value);
    this.#handle.use().checkCell(cell.x, cell.z);
    return cell;
  }
}

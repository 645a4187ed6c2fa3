import { number, point, record } from '../runtime/checks.js';
import { Disposer } from '../runtime/disposer.js';
import { packEdits, packTerrain, readPatch } from '../runtime/edits.js';
import { copyBytes } from '../runtime/lists.js';
import { type Reload, Slot } from '../runtime/slot.js';
import { EDIT_FORM, makeCore, readCell, readMode, readSearchOptions } from './arguments.js';
import {
  type IslandGraph,
  instance,
  type PlanetCell,
  type PlanetCellEdit,
  type PlanetCellPatch,
  type PlanetCellState,
  type PlanetConfig,
  PlanetCore,
  type PlanetOptions,
  type PlanetRoute,
  type PlanetSearchMode,
  type PlanetSearchOptions,
  type PlanetTerrainArrays,
  type PlanetTerrainPatch,
  type WorldPoint,
} from './core.js';
import { buildCellState, buildCells, buildIslandGraph, buildPoint, buildRoute } from './results.js';

const FACES: number = 6;

function spill(core: PlanetCore): Reload<PlanetCore> {
  const bytes: Uint8Array = core.toBytes();
  return (): PlanetCore => PlanetCore.fromBytes(bytes);
}

/** A cube blown up into a sphere around the origin, with a weighted grid on each face. */
export class Planet extends Disposer {
  readonly #slot: Slot<PlanetCore>;
  readonly #config: PlanetConfig;

  /** Makes a planet with every cell open at `defaultCost`. */
  constructor(options: PlanetOptions);
  constructor(source: PlanetOptions | PlanetCore) {
    super();
    instance.start();
    const core: PlanetCore = source instanceof PlanetCore ? source : makeCore(source);
    this.#config = core.config();
    this.#slot = new Slot(core, spill);
  }

  /** Makes a planet from what `toBytes()` returned. A cut or damaged save is refused. */
  static fromBytes(bytes: Uint8Array | ArrayBuffer): Planet {
    instance.start();
    const core: PlanetCore = PlanetCore.fromBytes(copyBytes('bytes', bytes));
    // Goes through the constructor's hidden signature, which callers have no core to use.
    return new Planet(core as unknown as PlanetOptions);
  }

  /** A copy of the configuration, with every default filled in. */
  get config(): PlanetConfig {
    this.#slot.checkAlive();
    return { ...this.#config };
  }

  /** The number of cells: 6 × faceSize². */
  get size(): number {
    this.#slot.checkAlive();
    return FACES * this.#config.faceSize * this.#config.faceSize;
  }

  /** Counts the edits that changed something, from 0. */
  get revision(): number {
    return this.#slot.use().revision();
  }

  /** Reads one cell. */
  getCell(cell: PlanetCell): PlanetCellState {
    const checked: PlanetCell = readCell('cell', cell);
    return buildCellState(this.#slot.use().getCell(checked));
  }

  /** Changes one cell, and returns the revision. */
  setCell(cell: PlanetCell, patch: PlanetCellPatch): number {
    const checked: PlanetCell = readCell('cell', cell);
    const { blocked, cost } = readPatch(patch, EDIT_FORM);
    return this.#slot.use().setCell(checked, blocked, cost);
  }

  /** Makes all of the edits or none, and returns the revision. Name each cell once. */
  setCells(edits: readonly PlanetCellEdit[]): number {
    const packed: Float64Array = packEdits(edits, EDIT_FORM, this.#slot);
    return this.#slot.use().setCells(packed);
  }

  /** Sets every cell, face by face and then row by row, as one edit. Returns the revision. */
  setTerrain(terrain: PlanetTerrainPatch): number {
    const { blocked, costs } = packTerrain(terrain, EDIT_FORM, this.size);
    return this.#slot.use().setTerrain(blocked, costs);
  }

  /** Copies every cell into arrays, face by face and then row by row. */
  terrain(): PlanetTerrainArrays {
    const [blocked, costs] = this.#slot.use().terrain();
    return { blocked, costs };
  }

  /** The centre of a cell, `altitude` (default 0) above the surface. */
  cellToWorld(cell: PlanetCell, altitude: number = 0): WorldPoint {
    const checked: PlanetCell = readCell('cell', cell);
    const height: number = number('altitude', altitude);
    return buildPoint(this.#slot.use().cellToWorld(checked, height));
  }

  /** The cell in a point's direction from the centre, or `null` for the centre itself. */
  worldToCell(position: WorldPoint): PlanetCell | null {
    const { x, y, z } = point('point', position);
    return buildCells(this.#slot.use().worldToCell(x, y, z))[0] ?? null;
  }

  /** The cells that one step may enter from here, whether or not this one is blocked. */
  neighbors(cell: PlanetCell): PlanetCell[] {
    const checked: PlanetCell = readCell('cell', cell);
    return buildCells(this.#slot.use().neighbors(checked));
  }

  /** A route between two cells. Having none is a status, not an error. */
  findPath(start: PlanetCell, goal: PlanetCell, options?: PlanetSearchOptions): PlanetRoute {
    const from: PlanetCell = readCell('start', start);
    const to: PlanetCell = readCell('goal', goal);
    const { mode, maxVisited, altitude } = readSearchOptions(options);
    return buildRoute(this.#slot.use().findPath(from, to, mode, maxVisited, altitude));
  }

  /** Builds now what searches in this mode would otherwise build as they go. */
  prepare(options: { mode: PlanetSearchMode }): void {
    const mode: number = readMode('mode', record('options', options, ['mode']).mode);
    this.#slot.use().prepare(mode);
  }

  /** Whether `findPath` would find a route. It needs no search. */
  isReachable(start: PlanetCell, goal: PlanetCell): boolean {
    const from: PlanetCell = readCell('start', start);
    const to: PlanetCell = readCell('goal', goal);
    return this.#slot.use().isReachable(from, to);
  }

  /** The lowest index among all cells connected to this one, or `null` if it is blocked. */
  islandAt(cell: PlanetCell): number | null {
    const checked: PlanetCell = readCell('cell', cell);
    return this.#slot.use().islandAt(checked) ?? null;
  }

  /** The same within the cell's face. These are the ids of `islandGraph()`. */
  faceIslandAt(cell: PlanetCell): number | null {
    const checked: PlanetCell = readCell('cell', cell);
    return this.#slot.use().faceIslandAt(checked) ?? null;
  }

  /** The islands of each face, and the steps across the seams that link them. */
  islandGraph(): IslandGraph {
    return buildIslandGraph(this.#slot.use().islandGraph());
  }

  /** The whole planet as compact bytes, which can be stored or transferred to a worker. */
  toBytes(): Uint8Array {
    return this.#slot.use().toBytes();
  }

  /** Gives the planet's memory back at once. This is optional; any later use throws `DISPOSED`. */
  dispose(): void {
    this.#slot.dispose();
  }
}

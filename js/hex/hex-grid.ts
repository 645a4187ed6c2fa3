import { readTerrain } from '../cells/edits.js';
import {
  checkLoosePair,
  readCell,
  visibilityArgs,
  writeEdges,
  writeLoosePair,
} from '../cells/pairs.js';
import { CellMap, contentsOf } from '../queries/cell-map.js';
import type { Field } from '../queries/flow-field.js';
import { handleOf, loadCore } from '../queries/map.js';
import { ArgWriter, type ResultReader, readPoint, writeNumber } from '../runtime/codec.js';
import type { Handle } from '../runtime/lifetime.js';
import { FORM, indexingOf, writeAxial, writeConfig } from './arguments.js';
import {
  type Axial,
  type Cell,
  type CellCost,
  type CellEdit,
  type CellPatch,
  type CellRoute,
  type CellState,
  type EdgeEdit,
  type FieldOptions,
  type HexConfig,
  HexCore,
  type HexOptions,
  type HexSearchOptions,
  instance,
  type NearestCellOptions,
  type QueryOptions,
  type RouteBatch,
  type TerrainArrays,
  type TerrainPatch,
  type VisibilityOptions,
  type WorldPoint,
  type WorldXZ,
} from './core.js';

/** The outcome of a search: plain data that the caller owns. */
export interface HexRoute extends CellRoute<Cell> {}

/** What a hex board takes and gives. */
type HexTypes = {
  place: Cell;
  route: HexRoute;
  field: Field<Cell>;
  searchOptions: HexSearchOptions;
  reachOptions: Omit<HexSearchOptions, 'y' | 'maxVisited' | 'partial'>;
  fieldOptions: FieldOptions<Cell>;
  cellState: CellState;
  cellPatch: CellPatch;
  cellEdit: CellEdit;
  terrainPatch: TerrainPatch;
  cellCost: CellCost;
  rangeOptions: QueryOptions<Cell>;
  nearestOptions: NearestCellOptions<Cell>;
  batchOptions: Omit<HexSearchOptions, 'y'>;
  batch: RouteBatch;
};

/** A weighted board of hexes on the XZ plane. A cell is its column `x` and its row `z`. */
export class HexGrid extends CellMap<HexTypes> {
  readonly #handle: Handle<HexCore>;
  readonly #config: HexConfig;

  /** Makes a board with every cell open at `defaultCost`. */
  constructor(options: HexOptions);
  constructor(source: HexOptions | HexCore) {
    instance.start();
    const core: HexCore =
      source instanceof HexCore
        ? source
        : new HexCore(instance.send(new ArgWriter().add('options', source, writeConfig)));
    const config: HexConfig = core.config();
    const handle: Handle<HexCore> = handleOf(instance, HexCore, core);
    super(handle, FORM, config.width * config.height, indexingOf(config));
    this.#handle = handle;
    this.#config = config;
  }

  /** Makes a board from what `toBytes()` returned. A cut or damaged save is refused. */
  static fromBytes(bytes: Uint8Array | ArrayBuffer): HexGrid {
    // Goes through the constructor's hidden signature, which callers have no core to use.
    return new HexGrid(loadCore(instance, HexCore, bytes) as unknown as HexOptions);
  }

  /** A copy of the configuration, with every default filled in. */
  get config(): HexConfig {
    this.#handle.checkAlive();
    return { ...this.#config, origin: { ...this.#config.origin } };
  }

  /** Copies every cell into row-major arrays. */
  terrain(): TerrainArrays {
    return readTerrain(instance.result(this.#handle.use().terrain()));
  }

  /** Closes or opens steps between neighbours, all or none, and returns the revision. */
  setEdges(edges: readonly EdgeEdit[]): number {
    const args: ArgWriter = new ArgWriter().add('edges', edges, writeEdges);
    return this.#handle.use().setEdges(instance.send(args));
  }

  /** A bit for each side that a cell cannot be left by, from the axial step 1, 0 clockwise on a screen. */
  getClosedSides(cell: Cell): number {
    return contentsOf(this.#handle, FORM, cell).sides;
  }

  /** The centre of a cell, at the height `y` (default 0). */
  cellToWorld(cell: Cell, y: number = 0): WorldPoint {
    const args: ArgWriter = new ArgWriter()
      .add('cell', cell, writeLoosePair)
      .add('y', y, writeNumber);
    return readPoint(instance.result(this.#handle.use().cellToWorld(instance.send(args))));
  }

  /** The hex that holds a world point, or `null` off the board. */
  worldToCell(point: WorldXZ): Cell | null {
    const { x, z } = checkLoosePair('point', point);
    return instance.result(this.#handle.use().worldToCell(x, z)).optional(readCell);
  }

  /** The fewest steps between two cells, whatever lies between. Either may be off the board. */
  distance(a: Cell, b: Cell): number {
    const args: ArgWriter = new ArgWriter().add('a', a, writeLoosePair).add('b', b, writeLoosePair);
    return this.#handle.use().distance(instance.send(args));
  }

  /** The axial coordinates of a cell, which may be off the board. */
  toAxial(cell: Cell): Axial {
    const args: ArgWriter = new ArgWriter().add('cell', cell, writeLoosePair);
    const result: ResultReader = instance.result(this.#handle.use().toAxial(instance.send(args)));
    return { q: result.number(), r: result.number() };
  }

  /** The cell at axial coordinates, which may be off the board. */
  fromAxial(axial: Axial): Cell {
    const args: ArgWriter = new ArgWriter().add('axial', axial, writeAxial);
    const result: ResultReader = instance.result(this.#handle.use().cellAt(instance.send(args)));
    return { x: result.number(), z: result.number() };
  }

  /** The cells in sight of one, walls included, within a `distance` of `radius`. By rising index. */
  visibleCells(cell: Cell, radius: number, options?: VisibilityOptions): Cell[] {
    const args: ArgWriter = visibilityArgs(cell, radius, options);
    return instance.result(this.#handle.use().visibleCells(instance.send(args))).list(readCell);
  }
}

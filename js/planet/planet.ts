import { readTerrain } from '../cells/edits.js';
import { writeFilter } from '../queries/arguments.js';
import { CellMap } from '../queries/cell-map.js';
import type { Field } from '../queries/flow-field.js';
import { handleOf, loadCore } from '../queries/map.js';
import { ArgWriter, readPoint, writeNumber } from '../runtime/codec.js';
import type { Handle } from '../runtime/lifetime.js';
import { point, record } from '../runtime/validate.js';
import { FACES, FORM, indexingOf, writeCell, writeConfig, writeMode } from './arguments.js';
import {
  type AreaFilter,
  type CellRoute,
  type FieldOptions,
  type IslandGraph,
  instance,
  type NearestCellOptions,
  type PlanetCell,
  type PlanetCellCost,
  type PlanetCellEdit,
  type PlanetCellPatch,
  type PlanetCellState,
  type PlanetConfig,
  PlanetCore,
  type PlanetOptions,
  type PlanetSearchMode,
  type PlanetSearchOptions,
  type PlanetTerrainArrays,
  type PlanetTerrainPatch,
  type QueryOptions,
  type RouteBatch,
  type WorldPoint,
} from './core.js';
import { readCell, readIslandGraph } from './results.js';

/** The outcome of a search: plain data that the caller owns. */
export interface PlanetRoute extends CellRoute<PlanetCell> {}

/** What a planet takes and gives. */
type PlanetTypes = {
  place: PlanetCell;
  route: PlanetRoute;
  field: Field<PlanetCell>;
  searchOptions: PlanetSearchOptions;
  reachOptions: QueryOptions<PlanetCell>;
  fieldOptions: FieldOptions<PlanetCell>;
  cellState: PlanetCellState;
  cellPatch: PlanetCellPatch;
  cellEdit: PlanetCellEdit;
  terrainPatch: PlanetTerrainPatch;
  cellCost: PlanetCellCost;
  rangeOptions: QueryOptions<PlanetCell>;
  nearestOptions: NearestCellOptions<PlanetCell>;
  batchOptions: Omit<PlanetSearchOptions, 'altitude'>;
  batch: RouteBatch;
};

/** A cube blown up into a sphere around the origin, with a weighted grid on each face. */
export class Planet extends CellMap<PlanetTypes> {
  readonly #handle: Handle<PlanetCore>;
  readonly #config: PlanetConfig;

  /** Makes a planet with every cell open at `defaultCost`. */
  constructor(options: PlanetOptions);
  constructor(source: PlanetOptions | PlanetCore) {
    instance.start();
    const core: PlanetCore =
      source instanceof PlanetCore
        ? source
        : new PlanetCore(instance.send(new ArgWriter().add('options', source, writeConfig)));
    const config: PlanetConfig = core.config();
    const handle: Handle<PlanetCore> = handleOf(instance, PlanetCore, core);
    super(handle, FORM, FACES * config.faceSize * config.faceSize, indexingOf(config.faceSize));
    this.#handle = handle;
    this.#config = config;
  }

  /** Makes a planet from what `toBytes()` returned. A cut or damaged save is refused. */
  static fromBytes(bytes: Uint8Array | ArrayBuffer): Planet {
    // Goes through the constructor's hidden signature, which callers have no core to use.
    return new Planet(loadCore(instance, PlanetCore, bytes) as unknown as PlanetOptions);
  }

  /** A copy of the configuration, with every default filled in. */
  get config(): PlanetConfig {
    this.#handle.checkAlive();
    return { ...this.#config };
  }

  /** Copies every cell into arrays, face by face and then row by row. */
  terrain(): PlanetTerrainArrays {
    const { blocked, costs, areas } = readTerrain(instance.result(this.#handle.use().terrain()));
    return areas.some(Boolean) ? { blocked, costs, areas } : { blocked, costs };
  }

  /** The centre of a cell, `altitude` (default 0) above the surface. */
  cellToWorld(cell: PlanetCell, altitude: number = 0): WorldPoint {
    const args: ArgWriter = new ArgWriter()
      .add('cell', cell, writeCell)
      .add('altitude', altitude, writeNumber);
    return readPoint(instance.result(this.#handle.use().cellToWorld(instance.send(args))));
  }

  /** The cell in a point's direction from the centre, or `null` for the centre itself. */
  worldToCell(position: WorldPoint): PlanetCell | null {
    const { x, y, z } = point('point', position);
    return instance.result(this.#handle.use().worldToCell(x, y, z)).optional(readCell);
  }

  /** Builds now what searches with these options would otherwise build as they go. */
  prepare(options: { mode: PlanetSearchMode; filter?: AreaFilter }): void {
    const { mode, filter } = record('options', options, ['mode', 'filter']);
    const args: ArgWriter = new ArgWriter()
      .add('mode', mode, writeMode)
      .optional('filter', filter, writeFilter);
    this.#handle.use().prepare(instance.send(args));
  }

  /** `islandAt` within the cell's face. These are the ids of `islandGraph()`. */
  faceIslandAt(cell: PlanetCell): number | null {
    const args: ArgWriter = new ArgWriter().add('cell', cell, writeCell);
    return this.#handle.use().faceIslandAt(instance.send(args)) ?? null;
  }

  /** The islands of each face, and the steps across the seams that link them. */
  islandGraph(): IslandGraph {
    return readIslandGraph(instance.result(this.#handle.use().islandGraph()));
  }
}

import { type Fields, number, object, optional, point, record } from '../runtime/checks.js';
import { Disposer } from '../runtime/disposer.js';
import { invalid } from '../runtime/errors.js';
import type { Letter } from '../runtime/letter.js';
import { copyBytes } from '../runtime/lists.js';
import { SlicedSearch } from '../runtime/sliced.js';
import { type Reload, Slot } from '../runtime/slot.js';
import {
  type GridSource,
  makeGridCore,
  makeTiledCore,
  packGeometry,
  packOptions,
  packQueryFields,
  QUERY_KEYS,
  readMode,
} from './arguments.js';
import {
  type Bounds,
  type Geometry,
  type HierarchySize,
  instance,
  MeshCore,
  type MeshPoint,
  type NavFilter,
  type NavMeshOptions,
  type NearestPoint,
  type Path,
  type PathMode,
  type Point,
  type PolygonShape,
  type QueryOptions,
  type RandomPointOptions,
  type RayResult,
  type Wall,
  type WallPoint,
} from './core.js';
import { type Corridor, MeshCorridor } from './corridor.js';
import { type MeshEdit, runCommit } from './edit.js';
import {
  buildPath,
  nearestFrom,
  numberFrom,
  open,
  orNull,
  placeFrom,
  rayFrom,
  shapeFrom,
  wallFrom,
  wallPointFrom,
} from './results.js';
import { type MeshSearch, starter } from './search.js';

const RANDOM_KEYS: readonly string[] = ['seed', 'around', 'radius', ...QUERY_KEYS];

/** Checked arguments. They are read before the core is asked for, since a getter could evict it. */
type Between = [start: Point, goal: Point, options: Float64Array | undefined];
type Around = [point: Point, radius: number, options: Float64Array | undefined];

function readEnds(start: unknown, goal: unknown, options: unknown): Between {
  return [point('start', start), point('goal', goal), packOptions(options)];
}

function readLine(from: unknown, to: unknown, options: unknown): Between {
  return [point('from', from), point('to', to), packOptions(options)];
}

function readCircle(centre: unknown, radius: unknown, options: unknown): Around {
  return [point('point', centre), number('radius', radius), packOptions(options)];
}

function spill(core: MeshCore): Reload<MeshCore> {
  const bytes: Uint8Array = core.toBytes();
  return (): MeshCore => MeshCore.fromBytes(bytes);
}

/** Convex polygons in 3D, with Y up. Every method is synchronous, and nothing needs to be freed. */
export class NavMesh extends Disposer {
  readonly #slot: Slot<MeshCore>;
  #isCommitting: boolean = false;

  /** Makes an empty tiled world. Add its tiles in a `commit`. */
  constructor(options: NavMeshOptions);
  constructor(source: NavMeshOptions | MeshCore) {
    super();
    instance.start();
    this.#slot = new Slot(source instanceof MeshCore ? source : makeTiledCore(source), spill);
  }

  /** Goes through the constructor's hidden signature, which callers have no core to use. */
  static #adopt(make: () => MeshCore): NavMesh {
    instance.start();
    return new NavMesh(make() as unknown as NavMeshOptions);
  }

  /**
   * Makes a mesh in one piece, whose polygon ids are the input's indices. Vertices within `weld`
   * (default 1e-4) are merged.
   */
  static from(geometry: Geometry, options: { weld?: number } = {}): NavMesh {
    const packed: Float64Array = packGeometry(geometry);
    const weld: number | undefined = optional(
      'weld',
      record('options', options, ['weld']).weld,
      number,
    );
    return NavMesh.#adopt((): MeshCore => MeshCore.fromGeometry(packed, weld));
  }

  /** Makes a mesh of a grid's open cells and their areas, at the height `y` (default 0). */
  static fromGrid(grid: GridSource, options?: { y?: number }): NavMesh {
    return NavMesh.#adopt((): MeshCore => makeGridCore(grid, options));
  }

  /** Makes a mesh from what `toBytes()` returned. A cut or damaged save is refused. */
  static fromBytes(bytes: Uint8Array | ArrayBuffer): NavMesh {
    return NavMesh.#adopt((): MeshCore => MeshCore.fromBytes(copyBytes('bytes', bytes)));
  }

  /** Counts the commits, from 0. */
  get revision(): number {
    return this.#slot.use().edition;
  }

  /** Makes all of the callback's edits or none, and returns the revision. */
  commit(makeEdits: (edit: MeshEdit) => void): number {
    if (this.#isCommitting) throw invalid('A commit is already under way. Use its edit object.');
    this.#isCommitting = true;
    try {
      return runCommit(this.#slot, makeEdits);
    } finally {
      this.#isCommitting = false;
    }
  }

  /** A nearly cheapest path, which honours area costs. Having none is a status, not an error. */
  findPath(start: Point, goal: Point, options?: QueryOptions): Path {
    const ends: Between = readEnds(start, goal, options);
    return buildPath(this.#slot.use().findPath(...ends));
  }

  /** The truly shortest path in XZ. All included areas that the mesh holds must cost the same. */
  findShortestPath(start: Point, goal: Point, options?: QueryOptions): Path {
    const ends: Between = readEnds(start, goal, options);
    return buildPath(this.#slot.use().findShortestPath(...ends));
  }

  /** Starts a search that can be spread over frames. It needs no clean-up if you abandon it. */
  beginPath(start: Point, goal: Point, options?: QueryOptions): MeshSearch {
    return new SlicedSearch(this.#slot, starter(...readEnds(start, goal, options)), buildPath);
  }

  /** Builds now what searches in this mode, with this filter, would otherwise build as they go. */
  prepare(options: { mode: PathMode; filter?: NavFilter }): HierarchySize {
    const { mode, filter } = record('options', options, ['mode', 'filter']);
    readMode('mode', mode);
    const packed: Float64Array = packQueryFields({ mode, filter });
    const letter: Letter = open(this.#slot.use().prepare(packed));
    return { clusters: letter.integer(), transitions: letter.integer() };
  }

  /** Whether `findPath` would find a path. */
  isReachable(start: Point, goal: Point, options?: QueryOptions): boolean {
    const ends: Between = readEnds(start, goal, options);
    return this.#slot.use().isReachable(...ends);
  }

  /** The nearest point of the mesh in 3D, or `null` if there is none in the snap box. */
  nearest(position: Point, options?: QueryOptions): NearestPoint | null {
    const [checked, packed] = [point('point', position), packOptions(options)];
    return orNull(this.#slot.use().nearest(checked, packed), nearestFrom);
  }

  /** The height of the surface straight above or below a point, or `null`. */
  heightAt(position: Point, options?: QueryOptions): number | null {
    const [checked, packed] = [point('point', position), packOptions(options)];
    return this.#slot.use().heightAt(checked, packed) ?? null;
  }

  /** Follows the surface in a straight line, ignoring `to.y`. `null` from a point off the mesh. */
  raycast(from: Point, to: Point, options?: QueryOptions): RayResult | null {
    const line: Between = readLine(from, to, options);
    return orNull(this.#slot.use().raycast(...line), rayFrom);
  }

  /** Moves toward a point, sliding along walls. `null` from a point off the mesh. */
  moveAlongSurface(from: Point, to: Point, options?: QueryOptions): MeshPoint | null {
    const line: Between = readLine(from, to, options);
    return orNull(this.#slot.use().moveAlongSurface(...line), placeFrom);
  }

  /** The nearest wall within a radius in XZ, or `null`. */
  nearestWall(position: Point, radius: number, options?: QueryOptions): WallPoint | null {
    const circle: Around = readCircle(position, radius, options);
    return orNull(this.#slot.use().nearestWall(...circle), wallPointFrom);
  }

  /** The walls within a radius in XZ, nearest first, on the point's own floor. */
  walls(position: Point, radius: number, options?: QueryOptions): Wall[] {
    const circle: Around = readCircle(position, radius, options);
    return open(this.#slot.use().walls(...circle)).list(wallFrom);
  }

  /** The ids of the polygons that meet a box, in rising order. */
  polygonsIn(box: Bounds, options?: QueryOptions): number[] {
    const { min, max } = object('box', box, 'an object with min and max');
    const corners: Between = [point('min', min), point('max', max), packOptions(options)];
    return open(this.#slot.use().polygonsIn(...corners)).list(numberFrom);
  }

  /** A polygon's corners and area, for drawing. An id from a replaced tile throws `STALE`. */
  polygon(id: number): PolygonShape {
    return shapeFrom(open(this.#slot.use().polygon(number('id', id))));
  }

  /** A point drawn evenly by area, and the same for the same seed. `null` if there is none. */
  randomPoint(options: RandomPointOptions): MeshPoint | null {
    const fields: Fields = record('options', options, RANDOM_KEYS);
    const seed: number = number('seed', fields.seed);
    const around: Point | undefined = optional('around', fields.around, point);
    const radius: number | undefined = optional('radius', fields.radius, number);
    const packed: Float64Array = packQueryFields(fields);
    return orNull(this.#slot.use().randomPoint(seed, around, radius, packed), placeFrom);
  }

  /** Starts following a path of this revision. Pass the options that it was found with. */
  corridor(path: Path, options?: QueryOptions): Corridor {
    return new MeshCorridor(this.#slot, path, packOptions(options));
  }

  /** The whole mesh as bytes, which can be stored or transferred to a worker. */
  toBytes(): Uint8Array {
    return this.#slot.use().toBytes();
  }

  /** Gives the mesh's memory back at once. This is optional; any later use throws `DISPOSED`. */
  dispose(): void {
    this.#slot.dispose();
  }
}

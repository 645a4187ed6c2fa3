import { MapCrowd } from '../crowd/crowd.js';
import type { Crowd, CrowdOptions } from '../crowd/types.js';
import {
  ArgWriter,
  type ResultReader,
  readNumber,
  writeBytes,
  writeNumber,
  writePoint,
} from '../runtime/codec.js';
import { Disposer, Handle, type Reload, type UsingSupport } from '../runtime/lifetime.js';
import { SlicedSearch } from '../runtime/sliced.js';
import { number, record } from '../runtime/validate.js';
import {
  type GridSource,
  makeGridCore,
  makeTiledCore,
  writeBounds,
  writeGeometry,
  writeOptions,
  writePrepareOptions,
  writeRandomOptions,
} from './arguments.js';
import {
  type Bounds,
  constants,
  type Explanation,
  type Geometry,
  type HierarchySize,
  instance,
  type LinkInfo,
  MeshCore,
  type MeshPoint,
  type NavFilter,
  type NavMeshOptions,
  type NearestPoint,
  type ObstacleInfo,
  type Path,
  type PathMode,
  type Point,
  type PolygonShape,
  type QueryOptions,
  type RandomPointOptions,
  type RayResult,
  type SurfaceGeometry,
  type TilePlace,
  type Wall,
  type WallPoint,
} from './core.js';
import { type Corridor, MeshCorridor } from './corridor.js';
import { committerOf, type MeshEdit } from './edit.js';
import {
  readExplanation,
  readLinkInfo,
  readMeshPoint,
  readNearest,
  readObstacle,
  readPath,
  readRay,
  readShape,
  readSurface,
  readTile,
  readWall,
  readWallPoint,
} from './results.js';

/** A search spread over frames. After a commit, it throws `STALE`. */
export interface MeshSearch extends UsingSupport {
  /** Expands up to `maxNodes` more nodes, and returns `true` once the search is over. */
  step(maxNodes: number): boolean;
  /** What `findPath` would return. Called early it gives `budget-exceeded`, and the search can go on. */
  finish(): Path;
  /** Gives the search's memory back at once. This is optional. */
  dispose(): void;
}

function endsArgs(start: unknown, goal: unknown, options: unknown): ArgWriter {
  return new ArgWriter()
    .add('start', start, writePoint)
    .add('goal', goal, writePoint)
    .add('options', options, writeOptions);
}

function lineArgs(from: unknown, to: unknown, options: unknown): ArgWriter {
  return new ArgWriter()
    .add('from', from, writePoint)
    .add('to', to, writePoint)
    .add('options', options, writeOptions);
}

function pointArgs(position: unknown, options: unknown): ArgWriter {
  return new ArgWriter().add('point', position, writePoint).add('options', options, writeOptions);
}

function circleArgs(centre: unknown, radius: unknown, options: unknown): ArgWriter {
  return new ArgWriter()
    .add('point', centre, writePoint)
    .add('radius', radius, writeNumber)
    .add('options', options, writeOptions);
}

function evict(core: MeshCore): Reload<MeshCore> {
  const bytes: Uint8Array = instance.result(core.toBytes()).typedArray();
  return (): MeshCore => MeshCore.fromBytes(instance.send(new ArgWriter().typedArray(bytes)));
}

/** Convex polygons in 3D, with Y up. Every method is synchronous, and nothing needs to be freed. */
export class NavMesh extends Disposer {
  readonly #handle: Handle<MeshCore>;
  #committer: ReturnType<typeof committerOf> | undefined;

  /** Makes an empty tiled world. Add its tiles in a `commit`. */
  constructor(options: NavMeshOptions);
  constructor(source: NavMeshOptions | MeshCore) {
    super();
    instance.start();
    this.#handle = new Handle(source instanceof MeshCore ? source : makeTiledCore(source), evict);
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
    const args: ArgWriter = new ArgWriter().add('geometry', geometry, writeGeometry);
    args.optional('weld', record('options', options, ['weld']).weld, writeNumber);
    return NavMesh.#adopt((): MeshCore => MeshCore.fromGeometry(instance.send(args)));
  }

  /** Makes a mesh of a grid's open cells and their areas, at the height `y` (default 0). */
  static fromGrid(grid: GridSource, options?: { y?: number }): NavMesh {
    return NavMesh.#adopt((): MeshCore => makeGridCore(grid, options));
  }

  /** Makes a mesh from what `toBytes()` returned. A cut or damaged save is refused. */
  static fromBytes(bytes: Uint8Array | ArrayBuffer): NavMesh {
    return NavMesh.#adopt(
      (): MeshCore =>
        MeshCore.fromBytes(instance.send(new ArgWriter().add('bytes', bytes, writeBytes))),
    );
  }

  /** Counts the commits, from 0. */
  get revision(): number {
    return this.#handle.use().revision();
  }

  /** Makes all of the callback's edits or none, and returns the revision. */
  commit(makeEdits: (edit: MeshEdit) => void): number {
    this.#committer ??= committerOf(this.#handle);
    return this.#committer.run(makeEdits);
  }

  /** A nearly cheapest path, which honours area costs. Having none is a status, not an error. */
  findPath(start: Point, goal: Point, options?: QueryOptions): Path {
    const args: ArgWriter = endsArgs(start, goal, options);
    return readPath(instance.result(this.#handle.use().findPath(instance.send(args))));
  }

  /** The truly shortest path in XZ. All included areas that the mesh holds must cost the same. */
  findShortestPath(start: Point, goal: Point, options?: QueryOptions): Path {
    const args: ArgWriter = endsArgs(start, goal, options);
    return readPath(instance.result(this.#handle.use().findShortestPath(instance.send(args))));
  }

  /** Starts a search that can be spread over frames. It needs no clean-up if you abandon it. */
  beginPath(start: Point, goal: Point, options?: QueryOptions): MeshSearch {
    const args: ArgWriter = endsArgs(start, goal, options);
    return new SlicedSearch(instance, this.#handle, args.save(), readPath);
  }

  /** Builds now what searches in this mode, with this filter, would otherwise build as they go. */
  prepare(options: { mode: PathMode; filter?: NavFilter }): HierarchySize {
    const args: ArgWriter = new ArgWriter().add('options', options, writePrepareOptions);
    const result: ResultReader = instance.result(this.#handle.use().prepare(instance.send(args)));
    return { clusters: result.integer(), transitions: result.integer() };
  }

  /** Whether `findPath` would find a path. */
  isReachable(start: Point, goal: Point, options?: QueryOptions): boolean {
    const args: ArgWriter = endsArgs(start, goal, options);
    return this.#handle.use().isReachable(instance.send(args));
  }

  /** Why `findPath` fails, or `null` if it does not. It is for debugging, and may be slow. */
  explain(start: Point, goal: Point, options?: QueryOptions): Explanation | null {
    const args: ArgWriter = endsArgs(start, goal, options);
    return instance
      .result(this.#handle.use().explain(instance.send(args)))
      .optional(readExplanation);
  }

  /** A number that two points share if one can walk between them, links aside. `null` off the mesh. */
  islandAt(position: Point, options?: QueryOptions): number | null {
    const args: ArgWriter = pointArgs(position, options);
    return this.#handle.use().islandAt(instance.send(args)) ?? null;
  }

  /** The nearest point of the mesh in 3D, or `null` if there is none in the snap box. */
  nearest(position: Point, options?: QueryOptions): NearestPoint | null {
    const args: ArgWriter = pointArgs(position, options);
    return instance.result(this.#handle.use().nearest(instance.send(args))).optional(readNearest);
  }

  /** The height of the surface straight above or below a point, or `null`. */
  heightAt(position: Point, options?: QueryOptions): number | null {
    const args: ArgWriter = pointArgs(position, options);
    return this.#handle.use().heightAt(instance.send(args)) ?? null;
  }

  /** Follows the surface in a straight line, ignoring `to.y`. `null` from a point off the mesh. */
  raycast(from: Point, to: Point, options?: QueryOptions): RayResult | null {
    const args: ArgWriter = lineArgs(from, to, options);
    return instance.result(this.#handle.use().raycast(instance.send(args))).optional(readRay);
  }

  /** Moves toward a point, sliding along walls. `null` from a point off the mesh. */
  moveAlongSurface(from: Point, to: Point, options?: QueryOptions): MeshPoint | null {
    const args: ArgWriter = lineArgs(from, to, options);
    return instance
      .result(this.#handle.use().moveAlongSurface(instance.send(args)))
      .optional(readMeshPoint);
  }

  /** The nearest wall within a radius in XZ, or `null`. */
  nearestWall(position: Point, radius: number, options?: QueryOptions): WallPoint | null {
    const args: ArgWriter = circleArgs(position, radius, options);
    return instance
      .result(this.#handle.use().nearestWall(instance.send(args)))
      .optional(readWallPoint);
  }

  /** The walls within a radius in XZ, nearest first, on the point's own floor. */
  walls(position: Point, radius: number, options?: QueryOptions): Wall[] {
    const args: ArgWriter = circleArgs(position, radius, options);
    return instance.result(this.#handle.use().walls(instance.send(args))).list(readWall);
  }

  /** The ids of the polygons that meet a box, in rising order. */
  polygonsIn(box: Bounds, options?: QueryOptions): number[] {
    const args: ArgWriter = new ArgWriter()
      .add('box', box, writeBounds)
      .add('options', options, writeOptions);
    return instance.result(this.#handle.use().polygonsIn(instance.send(args))).list(readNumber);
  }

  /** A polygon's corners, area and neighbours. An id from a replaced tile throws `STALE`. */
  polygon(id: number): PolygonShape {
    return readShape(instance.result(this.#handle.use().polygon(number('id', id))));
  }

  /** Every link, by rising id. */
  links(): LinkInfo[] {
    return instance.result(this.#handle.use().links()).list(readLinkInfo);
  }

  /** Every obstacle, by rising id. */
  obstacles(): ObstacleInfo[] {
    return instance.result(this.#handle.use().obstacles()).list(readObstacle);
  }

  /** The tiles that are set, by `x` and then `z`. A mesh in one piece has none. */
  tiles(): TilePlace[] {
    return instance.result(this.#handle.use().tiles()).list(readTile);
  }

  /** A point drawn evenly by area, and the same for the same seed. `null` if there is none. */
  randomPoint(options: RandomPointOptions): MeshPoint | null {
    const args: ArgWriter = new ArgWriter().add('options', options, writeRandomOptions);
    return instance
      .result(this.#handle.use().randomPoint(instance.send(args)))
      .optional(readMeshPoint);
  }

  /** Starts following a path of this revision. Pass the options that it was found with. */
  corridor(path: Path, options?: QueryOptions): Corridor {
    const args: ArgWriter = new ArgWriter().add('options', options, writeOptions);
    return new MeshCorridor(this.#handle, path, args.save());
  }

  /** Agents that find their own way over this mesh, follow its commits, and go round each other. */
  crowd(options?: CrowdOptions): Crowd {
    return new MapCrowd({ instance, constants, hasHeights: true }, this.#handle, options);
  }

  /** The surface as triangles, and its outline, for drawing. What the filter excludes is a hole. */
  toGeometry(options?: QueryOptions): SurfaceGeometry {
    const args: ArgWriter = new ArgWriter().add('options', options, writeOptions);
    return readSurface(instance.result(this.#handle.use().toGeometry(instance.send(args))));
  }

  /** The whole mesh as bytes, which can be stored or transferred to a worker. */
  toBytes(): Uint8Array {
    return instance.result(this.#handle.use().toBytes()).typedArray();
  }

  /** Gives the mesh's memory back at once. This is optional; any later use throws `DISPOSED`. */
  dispose(): void {
    this.#handle.dispose();
  }
}

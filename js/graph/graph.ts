import { handleOf, loadCore, SearchableMap, within } from '../queries/map.js';
import { ArgWriter, readNumber, readPoint, writePoint } from '../runtime/codec.js';
import type { Handle } from '../runtime/lifetime.js';
import { number } from '../runtime/validate.js';
import { FORM, writeData } from './arguments.js';
import {
  type FieldOptions,
  type GraphData,
  type GraphEdge,
  type GraphRoute,
  instance,
  type NodeCost,
  type QueryOptions,
  type RouteOptions,
  WaypointCore,
  type WorldPoint,
} from './core.js';
import { committerOf, type GraphEdit } from './edit.js';
import { type GraphField, graphField, readEdge, readNodeCost } from './results.js';

/** What a graph takes and gives. */
type GraphTypes = {
  place: number;
  route: GraphRoute;
  field: GraphField;
  searchOptions: RouteOptions<number>;
  reachOptions: QueryOptions<number>;
  fieldOptions: FieldOptions<number>;
};

/** Nodes anywhere in space, and directed edges between them. Both are known by ids that never change. */
export class Graph extends SearchableMap<GraphTypes> {
  readonly #handle: Handle<WaypointCore>;
  #committer: ReturnType<typeof committerOf> | undefined;

  /** The same as `Graph.from`. Without data the graph is empty, and can be filled in a `commit`. */
  constructor(data?: GraphData);
  constructor(source: GraphData | WaypointCore = { positions: [], edges: [] }) {
    instance.start();
    const core: WaypointCore = source instanceof WaypointCore ? source : coreOf(source);
    const handle: Handle<WaypointCore> = handleOf(instance, WaypointCore, core);
    super(handle, FORM, graphField);
    this.#handle = handle;
  }

  /** Makes a graph from its nodes' positions and its edges. */
  static from(data: GraphData): Graph {
    instance.start();
    return Graph.#adopt(coreOf(data));
  }

  /** Makes a graph from what `toBytes()` returned. A cut or damaged save is refused. */
  static fromBytes(bytes: Uint8Array | ArrayBuffer): Graph {
    return Graph.#adopt(loadCore(instance, WaypointCore, bytes));
  }

  /** Goes through the constructor's hidden signature, which callers have no core to use. */
  static #adopt(core: WaypointCore): Graph {
    return new Graph(core as unknown as GraphData);
  }

  /** How many ids nodes have had, those of removed ones included. The next node gets this id. */
  get nodeCount(): number {
    return this.#handle.use().nodeIds();
  }

  /** The same for edges. */
  get edgeCount(): number {
    return this.#handle.use().edgeIds();
  }

  /** A node's position, or `null` if it has been removed. */
  getNode(id: number): WorldPoint | null {
    return instance.result(this.#handle.use().getNode(number('id', id))).optional(readPoint);
  }

  /** An edge as it is now, or `null` if it has been removed. */
  getEdge(id: number): GraphEdge | null {
    return instance.result(this.#handle.use().getEdge(number('id', id))).optional(readEdge);
  }

  /** The ids of the edges that begin or end at a node, blocked ones too, in rising order. */
  edgesAt(node: number): number[] {
    return instance.result(this.#handle.use().edgesAt(number('node', node))).list(readNumber);
  }

  /** The id of the node nearest to a point, with ties to the lower id. `null` if there are no nodes. */
  nearest(point: WorldPoint): number | null {
    const args: ArgWriter = new ArgWriter().add('point', point, writePoint);
    return this.#handle.use().nearest(instance.send(args)) ?? null;
  }

  /** Every node that costs at most `maxCost` to reach: cheapest first, then by id. */
  nodesWithin(from: number, maxCost: number, options?: QueryOptions<number>): NodeCost[] {
    return within(this.#handle, FORM, from, maxCost, options).list(readNodeCost);
  }

  /** Makes all of a callback's edits, or none if it throws. Returns the revision. */
  commit(makeEdits: (edit: GraphEdit) => void): number {
    this.#committer ??= committerOf(this.#handle);
    return this.#committer.run(makeEdits);
  }
}

function coreOf(data: unknown): WaypointCore {
  return new WaypointCore(instance.send(new ArgWriter().add('data', data, writeData)));
}

import { Graph, type GraphEdit, type GraphRoute } from '@cranberry-forge/wayfinder/graph';
import { HexGrid, type HexRoute } from '@cranberry-forge/wayfinder/hex';
import { NavMesh, type Path, type Point, steer } from '@cranberry-forge/wayfinder/navmesh';
import { Planet, type PlanetRoute } from '@cranberry-forge/wayfinder/planet';
// Compiled against the installed package, with `lib: ["ES2022"]` and no other types.

import {
  type Cell,
  type CellEdit,
  type CellPatch,
  type CellState,
  type DiagonalPolicy,
  type GridConfig,
  LIMITS,
  type RouteResult,
  type RouteStatus,
  type SearchOptions,
  SNAPSHOT_VERSION,
  VERSION,
  Wayfinder,
  WayfinderError,
  type WayfinderErrorCode,
  type WayfinderOptions,
  type WayfinderSnapshot,
  type WorldPoint,
  type WorldXZ,
} from '@cranberry-forge/wayfinder';

import { bakeOutlines } from '@cranberry-forge/wayfinder/bake';
import type { GridGraph, GridPath } from '@cranberry-forge/wayfinder/grid-graph';
import {
  getCollisionShapes,
  gridFromColliders,
  parseTiled,
  terrainFromTilemap,
} from '@cranberry-forge/wayfinder/tilemap';

const diagonal: DiagonalPolicy = 'no-cut';
const origin: WorldXZ = { x: -1, z: -1 };
const options: WayfinderOptions = { width: LIMITS.dimension, height: 2, origin, diagonal };
const grid = new Wayfinder(options);
const start: Cell = { x: 0, z: 0 };
const patch: CellPatch = { cost: 2 };
const edits: readonly CellEdit[] = [{ x: 1, z: 1, ...patch }];
const search: SearchOptions = { maxVisited: grid.setCells(edits), y: 1 };
const route: RouteResult = grid.findPath(start, { x: 1, z: 0 }, search);
const snapshot: WayfinderSnapshot = { ...grid.snapshot(), version: SNAPSHOT_VERSION };

export const status: RouteStatus = route.status;
export const points: WorldPoint[] = route.points;
export const config: GridConfig = grid.restore(snapshot).config;
export const state: CellState = Wayfinder.fromSnapshot(snapshot).getCell(start);
export const code: WayfinderErrorCode = new WayfinderError('INVALID_INPUT', VERSION).code;

// @ts-expect-error: a route may have no cost
export const cost: number = route.cost;
// @ts-expect-error: there is no such policy
new Wayfinder({ width: 1, height: 1, diagonal: 'sometimes' });
// @ts-expect-error: the limits are read-only
LIMITS.cost = 1;

const swimmer = {
  filter: { costs: { 1: 3 }, exclude: [2] },
  agentSize: 2,
  avoid: route.cells,
} as const;
const ray = grid.raycast(route.points[0], origin, swimmer);
export const wall: Cell | null = ray.clear ? null : ray.cell;
export const isOver: boolean = grid.beginPath(start, start, { ...swimmer, mode: 'fast' }).step(1);
export const next: Cell | null = grid.flowField(route.points).next(start);
grid.setTerrain({ ...grid.terrain(), blocked: [true, false] });

// @ts-expect-error: only a search between world points has exact ends
grid.findPath(start, start, { exactEnds: true });

const map = parseTiled('', { resolve: () => undefined });
const shapes = [
  ...getCollisionShapes(map, 'walls'),
  { type: 'rect', x: 0, y: 0, width: 1, height: 1 } as const,
];
const graph: GridGraph = gridFromColliders(map, { shapes });
export const path: GridPath | null = graph.findPath(graph.origin, graph.cellToWorld(1, 1));
grid.setTerrain(terrainFromTilemap(map, { layers: ['ground'], shapes }));

grid.setTerrain(
  terrainFromTilemap(map, {
    layers: (layer) => layer.properties.solid === true,
    blocked: (_gid, _col, _row, tile) => tile?.properties.collides === true,
    cost: (_gid, _col, _row, tile) => tile.properties.cost ?? 1,
    area: (_gid, _col, _row, tile) => tile.properties.area,
    shapes: getCollisionShapes(map, 'things', { where: (object) => object.class === 'Wall' }),
    thinWalls: 'edges',
  }),
);
// A layer that is written by hand needs none of the markings.
map.tileLayers.push({
  name: 'own',
  data: [],
  width: 1,
  height: 1,
  visible: true,
  offsetX: 0,
  offsetY: 0,
});

const planet = new Planet({ faceSize: 8 });
const [[from, to]] = planet.islandGraph().links[0].crossings;
export const crossing: PlanetRoute = planet.findPath(from, to, { mode: 'hierarchical' });
planet.setCell(from, { area: 1 });
export const onward: number | undefined = planet.flowField([to]).next(from)?.face;
// @ts-expect-error: a planet's cell needs a face
planet.findPath(from, to, { avoid: [{ x: 0, z: 0 }] });

const board = new HexGrid({ width: 9, height: 9, layout: 'even-q' });
const [hex] = board.cellsWithin(board.fromAxial({ q: 1, r: 1 }), 3, { filter: { exclude: [1] } });
export const march: HexRoute = board.findPath(hex, { x: 5, z: 5 }, { within: 1, stopAt: [hex] });
board.flowField([hex], { live: true }).update();
// @ts-expect-error: only a live field can be updated
board.flowField([hex]).update();
// @ts-expect-error: a hex board has no modes
board.findPath(hex, hex, { mode: 'fast' });

const roads = Graph.from({ positions: new Float32Array(6), edges: [{ from: 0, to: 1 }] });
roads.commit((edit: GraphEdit) => edit.addEdge({ from: 1, to: edit.addNode(march.points[0]) }));
export const drive: GraphRoute = roads.beginPath(0, 2, { avoid: [1], partial: true }).finish();
export const turn: number | null = roads.flowField([2], { live: true }).nextEdge(0);
// @ts-expect-error: a node is a number
roads.findPath(hex, 1);

const mesh = NavMesh.fromGrid(grid, { y: 2 });
const [here, there] = route.points;
mesh.commit((edit) => edit.addLink({ from: here, to: there, twoWay: true }));
const walk: Path = mesh.findPath(here, there, { filter: swimmer.filter, mode: 'hierarchical' });
export const velocity: Point = steer(mesh.corridor(walk).corners(), { speed: 2 }).velocity;
NavMesh.from({ vertices: new Float32Array(9), indices: new Uint16Array(3) }, { weld: 0 });
// @ts-expect-error: a point off the mesh has no nearest
mesh.nearest(here).point;

const corners = [{ x: 0, y: 0 }] as const;
export const flat: NavMesh = bakeOutlines(
  { walkable: [corners], obstacles: [...shapes, { shape: corners, area: 1 }] },
  { agentRadius: 0 },
);
// @ts-expect-error: the radius has no default
bakeOutlines({ walkable: shapes }, {});

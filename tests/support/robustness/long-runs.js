// Long synchronous jobs, each for a process of its own. No finalizer can run during one.

import { isDeepStrictEqual } from 'node:util';
import { watchMemories } from '../package/wasm-memory.js';
import { seeded } from '../random.js';
import { Graph, makeGraph } from './calls/graph.js';
import { makeGrid } from './calls/grid.js';
import { makeBoard } from './calls/hex.js';
import { floor, makeMesh, NavMesh, steer } from './calls/navmesh.js';
import { makePlanet, Planet } from './calls/planet.js';
import { ROWS } from './calls/table.js';
import * as pixels from './calls/tilemap.js';
import { answerOrCode, usualOutcome } from './outcomes.js';

const wasmBytes = watchMemories();

/** Measures when half of the rounds are done, by when the budgets are full, and at the end. */
function measure(rounds, playRound) {
  const sample = () => {
    // This clears garbage that happens to be waiting. It runs no finalizers.
    globalThis.gc();
    return {
      wasm: wasmBytes(),
      resident: process.memoryUsage.rss(),
      heap: process.memoryUsage().heapUsed,
    };
  };
  let early;
  for (let round = 0; round < rounds; round++) {
    if (round === rounds / 2) early = sample();
    playRound(round);
  }
  return { early, late: sample() };
}

function gridOperations(random) {
  const grid = makeGrid(16);
  const cell = () => ({ x: random.below(16), z: random.chance(0.01) ? -1 : random.below(16) });
  const mode = () => random.pick(['standard', 'fast', 'prepared', 'hierarchical']);
  let search = grid.beginPath(cell(), cell());
  return [
    [1, () => grid.setCell(cell(), { blocked: random.chance(0.1), cost: 1 + random.fraction() })],
    [4, () => grid.findPath(cell(), cell(), { mode: mode() })],
    [1, () => grid.findPath(cell(), cell(), { filter: { costs: { 1: 1 + random.fraction() } } })],
    [8, () => grid.isReachable(cell(), cell())],
    [8, () => grid.raycast(cell(), cell())],
    [16, () => grid.getCell(cell())],
    [8, () => grid.nearestOpen(cell())],
    [1, () => grid.flowField([cell()]).next(cell())],
    [8, () => search.step(4) && search.finish()],
    [
      8,
      () => {
        search = grid.beginPath(cell(), cell());
      },
    ],
  ];
}

function planetOperations(random) {
  const planet = makePlanet(8);
  const cell = () => ({ face: random.below(6), x: random.below(4), z: random.below(4) });
  const mode = () => random.pick(['standard', 'hierarchical']);
  return [
    [1, () => planet.setCell(cell(), { blocked: random.chance(0.1), cost: 1 + random.fraction() })],
    [4, () => planet.findPath(cell(), cell(), { mode: mode() })],
    [8, () => planet.isReachable(cell(), cell())],
    [8, () => planet.neighbors(cell())],
    [16, () => planet.worldToCell(planet.cellToWorld(cell()))],
    [2, () => new Planet({ faceSize: 32 }).setCell(cell(), { cost: 2 })],
  ];
}

function hexAndGraphOperations(random) {
  const [board, graph] = [makeBoard(8), makeGraph(8)];
  const cell = () => ({ x: random.below(8), z: random.below(8) });
  const node = () => random.below(65);
  const fields = [board.flowField([cell()], { live: true }), graph.flowField([0], { live: true })];
  return [
    [1, () => board.setCell(cell(), { blocked: random.chance(0.1), cost: 1 + random.fraction() })],
    [2, () => board.findPath(cell(), cell(), { filter: { exclude: [random.below(64)] } })],
    [2, () => board.visibleCells(cell(), 3)],
    [2, () => graph.commit((edit) => edit.setEdge(random.below(120), { cost: random.below(9) }))],
    [4, () => graph.findPath(node(), node())],
    [2, () => random.pick(fields).update()],
  ];
}

function meshOperations(random) {
  const { mesh } = makeMesh(8);
  const point = () => ({ x: 6 * random.fraction(), y: 0, z: 3 * random.fraction() });
  const mode = () => random.pick(['standard', 'hierarchical']);
  const corridor = mesh.corridor(mesh.findPath(point(), point()));
  let search = mesh.beginPath(point(), point());
  let linkId;
  const rebuild = (edit) => {
    edit.setTile(1, 0, floor(3, 3));
    const added = edit.addLink({ from: point(), to: point() });
    if (linkId !== undefined) edit.removeLink(linkId);
    linkId = added;
  };
  return [
    [1, () => mesh.commit(rebuild)],
    [4, () => mesh.findPath(point(), point(), { mode: mode() })],
    [1, () => mesh.findShortestPath(point(), point())],
    [8, () => mesh.nearest(point())],
    [16, () => mesh.heightAt(point())],
    [8, () => mesh.raycast(point(), point())],
    [2, () => corridor.setPath(mesh.findPath(point(), point()))],
    [4, () => corridor.move(point())],
    [2, () => steer(corridor.corners())],
    [1, () => corridor.replan()],
    [4, () => search.step(2) && search.finish()],
    [
      4,
      () => {
        search = mesh.beginPath(point(), point());
      },
    ],
  ];
}

function pixelOperations(random) {
  const { parseTiled, terrainFromTilemap, gridFromTilemap } = pixels.tilemapEntry;
  const graph = new pixels.GridGraph(pixels.graphOptions(8));
  const point = () => ({ x: random.below(128), y: random.below(64) });
  const files = [pixels.xmlMap(4), pixels.jsonMap(4), '<map>'];
  const shapes = pixels.shapes();
  return [
    [4, () => graph.findPath(point(), point())],
    [16, () => graph.worldToCell(point())],
    [1, () => parseTiled(random.pick(files), pixels.resolving())],
    [1, () => terrainFromTilemap(pixels.frame(8), { shapes: [random.pick(shapes)] })],
    [1, () => gridFromTilemap(pixels.tiled(4), { layers: ['walls'] })],
  ];
}

/** Some operations are refused, and now and then one is any call at all, on objects then dropped. */
export function mixOperations(rounds) {
  const random = seeded(1);
  const usual = ROWS.map((row) => usualOutcome(row));
  const operations = [
    gridOperations,
    planetOperations,
    hexAndGraphOperations,
    meshOperations,
    pixelOperations,
  ]
    .flatMap((list) => list(random))
    .flatMap(([weight, operation]) => new Array(weight).fill(operation));
  // Crowds would fill their budget too slowly to level off in this run. They have a run of their own.
  const dropped = ROWS.filter(({ title }) => !title.includes('crowd'));
  const memory = measure(rounds, (round) => {
    answerOrCode(random.pick(operations));
    if (round % 500 !== 0) return;
    const row = random.pick(dropped);
    row.run(row.open());
  });
  const answersAsBefore = isDeepStrictEqual(
    ROWS.map((row) => usualOutcome(row)),
    usual,
  );
  return { ...memory, answersAsBefore };
}

const NEAR = { x: 0.5, y: 0, z: 0.5 };
const FAR = { x: 31.5, y: 0, z: 15.5 };

function stepped(search) {
  search.step(40);
  return search;
}

/** Each sets up what it needs and returns a way to make one object, and to read it. */
export const DROPPED = {
  planets() {
    const make = () => {
      const planet = new Planet({ faceSize: 64 });
      planet.setCell({ face: 0, x: 1, z: 1 }, { cost: 2 });
      return planet;
    };
    return { rounds: 8000, make, read: (planet) => planet.terrain() };
  },
  graphs() {
    const bytes = makeGraph(16).toBytes();
    return { rounds: 8000, make: () => Graph.fromBytes(bytes), read: (graph) => graph.toBytes() };
  },
  meshes() {
    const geometry = floor(8);
    const read = (mesh) => mesh.findPath(NEAR, { x: 6.5, y: 0, z: 6.5 });
    const make = () => {
      const mesh = NavMesh.from(geometry);
      read(mesh);
      return mesh;
    };
    return { rounds: 8000, make, read };
  },
  'grid searches'() {
    const grid = makeGrid(128);
    const make = () => stepped(grid.beginPath({ x: 0, z: 0 }, { x: 126, z: 126 }));
    return { rounds: 40_000, make, read: (search) => search.finish() };
  },
  'live flow fields'() {
    const grid = makeGrid(32);
    const make = () => grid.flowField([{ x: 0, z: 0 }], { live: true, maxCost: 3 });
    return { rounds: 6000, make, read: (field) => [field.update(), [...field.costs]] };
  },
  crowds() {
    const grid = makeGrid(32);
    const make = () => {
      const crowd = grid.crowd();
      const ids = Array.from({ length: 20 }, (_, x) => crowd.add({ x: x + 0.5, z: 0.5 }));
      crowd.setTarget(ids, { x: 9, z: 9 });
      crowd.update(0.01);
      return crowd;
    };
    return { rounds: 6000, make, read: (crowd) => crowd.toBytes() };
  },
  'mesh searches'() {
    const { mesh } = makeMesh(64);
    const make = () => stepped(mesh.beginPath(NEAR, FAR));
    return { rounds: 40_000, make, read: (search) => search.finish() };
  },
  corridors() {
    const { mesh } = makeMesh(64);
    const path = mesh.findPath(NEAR, FAR);
    return {
      // Resident memory levels off only after some 40,000.
      rounds: 160_000,
      make: () => mesh.corridor(path),
      read: (corridor) => corridor.areas(),
    };
  },
};

export function dropObjects(kind) {
  const { rounds, make, read } = DROPPED[kind]();
  const held = make();
  const usual = read(held);
  const memory = measure(rounds, make);
  return { ...memory, answersAsBefore: isDeepStrictEqual(read(held), usual) };
}

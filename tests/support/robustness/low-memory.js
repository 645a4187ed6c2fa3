// Jobs for a process whose wasm memories have a low limit. Each returns what went wrong.

import { isDeepStrictEqual } from 'node:util';
import { terrain } from '../bake/art.js';
import { Wayfinder } from '../grid/library.js';
import { WayfinderError } from '../package/consumer.js';
import { ENCODINGS, tmj } from '../tilemap/writers.js';
import { bakeEntry } from './calls/bake.js';
import { GRAPH_SUBJECTS, Graph, makeGraph } from './calls/graph.js';
import { GRID_SUBJECTS, makeGrid } from './calls/grid.js';
import { HEX_SUBJECTS, HexGrid, makeBoard } from './calls/hex.js';
import { floor, makeMesh, NAVMESH_SUBJECTS, NavMesh } from './calls/navmesh.js';
import { outlineLevel } from './calls/outlines.js';
import { makePlanet, PLANET_SUBJECTS, Planet } from './calls/planet.js';
import { rowsOf } from './calls/table.js';
import * as pixels from './calls/tilemap.js';
import { attempt, observe, readOnce, stateOf, usualOutcome } from './outcomes.js';

const isShortage = (error) => error instanceof WayfinderError && error.code === 'LIMIT_REACHED';

const meshSaves = new Map();

/** Loading needs less passing memory than building does, so it leaves smaller gaps. */
function meshBallast(units) {
  if (!meshSaves.has(units)) {
    const mesh = NavMesh.from(floor(3 * Math.sqrt(units)));
    meshSaves.set(
      units,
      readOnce(mesh, () => mesh.toBytes()),
    );
  }
  return NavMesh.fromBytes(meshSaves.get(units));
}

/** A unit of `ballast` takes up a few kilobytes, and a `crumb` as little as an object can. */
const ENTRIES = {
  grid: {
    subjects: GRID_SUBJECTS,
    bystander: makeGrid,
    ballast: (units) =>
      new Wayfinder({ width: 96 * Math.sqrt(units), height: 96 * Math.sqrt(units) }),
    crumb: () => new Wayfinder({ width: 1, height: 1 }),
    ends: [
      { x: 0, z: 0 },
      { x: 14, z: 14 },
    ],
  },
  planet: {
    subjects: PLANET_SUBJECTS,
    bystander: makePlanet,
    ballast: (units) => new Planet({ faceSize: 40 * Math.sqrt(units) }),
    crumb: () => new Planet({ faceSize: 1 }),
    ends: [
      { face: 0, x: 0, z: 0 },
      { face: 1, x: 2, z: 1 },
    ],
  },
  hex: {
    subjects: HEX_SUBJECTS,
    bystander: makeBoard,
    ballast: (units) =>
      new HexGrid({ width: 96 * Math.sqrt(units), height: 96 * Math.sqrt(units), layout: 'odd-r' }),
    crumb: () => new HexGrid({ width: 1, height: 1, layout: 'odd-r' }),
    hasNoModes: true,
    ends: [
      { x: 0, z: 0 },
      { x: 14, z: 14 },
    ],
  },
  graph: {
    subjects: GRAPH_SUBJECTS,
    bystander: makeGraph,
    ballast: (units) => Graph.from({ positions: new Float64Array(3 * 100 * units), edges: [] }),
    crumb: () => new Graph(),
    hasNoModes: true,
    ends: [0, 250],
  },
  navmesh: {
    subjects: NAVMESH_SUBJECTS,
    bystander: (side) => makeMesh(side).mesh,
    ballast: meshBallast,
    crumb: () => new NavMesh({ tileSize: 1 }),
    ends: [
      { x: 0.5, y: 0, z: 0.5 },
      { x: 7.5, y: 0, z: 3.5 },
    ],
  },
};

const richestSearch = (entry) => (entry.hasNoModes ? {} : { mode: 'hierarchical' });

const BALLAST_UNITS = [256, 64, 16, 4, 1];
const CRUMBS = 100;

function makeUntilRefused(make) {
  const pieces = [];
  for (;;) {
    const { answer, error } = attempt(make);
    if (isShortage(error)) return pieces;
    if (error !== undefined) throw new Error(`filling memory gave ${error}`);
    pieces.push(answer);
  }
}

function fill({ ballast }) {
  return BALLAST_UNITS.flatMap((units) => makeUntilRefused(() => ballast(units)));
}

function reserve({ ballast }, room) {
  const pieces = [];
  let left = room;
  for (const units of BALLAST_UNITS) {
    for (; left >= units; left -= units) pieces.push(attempt(() => ballast(units)).answer);
  }
  return pieces;
}

function release(pieces) {
  for (const piece of pieces) piece?.dispose();
}

/**
 * Runs an action when memory is full but for `room` units and some scattered gaps. The gaps serve
 * small allocations, so that the one to fail is sized by input.
 */
function attemptWithRoom(entry, room, action) {
  const crumbs = Array.from({ length: 2 * CRUMBS }, entry.crumb);
  const reserved = reserve(entry, room);
  release(crumbs.filter((_, index) => index % 4 === 0));
  const pieces = fill(entry);
  release([...reserved, ...crumbs.filter((_, index) => index % 4 === 2)]);
  const outcome = attempt(action);
  release([...pieces, ...crumbs]);
  return outcome;
}

/**
 * Repeats a call on the same objects with ever more room, until it gets through. The usual outcome
 * is worked out last, since that leaves the core with buffers that spare a call its allocations.
 */
function sweepRow(entry, row, side) {
  const scene = row.open(side);
  const parameters = row.parameters(scene);
  // A search that runs out in mid-step starts again, so only its map and its end must hold.
  const mayRestart = /^step of .*(grid|planet|hex|graph) search/.test(row.title);
  const persistentState = () => (mayRestart ? scene.state()[0] : stateOf(scene));
  const untouched = persistentState();
  let refusals = 0;
  for (let room = 0; room < 5000; room = Math.ceil(room * 1.25 + 0.5)) {
    const outcome = attemptWithRoom(entry, room, () => row.run(scene, parameters));
    if ('answer' in outcome) {
      const actual = { answer: observe(outcome.answer), state: stateOf(scene) };
      outcome.answer?.dispose?.();
      scene.dispose();
      if (isDeepStrictEqual(actual, usualOutcome(row, side))) return refusals;
      throw new Error(`answered differently after ${refusals} refusals`);
    }
    if (!isShortage(outcome.error)) throw new Error(`gave ${outcome.error} with room ${room}`);
    if (!isDeepStrictEqual(persistentState(), untouched)) {
      throw new Error(`changed something though refused, with room ${room}`);
    }
    refusals++;
  }
  throw new Error('never got through');
}

export function sweepRoom({ name, side, firstRow = 0, member = '' }) {
  const entry = ENTRIES[name];
  const bystander = entry.bystander(16);
  const saved = bystander.toBytes();
  release(BALLAST_UNITS.map((units) => entry.ballast(units)));

  // The scratch of the very first search has a job of its own, below.
  bystander.findPath(...entry.ends, richestSearch(entry));
  bystander.prepare?.(richestSearch(entry));

  const report = { faults: [], refused: [] };
  for (const [index, row] of rowsOf(entry.subjects).entries()) {
    if (index < firstRow || !row.title.startsWith(member)) continue;
    const { answer: refusals, error } = attempt(() => sweepRow(entry, row, side));
    if (refusals > 0) report.refused.push(row.title);
    if (error === undefined) continue;
    report.faults.push(`${row.title} ${error.message}`);
    // After a trap the core is in no state to show more, so another process must go on.
    if (/unreachable/.test(error.message)) return { ...report, nextRow: index + 1 };
  }
  if (!isDeepStrictEqual(bystander.toBytes(), saved)) report.faults.push('a bystander changed');
  return report;
}

/** The first search of a process also makes the scratch that all later ones share. */
export function searchFirst(name) {
  const entry = ENTRIES[name];
  const map = entry.bystander(16);
  release(BALLAST_UNITS.map((units) => entry.ballast(units)));
  const search = () => map.findPath(...entry.ends, richestSearch(entry));
  for (let room = 0; room < 100; room++) {
    const { answer, error } = attemptWithRoom(entry, room, search);
    if (!isShortage(error)) return answer?.status ?? `${error} with room ${room}`;
  }
  return 'never got through';
}

/** Makes the smallest objects until there is no room for another, or for the error's message. */
export function fillToTheBrim(name) {
  const entry = ENTRIES[name];
  const held = entry.bystander(16);
  const saved = held.toBytes();
  release(BALLAST_UNITS.map((units) => entry.ballast(units)));
  const { error } = attempt(() => release([...fill(entry), ...makeUntilRefused(entry.crumb)]));
  if (error !== undefined) return error.message;
  return isDeepStrictEqual(held.toBytes(), saved) ? 'intact' : 'changed';
}

const { parseTiled, terrainFromTilemap } = pixels.tilemapEntry;

function zigzag(count) {
  const vertices = Array.from({ length: count }, (_, index) => ({ x: index % 90, y: index % 7 }));
  return { type: 'polygon', x: 0, y: 0, vertices };
}

function graphRoute(cols, rows) {
  const graph = new pixels.GridGraph({ ...pixels.graphOptions(Math.max(cols, rows)), cols, rows });
  return graph.findPath({ x: 1, y: 1 }, graph.cellToWorld(cols - 1, 0));
}

const sideOf = (size) => Math.ceil(Math.sqrt(size));
const covering = (side, shapes) => terrainFromTilemap(pixels.frame(side), { shapes });

/** These entries keep no objects to fill memory with, so their input grows instead. */
export const GROWING_JOBS = {
  'a wide graph search': (size) => graphRoute(sideOf(size), sideOf(size)),
  'a long graph route': (size) => graphRoute(Math.ceil(size / 10), 1),
  'a large map of shapes': (size) => covering(4 * sideOf(size), pixels.shapes()),
  'many shapes': (size) => covering(8, new Array(Math.ceil(size / 20)).fill(pixels.shapes()[0])),
  'a long outline': (size) => covering(8, [zigzag(Math.ceil(size / 4))]),
  'a level of many outlines': (size) =>
    bakeEntry.bakeOutlines(outlineLevel(8 + Math.ceil(size / 50)), { agentRadius: 1 }).toBytes(),
  'a level of many triangles': (size) => {
    const side = 8 + sideOf(size / 2);
    return bakeEntry.bake(terrain(side, 1), { cellSize: 2 }).toBytes();
  },
  'a JSON map': (size) => parseTiled(pixels.jsonMap(sideOf(size / 2)), pixels.resolving()),
  'a map of many properties': (size) => {
    const properties = [{ name: 'a', value: [{ type: 'class', value: { b: 'text' } }] }];
    const tiles = Array.from({ length: size / 100 }, (_, id) => ({ id, type: 'Rock', properties }));
    const objects = tiles.map(({ id }) => ({ gid: 1 + id, properties }));
    return parseTiled(
      tmj({ tilesets: [{ firstgid: 1, tiles }] }, { type: 'objectgroup', objects }),
    );
  },
  'many placed shapes': (size) =>
    pixels.tilemapEntry.getTileShapes(pixels.withTileShapes(sideOf(size))),
  'a map of many objects': (size) =>
    parseTiled(pixels.xmlMap(8, undefined, Math.ceil(size / 100)), pixels.resolving()),
  ...Object.fromEntries(
    // The writer's zstd frame holds one block, which is too little to use memory up.
    ENCODINGS.filter(({ compression }) => compression !== 'zstd').map((format) => [
      `a TMX map in ${format.compression || format.encoding || 'XML'}`,
      (size) => parseTiled(pixels.xmlMap(sideOf(size), format), pixels.resolving()),
    ]),
  ),
};

/** Grows a job until it has been refused several times, and does a small one after each try. */
export function sweepSize(name) {
  const job = GROWING_JOBS[name];
  const usual = job(100);
  let refusals = 0;
  for (let size = 2000; refusals < 8; size *= 1.2) {
    const { error } = attempt(() => job(size));
    if (error !== undefined && !isShortage(error)) return `${error} at size ${Math.round(size)}`;
    if (error !== undefined) refusals++;
    if (!isDeepStrictEqual(job(100), usual)) return `another answer after size ${Math.round(size)}`;
  }
  return 'refused';
}

/** What each entry's first call throws when its memory cannot even be made. */
export function startEach() {
  const starts = [
    ...Object.values(ENTRIES).map(
      ({ bystander }) =>
        () =>
          bystander(8),
    ),
    () => graphRoute(8, 8),
    () => covering(8, []),
  ];
  return starts.map((start) => attempt(start).error).map((error) => error?.code ?? String(error));
}

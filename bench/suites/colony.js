// A colony game: units that walk to their jobs while buildings go up, with a few milliseconds a frame
// for routes. `walk` and `plan` are the loop of docs/guides/changing-worlds.md.

import { median } from '../lib/measure.js';
import { duration, ratio, row, table } from '../lib/report.js';
import { anyCell, makeWorld } from '../lib/worlds.js';

/**
 * @typedef {import('../lib/worlds.js').Cell} Cell
 * @typedef {{ cell: Cell, job: Cell, step: number, route?: { cells: Cell[] | Uint32Array } }} Unit
 */

const OPTIONS = { mode: 'auto', partial: true };
const SIDE = 1024;
const UNITS = 2000;
const FRAMES = 3600;
const BUDGET_MS = 4;
const FRAMES_PER_BUILDING = 5;
const FRAMES_PER_STEP = 10;

/**
 * @param {boolean} isPacked Whether routes are kept as indices, as the manual does, or as objects.
 */
function play(isPacked) {
  const world = makeWorld({ kind: 'colony', side: SIDE, mode: 'auto' });
  const grid = world.map;
  const mainland = grid.nearestOpen({ x: 512, z: 512 });
  const anyPlace = () => grid.nearestOpen(anyCell(world), { reachableFrom: mainland });
  /** @type {Unit[]} */
  const units = Array.from({ length: UNITS }, () => ({
    cell: anyPlace(),
    job: anyPlace(),
    step: 0,
  }));
  const waiting = new Set(units);
  grid.prepare({ mode: 'auto' });
  let routes = 0;

  /** @param {number} deadline */
  function plan(deadline) {
    grid.prepare({ mode: 'auto', maxMs: 1 });
    for (const unit of waiting) {
      if (performance.now() >= deadline) return;
      waiting.delete(unit);
      const { cell, job } = unit;
      unit.route = isPacked
        ? grid.findPaths(Int32Array.of(cell.x, cell.z, job.x, job.z), OPTIONS)
        : grid.findPath(cell, job, OPTIONS);
      unit.step = 0;
      routes++;
    }
  }

  function build() {
    const { x, z } = anyCell({ ...world, side: world.side - 2 });
    grid.setCells(
      Array.from({ length: 9 }, (_, cell) => ({
        x: x + (cell % 3),
        z: z + Math.floor(cell / 3),
        blocked: true,
      })),
    );
  }

  /** @param {Unit} unit */
  function walk(unit) {
    if (!unit.route) return;
    const next = unit.route.cells[unit.step + 1];
    if (next !== undefined && grid.checkRoute(unit.route, { from: unit.step }) === -1) {
      unit.cell = typeof next === 'number' ? { x: next % SIDE, z: Math.floor(next / SIDE) } : next;
      unit.step++;
      return;
    }
    if (next === undefined) unit.job = anyCell(world);
    // It may have been built over.
    unit.cell = grid.nearestOpen(unit.cell);
    unit.route = undefined;
    waiting.add(unit);
  }

  /** @type {number[]} */
  const times = [];
  let [drainedAt, longestQueue] = [Infinity, 0];
  for (let frame = 0; frame < FRAMES; frame++) {
    const began = performance.now();
    if (frame % FRAMES_PER_BUILDING === 0) build();
    for (let index = frame % FRAMES_PER_STEP; index < UNITS; index += FRAMES_PER_STEP)
      walk(units[index]);
    plan(began + BUDGET_MS);
    times.push(1000 * (performance.now() - began));
    if (waiting.size === 0) drainedAt = Math.min(drainedAt, frame);
    if (frame > drainedAt) longestQueue = Math.max(longestQueue, waiting.size);
  }

  grid.dispose();
  return { times, drainedAt, longestQueue, routes };
}

export default function colony() {
  table(`A colony of ${UNITS.toLocaleString('en')} units, with ${BUDGET_MS} ms a frame`, [
    'Routes kept as',
    'Median frame',
    '99th percentile',
    'Times the budget',
    'Worst',
    'Routes found',
    'Frames until all have one',
    'Longest queue after that',
  ]);
  for (const isPacked of [true, false]) {
    const { times, drainedAt, longestQueue, routes } = play(isPacked);
    const high = times.toSorted((left, right) => left - right)[Math.floor(0.99 * FRAMES)];
    row(
      isPacked ? 'Indices, from `findPaths`' : 'Objects, from `findPath`',
      duration(median(times)),
      duration(high),
      ratio(high / 1000 / BUDGET_MS, isPacked ? { most: 1.25 } : {}),
      duration(Math.max(...times)),
      ...[routes, drainedAt + 1, longestQueue].map((count) => count.toLocaleString('en')),
    );
  }
}

// A colony game: units that walk to their jobs while buildings go up, with a few milliseconds a frame
// for routes. `plan` is the loop of docs/changing-worlds.md.

import { median } from '../lib/measure.js';
import { duration, ratio, row, table } from '../lib/report.js';
import { anyCell, makeWorld } from '../lib/worlds.js';

/**
 * @typedef {import('../lib/worlds.js').Cell} Cell
 * @typedef {{ cell: Cell, job: Cell, step: number, route?: { cells: Cell[] } }} Unit
 */

const UNITS = 2000;
const FRAMES = 3600;
const BUDGET_MS = 4;
const FRAMES_PER_BUILDING = 5;
const FRAMES_PER_STEP = 10;

export default function colony() {
  const world = makeWorld({ kind: 'colony', side: 1024, mode: 'auto' });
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
  let [checked, routes] = [grid.revision, 0];

  function plan() {
    const deadline = performance.now() + BUDGET_MS;
    if (checked !== grid.revision) {
      checked = grid.revision;
      for (const unit of units) {
        if (unit.route && grid.checkRoute(unit.route, { from: unit.step }) !== -1) {
          unit.route = undefined;
          waiting.add(unit);
        }
      }
    }
    if (!grid.prepare({ mode: 'auto', maxMs: 1 })) return;
    for (const unit of waiting) {
      if (performance.now() >= deadline) return;
      waiting.delete(unit);
      unit.route = grid.findPath(unit.cell, unit.job, { mode: 'auto', partial: true });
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
    const next = unit.route.cells[++unit.step];
    unit.cell = next ?? grid.nearestOpen(unit.cell);
    if (next) return;
    Object.assign(unit, { job: anyCell(world), route: undefined });
    waiting.add(unit);
  }

  /** @type {number[]} */
  const times = [];
  let [drainedAt, longestQueue] = [Infinity, 0];
  for (let frame = 0; frame < FRAMES; frame++) {
    const began = performance.now();
    if (frame % FRAMES_PER_BUILDING === 0) build();
    plan();
    times.push(1000 * (performance.now() - began));
    if (waiting.size === 0) drainedAt = Math.min(drainedAt, frame);
    if (frame > drainedAt) longestQueue = Math.max(longestQueue, waiting.size);
    for (let index = frame % FRAMES_PER_STEP; index < UNITS; index += FRAMES_PER_STEP)
      walk(units[index]);
  }

  table(`A colony of ${UNITS.toLocaleString('en')} units, with ${BUDGET_MS} ms a frame`, [
    'Frames',
    'Median',
    '99th percentile',
    'Times the budget',
    'Worst',
  ]);
  /** @param {string} label @param {number[]} frames @param {number} [most] */
  const report = (label, frames, most) => {
    const high = frames.toSorted((left, right) => left - right)[Math.floor(0.99 * frames.length)];
    const figures = [
      duration(median(frames)),
      duration(high),
      ratio(high / 1000 / BUDGET_MS, { most }),
    ];
    row(label, ...figures, duration(Math.max(...frames)));
  };
  report(`All ${FRAMES.toLocaleString('en')}`, times, 1.25);
  report(`The first ${drainedAt + 1}, until every unit has a route`, times.slice(0, drainedAt + 1));
  console.log(
    `\nIt found ${routes.toLocaleString('en')} routes. Once drained, the queue held at most ${longestQueue} units.`,
  );
}

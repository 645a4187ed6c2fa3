// What partial routes, avoided cells, ranges and many goals add to a search.

import { Wayfinder } from '@cranberry-forge/wayfinder';
import { toGrid } from '../../tests/support/grid/maps.js';
import { weightedMap } from '../lib/levels.js';
import { geometricMean, race } from '../lib/measure.js';
import { duration, ratio, row, table } from '../lib/report.js';
import { anyCell, makeWorld, pickQueries } from '../lib/worlds.js';

/**
 * @typedef {import('../lib/worlds.js').Cell} Cell
 * @typedef {import('../lib/worlds.js').Query} Query
 */

const AUTO = /** @type {const} */ ({ mode: 'auto' });

/**
 * The cells at a distance of about `radius` from a cell, in a band `thickness` wide.
 * @param {Cell} centre
 * @param {number} radius
 * @param {number} thickness
 */
function ring(centre, radius, thickness) {
  /** @type {Cell[]} */
  const cells = [];
  for (let z = -radius - thickness; z <= radius + thickness; z++) {
    for (let x = -radius - thickness; x <= radius + thickness; x++) {
      const beyond = Math.hypot(x, z) - radius;
      if (beyond >= 0 && beyond < thickness) cells.push({ x: centre.x + x, z: centre.z + z });
    }
  }
  return cells;
}

function compareOptions() {
  table("Options of `'auto'`, on long routes over 1024² with weights 1 to 8", [
    'Call',
    'Time',
    'Times a plain one',
  ]);
  const world = makeWorld({ kind: 'grid', side: 1024, mode: 'auto' });
  const { map, random } = world;
  const crowd = Array.from({ length: 2000 }, () => anyCell(world));
  const queries = pickQueries(world, 60).map(({ start, goal }) => {
    const near = () => ({
      x: goal.x + random.between(-40, 40),
      z: goal.z + random.between(-40, 40),
    });
    const { cells } = map.findPath(start, goal, AUTO);
    let wall = near();
    while (
      map.nearestOpen(wall, { maxDistance: 0 }) ||
      Math.min(wall.x, wall.z) < 0 ||
      Math.max(wall.x, wall.z) >= world.side
    )
      wall = near();
    const goals = Array.from({ length: 200 }, near);
    return {
      start,
      goal,
      wall,
      goals,
      onRoute: [cells[cells.length >> 1]],
      fence: ring(goal, 3, 2),
    };
  });
  /** @typedef {(typeof queries)[number]} Case */
  /** @param {(query: Case) => object} optionsOf */
  const withOptions = (optionsOf) => (/** @type {Case} */ query) =>
    map.findPath(query.start, query.goal, { ...AUTO, ...optionsOf(query) });
  /** @type {Record<string, (query: Case) => unknown>} */
  const calls = {
    Plain: withOptions(() => ({})),
    '`partial`, to a blocked goal': ({ start, wall }) =>
      map.findPath(start, wall, { ...AUTO, partial: true }),
    '`avoid`, with one cell of the route': withOptions(({ onRoute }) => ({ avoid: onRoute })),
    '`avoid`, with 2,000 cells anywhere': withOptions(() => ({ avoid: crowd })),
    '`partial`, to a goal that `avoid` fences in': withOptions(({ fence }) => ({
      avoid: fence,
      partial: true,
    })),
    '`within: 1.5` of a 4 × 4 building': withOptions(() => ({
      within: 1.5,
      goalSize: { width: 4, height: 4 },
    })),
    '`within: 12`, with `lineOfSight`': withOptions(() => ({ within: 12, lineOfSight: true })),
    '200 goals, within 40 cells of one place': ({ start, goals }) =>
      map.findPathToAny(start, goals, AUTO),
  };
  map.prepare(AUTO);
  const times = race(
    Object.values(calls).map((run) => ({ run })),
    queries,
  );
  Object.keys(calls).forEach((name, index) => {
    row(name, duration(times[index]), ratio(times[index] / times[0], index ? { most: 3 } : {}));
  });
}

/** @param {import('../lib/levels.js').Level[]} levels */
function compareOnPlainGround(levels) {
  table("`'auto'` on ground of one weight", [
    'Call',
    "Times a plain `'fast'` search, by geometric mean",
  ]);
  /** @type {Record<string, import('@cranberry-forge/wayfinder').SearchOptions>} */
  const calls = { Plain: AUTO, '`within: 1.5`': { ...AUTO, within: 1.5 } };
  const ratios = levels.map(({ map, queries }) => {
    const grid = toGrid(Wayfinder, map);
    grid.prepare(AUTO);
    const contenders = [{ mode: /** @type {const} */ ('fast') }, ...Object.values(calls)].map(
      (options) => ({
        run: (/** @type {Query} */ { start, goal }) => grid.findPath(start, goal, options),
      }),
    );
    const [fast, ...ours] = race(contenders, queries);
    return ours.map((time) => time / fast);
  });
  Object.keys(calls).forEach((name, index) => {
    row(
      name,
      ratio(geometricMean(ratios.map((level) => level[index])), { most: index ? 3 : 1.05 }),
    );
  });
}

function compareSealedGoals() {
  const modes = /** @type {const} */ (['standard', 'auto']);
  table('A partial route toward goals on a sealed-off ring, on 512²', [
    'Goals',
    ...modes.map((mode) => `\`'${mode}'\``),
  ]);
  const centre = { x: 256, z: 256 };
  const grid = toGrid(Wayfinder, weightedMap(512, 512));
  grid.setCells(ring(centre, 160, 2).map((cell) => ({ ...cell, blocked: true })));
  const [start, outside] = [/** @type {Cell} */ (grid.nearestOpen(centre)), ring(centre, 164, 90)];
  for (const count of [100, 10_000, 100_000]) {
    const pick = (/** @type {number} */ index) =>
      outside[Math.floor((index * outside.length) / count)];
    const goals = Array.from({ length: count }, (_, index) => pick(index));
    const contenders = modes.map((mode) => ({
      run: () => grid.findPathToAny(start, goals, { mode, partial: true }),
    }));
    row(count.toLocaleString('en'), ...race(contenders, [0]).map(duration));
  }
}

/** @param {import('../lib/levels.js').Level[]} levels */
export default function goals(levels) {
  compareOptions();
  compareOnPlainGround(levels);
  compareSealedGoals();
}

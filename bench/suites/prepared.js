// What the prepared mode gains on weighted terrain, and what preparing costs.

import { Wayfinder } from '@cranberry-forge/wayfinder';
import { toGrid } from '../../tests/support/grid/maps.js';
import { weightedMap } from '../lib/levels.js';
import { mean, median, timeOnce } from '../lib/measure.js';
import { measureApart } from '../lib/memory.js';
import { bounded, duration, megabytes, ratio, row, table } from '../lib/report.js';
import { COMPARISON, compare, flipAnyCell, makeWorld, nameOf, pickQueries } from '../lib/worlds.js';

/** @param {{ map: import('../lib/levels.js').PlainMap, mode: 'fast' | 'prepared' }} job */
export function preparing({ map, mode }) {
  const grid = toGrid(Wayfinder, map);
  return () => grid.prepare({ mode });
}

/**
 * Times a standard search, and an edit followed by the same route, in turns.
 * @param {import('../lib/worlds.js').World} world
 */
function compareAfterEdits(world) {
  const times = Array.from({ length: 300 }, () => {
    const [{ start, goal }] = pickQueries(world, 1);
    const standard = timeOnce(() => world.map.findPath(start, goal)).microseconds;
    const ours = timeOnce(() => {
      flipAnyCell(world);
      return world.map.findPath(start, goal, { mode: 'prepared' });
    }).microseconds;
    // Blocks that the route did not meet would be charged to a later one.
    world.map.prepare({ mode: 'prepared' });
    return [standard, ours];
  });
  const [standard, ours] = [0, 1].map((column) => times.map((pair) => pair[column]));
  row(
    nameOf(world),
    duration(median(standard)),
    duration(median(ours)),
    ratio(median(ours) / median(standard), { most: world.kind === 'grid' ? 0.5 : undefined }),
    duration(mean(ours)),
    duration(Math.max(...ours)),
  );
}

/** @param {import('../lib/levels.js').Level[]} levels */
export default async function prepared(levels) {
  table("`'prepared'` on weighted terrain", COMPARISON);
  const worlds = /** @type {const} */ (['grid', 'colony']).map((kind) =>
    makeWorld({ kind, side: 512, mode: 'prepared' }),
  );
  for (const world of worlds) {
    const [long, short] = world.kind === 'grid' ? [25, 2.5] : [];
    world.map.prepare({ mode: 'prepared' });
    compare(world, 'Anywhere', pickQueries(world, 60), { least: long });
    compare(world, 'Within 32 cells', pickQueries(world, 200, 32), { least: short });
  }

  table("One edit, and then a `'prepared'` route", [
    'Map',
    "Median `'standard'` search",
    'Median',
    'Ratio',
    'Mean',
    'Worst',
  ]);
  worlds.forEach(compareAfterEdits);

  table('`prepare()`, with the shared search scratch counted', [
    'Map',
    "`'fast'`",
    'Memory',
    "`'prepared'`",
    'Memory',
    'Bytes a cell',
  ]);
  const weighted = [512, 2048].map((side) => ({
    name: `${side}², weights 1 to 8`,
    map: weightedMap(side, side),
  }));
  for (const { name, map } of [...levels, ...weighted]) {
    const figures = [];
    for (const mode of ['fast', 'prepared']) {
      const { microseconds, bytes } = await measureApart(import.meta.url, 'preparing', {
        map,
        mode,
      });
      figures.push(duration(microseconds), megabytes(bytes));
      const most = map === weighted[0].map ? 250 : undefined;
      if (mode === 'prepared') figures.push(bounded(bytes / map.blocked.length, most));
    }
    row(name, ...figures);
  }
}

// Work that must not grow with the size of the map.

import assert from 'node:assert/strict';
import { Wayfinder } from '@cranberry-forge/wayfinder';
import { race } from '../lib/measure.js';
import { duration, ratio, row, table } from '../lib/report.js';

/**
 * Races the same work, in the middle of each map, on a small map and a large one.
 * @param {string} name
 * @param {number} largeSide
 * @param {(grid: Wayfinder, middle: number) => import('../lib/measure.js').Contender<number>} setUp
 */
function compareSizes(name, largeSide, setUp) {
  const contenders = [128, largeSide].map((side) =>
    setUp(new Wayfinder({ width: side, height: side }), side / 2),
  );
  const [small, large] = race(contenders, [...new Array(20).keys()]);
  row(name, duration(small), `${duration(large)} on ${largeSide}²`, ratio(large / small));
}

/** @param {import('@cranberry-forge/wayfinder').RouteResult} route */
function checkFound(route) {
  assert.equal(route.status, 'found');
}

export default function scale() {
  table('The same work on a small map and a large one', [
    'Work',
    'On 128²',
    'On a large map',
    'Ratio',
  ]);

  compareSizes('A short search', 4096, (grid, middle) => ({
    run: (offset) =>
      grid.findPath({ x: middle, z: middle }, { x: middle + 12, z: middle + offset }),
    check: checkFound,
  }));
}

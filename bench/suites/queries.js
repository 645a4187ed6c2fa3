// The queries that games add, beside a plain search on the same map.

import assert from 'node:assert/strict';
import { Wayfinder } from '@cranberry-forge/wayfinder';
import { randomCell, toGrid } from '../../tests/support/grid/maps.js';
import { assertClose, indexOf, stepCost } from '../../tests/support/grid/reference.js';
import { seeded } from '../../tests/support/random.js';
import { wayfinder } from '../lib/contenders.js';
import { weightedLevel, weightedMap } from '../lib/levels.js';
import { median, race, timeOnce } from '../lib/measure.js';
import { duration, ratio, row, table } from '../lib/report.js';

function besideASearch() {
  const { name, map, queries: ends } = weightedLevel(128, 128, 100);
  const grid = toGrid(Wayfinder, map);
  /** @type {import('../lib/contenders.js').Contender} */
  const flowField = {
    run: ({ goal }) => grid.flowField([goal]),
    check: (field, { start, length }) => assertClose(field.costAt(start), length),
  };
  // No cell has these areas, so the search is the same and only the filter's own cost shows.
  const filtered = wayfinder(map, { filter: { costs: { 1: 2 }, exclude: [2] } });
  const [plain, field, withFilter, smoothed] = race(
    [wayfinder(map), flowField, filtered, wayfinder(map, { smooth: true })],
    ends,
  );

  table(`Queries on ${name}`, ['Work', 'Time', 'In standard searches']);
  row('A standard search', duration(plain), '1');
  row('With a filter', duration(withFilter), ratio(withFilter / plain));
  row('With `smooth`', duration(smoothed), ratio(smoothed / plain));
  row('A flow field', duration(field), ratio(field / plain, { most: 2 }));
}

/** Routes between random cells that are at least half the map apart, checked after each of many edits. */
function checkingRoutes() {
  const [random, map] = [seeded(1), weightedMap(1024, 1024)];
  const grid = toGrid(Wayfinder, map);
  /** @type {import('@cranberry-forge/wayfinder').RouteResult[]} */
  const routes = [];
  /** @type {number[]} */
  const searches = [];
  while (routes.length < 2000) {
    const [start, goal] = [randomCell(random, map), randomCell(random, map)];
    if (Math.hypot(start.x - goal.x, start.z - goal.z) < 512) continue;
    const route = grid.findPath(start, goal, { mode: 'hierarchical' });
    if (route.status !== 'found') continue;
    if (routes.push(route) <= 15)
      searches.push(timeOnce(() => grid.findPath(start, goal)).microseconds);
  }
  const rounds = Array.from({ length: 21 }, () => {
    const cell = random.pick(random.pick(routes).cells.slice(1));
    grid.setCell(cell, { blocked: true });
    map.blocked[indexOf(map, cell)] = 1;
    const ours = timeOnce(() => routes.map((route) => grid.checkRoute(route)));
    const byHand = timeOnce(() =>
      routes.map(({ cells }) =>
        cells.findIndex(
          (to, index) => index > 0 && stepCost(map, cells[index - 1], to) === Infinity,
        ),
      ),
    );
    assert.deepEqual(ours.result, byHand.result);
    grid.setCell(cell, { blocked: false });
    map.blocked[indexOf(map, cell)] = 0;
    return ours.microseconds;
  });

  const [search, check] = [median(searches), median(rounds)];
  table('2,000 long routes on 1024 × 1024, weights 1 to 8', [
    'Work',
    'Time',
    'In standard searches',
  ]);
  row('One standard search', duration(search), '1');
  row('`checkRoute` on all, after an edit', duration(check), ratio(check / search, { most: 0.2 }));
  row('The same, before the engine has warmed up', duration(rounds[0]), ratio(rounds[0] / search));
}

export default function queries() {
  besideASearch();
  checkingRoutes();
}

// The queries that games add, beside a plain search on the same map.

import assert from 'node:assert/strict';
import { Wayfinder } from '@cranberry-forge/wayfinder';
import { openMap, randomCell, toGrid } from '../../tests/support/grid/maps.js';
import { assertClose, indexOf, stepCost } from '../../tests/support/grid/reference.js';
import { seeded } from '../../tests/support/random.js';
import { wayfinder } from '../lib/contenders.js';
import { weightedLevel, weightedMap } from '../lib/levels.js';
import { mean, median, race, timeOnce } from '../lib/measure.js';
import { duration, percent, ratio, row, table } from '../lib/report.js';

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
  const [plain, field, withFilter, smoothed, wide] = race(
    [
      wayfinder(map),
      flowField,
      filtered,
      wayfinder(map, { smooth: true }),
      wayfinder(map, { smooth: true, radius: 0.4 }),
    ],
    ends,
  );

  table(`Queries on ${name}`, ['Work', 'Time', 'In standard searches']);
  row('A standard search', duration(plain), '1');
  row('With a filter', duration(withFilter), ratio(withFilter / plain));
  row('With `smooth`', duration(smoothed), ratio(smoothed / plain));
  row('With `smooth` and `radius`', duration(wide), ratio(wide / plain));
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

/** One random cell is blocked at a time, and stays so. */
function updatingFields() {
  const columns = [
    'Map',
    'A plain field',
    'A live one',
    'Median update',
    'Of a plain field',
    'Mean update',
  ];
  table('Live flow fields on 1024 × 1024, after one edit', columns);
  const weighted = weightedMap(1024, 1024);
  const maps = { 'Weights 1 to 8': weighted, 'Open ground': openMap(1024, 1024) };
  for (const [name, map] of Object.entries(maps)) {
    const [random, grid] = [seeded(1), toGrid(Wayfinder, map)];
    const goals = [grid.nearestOpen({ x: 512, z: 512 })];
    const [plain, live] = race(
      [
        { run: () => grid.flowField(goals) },
        { run: () => grid.flowField(goals, { live: true }).dispose() },
      ],
      [undefined],
    );
    const field = grid.flowField(goals, { live: true });
    const updates = Array.from({ length: 501 }, () => {
      grid.setCell(randomCell(random, map), { blocked: true });
      return timeOnce(field.update).microseconds;
    });
    assert.deepEqual(field.costs, grid.flowField(goals).costs);
    const update = median(updates);
    row(
      name,
      duration(plain),
      duration(live),
      duration(update),
      percent(update / plain, 0.05),
      duration(mean(updates)),
    );
  }
}

export default function queries() {
  besideASearch();
  checkingRoutes();
  updatingFields();
}

// Goals' costs, limits and live updates, beside the oracle's Dijkstra and fresh fields.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { applyAgent, randomAgent, randomMapWithAreas, strayCell } from '../support/grid/agents.js';
import { Wayfinder } from '../support/grid/library.js';
import { editAtRandom, randomCell, toGrid } from '../support/grid/maps.js';
import { cellAt, dijkstra, indexOf, isOpen, stepCost } from '../support/grid/reference.js';
import { at, drawn } from '../support/grid/trials.js';
import { assertRefused } from '../support/package/consumer.js';
import { seeded } from '../support/random.js';

function randomField(random, map) {
  const goals = Array.from({ length: random.between(0, 4) }, () => strayCell(random, map));
  if (goals.length > 0 && random.chance(0.3)) goals.push(goals[0]);
  const options = randomAgent(random, map);
  const cost = (least, most) => (least + (most - least) * random.fraction()) * map.cellSize;
  if (random.chance(0.6)) options.goalCosts = goals.map(() => cost(-15, 15));
  if (random.chance(0.4)) options.maxCost = cost(0, 25);
  return { goals, options };
}

const stepsOf = (field, map) =>
  Array.from(field.costs, (_, index) => field.next(cellAt(map, index)));

test("a cell costs the least of its routes plus their goals' costs, and its steps bear that out", () => {
  let walkedOn = 0;
  for (let seed = 0; seed < 120; seed++) {
    const random = seeded(seed);
    const map = randomMapWithAreas(random, { width: random.between(1, 9), height: 7 });
    const { goals, options } = randomField(random, map);
    const field = toGrid(Wayfinder, map).flowField(goals, { ...options, live: seed % 2 === 0 });
    const seen = applyAgent(map, options);
    const near = (one, other) => one === other || Math.abs(one - other) < 1e-7 * map.cellSize;
    field.costs.forEach((actual, index) => {
      const cell = cellAt(map, index);
      const routes = dijkstra(seen, cell);
      const totals = goals.map((goal, place) =>
        isOpen(seen, goal)
          ? routes[indexOf(map, goal)] + (options.goalCosts?.[place] ?? 0)
          : Infinity,
      );
      const least = Math.min(...totals);
      const expected = least > options.maxCost ? Infinity : least;
      assert.ok(near(actual, expected), `seed ${seed}: ${actual} for ${expected}`);

      const next = field.next(cell);
      const own = Math.min(
        ...totals.filter((_, place) => goals[place].x === cell.x && goals[place].z === cell.z),
      );
      assert.equal(next === null, actual === Infinity || actual === own, `seed ${seed}`);
      if (next !== null) assert.ok(near(field.costAt(next) + stepCost(seen, cell, next), actual));
      walkedOn += Number(next !== null && own < Infinity);
    });
  }
  assert.ok(walkedOn > 10, 'no goal was left for a better one');
});

test('after any edits, an updated field equals a fresh one', () => {
  for (let seed = 0; seed < 70; seed++) {
    const random = seeded(seed);
    const map = randomMapWithAreas(random, seed % 10 === 0 ? { width: 90, height: 70 } : {});
    const grid = toGrid(Wayfinder, map);
    const { goals, options } = randomField(random, map);
    const field = grid.flowField(goals, { ...options, live: true });
    const [costs, snapshot] = [field.costs, grid.snapshot()];
    const one = () => editAtRandom(random, map, grid);
    const events = [
      ...new Array(8).fill(one),
      () => {},
      () => Array.from({ length: random.pick([3, 50]) }, one),
      () => grid.setCell(randomCell(random, map), { area: random.pick([0, 1, 63]) }),
      () =>
        grid.setCell(grid.nearestOpen(goals[0] ?? at(0, 0)) ?? at(0, 0), {
          cost: 1 + random.below(9),
        }),
      () =>
        grid.setCells(
          grid
            .cellsWithin(randomCell(random, map), 2 * map.cellSize)
            .map(({ x, z }) => ({ x, z, blocked: true })),
        ),
      () => grid.setTerrain({ blocked: map.blocked.map(() => random.chance(0.1)) }),
      () => grid.restore(snapshot),
    ];
    for (let round = 0; round < 12; round++) {
      const before = costs.slice();
      random.pick(events)();
      assert.deepEqual(costs, before);
      assert.deepEqual([field.update(), field.revision], [grid.revision, grid.revision]);
      assert.deepEqual(costs, grid.flowField(goals, options).costs, `seed ${seed}, round ${round}`);
      const fresh = grid.flowField(goals, { ...options, live: true });
      assert.equal(
        JSON.stringify(stepsOf(field, map)),
        JSON.stringify(stepsOf(fresh, map)),
        `seed ${seed}`,
      );
      fresh.dispose();
    }
  }
});

test('a goal that is blocked at first counts once it opens', () => {
  const grid = drawn(['..#']);
  const field = grid.flowField([at(2, 0)], { live: true });
  assert.deepEqual([...field.costs], [Infinity, Infinity, Infinity]);
  grid.setCell(at(2, 0), { blocked: false });
  field.update();
  assert.deepEqual([...field.costs], [2, 1, 0]);
});

test('an update rewrites only the cells around a change', () => {
  const grid = new Wayfinder({ width: 200, height: 200 });
  const field = grid.flowField([at(0, 0)], { live: true });
  field.costs.fill(-1);
  grid.setCell(at(190, 190), { blocked: true });
  field.update();
  const rewritten = field.costs.filter((cost) => cost !== -1).length;
  assert.ok(rewritten > 9 && rewritten < 150, `${rewritten} cells`);
});

test('fields that were evicted for want of room catch up as usual', () => {
  const grid = new Wayfinder({ width: 1000, height: 1000 });
  const options = { maxCost: 4, live: true };
  const fields = Array.from({ length: 7 }, () => grid.flowField([at(0, 0)], options));
  grid.setCell(at(1, 0), { blocked: true });
  fields[0].costs[999] = 0;
  fields[0].update();
  assert.equal(fields[0].costs[999], Infinity, 'the field was never evicted');
  assert.equal(fields[0].costAt(at(2, 0)), 4);
  for (const field of fields) field.dispose();
});

test('a plain field has no new keys, and bad options are refused by name', () => {
  const grid = drawn(['...']);
  const goals = [at(0, 0), at(2, 0)];
  assert.deepEqual(Object.keys(grid.flowField(goals)), ['costs', 'revision', 'costAt', 'next']);
  const limited = grid.flowField(goals, { goalCosts: Int8Array.of(-2, 5), maxCost: -1 });
  assert.deepEqual([...limited.costs], [-2, -1, Infinity]);
  const cases = [
    [{ goalCosts: [1] }, /goalCosts must have an entry for each of 2 goals, but has 1/],
    [{ goalCosts: [1, -Infinity] }, /goalCosts\[1\]: cost must be a number from/],
    [{ goalCosts: [1, '2'], live: true }, /goalCosts\[1\]: cost must be a number, but is "2"/],
    [{ maxCost: -1 }, /maxCost must be a number from 0/],
    [{ goalCosts: [0, 0], maxCost: NaN }, /maxCost/],
    [{ live: 1 }, /live must be true or false/],
  ];
  for (const [options, message] of cases) {
    assertRefused(() => grid.flowField(goals, options), 'INVALID_INPUT', message);
  }

  const [transferred, disposed] = [0, 1].map(() => grid.flowField(goals, { live: true }));
  structuredClone(transferred.costs, { transfer: [transferred.costs.buffer] });
  assertRefused(transferred.update, 'INVALID_INPUT', /transferred/);
  disposed.dispose();
  assertRefused(disposed.update, 'DISPOSED');
  assert.equal(disposed.costAt(at(1, 0)), 1);
});

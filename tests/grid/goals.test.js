import assert from 'node:assert/strict';
import { test } from 'node:test';
import { MODES } from '../support/grid/agents.js';
import { excessOver, expectedRoute, randomGoalOptions } from '../support/grid/goals.js';
import { Wayfinder } from '../support/grid/library.js';
import { randomCell } from '../support/grid/maps.js';
import { isInside, isOpen } from '../support/grid/reference.js';
import { at, drawn, trials } from '../support/grid/trials.js';
import { assertRefused } from '../support/package/consumer.js';

const ALL_MODES = [...MODES, 'auto', 'hierarchical'];

test('every mode ends at the cheapest cell in range and in sight of one goal or of several', () => {
  const outcomes = new Set();
  trials(160, (trial) => {
    const { random, map, grid, agent, start, goal, seen } = trial;
    if (!isOpen(seen, start) || !isInside(map, goal)) return;
    const others = Array.from({ length: random.pick([0, 0, 1, 20]) }, () =>
      randomCell(random, map),
    );
    const options = randomGoalOptions(random);
    const expected = expectedRoute(trial, [goal, ...others], options);
    outcomes.add(`${expected.isFound} ${expected.cost === null}`);
    if (others.length === 0) {
      const { partial: _, ...range } = options;
      assert.equal(grid.isReachable(start, goal, { ...agent, ...range }), expected.isFound);
    }
    for (const mode of ALL_MODES) {
      const all = { ...agent, ...options, mode };
      const route =
        others.length > 0
          ? grid.findPathToAny(start, [goal, ...others], all)
          : grid.findPath(start, goal, all);
      assert.ok(excessOver(expected, route, seen, start) < 1e-9, JSON.stringify(all));
      if (others.length > 0) continue;
      const search = grid.beginPath(start, goal, all);
      while (!search.step(7));
      assert.deepEqual(search.finish(), route);
    }
  });
  assert.equal(outcomes.size, 3);
});

test('a worker stops beside the near side of a building, and an archer where it can see', () => {
  const grid = drawn(['........', '..###...', '..###.#.', '..###.#.', '......#.']);
  const endOf = (start, goal, options) => grid.findPath(start, goal, options).cells.at(-1);
  const building = { within: 1.5, goalSize: { width: 3, height: 3 } };
  assert.deepEqual(endOf(at(4, 4), at(2, 1), building), at(4, 4));
  assert.deepEqual(endOf(at(7, 0), at(2, 1), building), at(5, 0));
  assert.deepEqual(endOf(at(7, 3), at(5, 3), { within: 2 }), at(7, 3));
  assert.deepEqual(endOf(at(7, 3), at(5, 3), { within: 2, lineOfSight: true }), at(5, 1));
  assert.deepEqual(endOf(at(7, 3), at(0, 0), { within: Infinity }), at(7, 3));

  const statusOf = (goal, options) => grid.findPath(at(0, 0), goal, options).status;
  assert.equal(statusOf(at(2, 1), { goalSize: building.goalSize }), 'blocked-goal');
  assert.equal(statusOf(at(2, 1), { goalSize: { width: 4096, height: 1 } }), 'found');
  assert.equal(statusOf(at(3, 2), { within: 1.5 }), 'unreachable');
  assert.equal(statusOf(at(8, 0), { within: 5 }), 'outside-grid');
});

test('batches and world points take a range too', () => {
  const grid = drawn(['....#'], { cellSize: 32 });
  assert.deepEqual([...grid.findPaths(Int32Array.of(0, 0, 4, 0), { within: 2 }).cells], [0, 1, 2]);
  const route = grid.findWorldPath(at(1, 1), at(150, 1), { within: 1, exactEnds: true });
  assert.equal(route.status, 'found');
  // The goal's own point lies in a wall.
  assert.deepEqual(route.points.at(-1), { x: 112, y: 0, z: 16 });
});

test('bad ranges and sizes are refused by name, and so are too many rays', () => {
  const grid = new Wayfinder({ width: 2000, height: 2000 });
  const refuses = (options, code, message) =>
    assertRefused(() => grid.findPath(at(0, 0), at(5, 5), options), code, message);
  for (const within of [-1, NaN, '2']) refuses({ within }, 'INVALID_INPUT', /within/);
  refuses({ goalSize: { width: 0, height: 1 } }, 'INVALID_INPUT', /goalSize\.width/);
  refuses({ goalSize: { width: 2, height: 1.5 } }, 'INVALID_INPUT', /goalSize\.height/);
  refuses({ goalSize: { width: 2 } }, 'INVALID_INPUT', /height/);
  refuses({ lineOfSight: 1 }, 'INVALID_INPUT', /lineOfSight/);
  refuses({ lineOfSight: true, within: Infinity }, 'LIMIT_REACHED', /too many rays/);
  const goals = Array.from({ length: 1000 }, (_, x) => at(x, 9));
  assertRefused(
    () => grid.findPathToAny(at(0, 0), goals, { lineOfSight: true, within: 100 }),
    'LIMIT_REACHED',
    /fewer goals/,
  );
});

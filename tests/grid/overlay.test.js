import assert from 'node:assert/strict';
import { test } from 'node:test';
import { applyAgent, randomAgent, randomMapWithAreas } from '../support/grid/agents.js';
import { excessOver, expectedRoute, randomGoalOptions } from '../support/grid/goals.js';
import { Wayfinder } from '../support/grid/library.js';
import { editAtRandom, openMap, randomCell, scatteredMap, toGrid } from '../support/grid/maps.js';
import { assertClose, chainCost, dijkstra, indexOf, POLICIES } from '../support/grid/reference.js';
import { at, trials } from '../support/grid/trials.js';
import { seeded } from '../support/random.js';

const mode = 'hierarchical';
const OVERLAY_MODES = ['auto', mode, 'prepared'];

/** Checks a route against Dijkstra's costs, and returns by what share it is more expensive. */
function excessOf(route, map, start, goal, costs) {
  const cheapest = costs[indexOf(map, goal)];
  assert.equal(route.status === 'found', cheapest < Infinity);
  if (cheapest === Infinity || cheapest === 0) return 0;
  assertClose(chainCost(map, route.cells, start, goal), route.cost);
  return route.cost / cheapest - 1;
}

for (const diagonal of POLICIES) {
  test(`under '${diagonal}', a route is found exactly when one exists, for any agent`, () => {
    for (let seed = 0; seed < 16; seed++) {
      const random = seeded(seed);
      // The last share of walls leaves the map barely connected, so most gaps are one cell wide.
      const walls = [0.02, 0.3, diagonal === 'always' ? 0.57 : 0.39][seed % 3];
      const [width, height] = [random.pick([181, 200, 302]), random.pick([1, 2, 16, 62, 121, 121])];
      const map = randomMapWithAreas(random, { width, height, diagonal, walls });
      const grid = toGrid(Wayfinder, map);
      const agent = seed % 2 === 0 ? {} : randomAgent(random, map);
      for (let round = 0; round < 3; round++) {
        for (let edit = 0; edit < 40; edit++) editAtRandom(random, map, grid);
        const start = randomCell(random, map);
        const seen = applyAgent(map, agent, start);
        const costs = dijkstra(seen, start);
        for (let count = 0; count < 12; count++) {
          const goal = randomCell(random, map);
          for (const mode of OVERLAY_MODES) {
            const route = grid.findPath(start, goal, { ...agent, mode });
            const excess = excessOf(route, seen, start, goal, costs);
            assert.ok(excess > -1e-9 && (mode !== 'prepared' || excess < 1e-9), `seed ${seed}`);
          }
        }
      }
    }
  });
}

test('a single gap is found wherever it lies on a border, and a diagonal one only if allowed', () => {
  const [start, goal] = [at(0, 40), at(359, 10)];
  for (const diagonal of POLICIES) {
    const map = openMap(360, 70, { diagonal });
    for (let z = 0; z < 70; z++) map.blocked.fill(1, z * 360 + 179, z * 360 + 181);
    const grid = toGrid(Wayfinder, map);
    for (let z = 1; z < 69; z++) {
      for (const offset of [-1, 0, 1]) {
        const setGap = (blocked) =>
          grid.setCells([at(179, z), at(180, z + offset)].map((cell) => ({ ...cell, blocked })));
        setGap(false);
        const { status } = grid.findPath(start, goal, { mode });
        assert.equal(status, offset === 0 || diagonal === 'always' ? 'found' : 'unreachable');
        setGap(true);
      }
    }
  }
});

test('long routes are within a few percent of the cheapest, and short ones are the cheapest', () => {
  const random = seeded(3);
  const map = scatteredMap(random, {
    width: 400,
    height: 400,
    walls: 0.15,
    weights: [1, 2, 3, 4, 5, 6, 7, 8],
  });
  const grid = toGrid(Wayfinder, map);
  const start = grid.nearestOpen(at(30, 30));
  const costs = dijkstra(map, start);
  const excessTo = (goal) =>
    excessOf(grid.findPath(start, goal, { mode }), map, start, goal, costs);
  const excesses = Array.from({ length: 80 }, () => excessTo(randomCell(random, map)));
  assert.ok(excesses.reduce((sum, excess) => sum + excess) / excesses.length < 0.03);
  for (let count = 0; count < 40; count++)
    assert.ok(excessTo(at(random.below(60), random.below(60))) < 1e-9);

  const far = grid.nearestOpen(at(390, 390));
  assert.ok(grid.findPath(start, far, { mode }).visited < grid.findPath(start, far).visited / 4);
});

test('edited, prepared, sliced and fresh grids all give the same bits', () => {
  for (let seed = 0; seed < 12; seed++) {
    const random = seeded(seed);
    const map = randomMapWithAreas(random, {
      width: 260,
      height: 70,
      walls: random.pick([0.02, 0.3]),
    });
    const grid = toGrid(Wayfinder, map);
    const agent = { agentSize: seed % 4 === 0 ? 2 : 1, filter: { costs: { 5: 3 } } };
    const mode = OVERLAY_MODES[seed % 3];
    grid.prepare({ ...agent, mode });
    for (let round = 0; round < 8; round++) {
      for (let edit = random.below(80); edit > 0; edit--) editAtRandom(random, map, grid);
      if (round % 2 === 0) grid.prepare({ ...agent, mode, maxMs: 0 });
      const ends = [randomCell(random, map), randomCell(random, map)];
      const options = {
        ...agent,
        ...randomGoalOptions(random),
        mode,
        avoid: Array.from({ length: random.pick([0, 500]) }, () => randomCell(random, map)),
        maxVisited: random.pick([undefined, undefined, 2000]),
      };
      const fresh = Wayfinder.fromBytes(grid.toBytes()).findPath(...ends, options);
      const search = grid.beginPath(...ends, options);
      while (!search.step(random.pick([1, 40, 700])))
        assert.equal(search.finish().status, 'budget-exceeded');
      assert.deepEqual(search.finish(), fresh);
      assert.deepEqual(grid.findPath(...ends, options), fresh);
    }
  }
});

test('every other option combines with it, and on a small map costs what the fast mode does', () => {
  trials(120, ({ random, map, grid, agent, start, goal }) => {
    const options = { ...agent, partial: random.chance(0.5), smooth: random.chance(0.3) };
    const goals = [goal, randomCell(random, map)];
    for (const search of [
      (mode) => grid.findPath(start, goal, { ...options, mode }),
      (mode) => grid.findPathToAny(start, goals, { ...options, mode }),
    ]) {
      const [ours, fast] = [mode, 'fast'].map(search);
      assert.equal(ours.status, fast.status);
      assertClose(ours.cost ?? Infinity, fast.cost ?? Infinity);
    }
  });
});

/** Cells to avoid: scattered, across the map but for a gap, or in a ring around the goal or the start. */
function hostileAvoid(random, map, start, goal) {
  const ring = (centre, radius) =>
    Array.from({ length: (2 * radius + 1) ** 2 }, (_, index) => [
      (index % (2 * radius + 1)) - radius,
      Math.floor(index / (2 * radius + 1)) - radius,
    ])
      .filter(([x, z]) => Math.max(Math.abs(x), Math.abs(z)) === radius)
      .map(([x, z]) => at(centre.x + x, centre.z + z));
  const gap = random.below(2 * map.height);
  return random.pick([
    () => [],
    () => [goal],
    () => Array.from({ length: random.pick([30, 900]) }, () => randomCell(random, map)),
    () => Array.from({ length: map.height }, (_, z) => at(z === gap ? 0 : map.width >> 1, z)),
    () => ring(goal, random.pick([1, 4, 25])),
    () => ring(start, 20),
  ])();
}

test('far goals with ranges, avoided cells and partial routes end where they should', () => {
  const excesses = [];
  for (let seed = 0; seed < 30; seed++) {
    const random = seeded(seed);
    const map = randomMapWithAreas(random, {
      width: 280,
      height: 75,
      walls: seed % 3 ? 0.1 : 0.36,
    });
    const grid = toGrid(Wayfinder, map);
    for (let round = 0; round < 6; round++) {
      const start = grid.nearestOpen(at(random.below(20), random.below(75)));
      const anyGoal = () => at(279 - random.below(60), random.below(75));
      const goals = Array.from({ length: random.pick([1, 1, 3, 20]) }, anyGoal);
      const agent = { avoid: hostileAvoid(random, map, start, goals[0]) };
      const options = { ...(round % 2 ? randomGoalOptions(random) : { partial: true }), ...agent };
      const seen = applyAgent(map, agent, start);
      const expected = expectedRoute({ map, seen, costs: dijkstra(seen, start) }, goals, options);
      for (const mode of OVERLAY_MODES) {
        const route = grid.findPathToAny(start, goals, { ...options, mode });
        const excess = excessOver(expected, route, seen, start);
        const isUniform = map.costs.every((cost) => cost === map.costs[0]);
        if (mode === 'prepared' || (mode === 'auto' && isUniform))
          assert.ok(excess < 1e-9, `seed ${seed}`);
        else excesses.push(excess);
      }

      // Whenever a search is cut short, its partial route can be walked.
      const search = grid.beginPath(start, goals[0], { ...options, mode, partial: true });
      while (!search.step(600)) {
        const { cells, cost } = search.finish();
        assertClose(chainCost(seen, cells, start, cells.at(-1)), cost);
      }
    }
  }
  assert.ok(excesses.reduce((sum, excess) => sum + excess) / excesses.length < 0.03);
});

test('a narrow road that weaves along a border between blocks is followed', () => {
  const map = openMap(700, 130);
  map.costs.fill(20);
  for (let x = 0; x < 700; x++) map.costs[(58 + Math.abs((x % 8) - 4)) * 700 + x] = 1;
  const [start, goal] = [at(0, 62), at(696, 62)];
  const route = toGrid(Wayfinder, map).findPath(start, goal, { mode });
  assert.ok(excessOf(route, map, start, goal, dijkstra(map, start)) < 0.03);
});

test("on ground of one weight, 'auto' is 'fast'", () => {
  const random = seeded(1);
  const map = scatteredMap(random, { width: 300, height: 300, walls: 0.2, weights: [3] });
  const grid = toGrid(Wayfinder, map);
  for (let count = 0; count < 30; count++) {
    const ends = [randomCell(random, map), randomCell(random, map)];
    assert.deepEqual(...['auto', 'fast'].map((mode) => grid.findPath(...ends, { mode })));
  }
});

test('prepare with maxMs goes on where it stopped, through edits, until it says true', () => {
  const random = seeded(2);
  const map = scatteredMap(random, { width: 200, height: 130, walls: 0.1, weights: [1, 4] });
  const ends = [at(1, 1), at(198, 128)];
  for (const mode of ['standard', 'fast', ...OVERLAY_MODES]) {
    const grid = toGrid(Wayfinder, map);
    let calls = 0;
    while (!grid.prepare({ mode, maxMs: 0 }))
      if (++calls % 9 === 0 && calls < 90) editAtRandom(random, map, grid);
    assert.ok(calls > 10 || !OVERLAY_MODES.includes(mode), `${mode}: ${calls}`);
    assert.equal(grid.prepare({ mode, maxMs: 0 }), true);
    const fresh = Wayfinder.fromBytes(grid.toBytes());
    assert.deepEqual(
      ...[grid, fresh].map((grid) => grid.findPath(...ends, { mode, partial: true })),
    );
  }
});

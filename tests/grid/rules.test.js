// Every mode and query beside the oracle, on grids with closed sides, links and a diagonalCost.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { applyAgent, MODES } from '../support/grid/agents.js';
import {
  crossesSide,
  excessOver,
  expectedRoute,
  isClear,
  randomGoalOptions,
} from '../support/grid/goals.js';
import { Wayfinder } from '../support/grid/library.js';
import { randomCell } from '../support/grid/maps.js';
import {
  assertClose,
  cellAt,
  cellsAround,
  dijkstra,
  indexOf,
  isClosed,
  isInside,
  isOpen,
  linksFrom,
  stepCost,
} from '../support/grid/reference.js';
import { costAsTold, dijkstraWithTurns, FACINGS, ruleTrials } from '../support/grid/rules.js';

const ALL_MODES = [...MODES, 'auto', 'hierarchical'];

/** Checks one random request in every mode, and returns by what share `'auto'` was more expensive. */
function checkRoutes(trial) {
  const { random, map, grid, agent, start, goal, seen } = trial;
  if (!isOpen(seen, start)) return [];
  const goals = [
    goal,
    ...Array.from({ length: random.pick([0, 0, 0, 1, 20]) }, () => randomCell(random, map)),
  ];
  const options = random.chance(0.5) ? randomGoalOptions(random) : {};
  const expected = expectedRoute(trial, goals, options);
  const copy = Wayfinder.fromBytes(grid.toBytes());
  const excesses = ALL_MODES.map((mode) => {
    const all = { ...agent, ...options, mode };
    const find = (on) =>
      goals.length > 1 ? on.findPathToAny(start, goals, all) : on.findPath(start, goal, all);
    const route = find(grid);
    const excess = excessOver(expected, route, seen, start);
    assert.ok(excess < 1e-9 || !MODES.includes(mode), `${mode}: ${JSON.stringify(options)}`);
    assertClose(costAsTold(seen, route), route.cost ?? 0);
    assert.notDeepEqual(route.links, []);
    assert.equal(grid.checkRoute(route, agent), -1);
    assert.deepEqual(find(copy), route, mode);
    if (goals.length === 1) {
      const search = grid.beginPath(start, goal, all);
      while (!search.step(50));
      assert.deepEqual(search.finish(), route, mode);
      const batch = grid.findPaths(Int32Array.of(start.x, start.z, goal.x, goal.z), all);
      assert.deepEqual([batch.cells.length, batch.links], [route.cells.length, route.links]);
    }
    return excess;
  });
  copy.dispose();
  if (goals.length === 1) {
    const { partial: _, ...range } = options;
    assert.equal(grid.isReachable(start, goal, { ...agent, ...range }), expected.isFound);
  }
  return excesses.slice(MODES.length);
}

test('on small grids every mode finds the cheapest route, as a fresh copy does', () => {
  ruleTrials({ count: 200 }, (trial) => {
    const excesses = checkRoutes(trial);
    if (trial.map.links.length <= 16) assert.ok(excesses.every((excess) => excess < 1e-9));
  });
});

test('across many blocks the exact modes stay exact, and the others lose no route', () => {
  const settings = (random) => ({
    width: random.between(130, 200),
    height: random.between(40, 130),
    walls: random.pick([0, 0.15]),
  });
  const excesses = [];
  ruleTrials({ count: 16, rounds: 4, settings, links: [0, 5, 60, 900] }, (trial) =>
    excesses.push(...checkRoutes(trial)),
  );
  const mean = excesses.reduce((sum, excess) => sum + excess) / excesses.length;
  assert.ok(excesses.length > 50 && mean < 0.03, `${mean} of ${excesses.length}`);
});

test('with turns counted, every mode finds the cheapest route, and ranges agree', () => {
  ruleTrials({ count: 70, rounds: 4 }, ({ random, map, grid, agent, start, goal, seen }) => {
    if (!isOpen(seen, start)) return;
    const turns = {
      turnCost: random.pick([0.01, 0.5, 9]) * map.cellSize,
      facing: random.pick([undefined, ...FACINGS]),
    };
    const costs = dijkstraWithTurns(seen, start, turns);
    const options = random.chance(0.5) ? randomGoalOptions(random) : {};
    const expected = expectedRoute({ map, seen, costs }, [goal], options);
    for (const mode of ALL_MODES) {
      const all = { ...agent, ...turns, ...options, mode };
      const route = grid.findPath(start, goal, all);
      assert.equal(route.status === 'found', expected.isFound);
      assertClose(route.cost ?? Infinity, expected.cost ?? Infinity, JSON.stringify(all));
      assertClose(costAsTold(seen, route, turns), route.cost ?? 0);
      assert.ok(route.cost === null || expected.isEnd(route.cells.at(-1)));
      const search = grid.beginPath(start, goal, all);
      while (!search.step(50));
      assert.deepEqual(search.finish(), route);
    }
    const range = grid.cellsWithin(start, Infinity, { ...agent, ...turns });
    assert.equal(range.length, costs.filter(Number.isFinite).length);
    for (const cell of range) assertClose(cell.cost, costs[indexOf(map, cell)]);
  });
});

test('ranges and the nearest reachable cell follow direction, and islands do not', () => {
  ruleTrials({ count: 120 }, ({ map, grid, agent, start, goal, seen, costs }) => {
    const limit = 12 * map.cellSize;
    const inRange = [...costs.keys()].filter((index) => costs[index] <= limit);
    inRange.sort((one, other) => costs[one] - costs[other] || one - other);
    assert.deepEqual(
      grid.cellsWithin(start, limit, agent),
      inRange.map((index) => ({ ...cellAt(map, index), cost: costs[index] })),
    );

    const squared = ({ x, z }) => (x - goal.x) ** 2 + (z - goal.z) ** 2;
    const reached = [...costs.keys()]
      .filter((index) => costs[index] < Infinity)
      .map((index) => cellAt(map, index));
    const nearest = reached.reduce(
      (best, cell) => (squared(cell) < squared(best) ? cell : best),
      reached[0],
    );
    if (isOpen(seen, start))
      assert.deepEqual(grid.nearestOpen(goal, { ...agent, reachableFrom: start }), nearest);

    const island = new Set(isOpen(map, start) ? [indexOf(map, start)] : []);
    const ends = map.links.flatMap(({ from, to }) => [
      [from, to],
      [to, from],
    ]);
    for (const index of island) {
      const cell = cellAt(map, index);
      const joins = (other) =>
        Math.min(stepCost(map, cell, other), stepCost(map, other, cell)) < Infinity;
      const linked = ends.filter(([end]) => indexOf(map, end) === index).map(([, other]) => other);
      for (const other of [...cellsAround(cell), ...linked])
        if (isOpen(map, other) && joins(other)) island.add(indexOf(map, other));
    }
    assert.equal(grid.islandAt(start), island.size > 0 ? Math.min(...island) : null);
  });
});

test('a flow field leads each cell to the goal at the cheapest cost, and a live one equals it', () => {
  ruleTrials({ count: 100, rounds: 8 }, ({ random, map, grid, memory, ...first }) => {
    memory.field ??= {
      ...first,
      live: grid.flowField([first.goal], { ...first.agent, live: true }),
    };
    const { goal, agent, live } = memory.field;
    const [seen, field] = [applyAgent(map, agent), grid.flowField([goal], agent)];
    live.update();
    assert.deepEqual(live.costs, field.costs);
    const fresh = grid.flowField([goal], { ...agent, live: true });
    for (const index of map.blocked.keys())
      assert.deepEqual(live.next(cellAt(map, index)), fresh.next(cellAt(map, index)));
    fresh.dispose();

    for (const start of [
      randomCell(random, map),
      ...map.links.slice(0, 2).map(({ from }) => from),
    ]) {
      const cost = dijkstra(seen, start)[indexOf(map, goal)];
      assertClose(field.costAt(start), cost);
      for (const followed of [field, live]) {
        let [cell, total, steps] = [start, 0, 0];
        for (let next = followed.next(cell); next; [cell, next] = [next, followed.next(next)]) {
          total += stepCost(seen, cell, next);
          assert.ok(++steps < grid.size, 'it goes round in a ring');
        }
        assert.deepEqual(cell, cost < Infinity ? goal : start);
        assertClose(total, cost < Infinity ? cost : 0);
      }
    }
  });
});

test('checkRoute finds the first step that edits have closed, on long routes too', () => {
  const settings = (random) => ({ width: 400, height: random.between(2, 5), walls: 0 });
  const faults = new Set();
  ruleTrials(
    { count: 60, rounds: 12, settings, links: [0, 2] },
    ({ map, grid, memory, start, goal }) => {
      memory.routes ??= [];
      for (const route of memory.routes) {
        const { cells } = route;
        const fault = cells.findIndex((cell, index) =>
          index === 0 ? !isOpen(map, cell) : stepCost(map, cells[index - 1], cell) === Infinity,
        );
        assert.equal(grid.checkRoute(route), fault);
        faults.add(fault);
      }
      memory.routes.push(grid.findPath(start, goal));
    },
  );
  assert.ok(faults.size > 50);
});

test('rays stop at walls, and smoothed legs keep to open sides, and to the ends of links', () => {
  let legs = 0;
  ruleTrials({ count: 200 }, ({ map, grid, agent, start, goal }) => {
    const centre = (cell) => grid.cellToWorld(cell);
    if (isOpen(map, start))
      assert.equal(
        grid.raycast(centre(start), centre(goal), { stopAt: agent.stopAt }).clear,
        isClear(map, start, goal),
      );

    const options = { ...agent, agentSize: 1, partial: true, smooth: true };
    const seen = applyAgent(map, options, start);
    const { points, links = [], cells } = grid.findPath(start, goal, options);
    const corners = points.map(({ x, z }) => grid.worldToCell({ x, z }));
    assert.deepEqual([corners[0], corners.at(-1)], [cells[0], cells.at(-1)]);
    for (let index = 0; index + 1 < corners.length; index++) {
      const [from, to] = [corners[index], corners[index + 1]];
      const told = links.find((link) => link.index === index);
      if (told) {
        assert.deepEqual(linksFrom(seen, from).find(({ id }) => id === told.id).to, to);
        continue;
      }
      assert.ok(isInside(map, to) && isClear(seen, from, to));
      assert.ok(!crossesSide(map, from, to, (one, other) => isClosed(map, one, other)));
      const stops = seen.blocked.map((_, at) => seen.stops.has(at) && at !== indexOf(map, to));
      assert.ok(isClear({ ...map, blocked: stops, diagonal: 'always' }, from, to));
      legs++;
    }
  });
  assert.ok(legs > 1000);
});

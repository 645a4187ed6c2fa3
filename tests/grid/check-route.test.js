// `checkRoute`, beside a walk over the oracle's map.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { applyAgent, randomAgent } from '../support/grid/agents.js';
import { Wayfinder } from '../support/grid/library.js';
import { editAtRandom, randomCell, scatteredMap, toGrid } from '../support/grid/maps.js';
import { indexOf, isInside, isOpen, POLICIES, stepCost } from '../support/grid/reference.js';
import { at, drawn, trials } from '../support/grid/trials.js';
import { assertRefused } from '../support/package/consumer.js';
import { seeded } from '../support/random.js';
import { forceEviction } from '../support/robustness/eviction.js';

function firstFault(seen, cells, from) {
  return cells.findIndex((cell, index) => {
    if (index < from) return false;
    return index === 0 ? !isOpen(seen, cell) : stepCost(seen, cells[index - 1], cell) === Infinity;
  });
}

/** A route along row 1 of a strip, long enough not to be walked. */
function strip() {
  const grid = new Wayfinder({ width: 400, height: 50 });
  return { grid, route: grid.findPath(at(0, 1), at(399, 1)) };
}

/** Counts how often the cells' coordinates are read. */
function watch({ cells }) {
  const counter = { reads: 0 };
  for (const cell of cells) {
    const { x } = cell;
    Object.defineProperty(cell, 'x', { get: () => ++counter.reads && x });
  }
  return counter;
}

test('a route is checked for any agent, from any index', () => {
  const answers = new Set();
  trials(100, ({ random, map, grid, start, goal }) => {
    const route = grid.findPath(start, goal, { partial: true });
    const [agent, from] = [randomAgent(random, map), random.below(route.cells.length + 2)];
    const expected = firstFault(applyAgent(map, agent, route.cells[from]), route.cells, from);
    assert.equal(grid.checkRoute(route, { ...agent, from }), expected);
    answers.add(expected);
  });
  assert.ok(answers.size > 10);
});

test('long routes are checked rightly through edits on, beside and far from them', () => {
  const counts = { whole: 0, broken: 0 };
  for (let seed = 0; seed < 9; seed++) {
    const random = seeded(seed);
    const diagonal = POLICIES[seed % 3];
    const map = scatteredMap(random, { width: 200, height: 20, walls: 0.02, diagonal });
    map.areas = new Uint8Array(map.costs.length);
    const grid = toGrid(Wayfinder, map);
    const agent = { agentSize: random.between(1, 3), filter: { exclude: [random.pick([1, 40])] } };
    const plan = () => {
      const [start, goal] = [at(3, random.below(17)), at(195, random.below(17))];
      const options = { ...agent, mode: 'fast', smooth: random.chance(0.5), partial: true };
      return { route: grid.findPath(start, goal, options), from: 0 };
    };
    const units = Array.from({ length: 6 }, plan);
    for (let round = 0; round < 25; round++) {
      for (let edits = random.pick([1, 1, 1, 2, 40]); edits > 0; edits--) {
        const { x, z } = random.pick(random.pick(units).route.cells) ?? randomCell(random, map);
        const near = at(x + random.between(-3, 5), z + random.between(-3, 5));
        const cell = edits < 3 && isInside(map, near) ? near : randomCell(random, map);
        const patch = {
          blocked: edits < 3 && random.chance(0.6),
          area: random.pick([0, 0, 1, 40]),
        };
        map.blocked[indexOf(map, cell)] = Number(patch.blocked);
        map.areas[indexOf(map, cell)] = patch.area;
        grid.setCell(cell, patch);
      }
      const seen = applyAgent(map, agent);
      for (const unit of units.filter(() => random.chance(0.7))) {
        if (random.chance(0.2)) unit.route.cells.shift();
        unit.from = Math.max(0, unit.from + random.between(-4, 8));
        const expected = firstFault(seen, unit.route.cells, unit.from);
        const actual = grid.checkRoute(unit.route, { ...agent, from: unit.from });
        assert.equal(actual, expected, `seed ${seed}, round ${round}`);
        counts[expected < 0 ? 'whole' : 'broken']++;
        if (expected >= 0 && random.chance(0.7)) Object.assign(unit, plan());
      }
    }
  }
  assert.ok(counts.whole > 250 && counts.broken > 100, JSON.stringify(counts));
});

test('a route that no edit came near is not walked, whichever search found it', () => {
  const { grid, route } = strip();
  const search = grid.beginPath(at(0, 1), at(399, 1));
  search.step(Infinity);
  const parsed = JSON.parse(JSON.stringify(route));
  assert.equal(grid.checkRoute(parsed), -1);
  const routes = [
    { ...route },
    parsed,
    search.finish(),
    grid.findPathToAny(at(0, 1), [at(399, 1)]),
    grid.findWorldPath(at(0.5, 1.5), at(399.5, 1.5), { smooth: true }),
  ];
  const counters = routes.map(watch);
  grid.setCell(at(200, 49), { blocked: true });
  for (const each of routes) assert.equal(grid.checkRoute(each), -1);
  for (const { reads } of counters) assert.equal(reads, 0);
  grid.setCell(at(200, 2), { blocked: true });
  for (const each of routes) assert.equal(grid.checkRoute(each), -1);
  for (const { reads } of counters) assert.ok(reads > 0 && reads < 10, `${reads} cells were read`);
});

test('a revision that comes round again, or belongs to another grid, is not trusted', () => {
  const { grid, route } = strip();
  const other = strip().grid;
  other.setCell(at(250, 1), { blocked: true });
  const snapshot = { ...other.snapshot(), revision: route.revision };
  assert.equal(Wayfinder.fromSnapshot(snapshot).checkRoute(route), 250);
  assert.equal(new Wayfinder({ width: 90, height: 2 }).checkRoute(route), 90);
  assert.equal(grid.checkRoute(route), -1);
  assert.equal(grid.restore(snapshot).checkRoute(route), 250);
});

test('an edit is not forgotten in an eviction, a flood of edits, or a new terrain', () => {
  const events = [
    forceEviction,
    (grid) => {
      for (let cost = 2; cost < 1000; cost++) grid.setCell(at(cost % 400, 39), { cost });
    },
    (grid) => grid.setTerrain({ costs: new Float64Array(grid.size).fill(2) }),
  ];
  for (const event of events) {
    const { grid, route } = strip();
    grid.setCell(at(250, 1), { blocked: true });
    event(grid);
    assert.equal(grid.checkRoute(route), 250);
  }
});

test('another agent than the search had is checked afresh', () => {
  const { grid } = strip();
  grid.setCells([
    { x: 100, z: 2, blocked: true },
    { x: 200, z: 1, area: 1 },
    { x: 300, z: 1, area: 33 },
  ]);
  const route = grid.findPath(at(0, 1), at(399, 1));
  const agents = [
    { agentSize: 2 },
    { filter: { exclude: [1] } },
    { filter: { exclude: [33] } },
    { avoid: [at(0, 1), at(7, 1)] },
    { avoid: [at(7, 1)], from: 7 },
    { filter: { costs: { 1: 9 } } },
  ];
  assert.deepEqual(
    agents.map((agent) => grid.checkRoute(route, agent)),
    [99, 200, 300, 7, -1, -1],
  );
});

test('a route that was changed in place is checked as it is now', () => {
  const detour = (first, count) => Array.from({ length: count }, (_, x) => at(first + x, 2));
  const changes = [
    [(cells) => cells.splice(150, 1), 150],
    [(cells) => cells.splice(3, 1), 3],
    [(cells) => cells.splice(0, 90), -1],
    [(cells) => cells.splice(0), -1],
    [(cells) => cells.splice(200, 1, at(200, 2), at(200, 1)), 200],
    [(cells) => cells.splice(150, 64, ...detour(150, 64)), 200],
    [(cells) => cells.push(at(400, 1)), 400],
    [(cells) => cells.unshift(at(-1, 1)), 0],
    [(cells) => cells.reverse().pop(), -1],
    [(cells) => cells.splice(50, 0, cells[50]), -1],
  ];
  for (const [change, expected] of changes) {
    const { grid, route } = strip();
    grid.setCell(at(200, 2), { blocked: true });
    assert.equal(grid.checkRoute(route), -1);
    change(route.cells);
    assert.equal(grid.checkRoute(route), expected, String(change));
  }

  // Even a swap of one cell, which goes unseen, is checked against later edits.
  const { grid, route } = strip();
  route.cells[201] = at(201, 2);
  grid.setCell(at(201, 2), { blocked: true });
  assert.equal(grid.checkRoute(route), 201);
});

test('what is no route is refused by name', () => {
  const grid = drawn(['.#.']);
  const cells = [at(0, 0), at(1, 0)];
  const cases = [
    [[cells], /route.cells must be an array/],
    [[null], /route must be an object with cells/],
    [[{ cells: [...cells, at(0.5, 0)] }, { from: 1 }], /route.cells\[2\]: x must be an integer/],
    [[{ cells: [...cells, null] }], /route.cells\[2\]: cell must be an object/],
    [[{ cells }, { from: -1 }], /from must be an integer from 0, but is -1/],
    [[{ cells }, { mode: 'fast' }], /unknown field "mode"/],
    [[{ cells: [] }, { agentSize: 0 }], /agentSize/],
  ];
  for (const [parameters, message] of cases) {
    assertRefused(() => grid.checkRoute(...parameters), 'INVALID_INPUT', message);
  }
});

test('the indices of findPaths are checked as the same cells are', () => {
  const random = seeded(7);
  const map = scatteredMap(random, { width: 300, height: 40, walls: 0.1 });
  const grid = toGrid(Wayfinder, map);
  const [start, goal] = [grid.nearestOpen(at(0, 0)), grid.nearestOpen(at(299, 39))];
  const route = grid.findPath(start, goal);
  const batch = grid.findPaths(Int32Array.of(start.x, start.z, goal.x, goal.z));
  const faults = new Set();
  for (let edit = 0; edit < 200; edit++) {
    editAtRandom(random, map, grid);
    const from = random.below(route.cells.length);
    faults.add(grid.checkRoute(batch, { from }));
    assert.equal(grid.checkRoute(batch, { from }), grid.checkRoute(route, { from }));
  }
  assert.ok(faults.size > 2);
  assert.equal(grid.checkRoute({ cells: Uint32Array.of(grid.size) }), 0);

  const several = grid.findPaths(new Int32Array(8));
  assertRefused(() => grid.checkRoute(several), 'INVALID_INPUT', /several routes/);
  structuredClone(batch.cells, { transfer: [batch.cells.buffer] });
  assertRefused(() => grid.checkRoute(batch), 'INVALID_INPUT', /detached/);
  assertRefused(
    () => grid.checkRoute({ cells: new Int32Array(2) }),
    'INVALID_INPUT',
    /Uint32Array/,
  );
});

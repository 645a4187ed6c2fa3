// The same properties on every kind of map, beside a plain Dijkstra.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { HexGrid } from '../support/maps/hexes.js';
import { anyAgent, anyIndex, dijkstra, reversed, WORLDS } from '../support/maps/worlds.js';
import { assertRefused } from '../support/package/consumer.js';
import { seeded } from '../support/random.js';

const SEEDS = Number(process.env.WAYFINDER_SEEDS ?? 60);

function isClose(actual, expected) {
  return actual === expected || Math.abs(actual - expected) <= 1e-11 * Math.abs(expected) + 1e-13;
}

function assertClose(actual, expected) {
  assert.ok(isClose(actual, expected), `${actual} is not ${expected}`);
}

const indicesOf = (world, route) => (route.cells ?? route.nodes).map(world.index);

/** Checks that a route takes legal steps from `start` at the cost that it says, and gives its end. */
function follow(world, agent, start, route) {
  const indices = indicesOf(world, route);
  assert.equal(indices[0], start);
  assert.equal(route.points.length, indices.length);
  let total = 0;
  for (let step = 1; step < indices.length; step++) {
    const isTaken = ({ to, edge }) => to === indices[step] && edge === route.edges?.[step - 1];
    total += agent.steps(indices[step - 1]).find(isTaken).cost;
  }
  assertClose(route.cost, total);
  return indices.at(-1);
}

for (const [kind, makeWorld] of Object.entries(WORLDS)) {
  /** Runs a check from several starts on many maps, with edits in between. A few span several chunks. */
  function property(title, check) {
    test(`on ${kind}, ${title}`, () => {
      for (let seed = 0; seed < SEEDS; seed++) {
        const random = seeded(seed);
        const world = makeWorld(random, seed % 15 === 14 ? 80 : 18);
        for (let round = 0; round < 5; round++) {
          const start = anyIndex(random, world);
          const agent = anyAgent(random, world, start);
          const costs = dijkstra(
            world.size(),
            agent.steps,
            agent.isOpen(start) ? [[start, 0]] : [],
          );
          const goal = anyIndex(random, world);
          const [from, to] = [world.place(start), world.place(goal)];
          try {
            check({ random, world, map: world.map, agent, costs, start, goal, from, to });
          } catch (error) {
            throw new Error(`Seed ${seed}, round ${round}`, { cause: error });
          }
          for (let count = random.below(5); count > 0; count--) world.edit();
        }
      }
    });
  }

  property(
    'a route is the cheapest, and a failure says why',
    ({ world, map, agent, costs, start, goal, from, to }) => {
      const route = map.findPath(from, to, agent.options);
      const reached = costs.filter(Number.isFinite).length;
      assert.equal(route.revision, map.revision);
      assert.equal(map.isReachable(from, to, agent.options), costs[goal] < Infinity);
      if (costs[goal] < Infinity) {
        assert.deepEqual([route.status, follow(world, agent, start, route)], ['found', goal]);
        assertClose(route.cost, costs[goal]);
        return;
      }
      const blocked = agent.isOpen(start) ? 'blocked-goal' : 'blocked-start';
      const expected =
        agent.isOpen(start) && agent.isOpen(goal) ? ['unreachable', reached] : [blocked, 0];
      assert.deepEqual(
        [route.status, route.visited, route.cost, route.points],
        [...expected, null, []],
      );
    },
  );

  property(
    'a route to any goal ends at the cheapest',
    ({ random, world, map, agent, costs, start, from }) => {
      const goals = Array.from({ length: random.pick([0, 1, 3, 40]) }, () =>
        random.below(world.size()),
      );
      const route = map.findPathToAny(from, goals.map(world.place), agent.options);
      const cheapest = Math.min(...goals.map((goal) => costs[goal]));
      assertClose(route.cost ?? Infinity, cheapest);
      if (cheapest < Infinity) assert.ok(goals.includes(follow(world, agent, start, route)));
      else assert.equal(route.status, agent.isOpen(start) ? 'unreachable' : 'blocked-start');
    },
  );

  property(
    'a partial route ends at the nearest place, and then the cheapest',
    ({ random, world, map, agent, costs, start, from, to }) => {
      if (!agent.isOpen(start)) return;
      const others = Array.from({ length: 25 * random.below(2) }, () => anyIndex(random, world));
      const goals = [world.index(to), ...others.filter((other) => costs[other] === Infinity)];
      const find = (options) =>
        goals.length === 1
          ? map.findPath(from, to, options)
          : map.findPathToAny(from, goals.map(world.place), options);
      const route = find({ ...agent.options, partial: true });
      const end = follow(world, agent, start, route);
      assert.equal(route.status, find(agent.options).status);
      assertClose(route.cost, costs[end]);
      if (route.status === 'found') return;
      const distanceOf = (index) => Math.min(...goals.map((goal) => world.distance(index, goal)));
      const reached = [...costs.keys()].filter((index) => costs[index] < Infinity);
      assertClose(distanceOf(end), Math.min(...reached.map(distanceOf)));
      assert.ok(route.visited === reached.length || !goals.some(agent.isOpen));
      // On a planet, rounding parts cells that are equally near.
      if (kind === 'a planet') return;
      const ties = reached.filter((index) => distanceOf(index) === distanceOf(end));
      assertClose(route.cost, Math.min(...ties.map((index) => costs[index])));
    },
  );

  property(
    'maxVisited cuts a search short, and changes nothing else',
    ({ world, map, agent, start, from, to }) => {
      const whole = map.findPath(from, to, agent.options);
      if (whole.visited < 2) return;
      assert.deepEqual(
        map.findPath(from, to, { ...agent.options, maxVisited: whole.visited }),
        whole,
      );
      const maxVisited = whole.visited - 1;
      const cut = map.findPath(from, to, { ...agent.options, maxVisited });
      assert.deepEqual([cut.status, cut.visited, cut.cost], ['budget-exceeded', maxVisited, null]);
      const partial = map.findPath(from, to, { ...agent.options, maxVisited, partial: true });
      assert.equal(partial.status, 'budget-exceeded');
      follow(world, agent, start, partial);
    },
  );

  property(
    'a sliced search gives the same bits, until an edit makes it stale',
    ({ random, world, map, agent, from, to }) => {
      const maxVisited = random.chance(0.3) ? random.between(1, world.size()) : undefined;
      const options = { ...agent.options, partial: random.chance(0.5), maxVisited };
      const search = map.beginPath(from, to, options);
      while (!search.step(random.between(1, 40)))
        assert.equal(search.finish().status, 'budget-exceeded');
      assert.deepEqual(search.finish(), map.findPath(from, to, options));
      for (const { revision } = map; map.revision === revision; ) world.edit();
      assertRefused(() => search.step(1), 'STALE', /has changed since this search began/);
    },
  );

  property(
    'a range holds every place within its cost, in order',
    ({ random, world, agent, costs, goal, from }) => {
      const maxCost = random.pick([0, Infinity, costs[goal] * 1.0001]);
      const range = world.within(from, maxCost, agent.options);
      const expected = [...costs.keys()].filter(
        (index) => costs[index] <= maxCost && costs[index] < Infinity,
      );
      assert.deepEqual(
        range.map(([index]) => index).sort((one, other) => one - other),
        expected,
      );
      for (const [index, cost] of range) assertClose(cost, costs[index]);
      assert.deepEqual(
        range,
        range.toSorted((one, other) => one[1] - other[1] || one[0] - other[0]),
      );
    },
  );

  property('an island is all that is connected either way', ({ world, map, start, from }) => {
    const steps = (index) =>
      world.isOpen(index) ? world.steps(index, undefined, (to) => world.isOpen(to)) : [];
    const back = reversed(world.size(), steps);
    const costs = dijkstra(world.size(), (index) => [...steps(index), ...back(index)], [
      [start, 0],
    ]);
    assert.equal(map.islandAt(from), world.isOpen(start) ? costs.findIndex(Number.isFinite) : null);
  });

  function anyField(random, world) {
    const agent = anyAgent(random, world);
    const goals = Array.from({ length: random.pick([1, 1, 4]) }, () => random.below(world.size()));
    const goalCosts = random.chance(0.4) ? goals.map(() => random.between(-8, 8)) : undefined;
    const maxCost = random.chance(0.3) ? 20.001 * random.fraction() : undefined;
    return { agent, goals, options: { ...agent.options, goalCosts, maxCost } };
  }

  property(
    'a flow field holds the cheapest costs, and leads to a goal at those',
    ({ random, world, map }) => {
      const { agent, goals, options } = anyField(random, world);
      const field = map.flowField(goals.map(world.place), options);
      const sources = goals.map((goal, index) => [goal, options.goalCosts?.[index] ?? 0]);
      const costs = dijkstra(
        world.size(),
        reversed(world.size(), agent.steps),
        sources.filter(([goal]) => agent.isOpen(goal)),
      );
      const ends = new Set();
      for (const [index, cost] of costs.entries()) {
        const place = world.place(index);
        assertClose(field.costs[index], cost > options.maxCost ? Infinity : cost);
        assert.equal(field.costAt(place), field.costs[index]);
        const next = field.next(place);
        if (next === null) {
          assert.ok(
            field.costs[index] === Infinity ||
              sources.some(([goal, own]) => goal === index && own === field.costs[index]),
          );
          ends.add(index);
          continue;
        }
        const step = agent
          .steps(index)
          .find(({ to, edge }) => to === world.index(next) && edge === field.nextEdge?.(place));
        assertClose(field.costs[index], step.cost + field.costAt(next));
      }
      // No way runs in a ring, even over free edges.
      for (const first of costs.keys()) {
        const way = [first];
        while (!ends.has(way.at(-1)))
          assert.ok(way.push(world.index(field.next(world.place(way.at(-1))))) <= costs.length);
        for (const index of way) ends.add(index);
      }
    },
  );

  property('a live field follows edits, and then equals a fresh one', ({ random, world, map }) => {
    const { goals, options } = anyField(random, world);
    const make = (live) => map.flowField(goals.map(world.place), { ...options, live });
    const contents = (field) => [
      field.revision,
      [...field.costs],
      Array.from(field.costs, (_, index) => [
        field.next(world.place(index)),
        field.nextEdge?.(index),
      ]),
    ];
    const field = make(true);
    for (let update = 0; update < 4; update++) {
      for (let count = random.pick([0, 1, 1, 8]); count > 0; count--) world.edit();
      assert.equal(field.update(), map.revision);
      // A grid's plain field may break ties another way.
      assert.deepEqual(contents(field), contents(make(kind === 'a grid')));
    }
  });

  property(
    'a copy from bytes answers the same, whatever was cached',
    ({ map, agent, from, to }) => {
      const copy = map.constructor.fromBytes(map.toBytes());
      const answers = (one) => [
        one.findPath(from, to, agent.options),
        one.findPath(from, to, { ...agent.options, partial: true }),
        one.islandAt(from),
        one.findPath(from, to, agent.options),
        one.flowField([to], agent.options).costs,
        one.toBytes(),
      ];
      assert.deepEqual(answers(copy), answers(map));
      copy.dispose();
      assertRefused(() => copy.findPath(from, to), 'DISPOSED');
    },
  );

  test(`on ${kind}, bad options are refused alike`, () => {
    const world = makeWorld(seeded(3), 18);
    const [map, place] = [world.map, world.place(0)];
    for (const [options, message] of [
      [{ maxVisited: 0 }, /^maxVisited must be an integer from 1/],
      [{ partial: 1 }, /^partial must be true or false/],
      [{ speed: 1 }, /unknown field "speed"/],
      [
        { filter: { costs: { 2: 0.5 } } },
        /^filter.costs\[2\]: cost must be a number from 1 to 1000/,
      ],
      [{ filter: { exclude: [64] } }, /^An area in filter.exclude must be an integer from 0 to 63/],
      [{ avoid: [place, 'here'] }, /^avoid\[1\]: /],
      [{ stopAt: place }, /^stopAt must be an array/],
    ])
      assertRefused(() => map.findPath(place, place, options), 'INVALID_INPUT', message);
    assertRefused(
      () => map.flowField([place], { goalCosts: [] }),
      'INVALID_INPUT',
      /each of 1 goals/,
    );
    assertRefused(() => world.within(place, -1), 'INVALID_INPUT', /^maxCost must be/);
  });

  if (kind === 'a graph') continue;

  property(
    'the nearest open cell is that of a scan',
    ({ random, world, map, agent, costs, start, goal, from, to }) => {
      const reachableFrom = random.chance(0.5) ? from : undefined;
      const avoid = agent.options.avoid.filter((cell) => world.index(cell) !== start);
      const found = map.nearestOpen(to, { ...agent.options, avoid, reachableFrom });
      const counts = (index) => (reachableFrom ? costs[index] < Infinity : agent.isOpen(index));
      const distances = costs.map((_, index) =>
        counts(index) ? world.distance(index, goal) : Infinity,
      );
      const least = Math.min(...distances);
      assertClose(found === null ? Infinity : distances[world.index(found)], least);
      if (found !== null && kind !== 'a planet')
        assert.equal(world.index(found), distances.indexOf(least));
      assert.equal(map.nearestOpen(to, { maxDistance: 0 }) !== null, world.isOpen(goal));
    },
  );

  property('a batch holds the same routes', ({ random, world, map, agent }) => {
    const trips = Array.from({ length: 4 }, () =>
      [0, 1].map(() => world.place(anyIndex(random, world))),
    );
    trips.push([trips[0][0], { ...trips[0][0], x: -1 }]);
    const options = { ...agent.options, partial: random.chance(0.5) };
    const batch = map.findPaths(Int32Array.from(trips.flat().flatMap(Object.values)), options);
    for (const [index, trip] of trips.entries()) {
      const route = map.findPath(...trip, options);
      const cells = [...batch.cells.subarray(batch.offsets[index], batch.offsets[index + 1])];
      assert.deepEqual(
        [batch.statuses[index], batch.costs[index], cells],
        [route.status, route.cost ?? NaN, indicesOf(world, route)],
      );
    }
    assert.equal(batch.statuses.at(-1), 'outside-grid');
  });
}

test('many goals, and a walk up to an avoided place, leave a search its sense of direction', () => {
  const board = new HexGrid({ width: 300, height: 300, layout: 'odd-r' });
  const far = Array.from({ length: 40 }, (_, index) => ({ x: 299 - index, z: 299 }));
  assert.ok(board.findPathToAny({ x: 100, z: 100 }, [{ x: 0, z: 0 }, ...far]).visited < 3000);
  const unit = { x: 8, z: 5 };
  const walk = board.findPath({ x: 5, z: 5 }, unit, { partial: true, avoid: [unit] });
  assert.deepEqual([walk.status, walk.cost, walk.visited < 100], ['blocked-goal', 2, true]);
});

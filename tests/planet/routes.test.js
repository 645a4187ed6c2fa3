import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertClose, POLICIES } from '../support/grid/reference.js';
import {
  numberOf,
  openWorld,
  Planet,
  planetChainCost,
  planetDijkstra,
  randomWorld,
  stepsFrom,
  toPlanet,
} from '../support/planet/reference.js';
import { seeded } from '../support/random.js';

const MODES = ['standard', 'hierarchical'];

/** One face a cluster, several, and with a narrow last one that meets a whole one over a seam. */
const SIZES = [1, 2, 3, 8, 31, 32, 33, 70];

function edit(random, world, planet) {
  const rim = () => random.pick([0, world.faceSize - 1, random.below(world.faceSize)]);
  const cell = { face: random.below(6), x: rim(), z: rim() };
  const index = numberOf(world, cell);
  if (random.chance(0.8)) world.blocked[index] ^= 1;
  else world.costs[index] = 1 + 9 * random.fraction();
  planet.setCell(cell, { blocked: world.blocked[index] === 1, cost: world.costs[index] });
}

function facesOf({ cells }) {
  return cells.map(({ face }) => face).filter((face, index, faces) => face !== faces[index - 1]);
}

for (const diagonal of POLICIES) {
  test(`under '${diagonal}', routes and islands agree with Dijkstra between edits`, () => {
    for (let seed = 0; seed < 3 * SIZES.length; seed++) {
      const random = seeded(seed);
      const walls = [0.1, 0.38, diagonal === 'always' ? 0.58 : 0.42][seed % 3];
      const world = randomWorld(random, SIZES[seed % SIZES.length], { diagonal, walls });
      const planet = toPlanet(world);
      for (let round = 0; round < 3; round++) {
        for (let count = 0; count < 6; count++) edit(random, world, planet);
        const start = random.pick(world.cells);
        const costs = planetDijkstra(world, numberOf(world, start));
        const lowest = costs.findIndex(Number.isFinite);
        assert.equal(planet.islandAt(start), lowest < 0 ? null : lowest);
        for (let count = 0; count < 8; count++) {
          const goal = random.pick(world.cells);
          const cheapest = costs[numberOf(world, goal)];
          const routes = MODES.map((mode) => planet.findPath(start, goal, { mode }));
          assertClose(routes[0].cost ?? Infinity, cheapest, `seed ${seed}`);
          assert.equal(routes[1].status, routes[0].status, `seed ${seed}`);
          assert.equal(planet.isReachable(start, goal), cheapest < Infinity);
          for (const { cells, cost } of cheapest < Infinity ? routes : []) {
            assert.deepEqual([cells[0], cells.at(-1)], [start, goal]);
            assertClose(planetChainCost(world, cells), cost);
            assert.ok(cost <= 1.25 * cheapest, `seed ${seed}: ${cost} for ${cheapest}`);
          }
        }
      }
    }
  });
}

test('the island graph holds every island of each face, and every step between them', () => {
  for (let seed = 0; seed < 18; seed++) {
    const world = randomWorld(seeded(seed), 1 + (seed % 6), {
      walls: 0.4,
      diagonal: POLICIES[seed % 3],
    });
    const planet = toPlanet(world);
    const ids = world.cells.map(({ face }, index) =>
      planetDijkstra(world, index, (next) => world.cells[next].face === face).findIndex(
        Number.isFinite,
      ),
    );
    const islands = [...new Set(ids)]
      .filter((id) => id >= 0)
      .map((id) => ({
        id,
        face: world.cells[id].face,
        cellCount: ids.filter((other) => other === id).length,
      }));
    const links = islands
      .flatMap(({ id: a }) => islands.filter(({ id }) => id > a).map(({ id: b }) => ({ a, b })))
      .map(({ a, b }) => {
        const steps = ids.flatMap((id, from) =>
          id === a
            ? stepsFrom(world, from)
                .sort((left, right) => left - right)
                .map((to) => [from, to])
            : [],
        );
        const crossings = steps.filter(([, to]) => ids[to] === b);
        return {
          a,
          b,
          crossings: crossings.map((pair) => pair.map((index) => world.cells[index])),
        };
      })
      .filter(({ crossings }) => crossings.length > 0);

    assert.deepEqual(planet.islandGraph(), { islands, links });
    assert.deepEqual(
      world.cells.map((cell) => planet.faceIslandAt(cell) ?? -1),
      ids,
    );
  }
});

test('after any edits, the islands, links and routes equal those of a fresh copy', () => {
  for (let seed = 0; seed < 9; seed++) {
    const random = seeded(seed);
    const world = randomWorld(random, [5, 40, 65][seed % 3], { walls: 0.33 });
    const planet = toPlanet(world);
    planet.prepare({ mode: 'hierarchical' });
    for (let round = 0; round < 6; round++) {
      for (let count = random.between(1, 60); count > 0; count--) edit(random, world, planet);
      const ends = Array.from({ length: 6 }, () => [
        random.pick(world.cells),
        random.pick(world.cells),
      ]);
      const maxVisited = random.pick([undefined, undefined, 1, 100]);
      const answers = (copy) => [
        ends.map((pair) => MODES.map((mode) => copy.findPath(...pair, { mode, maxVisited }))),
        ends.map(([cell]) => copy.islandAt(cell)),
        copy.islandGraph(),
      ];
      assert.deepEqual(answers(planet), answers(Planet.fromBytes(planet.toBytes())));
    }
  }
});

test('a route leaves a face and comes back to another island on it', () => {
  const world = openWorld(70);
  for (let z = 0; z < 70; z++) world.blocked[numberOf(world, { face: 4, x: 35, z })] = 1;
  const planet = toPlanet(world);
  const [start, goal] = [34, 36].map((x) => ({ face: 4, x, z: 20 }));
  assert.notEqual(planet.faceIslandAt(start), planet.faceIslandAt(goal));
  assert.equal(planet.islandAt(start), planet.islandAt(goal));
  for (const mode of MODES) {
    const route = planet.findPath(start, goal, { mode });
    assert.deepEqual(facesOf(route), [4, 2, 4]);
    assertClose(route.cost, planetDijkstra(world, numberOf(world, start))[numberOf(world, goal)]);
  }
});

test('three faces are taken where they are cheaper than two', () => {
  // The seam between +Z and +X is walled off, but for a gap at its far end.
  const world = openWorld(100);
  for (let z = 0; z < 99; z++) world.blocked[numberOf(world, { face: 4, x: 99, z })] = 1;
  const planet = toPlanet(world);
  const [start, goal] = [
    { face: 4, x: 40, z: 20 },
    { face: 0, x: 60, z: 20 },
  ];
  const overTwo = planetDijkstra(world, numberOf(world, start), (next) =>
    [0, 4].includes(world.cells[next].face),
  );
  assert.ok(overTwo[numberOf(world, goal)] < Infinity);
  for (const mode of MODES) {
    const route = planet.findPath(start, goal, { mode });
    assert.deepEqual(facesOf(route), [4, 2, 0]);
    assert.ok(route.cost < 0.8 * overTwo[numberOf(world, goal)]);
  }
});

test('a diagonal gap across a seam is the only way, and only where corners may be cut', () => {
  for (const diagonal of POLICIES) {
    const world = openWorld(100, { diagonal });
    // Two corridors, one row apart, that meet corner to corner over the seam of +Z and +X.
    world.blocked.fill(1);
    for (let x = 0; x < 100; x++) {
      world.blocked[numberOf(world, { face: 4, x, z: 31 })] = 0;
      world.blocked[numberOf(world, { face: 0, x, z: 32 })] = 0;
    }
    for (const mode of MODES) {
      const route = toPlanet(world).findPath(
        { face: 4, x: 0, z: 31 },
        { face: 0, x: 99, z: 32 },
        { mode },
      );
      assert.equal(route.cells.length, diagonal === 'always' ? 200 : 0);
    }
  }
});

test('statuses, budgets and altitude are as on the grid', () => {
  const planet = new Planet({ faceSize: 4, radius: 10, diagonal: 'never' });
  const [home, sealed, wall] = [
    { face: 1, x: 0, z: 0 },
    { face: 0, x: 1, z: 1 },
    { face: 0, x: 1, z: 0 },
  ];
  planet.setCells(planet.neighbors(sealed).map((cell) => ({ ...cell, blocked: true })));
  const ending = (...parameters) => {
    const { status, visited, cells, points, cost, revision } = planet.findPath(...parameters);
    assert.deepEqual([cells, points, cost, revision], [[], [], null, 1]);
    return [status, visited];
  };
  assert.deepEqual(ending(wall, { face: 6, x: 0, z: 0 }), ['outside-grid', 0]);
  assert.deepEqual(ending(wall, wall), ['blocked-start', 0]);
  assert.deepEqual(ending(home, wall), ['blocked-goal', 0]);
  assert.deepEqual(ending(home, sealed), ['unreachable', 91]);
  assert.deepEqual(ending(home, sealed, { maxVisited: 91 }), ['unreachable', 91]);
  assert.deepEqual(ending(home, sealed, { maxVisited: 90 }), ['budget-exceeded', 90]);
  assert.deepEqual(ending(home, sealed, { mode: 'hierarchical' }), ['unreachable', 0]);

  const far = { face: 0, x: 3, z: 3 };
  for (const mode of MODES)
    assert.deepEqual(ending(home, far, { mode, maxVisited: 3 }), ['budget-exceeded', 3]);
  const raised = planet.findPath(home, far, { altitude: 5 });
  assert.equal(raised.cost, planet.findPath(home, far).cost);
  assert.deepEqual(
    raised.points,
    raised.cells.map((cell) => planet.cellToWorld(cell, 5)),
  );
  assert.deepEqual(planet.findPath(home, home).cells, [home]);
});

test("'hierarchical' honours a filter, in one call or sliced, and after edits", () => {
  for (let seed = 0; seed < 6; seed++) {
    const random = seeded(seed);
    const world = randomWorld(random, 40, { walls: 0.1 });
    const planet = toPlanet(world);
    const areas = world.cells.map(() => random.pick([0, 0, 0, 1, 1, 2]));
    planet.setTerrain({ areas });
    const filter = { costs: { 1: 3 }, exclude: [2] };
    for (let round = 0; round < 4; round++) {
      const changed = random.below(areas.length);
      areas[changed] = random.below(3);
      planet.setCell(world.cells[changed], { area: areas[changed] });
      edit(random, world, planet);
      const filtered = {
        ...world,
        blocked: world.blocked.map((blocked, index) => blocked || areas[index] === 2),
        costs: world.costs.map((cost, index) => cost * (areas[index] === 1 ? 3 : 1)),
      };
      const ends = [random.pick(world.cells), random.pick(world.cells)];
      const options = { mode: 'hierarchical', filter, partial: round % 2 === 0 };
      const route = planet.findPath(...ends, options);
      const cheapest = planetDijkstra(filtered, numberOf(world, ends[0]))[numberOf(world, ends[1])];
      assert.equal(route.status === 'found', cheapest < Infinity);
      if (route.cost !== null) assertClose(planetChainCost(filtered, route.cells), route.cost);
      assert.ok((route.cost ?? Infinity) <= 1.25 * cheapest);

      const search = planet.beginPath(...ends, options);
      while (!search.step(99));
      assert.deepEqual(search.finish(), route);
      assert.deepEqual(Planet.fromBytes(planet.toBytes()).findPath(...ends, options), route);
      const avoid = route.cells.slice(1, 3);
      assert.deepEqual(
        planet.findPath(...ends, { ...options, avoid: [...avoid, ends[0]] }),
        planet.findPath(...ends, { ...options, avoid: [...avoid, ends[0]], mode: 'standard' }),
      );
    }
  }
});

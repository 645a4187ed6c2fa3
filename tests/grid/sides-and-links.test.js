// What the property tests of rules.test.js cannot say: exact results, refusals, and what stays absent.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isWall } from '../support/grid/goals.js';
import { Wayfinder } from '../support/grid/library.js';
import { cellAt, isInside, isOpen } from '../support/grid/reference.js';
import { ruleTrials } from '../support/grid/rules.js';
import { at, drawn } from '../support/grid/trials.js';
import { assertRefused } from '../support/package/consumer.js';

const MODES = ['standard', 'fast', 'prepared', 'hierarchical', 'auto'];

test('setEdges is one atomic edit, made in order, that raises the revision only if it changes a side', () => {
  const grid = drawn(['...']);
  const wall = { from: at(0, 0), to: at(1, 0), blocked: true };
  const search = grid.beginPath(at(0, 0), at(2, 0));
  assert.equal(grid.setEdges([wall, { ...wall, blocked: false }]), 0);
  assert.equal(grid.setEdges([wall, { ...wall, blocked: false, twoWay: false }]), 1);
  assert.deepEqual(grid.terrain().closedSides, Uint8Array.of(0, 4, 0));
  assert.equal(grid.getClosedSides(at(1, 0)), 4);
  assertRefused(() => search.step(1), 'STALE');

  const before = grid.snapshot();
  for (const [edit, code, message] of [
    [
      { ...wall, to: at(2, 0) },
      'INVALID_INPUT',
      /edges\[1\]: The cell \(0, 0\) shares no side with \(2, 0\)/,
    ],
    [{ ...wall, to: at(0, 0) }, 'INVALID_INPUT', /shares no side/],
    [{ ...wall, to: at(0, 1) }, 'OUTSIDE_GRID', /edges\[1\]: to: The cell \(0, 1\) is outside/],
    [{ ...wall, from: at(0.5, 0) }, 'INVALID_INPUT', /from\.x/],
    [{ from: wall.from, to: wall.to }, 'INVALID_INPUT', /blocked/],
    [{ ...wall, oneWay: true }, 'INVALID_INPUT', /oneWay/],
  ])
    assertRefused(() => grid.setEdges([wall, edit]), code, message);
  for (const closedSides of [[0, 0, 16], [0, 0, 256], [0, 0, -1], [0]])
    assertRefused(() => grid.setTerrain({ closedSides }), 'INVALID_INPUT', /closedSides/);
  assert.deepEqual(grid.snapshot(), before);
});

test('links are listed, removed and refused by name', () => {
  const grid = drawn(['.#.']);
  const link = { from: at(0, 0), to: at(2, 0), cost: 2.5 };
  const id = grid.addLink(link);
  assert.deepEqual(grid.links(), [{ id, ...link, twoWay: false, kind: 0 }]);
  assert.deepEqual(grid.findPath(link.from, link.to).links, [{ id, kind: 0, index: 0 }]);

  const before = grid.snapshot();
  for (const [change, code, message] of [
    [{ to: at(3, 0) }, 'OUTSIDE_GRID', /to: The cell \(3, 0\)/],
    [{ to: at(0, 0) }, 'INVALID_INPUT', /both ends/],
    ...[-1, NaN, Infinity, undefined].map((cost) => [{ cost }, 'INVALID_INPUT', /cost/]),
    [{ kind: 64 }, 'INVALID_INPUT', /kind/],
    [{ twoWay: 1 }, 'INVALID_INPUT', /twoWay/],
  ])
    assertRefused(() => grid.addLink({ ...link, ...change }), code, message);
  assertRefused(() => grid.removeLink(id + 1), 'INVALID_INPUT', /There is no link/);
  assertRefused(
    () => grid.isReachable(link.from, link.to, { filter: { linkKinds: [64] } }),
    'INVALID_INPUT',
    /linkKinds/,
  );
  assert.deepEqual(grid.snapshot(), before);

  const [listed] = grid.links();
  assert.equal(grid.removeLink(id), before.revision + 1);
  assertRefused(() => grid.removeLink(id), 'INVALID_INPUT', /There is no link/);
  assert.ok(Wayfinder.fromBytes(grid.toBytes()).addLink(listed) > id);
});

test('a grid that has lost its last side and link is as if it never had them', () => {
  const [grid, plain] = [0, 1].map(() =>
    drawn(['.....', '.#...', '.....'], { diagonalCost: Math.SQRT2 }),
  );
  const wall = { from: at(0, 0), to: at(1, 0), blocked: true };
  grid.setEdges([wall]);
  const id = grid.addLink({ from: at(0, 0), to: at(4, 2), cost: 1 });
  for (const mode of MODES) assert.equal(grid.findPath(at(0, 0), at(4, 2), { mode }).cost, 1);
  grid.removeLink(id);
  grid.setEdges([{ ...wall, blocked: false }]);
  plain.restore({ ...plain.snapshot(), revision: grid.revision });

  assert.deepEqual(Object.keys(grid.terrain()), ['blocked', 'costs', 'areas']);
  assert.deepEqual(
    [grid.snapshot().version, grid.toBytes()[4], 'diagonalCost' in grid.config],
    [1, 1, false],
  );
  assert.deepEqual(grid.toBytes(), plain.toBytes());
  for (const mode of MODES)
    assert.deepEqual(...[grid, plain].map((one) => one.findPath(at(0, 0), at(4, 2), { mode })));
});

test('three king moves cover 49 cells, and a free diagonal does not make a route stray', () => {
  const grid = new Wayfinder({ width: 64, height: 64, diagonalCost: 1 });
  assert.equal(grid.cellsWithin(at(9, 9), 3).length, 49);
  for (const mode of MODES)
    assert.ok(
      grid.findPath(at(0, 9), at(30, 9), { mode }).cells.every(({ z }) => z === 9),
      mode,
    );
  for (const diagonalCost of [0.99, 2.01, NaN, '1'])
    assertRefused(
      () => new Wayfinder({ width: 1, height: 1, diagonalCost }),
      'INVALID_INPUT',
      /diagonalCost/,
    );
});

test('facing is taken to the nearest 45°, and open ground takes few states', () => {
  const grid = new Wayfinder({ width: 500, height: 500 });
  const costOf = (options) => grid.findPath(at(5, 5), at(8, 5), { turnCost: 10, ...options }).cost;
  assert.deepEqual(
    [undefined, at(9, 3), at(0, -0.1), at(-1, 0)].map((facing) => costOf({ facing })),
    [3, 3, 23, 43],
  );
  assert.ok(grid.findPath(at(0, 0), at(499, 300), { turnCost: 1 }).visited < 2000);
  for (const facing of [at(0, 0), at(NaN, 1), 'east'])
    assertRefused(() => costOf({ facing }), 'INVALID_INPUT', /facing/);
  for (const turnCost of [-1, NaN, Infinity])
    assertRefused(() => costOf({ turnCost }), 'INVALID_INPUT', /turnCost/);
});

test('a ray hits the face of a wall, and passes a ledge', () => {
  const grid = drawn(['....', '....']);
  grid.setEdges([
    { from: at(0, 0), to: at(1, 0), blocked: true, twoWay: false },
    { from: at(2, 0), to: at(3, 0), blocked: true },
  ]);
  assert.deepEqual(grid.raycast(at(0.5, 0.5), at(3.5, 0.5)), {
    clear: false,
    point: at(3, 0.5),
    normal: at(-1, 0),
    cell: at(3, 0),
  });
});

test('a disc that follows a smoothed route keeps clear of thin walls', () => {
  const radius = 0.45;
  let samples = 0;
  const settings = () => ({ cellSize: 1, diagonal: 'no-cut', width: 12, height: 12, walls: 0.05 });
  ruleTrials({ count: 60, settings, links: [0] }, ({ map, grid, start, goal }) => {
    if (!isOpen(map, start)) return;
    const { points } = grid.findPath(start, goal, {
      smooth: true,
      radius,
      filter: { linkKinds: [] },
    });
    const walls = [...map.blocked.keys()]
      .map((index) => cellAt(map, index))
      .flatMap((cell) =>
        [at(cell.x + 1, cell.z), at(cell.x, cell.z + 1)]
          .filter((next) => isInside(map, next) && isWall(map, cell, next))
          .map((next) => [next, at(cell.x + 1, cell.z + 1)]),
      );
    for (let step = 0; step < 20 * (points.length - 1); step++, samples++) {
      const [from, to, t] = [
        points[Math.floor(step / 20)],
        points[Math.floor(step / 20) + 1],
        (step % 20) / 20,
      ];
      const [x, z] = [from.x + t * (to.x - from.x), from.z + t * (to.z - from.z)];
      for (const [low, high] of walls)
        assert.ok(
          Math.hypot(Math.max(low.x - x, 0, x - high.x), Math.max(low.z - z, 0, z - high.z)) >
            radius - 1e-9,
        );
    }
  });
  assert.ok(samples > 5000);
});

test('a search grows gradually with the number of free links', () => {
  const grid = new Wayfinder({ width: 300, height: 300 });
  const visited = () => grid.findPath(at(0, 150), at(299, 150)).visited;
  let before = visited();
  for (let count = 1; count <= 600; count++) {
    grid.addLink({
      from: at(count % 297, 10 + (count % 7)),
      to: at(2 + (count % 297), 20),
      cost: 0,
    });
    if (count % 10 > 0) continue;
    const now = visited();
    assert.ok(now < 3 * before && now < grid.size / 2, `${before}, then ${now} with ${count}`);
    before = now;
  }
});

test('an exact end is not joined to the next cell through a thin wall', () => {
  const grid = new Wayfinder({ width: 2, height: 2, diagonal: 'always' });
  grid.setEdges([{ from: at(0, 0), to: at(1, 0), blocked: true }]);
  const [start, goal] = [at(0.9, 0.1), at(1.9, 1.1)];
  const { points } = grid.findWorldPath(start, goal, { exactEnds: true });
  const index = points.findIndex(({ x }) => x > 1);
  const [before, after] = [points[index - 1], points[index]];
  const crossing = before.z + ((1 - before.x) / (after.x - before.x)) * (after.z - before.z);
  assert.ok(crossing >= 1, `it crosses the wall at z = ${crossing}`);
});

test('with turns, maxVisited can be set high enough for every facing of every cell', () => {
  const grid = drawn(['....', '..##', '..#.']);
  const search = (options) => grid.findPath(at(0, 0), at(3, 2), { partial: true, ...options });
  assert.equal(search({ turnCost: 1, maxVisited: 8 * grid.size }).status, 'unreachable');
  assertRefused(() => search({ maxVisited: grid.size + 1 }), 'INVALID_INPUT', /maxVisited/);
});

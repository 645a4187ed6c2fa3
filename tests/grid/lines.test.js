// Smoothing, exact ends and ray casts, beside a test of the line against every cell's square.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { applyAgent, MODES } from '../support/grid/agents.js';
import { assertClose, cellAt, indexOf, isOpen } from '../support/grid/reference.js';
import { at, drawn, trials } from '../support/grid/trials.js';

const HAIR = 1e-9;

/** The shares of a line at which it enters and leaves a cell's square, if it touches it. */
function clip(from, to, cell) {
  let [enter, leave] = [0, 1];
  for (const axis of ['x', 'z']) {
    const length = to[axis] - from[axis];
    const [low, high] = [0, 1].map((edge) => cell[axis] + edge - from[axis]);
    if (Math.abs(length) < HAIR) {
      if (low > 0 || high < 0) return undefined;
      continue;
    }
    enter = Math.max(enter, Math.min(low / length, high / length));
    leave = Math.min(leave, Math.max(low / length, high / length));
  }
  return enter <= leave + HAIR ? { enter, leave } : undefined;
}

/** The weighted length of a line measured in cells, and the share at which it first meets a wall. */
function traceLine(map, from, to) {
  let [cost, firstWall] = [0, Infinity];
  map.costs.forEach((weight, index) => {
    const span = clip(from, to, cellAt(map, index));
    if (span === undefined) return;
    cost += weight * (span.leave - span.enter) * Math.hypot(to.x - from.x, to.z - from.z);
    const isAllowedCorner = map.diagonal === 'always' && span.leave - span.enter < HAIR;
    if (map.blocked[index] && !isAllowedCorner) firstWall = Math.min(firstWall, span.enter);
  });
  return { cost, firstWall };
}

/** Between world points and places measured in cells, for the centre of an agent's square. */
function scaleFor({ cellSize }, { agentSize = 1 }) {
  const shift = (agentSize - 1) / 2;
  return {
    toCells: ({ x, z }) => at(x / cellSize - shift, z / cellSize - shift),
    toWorld: ({ x, z }) => at((x + shift) * cellSize, (z + shift) * cellSize),
  };
}

function somewhereIn(random, { x, z }) {
  return at(x + random.fraction(), z + random.fraction());
}

test('smoothed legs are clear, and no more expensive than the stretches they replace', () => {
  let dropped = 0;
  trials(150, ({ random, grid, agent, start, goal, seen }) => {
    const options = { ...agent, mode: random.pick(MODES), partial: true, y: 3 };
    const plain = grid.findPath(start, goal, options);
    const smooth = grid.findPath(start, goal, { ...options, smooth: true });
    assert.deepEqual({ ...smooth, points: plain.points }, plain);
    assert.deepEqual(
      [smooth.points[0], smooth.points.at(-1)],
      [plain.points[0], plain.points.at(-1)],
    );
    dropped += plain.points.length - smooth.points.length;

    const centres = plain.cells.map(({ x, z }) => at(x + 0.5, z + 0.5));
    const corners = smooth.points.map(({ x, z }) =>
      plain.points.findIndex((point) => point.x === x && point.z === z),
    );
    for (let leg = 1; leg < corners.length; leg++) {
      const stretch = centres.slice(corners[leg - 1], corners[leg] + 1);
      const { cost, firstWall } = traceLine(seen, stretch[0], stretch.at(-1));
      const replaced = stretch
        .slice(1)
        .reduce((sum, to, index) => sum + traceLine(seen, stretch[index], to).cost, 0);
      assert.equal(firstWall, Infinity);
      assert.ok(cost <= replaced * (1 + HAIR));
    }
  });
  assert.ok(dropped > 1000);
});

test('exact ends replace the centres, and smoothed legs from them are clear', () => {
  trials(150, ({ random, grid, agent, start, goal, seen }) => {
    const { toCells, toWorld } = scaleFor(seen, agent);
    const [from, to] = [start, goal].map((cell) => toWorld(somewhereIn(random, cell)));
    const options = { ...agent, partial: true };
    const plain = grid.findPath(start, goal, options);
    const exact = grid.findWorldPath(from, to, { ...options, exactEnds: true });
    const last = plain.status === 'found' ? { ...to, y: 0 } : plain.points.at(-1);
    const points =
      plain.cost === null ? [] : [{ ...from, y: 0 }, ...plain.points.slice(1, -1), last];
    assert.deepEqual(exact, { ...plain, points });

    const legs = grid.findWorldPath(from, to, { ...options, exactEnds: true, smooth: true }).points;
    assert.deepEqual([legs[0], legs.at(-1)], [points[0], points.at(-1)]);
    for (let leg = 1; leg < legs.length; leg++) {
      assert.equal(traceLine(seen, toCells(legs[leg - 1]), toCells(legs[leg])).firstWall, Infinity);
    }
  });
});

/** From a line to a cell's square. The distance along a line has one minimum, which thirds close in on. */
function gapBetween(from, to, cell) {
  const gapAt = (share) => {
    const [x, z] = ['x', 'z'].map(
      (axis) => from[axis] + share * (to[axis] - from[axis]) - cell[axis],
    );
    return Math.hypot(Math.max(-x, 0, x - 1), Math.max(-z, 0, z - 1));
  };
  let [low, high] = [0, 1];
  while (high - low > HAIR) {
    const third = (high - low) / 3;
    if (gapAt(low + third) < gapAt(high - third)) high -= third;
    else low += third;
  }
  return gapAt(low);
}

/** Whether a leg is one diagonal step between two walls, which no disc can take. */
function isSqueeze(map, from, to) {
  const [here, there] = [from, to].map(({ x, z }) => at(Math.floor(x), Math.floor(z)));
  const isDiagonal = Math.abs(here.x - there.x) === 1 && Math.abs(here.z - there.z) === 1;
  return isDiagonal && !isOpen(map, at(here.x, there.z)) && !isOpen(map, at(there.x, here.z));
}

test('a disc of the radius follows the legs without touching a wall', () => {
  let [changed, legs] = [0, 0];
  trials(120, ({ random, grid, agent, start, goal, seen }) => {
    const { toCells, toWorld } = scaleFor(seen, agent);
    const [from, to] = [start, goal].map((cell) => toWorld(somewhereIn(random, cell)));
    const radius = random.pick([0.01, 0.3125, 0.5, 0.5]);
    const options = { ...agent, partial: true, smooth: true, exactEnds: random.chance(0.5) };
    const thin = grid.findWorldPath(from, to, options);
    const wide = grid.findWorldPath(from, to, { ...options, radius: radius * seen.cellSize });
    assert.deepEqual({ ...wide, points: thin.points }, thin);
    assert.deepEqual([wide.points[0], wide.points.at(-1)], [thin.points[0], thin.points.at(-1)]);
    changed += Number(wide.points.length !== thin.points.length);

    const corners = wide.points.map(toCells);
    for (const [index, end] of corners.slice(1).entries()) {
      const begin = corners[index];
      if (isSqueeze(seen, begin, end)) continue;
      legs++;
      seen.blocked.forEach((isWall, place) => {
        const wall = cellAt(seen, place);
        const isNear = (axis) =>
          wall[axis] > Math.min(begin[axis], end[axis]) - 2 &&
          wall[axis] < Math.max(begin[axis], end[axis]) + 1;
        if (!isWall || !isNear('x') || !isNear('z')) return;
        // An exact end may be too near already.
        const needed = Math.min(radius, gapBetween(begin, begin, wall), gapBetween(end, end, wall));
        assert.ok(
          gapBetween(begin, end, wall) > needed - 1e-6,
          JSON.stringify({ begin, end, wall }),
        );
      });
    }
  });
  assert.ok(changed > 50 && legs > 1000, `${changed} routes changed, with ${legs} legs`);
});

test('a radius bends a leg only if the disc does not fit', () => {
  const corners = (rows, goal, radius, settings) =>
    drawn(rows, { cellSize: 32, ...settings })
      .findPath(at(0, 0), goal, { smooth: true, radius })
      .points.map(({ x, z }) => `${x},${z}`)
      .join(' ');
  // The line of slope 3/4 passes the corner at (64, 32) at a distance of exactly 16.
  const open = ['..#..', '.....', '.....', '.....'];
  assert.equal(corners(open, at(4, 3), 16), '16,16 144,112');
  // That of slope 1/2 passes it at 16 / √5.
  assert.equal(corners(open, at(4, 2), 7.15), '16,16 144,80');
  assert.notEqual(corners(open, at(4, 2), 7.16), '16,16 144,80');
  assert.equal(corners(['.....', '#####'], at(4, 0), 16), '16,16 144,16');
  assert.equal(corners(['.#', '..'], at(1, 1), 1, { diagonal: 'always' }), '16,16 16,48 48,48');
  assert.equal(corners(['.#', '#.'], at(1, 1), 1, { diagonal: 'always' }), '16,16 48,48');
});

test('a ray stops at the first wall that it touches', () => {
  trials(250, ({ random, map, grid, agent, start, goal }) => {
    const seen = applyAgent(map, agent, start);
    if (!isOpen(seen, start) || goal.x < 0 || goal.x >= map.width) return;
    const { toWorld } = scaleFor(seen, agent);
    const betweenCentres = random.chance(0.5);
    const [from, to] = [start, goal].map((cell) =>
      betweenCentres ? at(cell.x + 0.5, cell.z + 0.5) : somewhereIn(random, cell),
    );
    const { firstWall } = traceLine(seen, from, to);
    const result = grid.raycast(toWorld(from), toWorld(to), agent);
    assert.equal(result.clear, firstWall === Infinity);
    if (result.clear) return;

    const point = toWorld(
      at(from.x + (to.x - from.x) * firstWall, from.z + (to.z - from.z) * firstWall),
    );
    assertClose(result.point.x, point.x);
    assertClose(result.point.z, point.z);
    assert.equal(seen.blocked[indexOf(seen, result.cell)], 1);
    assertClose(Math.hypot(result.normal.x, result.normal.z), 1);
    assert.ok(result.normal.x * (to.x - from.x) + result.normal.z * (to.z - from.z) < 0);
  });
});

test('rays at the border, from bad starts, and along a wall', () => {
  const grid = drawn(['..#.', '....']);
  const hit = (point, normal, cell) => ({ clear: false, point, normal, cell });
  assert.deepEqual(grid.raycast(at(0.5, 0.5), at(3.5, 0.5)), hit(at(2, 0.5), at(-1, 0), at(2, 0)));
  assert.deepEqual(grid.raycast(at(0.5, 1.5), at(1.7e308, 1.5)), hit(at(4, 1.5), at(-1, 0), null));
  assert.deepEqual(grid.raycast(at(0.5, 1.5), at(0.5, -0.5)), hit(at(0.5, 0), at(0, 1), null));
  assert.deepEqual(grid.raycast(at(2.5, 0.5), at(0, 0)), hit(at(2.5, 0.5), at(0, 0), at(2, 0)));
  assert.deepEqual(grid.raycast(at(-1, 0), at(0, 0)), hit(at(-1, 0), at(0, 0), null));
  assert.deepEqual(grid.raycast(at(0, 1), at(4, 1)), hit(at(2, 1), at(0, 1), at(2, 0)));
  assert.deepEqual(grid.raycast(at(1.5, 0), at(0, 0)), { clear: true });
  assert.deepEqual(grid.raycast(at(1, 1), at(1, 1)), { clear: true });
});

test('smoothing keeps a bend, and does not clip a corner', () => {
  const smoothed = (diagonal) =>
    drawn(['.#.', '...', '...'], { diagonal }).findPath(at(0, 0), at(2, 2), { smooth: true })
      .points;
  assert.equal(smoothed('no-cut').length, 3);
  assert.equal(smoothed('never').length, 3);
  assert.equal(smoothed('always').length, 2);
});

test('smoothing never cuts across a swamp that the route went around', () => {
  const rows = ['.........', '...222...', '...222...', '...222...', '.........'];
  const { points } = drawn(rows).findPath(at(0, 2), at(8, 2), { smooth: true });
  const solid = drawn(
    rows.map((row) => row.replaceAll('2', '#')),
    { diagonal: 'always' },
  );
  assert.ok(points.length > 2);
  for (let leg = 1; leg < points.length; leg++)
    assert.ok(solid.raycast(points[leg - 1], points[leg]).clear);
});

test('over open ground, a smoothed route is one leg', () => {
  const grid = drawn(new Array(700).fill('.'.repeat(900)), {
    cellSize: 1.35,
    origin: at(-8.1, 999_000),
  });
  for (const mode of MODES)
    assert.equal(grid.findPath(at(1, 2), at(899, 333), { mode, smooth: true }).points.length, 2);
});

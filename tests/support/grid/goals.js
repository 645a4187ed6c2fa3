// The oracle for goals with a size, a range and a line of sight.

import assert from 'node:assert/strict';
import {
  assertClose,
  cellAt,
  chainCost,
  indexOf,
  isClosed,
  isInside,
  isOpen,
} from './reference.js';

/** The cells of the grid that a goal covers. */
function cellsOf(map, goal, { width, height } = { width: 1, height: 1 }) {
  const cells = Array.from({ length: width * height }, (_, index) => ({
    x: goal.x + (index % width),
    z: goal.z + Math.floor(index / width),
  }));
  return cells.filter((cell) => isInside(map, cell));
}

/** Whether a line between two centres meets a side for which `stops(from, to)` holds, in its direction. */
export function crossesSide(map, from, to, stops) {
  const [x, z] = [Math.sign(to.x - from.x), Math.sign(to.z - from.z)];
  const [across, along] = [Math.abs(to.x - from.x), Math.abs(to.z - from.z)];
  for (let [column, row] = [0, 0]; column < across || row < along; ) {
    const at = (columns, rows) => ({
      x: from.x + x * (column + columns),
      z: from.z + z * (row + rows),
    });
    const order = Math.sign((2 * column + 1) * along - (2 * row + 1) * across);
    const [columns, rows] = [Number(order <= 0), Number(order >= 0)];
    const isShut = (via) => stops(at(0, 0), via) || stops(via, at(1, 1));
    const ways = [at(1, 0), at(0, 1)];
    if (
      order !== 0
        ? stops(at(0, 0), at(columns, rows))
        : map.diagonal === 'always'
          ? ways.every(isShut)
          : ways.some(isShut)
    )
      return true;
    [column, row] = [column + columns, row + rows];
  }
  return false;
}

export function isWall(map, one, other) {
  return isClosed(map, one, other) && isClosed(map, other, one);
}

/** Whether a line between two centres is clear, by exact arithmetic on each cell's corners. */
export function isClear(map, from, to, isTransparent = () => false) {
  if (map.closedSides && crossesSide(map, from, to, (one, other) => isWall(map, one, other)))
    return false;
  const [across, along] = [to.x - from.x, to.z - from.z];
  // Half of this is how far a corner can lie from the line that runs through a cell's centre.
  const reach = Math.abs(across) + Math.abs(along);
  for (let z = Math.min(from.z, to.z); z <= Math.max(from.z, to.z); z++) {
    for (let x = Math.min(from.x, to.x); x <= Math.max(from.x, to.x); x++) {
      const offset = 2 * Math.abs((x - from.x) * along - (z - from.z) * across);
      const isMet = offset < reach || (offset === reach && map.diagonal !== 'always');
      if (isMet && !isOpen(map, { x, z }) && !isTransparent({ x, z })) return false;
    }
  }
  return true;
}

/**
 * Where the cheapest route ends, with its cost and status. `end` is a test of a cell.
 * `seen` and `costs` are the agent's map and Dijkstra's answer on it.
 */
export function expectedRoute({ map, seen, costs }, goals, options) {
  const { within = 0, goalSize, lineOfSight, partial } = options;
  const covered = goals.map((goal) => cellsOf(map, goal, goalSize));
  const squared = (one, other) => (one.x - other.x) ** 2 + (one.z - other.z) ** 2;
  const arrives = (cell) =>
    covered.some((cells) =>
      cells.some(
        (target) =>
          Math.sqrt(squared(cell, target)) <= within &&
          (!lineOfSight ||
            isClear(map, cell, target, (own) => cells.some((other) => squared(own, other) === 0))),
      ),
    );
  const all = covered.flat();
  const distances = costs.map((cost, index) => {
    const cell = cellAt(seen, index);
    let least = Infinity;
    if (cost < Infinity) for (const target of all) least = Math.min(least, squared(cell, target));
    return least;
  });
  const cheapestOf = (test) =>
    costs.reduce((least, cost, index) => (cost < least && test(index) ? cost : least), Infinity);

  const cost = cheapestOf(
    (index) => Math.sqrt(distances[index]) <= within && arrives(cellAt(seen, index)),
  );
  if (cost < Infinity) return { isFound: true, cost, isEnd: arrives };
  if (!partial) return { isFound: false, cost: null };
  const least = distances.reduce((one, other) => Math.min(one, other));
  return {
    isFound: false,
    cost: cheapestOf((index) => distances[index] === least),
    isEnd: (cell) => distances[indexOf(seen, cell)] === least,
  };
}

/** Checks a route's status, end, steps and cost, and returns by what share it is more expensive. */
export function excessOver(expected, route, seen, start) {
  assert.equal(route.status === 'found', expected.isFound);
  if (expected.cost === null) {
    assert.deepEqual([route.cells, route.cost], [[], null]);
    return 0;
  }
  const end = route.cells.at(-1);
  assert.ok(expected.isEnd(end), `it ends at ${JSON.stringify(end)}`);
  assertClose(chainCost(seen, route.cells, start, end), route.cost);
  const excess = route.cost === expected.cost ? 0 : route.cost / expected.cost - 1;
  assert.ok(excess > -1e-9);
  return excess;
}

export function randomGoalOptions(random) {
  const options = {};
  if (random.chance(0.7)) options.within = random.pick([0, 0.9, 1, 1.5, Math.sqrt(13), 6, 20]);
  if (random.chance(0.4))
    options.goalSize = { width: random.between(1, 4), height: random.between(1, 4) };
  if (random.chance(0.3)) options.lineOfSight = true;
  if (random.chance(0.4)) options.partial = true;
  return options;
}

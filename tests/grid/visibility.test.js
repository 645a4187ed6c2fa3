import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isWall } from '../support/grid/goals.js';
import { Wayfinder } from '../support/grid/library.js';
import { cellAt, indexOf, isInside, isOpen } from '../support/grid/reference.js';
import { ruleTrials } from '../support/grid/rules.js';
import { at, drawn } from '../support/grid/trials.js';
import { assertRefused } from '../support/package/consumer.js';

const names = (cells) => cells.map(({ x, z }) => `${x},${z}`);

/** Whether a line between two centres is lit, by exact arithmetic in half cells. */
function isLit(map, from, to, isOpaque) {
  const [across, along] = [to.x - from.x, to.z - from.z];
  const sideOf = (x, z) => (x - 2 * from.x) * along - (z - 2 * from.z) * across;
  const isBetween = (value, one, other) =>
    Math.min(one, other) <= value && value <= Math.max(one, other);
  const grazed = new Set();
  for (const cell of Array.from(map.blocked, (_, index) => cellAt(map, index))) {
    for (const [x, z] of [
      [1, 0],
      [0, 1],
    ]) {
      const beyond = at(cell.x + x, cell.z + z);
      if (!isInside(map, beyond) || !isWall(map, cell, beyond)) continue;
      const [middleX, middleZ] = [cell.x + beyond.x, cell.z + beyond.z];
      const spans =
        x === 1
          ? isBetween(middleX, 2 * from.x, 2 * to.x)
          : isBetween(middleZ, 2 * from.z, 2 * to.z);
      if (spans && sideOf(middleX - z, middleZ - x) * sideOf(middleX + z, middleZ + x) <= 0)
        return false;
    }
    const isEnd = [from, to].some((end) => indexOf(map, end) === indexOf(map, cell));
    if (
      isEnd ||
      !isOpaque(cell) ||
      !isBetween(cell.x, from.x, to.x) ||
      !isBetween(cell.z, from.z, to.z)
    )
      continue;
    // An opaque cell is the diamond that joins the middles of its sides.
    const offset = sideOf(2 * cell.x, 2 * cell.z);
    const reach = Math.max(Math.abs(across), Math.abs(along));
    if (Math.abs(offset) < reach) return false;
    if (Math.abs(offset) === reach) grazed.add(Math.sign(offset));
  }
  return grazed.size < 2;
}

const small = (random) => ({ width: random.between(1, 14), height: random.between(1, 14) });

test('a clear cell is seen if the line to it is lit, among opaque cells or among thin walls', () => {
  const counts = [0, 0];
  ruleTrials({ count: 150, rounds: 2, settings: small }, ({ random, map, grid, start }) => {
    // Where the two kinds meet they are joined, which this oracle leaves out.
    const hasThinWalls = random.chance(0.5);
    const layer = hasThinWalls ? 'blocked' : 'closedSides';
    const world = { ...map, [layer]: map[layer].map(() => 0) };
    const copy = Wayfinder.fromBytes(grid.toBytes());
    copy.setTerrain({ [layer]: world[layer] });
    const opaque = hasThinWalls ? [] : [1, 63];
    const isOpaque = (cell) =>
      !isOpen(world, cell) || opaque.includes(map.areas[indexOf(map, cell)]);
    const radius = random.pick([0, 1.5, 6, Infinity]);
    const seen = copy.visibleCells(start, radius, { opaque });
    const indices = seen.map((cell) => indexOf(map, cell));
    assert.ok(indices.every((index, place) => place === 0 || index > indices[place - 1]));
    for (const index of map.blocked.keys()) {
      const cell = cellAt(map, index);
      const isNear = Math.hypot(cell.x - start.x, cell.z - start.z) <= radius;
      const expected = isNear && isLit(world, start, cell, isOpaque);
      if (!isOpaque(cell) || expected || !isNear)
        assert.equal(indices.includes(index), expected, JSON.stringify(cell));
      counts[Number(expected)]++;
    }
  });
  assert.ok(Math.min(...counts) > 2000, String(counts));
});

test('open cells see each other or neither does, on any mix of walls', () => {
  ruleTrials({ count: 150, rounds: 1, settings: small }, ({ map, grid }) => {
    const open = [...map.blocked.keys()].filter((index) => !map.blocked[index]);
    const sees = new Map(
      open.map((index) => [
        index,
        new Set(grid.visibleCells(cellAt(map, index), 11).map((cell) => indexOf(map, cell))),
      ]),
    );
    for (const one of open)
      for (const other of open)
        assert.equal(sees.get(one).has(other), sees.get(other).has(one), `${one}, ${other}`);
  });
});

test('an empty room shows all of its 40 wall cells from anywhere in it, and nothing beyond', () => {
  const inner = Array(9).fill('.#.........#.');
  const grid = drawn([
    '.............',
    '.###########.',
    ...inner,
    '.###########.',
    '.............',
  ]);
  for (let index = 0; index < 81; index++) {
    const seen = grid.visibleCells(at(2 + (index % 9), 2 + Math.floor(index / 9)), Infinity);
    assert.equal(seen.length, 81 + 40);
    assert.ok(seen.every(({ x, z }) => Math.min(x, z) >= 1 && Math.max(x, z) <= 11));
  }
});

test('thin walls and blocked cells leave no gap where they meet', () => {
  const grid = new Wayfinder({ width: 21, height: 21 });
  for (let x = 0; x < 21; x++) {
    if (x % 3 === 0) grid.setCell(at(x, 10 + (x % 2)), { blocked: true });
    else grid.setEdges([{ from: at(x, 10), to: at(x, 11), blocked: true }]);
  }
  for (let index = 0; index < 21 * 10; index++) {
    const seen = grid.visibleCells(at(index % 21, Math.floor(index / 21)), Infinity);
    assert.deepEqual(
      seen.filter((cell) => cell.z > 10 && !grid.getCell(cell).blocked),
      [],
    );
  }
});

test('a ledge hides nothing, an eye may be in a wall, and one outside sees nothing', () => {
  const grid = drawn(['#....']);
  grid.setEdges([
    { from: at(1, 0), to: at(2, 0), blocked: true, twoWay: false },
    { from: at(3, 0), to: at(4, 0), blocked: true },
  ]);
  assert.deepEqual(names(grid.visibleCells(at(0, 0), 9)), ['0,0', '1,0', '2,0', '3,0']);
  assert.deepEqual(grid.visibleCells(at(5, 0), 9), []);
  for (const radius of [-1, NaN, '3', undefined])
    assertRefused(() => grid.visibleCells(at(0, 0), radius), 'INVALID_INPUT', /radius/);
  assertRefused(() => grid.visibleCells(at(0, 0), 1, { opaque: [64] }), 'INVALID_INPUT', /opaque/);
});

// Neighbours, distances and world coordinates, beside plain geometry.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  cellsOf,
  centreOf,
  HexGrid,
  LAYOUTS,
  stepsBetween,
  touching,
} from '../support/maps/hexes.js';
import { seeded } from '../support/random.js';

const SIZE = { width: 7, height: 6 };
const CELLS = cellsOf(SIZE);
const isInside = ({ x, z }) => x >= 0 && z >= 0 && x < SIZE.width && z < SIZE.height;
const inOrder = (cells) => cells.toSorted((one, other) => one.z - other.z || one.x - other.x);
const AXIAL_STEPS = [
  [1, 0],
  [0, 1],
  [-1, 1],
  [-1, 0],
  [0, -1],
  [1, -1],
];

for (const layout of LAYOUTS) {
  const board = new HexGrid({ ...SIZE, layout, cellSize: 2.5, origin: { x: -3, z: 10 } });
  const worldOf = (cell) => {
    const { x, z } = centreOf(layout, cell);
    return { x: -3 + 2.5 * x, z: 10 + 2.5 * z };
  };
  const gap = (one, other) => Math.hypot(one.x - other.x, one.z - other.z);

  test(`in '${layout}', a cell's neighbours are those whose centres are one cellSize away`, () => {
    for (const cell of CELLS) {
      assert.ok(gap(board.cellToWorld(cell), worldOf(cell)) < 1e-12);
      assert.deepEqual(
        inOrder(board.neighbors(cell)),
        inOrder(touching(layout, cell).filter(isInside)),
      );
    }
  });

  test(`in '${layout}', a distance is the fewest steps, on the board or off it`, () => {
    const random = seeded(1);
    for (const from of CELLS) {
      const [to, far] = [
        random.pick(CELLS),
        { x: random.between(-99, 99), z: random.between(-99, 99) },
      ];
      assert.equal(board.distance(from, far), stepsBetween(layout, from, far));
      assert.equal(board.findPath(from, to).cost, 2.5 * board.distance(from, to));
    }
  });

  test(`in '${layout}', a point is in the hex with the nearest centre`, () => {
    const random = seeded(2);
    const wider = cellsOf({ width: 15, height: 14 }).map(({ x, z }) => ({ x: x - 4, z: z - 4 }));
    for (let count = 0; count < 2000; count++) {
      const point = { x: -6 + 24 * random.fraction(), z: 7 + 22 * random.fraction() };
      const gaps = wider.map((cell) => gap(point, worldOf(cell)));
      const nearest = wider[gaps.indexOf(Math.min(...gaps))];
      assert.deepEqual(board.worldToCell(point), isInside(nearest) ? nearest : null);
    }
    assert.equal(board.worldToCell({ x: 1e300, z: -1e300 }), null);
  });

  test(`in '${layout}', the six axial steps lead to the six sides, in the order of their bits`, () => {
    for (const cell of [...CELLS, { x: -5, z: -3 }]) {
      const { q, r } = board.toAxial(cell);
      assert.deepEqual(board.fromAxial({ q, r }), cell);
      const beyond = AXIAL_STEPS.map((step) => board.fromAxial({ q: q + step[0], r: r + step[1] }));
      assert.deepEqual(beyond, touching(layout, cell));
    }
    const from = { x: 3, z: 3 };
    for (const [side, to] of touching(layout, from).entries()) {
      const walled = new HexGrid({ ...SIZE, layout });
      walled.setEdges([{ from, to, blocked: true }]);
      assert.deepEqual(
        [from, to].map((cell) => walled.getClosedSides(cell)),
        [1 << side, 1 << ((side + 3) % 6)],
      );
    }
  });

  test(`in '${layout}', a search over open ground expands only its route`, () => {
    const open = new HexGrid({ width: 40, height: 40, layout });
    const random = seeded(3);
    for (let count = 0; count < 50; count++) {
      const [from, to] = [0, 1].map(() => ({ x: random.between(1, 38), z: random.between(1, 38) }));
      const { cells, visited } = open.findPath(from, to);
      assert.deepEqual([cells.length, visited], new Array(2).fill(open.distance(from, to) + 1));
    }
  });
}

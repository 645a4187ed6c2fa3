// Sight, beside lines drawn between the centres; and the ranges that rest on it.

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
import { assertRefused } from '../support/package/consumer.js';
import { seeded } from '../support/random.js';

const SIZE = { width: 11, height: 10 };
const CELLS = cellsOf(SIZE);
const SMOKE = 3;
const indexOf = ({ x, z }) =>
  x >= 0 && x < SIZE.width && z >= 0 && z < SIZE.height ? z * SIZE.width + x : -1;

/** A board with rocks, smoke, walls and cliffs. `walls` has the pairs that are closed both ways. */
function randomBoard(seed) {
  const random = seeded(seed);
  const layout = LAYOUTS[seed % 4];
  const board = new HexGrid({ ...SIZE, layout });
  const blocked = CELLS.map(() => random.chance(0.12));
  const areas = CELLS.map(() => (random.chance(0.05) ? SMOKE : 0));
  board.setTerrain({ blocked, areas, costs: CELLS.map(() => random.between(1, 4)) });
  const closed = new Set();
  for (let count = seed % 3 === 0 ? 0 : 30; count > 0; count--) {
    const from = random.pick(CELLS);
    const [to, twoWay] = [random.pick(touching(layout, from)), random.chance(0.7)];
    if (indexOf(to) < 0) continue;
    board.setEdges([{ from, to, blocked: true, twoWay }]);
    closed.add(`${indexOf(from)},${indexOf(to)}`);
    if (twoWay) closed.add(`${indexOf(to)},${indexOf(from)}`);
  }
  const isWall = (one, other) => closed.has(`${one},${other}`) && closed.has(`${other},${one}`);
  const isClear = (index) => index >= 0 && !blocked[index] && areas[index] !== SMOKE;
  return { random, layout, board, blocked, isWall, isClear };
}

/** The hexes under evenly spaced points of a line, which is shifted sideways by `nudge`. */
function line(layout, from, to, nudge) {
  const [start, end] = [centreOf(layout, from), centreOf(layout, to)];
  const [steps, along] = [
    stepsBetween(layout, from, to),
    { x: end.x - start.x, z: end.z - start.z },
  ];
  const cells = [from];
  for (let step = 1; step <= steps; step++) {
    const x = start.x + (along.x * step) / steps - nudge * along.z;
    const z = start.z + (along.z * step) / steps + nudge * along.x;
    const gap = (cell) => Math.hypot(centreOf(layout, cell).x - x, centreOf(layout, cell).z - z);
    cells.push(touching(layout, cells.at(-1)).sort((one, other) => gap(one) - gap(other))[0]);
  }
  return cells.map(indexOf);
}

test('a clear hex is seen exactly if a line to it is clear, and so sight is symmetric', () => {
  for (let seed = 0; seed < 12; seed++) {
    const { random, layout, board, isWall, isClear } = randomBoard(seed);
    const clear = CELLS.filter((cell) => isClear(indexOf(cell)));
    const seen = CELLS.map((eye) =>
      board.visibleCells(eye, Infinity, { opaque: [SMOKE] }).map(indexOf),
    );
    for (const [one, other] of clear.flatMap((cell) => clear.map((to) => [cell, to].map(indexOf))))
      assert.equal(seen[one].includes(other), seen[other].includes(one), `seed ${seed}`);

    const isLit = (way) =>
      way.every((index, step) => isClear(index) && !isWall(way[step - 1], index));
    for (const eye of [0, 1, 2].map(() => random.pick(clear))) {
      const lit = clear.filter((cell) =>
        [-1e-7, 1e-7].some((nudge) => isLit(line(layout, eye, cell, nudge))),
      );
      assert.deepEqual(seen[indexOf(eye)].filter(isClear), lit.map(indexOf), `seed ${seed}`);
      const near = seen[indexOf(eye)].filter(
        (index) => stepsBetween(layout, eye, CELLS[index]) <= 3,
      );
      assert.deepEqual(board.visibleCells(eye, 3.9, { opaque: [SMOKE] }).map(indexOf), near);
    }
  }
});

test('a ring of walls shows whole, and hides all beyond it', () => {
  for (const layout of LAYOUTS) {
    const [board, eye] = [new HexGrid({ ...SIZE, layout }), { x: 5, z: 5 }];
    const within = (steps) => CELLS.filter((cell) => stepsBetween(layout, eye, cell) <= steps);
    board.setTerrain({ blocked: CELLS.map((cell) => stepsBetween(layout, eye, cell) === 3) });
    assert.deepEqual(board.visibleCells(eye, 9), within(3));
    assert.deepEqual(board.visibleCells({ x: -1, z: 0 }, 9), []);
    board.setEdges(touching(layout, eye).map((to) => ({ from: eye, to, blocked: true })));
    assert.deepEqual(board.visibleCells(eye, 9), [eye]);
  }
});

test('within and lineOfSight end a route at the cheapest cell that will do', () => {
  for (let seed = 0; seed < 60; seed++) {
    const { random, layout, board, blocked } = randomBoard(seed);
    const [start, goal] = [
      random.pick(CELLS.filter((_, index) => !blocked[index])),
      random.pick(CELLS),
    ];
    const options = { within: random.pick([1, 2.5, 4]), lineOfSight: random.chance(0.5) };
    const seen = board.visibleCells(goal, Infinity).map(indexOf);
    const willDo = (cell) =>
      stepsBetween(layout, cell, goal) <= options.within &&
      (!options.lineOfSight || seen.includes(indexOf(cell)));
    const cheapest = board.cellsWithin(start, Infinity).find(willDo);
    const route = board.findPath(start, goal, options);
    assert.equal(route.cost, cheapest?.cost ?? null, `seed ${seed}`);
    assert.equal(board.isReachable(start, goal, options), cheapest !== undefined);
    assert.ok(cheapest === undefined || willDo(route.cells.at(-1)));
  }
});

test('sight from very many goals is refused', () => {
  const board = new HexGrid({ width: 1000, height: 1000, layout: 'odd-r' });
  const options = { within: 600, lineOfSight: true };
  assertRefused(
    () => board.findPathToAny(CELLS[0], CELLS, options),
    'LIMIT_REACHED',
    /smaller within/,
  );
});

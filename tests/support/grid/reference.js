// The oracle: a plain Dijkstra over plain arrays. It shares no code with the package.
//
// A map is { width, height, diagonal, cellSize, blocked, costs }, with the arrays row by row. It may have
// closedSides, links and a diagonalCost; and from an agent, its size and the indices of its stops.

import assert from 'node:assert/strict';
import TinyQueue from 'tinyqueue';

export const POLICIES = ['never', 'no-cut', 'always'];

export function indexOf(map, { x, z }) {
  return z * map.width + x;
}

export function cellAt(map, index) {
  return { x: index % map.width, z: Math.floor(index / map.width) };
}

export function isInside(map, { x, z }) {
  return x >= 0 && z >= 0 && x < map.width && z < map.height;
}

export function isOpen(map, cell) {
  return isInside(map, cell) && !map.blocked[indexOf(map, cell)];
}

const SIDE_BITS = { '1,0': 1, '0,1': 2, '-1,0': 4, '0,-1': 8 };

export function sideBit(from, to) {
  return SIDE_BITS[`${to.x - from.x},${to.z - from.z}`];
}

export function isClosed(map, from, to) {
  return isInside(map, from) && (map.closedSides?.[indexOf(map, from)] & sideBit(from, to)) !== 0;
}

export function squareOf({ x, z }, size) {
  return Array.from({ length: size ** 2 }, (_, index) => ({
    x: x + (index % size),
    z: z + Math.floor(index / size),
  }));
}

/** Whether a side between two cells of an agent's square is closed, either way. */
export function isDivided(map, cell, size) {
  const square = squareOf(cell, size);
  return square.some((one) =>
    square.some((other) => sideBit(one, other) && isClosed(map, one, other)),
  );
}

/** Whether the sides let an agent make a straight step, whichever cells are blocked. */
function canSlide(map, from, to) {
  const { size = 1, closedSides } = map;
  if (!closedSides) return true;
  return size === 1
    ? !isClosed(map, from, to)
    : !isDivided(map, from, size) && !isDivided(map, to, size);
}

/** The cost of a step to a neighbour, or Infinity if the map has no such step. */
export function walkingCost(map, from, to) {
  const across = Math.abs(to.x - from.x);
  const along = Math.abs(to.z - from.z);
  if (Math.max(across, along) !== 1 || !isOpen(map, to)) return Infinity;
  if (map.stops?.has(indexOf(map, from))) return Infinity;
  const straight = map.costs[indexOf(map, to)] * map.cellSize;
  if (across + along === 1) return canSlide(map, from, to) ? straight : Infinity;
  const beside = [
    { x: from.x, z: to.z },
    { x: to.x, z: from.z },
  ];
  const isWay = (via) => canSlide(map, from, via) && canSlide(map, via, to);
  const allowed =
    map.diagonal === 'always'
      ? beside.some(isWay)
      : map.diagonal === 'no-cut' && beside.every((via) => isOpen(map, via) && isWay(via));
  return allowed ? straight * (map.diagonalCost ?? Math.SQRT2) : Infinity;
}

/** The links that can be taken from a cell, each turned so that it leads away. */
export function linksFrom(map, cell) {
  if (!map.links?.length || map.stops?.has(indexOf(map, cell))) return [];
  const isHere = ({ x, z }) => x === cell.x && z === cell.z;
  const back = map.links.filter(({ to, twoWay }) => twoWay && isHere(to));
  return [
    ...map.links.filter(({ from }) => isHere(from)),
    ...back.map((link) => ({ ...link, from: link.to, to: link.from })),
  ].filter(({ to }) => isOpen(map, to));
}

/** The cost of the cheapest step or link between two cells, or Infinity. */
export function stepCost(map, from, to) {
  let least = walkingCost(map, from, to);
  for (const link of linksFrom(map, from))
    if (link.to.x === to.x && link.to.z === to.z) least = Math.min(least, link.cost);
  return least;
}

export function cellsAround({ x, z }) {
  return [-1, 0, 1].flatMap((along) =>
    [-1, 0, 1].map((across) => ({ x: x + across, z: z + along })),
  );
}

/** The cheapest cost from `start` to every cell. */
export function dijkstra(map, start) {
  const costs = new Float64Array(map.width * map.height).fill(Infinity);
  if (!isOpen(map, start)) return costs;
  costs[indexOf(map, start)] = 0;
  const queue = new TinyQueue([{ cell: start, cost: 0 }], (left, right) => left.cost - right.cost);
  while (queue.length > 0) {
    const { cell, cost } = queue.pop();
    if (cost > costs[indexOf(map, cell)]) continue;
    const offer = (next, step) => {
      if (step === Infinity || cost + step >= costs[indexOf(map, next)]) return;
      costs[indexOf(map, next)] = cost + step;
      queue.push({ cell: next, cost: cost + step });
    };
    for (let z = cell.z - 1; z <= cell.z + 1; z++)
      for (let x = cell.x - 1; x <= cell.x + 1; x++)
        offer({ x, z }, walkingCost(map, cell, { x, z }));
    for (const link of linksFrom(map, cell)) offer(link.to, link.cost);
  }
  return costs;
}

export function assertClose(actual, expected, message = '', tolerance = 1e-9) {
  const close =
    actual === expected || Math.abs(actual - expected) <= tolerance * Math.min(actual, expected);
  assert.ok(close, `expected ${expected}, got ${actual} ${message}`);
}

/** Asserts that `cells` is a legal chain between these ends, and returns its cost. */
export function chainCost(map, cells, start, goal) {
  assert.deepEqual([cells[0], cells.at(-1)], [start, goal]);
  let cost = 0;
  for (let index = 1; index < cells.length; index++) {
    cost += stepCost(map, cells[index - 1], cells[index]);
  }
  assert.ok(cost < Infinity, 'the route takes an illegal step');
  return cost;
}

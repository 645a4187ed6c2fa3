// Maps as plain arrays, and the grids that hold them.

import { indexOf, POLICIES } from './reference.js';

export function openMap(width, height, settings = {}) {
  const blocked = new Uint8Array(width * height);
  const costs = new Float64Array(width * height).fill(1);
  return { width, height, diagonal: 'no-cut', cellSize: 1, blocked, costs, ...settings };
}

/** Scatters walls over a share of the cells, and gives each cell one of `weights`. */
export function scatteredMap(random, { width, height, walls, weights = [1], ...settings }) {
  const map = openMap(width, height, settings);
  for (let index = 0; index < width * height; index++) {
    map.blocked[index] = random.chance(walls) ? 1 : 0;
    map.costs[index] = random.pick(weights);
  }
  return map;
}

export function randomCell(random, map) {
  return { x: random.below(map.width), z: random.below(map.height) };
}

export function toGrid(Wayfinder, map) {
  const { width, height, diagonal, diagonalCost, cellSize, origin } = map;
  const { blocked, costs, areas, closedSides, links = [] } = map;
  const grid = new Wayfinder({ width, height, diagonal, diagonalCost, cellSize, origin });
  grid.setTerrain({ blocked, costs, areas, closedSides });
  for (const link of links) link.id = grid.addLink(link);
  return grid;
}

const WEIGHT_SETS = [[1], [1], [2.5], [1, 2, 3, 4, 5, 6, 7, 8], [1, 1, 1, 1, 1000], [1.1, 2.7]];

export function randomMap(random, settings = {}) {
  const weights = random.pick(WEIGHT_SETS);
  return scatteredMap(random, {
    width: random.between(1, 30),
    height: random.between(1, 30),
    diagonal: random.pick(POLICIES),
    cellSize: random.pick([1, 1.35, 0.001, 1000]),
    walls: random.pick([0, 0.05, 0.2, 0.35, 0.5]),
    weights,
    ...settings,
  });
}

/** Makes the same small edit to a map and to its grid. */
export function editAtRandom(random, map, grid) {
  const cell = randomCell(random, map);
  const index = indexOf(map, cell);
  if (random.chance(0.85)) map.blocked[index] ^= 1;
  else map.costs[index] = random.chance(0.5) ? map.costs[0] : 1 + 9 * random.fraction();
  grid.setCell(cell, { blocked: map.blocked[index] === 1, cost: map.costs[index] });
}

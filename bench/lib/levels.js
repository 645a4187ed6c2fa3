// The maps and queries that the benchmarks run on.

import { openMap, randomCell, scatteredMap } from '../../tests/support/grid/maps.js';
import { readMovingAi } from '../../tests/support/grid/moving-ai.js';
import { dijkstra, indexOf } from '../../tests/support/grid/reference.js';
import { seeded } from '../../tests/support/random.js';

/**
 * @typedef {ReturnType<typeof openMap>} PlainMap
 * @typedef {{ x: number, z: number }} Cell
 * @typedef {{ start: Cell, goal: Cell, length: number }} Query
 * @typedef {{ name: string, map: PlainMap, queries: Query[] }} Level
 */

const QUERIES_PER_MAP = 40;

/**
 * Pairs of random cells that are connected, each with its cheapest cost.
 * @param {PlainMap} map
 * @param {number} count
 * @returns {Query[]}
 */
function randomQueries(map, count) {
  const random = seeded(count);
  /** @type {Query[]} */
  const queries = [];
  while (queries.length < count) {
    const start = randomCell(random, map);
    const goal = randomCell(random, map);
    if (map.blocked[indexOf(map, goal)]) continue;
    const length = dijkstra(map, start)[indexOf(map, goal)];
    if (length > 0 && length < Infinity) queries.push({ start, goal, length });
  }
  return queries;
}

/**
 * Square rooms, with a door in each wall that `hasDoor` allows.
 * @param {number} side
 * @param {number} room
 * @param {number} door
 * @param {(column: number, row: number, random: ReturnType<typeof seeded>) => boolean[]} doorsOf
 *   Whether a room opens toward -x and toward -z.
 * @returns {PlainMap}
 */
export function roomMap(side, room, door, doorsOf) {
  const random = seeded(room);
  const map = openMap(side, side);
  for (let top = 0; top < side; top += room) {
    for (let left = 0; left < side; left += room) {
      const [west, north] = doorsOf(left / room, top / room, random);
      const gap = random.between(1, room - door);
      for (let offset = 0; offset < room; offset++) {
        const inGap = offset >= gap && offset < gap + door;
        map.blocked[(top + offset) * side + left] = west && inGap ? 0 : 1;
        map.blocked[top * side + left + offset] = north && inGap ? 0 : 1;
      }
    }
  }
  return map;
}

/** @returns {Level[]} */
function seededLevels() {
  const side = 256;
  const maps = {
    rooms: roomMap(side, 16, 1, (_column, _row, random) => [
      random.chance(0.8),
      random.chance(0.8),
    ]),
    // One way out of each room, so there is exactly one way between any two.
    maze: roomMap(side, 8, 7, (column, row, random) => {
      const west = row === 0 || (column > 0 && random.chance(0.5));
      return [west, !west];
    }),
    scattered: scatteredMap(seeded(1), { width: side, height: side, walls: 0.2 }),
  };
  return Object.entries(maps).map(([name, map]) => ({
    name,
    map,
    queries: randomQueries(map, QUERIES_PER_MAP),
  }));
}

/**
 * Maps without weights: those in a Moving AI folder, or else our own.
 * @param {string | undefined} folder
 * @returns {Level[]}
 */
export function plainLevels(folder) {
  if (folder === undefined) return seededLevels();
  return readMovingAi(folder).map(({ name, map, queries }) => {
    // Scenarios run from short to long, so even spacing samples every length.
    const count = Math.min(QUERIES_PER_MAP, queries.length);
    const pick = (/** @type {number} */ index) =>
      queries[Math.floor(((index + 0.5) * queries.length) / count)];
    return { name, map, queries: Array.from({ length: count }, (_, index) => pick(index)) };
  });
}

/**
 * Weights 1 to 8, and 15% walls.
 * @param {number} width
 * @param {number} height
 * @returns {PlainMap}
 */
export function weightedMap(width, height) {
  const weights = [1, 2, 3, 4, 5, 6, 7, 8];
  return scatteredMap(seeded(width), { width, height, walls: 0.15, weights });
}

/**
 * @param {number} width
 * @param {number} height
 * @param {number} count
 * @returns {Level}
 */
export function weightedLevel(width, height, count) {
  const map = weightedMap(width, height);
  return { name: `${width} × ${height}, weights 1 to 8`, map, queries: randomQueries(map, count) };
}

/**
 * The same map and ends, without diagonal steps.
 * @param {Level} level
 * @returns {Level}
 */
export function withFourNeighbours({ name, map, queries }) {
  const straight = { ...map, diagonal: 'never' };
  const measured = queries.map(({ start, goal }) => ({
    start,
    goal,
    length: dijkstra(straight, start)[indexOf(map, goal)],
  }));
  return { name, map: straight, queries: measured };
}

/**
 * A colony's ground: grass of weight 2, forests of 5 with a trunk in a fifth of their cells, lakes, and
 * roads of 1 between towns.
 * @param {number} side
 * @returns {PlainMap}
 */
export function colonyMap(side) {
  const random = seeded(side);
  const map = openMap(side, side);
  map.costs.fill(2);
  /** @param {number} radius @param {(index: number) => void} paint */
  const paintDisc = (radius, paint) => {
    const centre = randomCell(random, map);
    for (let z = Math.max(0, centre.z - radius); z < Math.min(side, centre.z + radius); z++) {
      for (let x = Math.max(0, centre.x - radius); x < Math.min(side, centre.x + radius); x++) {
        if (Math.hypot(x - centre.x, z - centre.z) < radius) paint(z * side + x);
      }
    }
  };
  for (let forest = 0; forest < side ** 2 / 5000; forest++) {
    paintDisc(random.between(8, 45), (index) => {
      map.costs[index] = 5;
      map.blocked[index] = random.chance(0.2) ? 1 : 0;
    });
  }
  for (let lake = 0; lake < side ** 2 / 40000; lake++)
    paintDisc(random.between(5, 35), (index) => map.blocked.fill(1, index, index + 1));

  const towns = Array.from({ length: Math.ceil(side / 48) }, () => randomCell(random, map));
  for (const [number, town] of towns.entries()) {
    const cell = { ...(towns[random.below(number + 1)] ?? town) };
    while (cell.x !== town.x || cell.z !== town.z) {
      const [across, along] = [town.x - cell.x, town.z - cell.z];
      if (random.below(Math.abs(across) + Math.abs(along)) < Math.abs(across))
        cell.x += Math.sign(across);
      else cell.z += Math.sign(along);
      map.costs[indexOf(map, cell)] = 1;
      map.blocked[indexOf(map, cell)] = 0;
    }
  }
  return map;
}

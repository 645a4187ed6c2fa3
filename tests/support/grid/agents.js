// Random agents, and the oracle's view of them: a map with their options applied cell by cell.

import { randomCell, randomMap } from './maps.js';
import { cellAt, indexOf, isDivided, isInside, squareOf } from './reference.js';

/** The modes that give the cheapest route. */
export const MODES = ['standard', 'fast', 'prepared'];

export function randomMapWithAreas(random, settings = {}) {
  const map = randomMap(random, { walls: random.pick([0, 0.03, 0.15, 0.35]), ...settings });
  const areas = random.pick([[0], [0, 0, 0, 0, 0, 0, 0, 1, 5, 63], [5]]);
  map.areas = Uint8Array.from(map.costs, () => random.pick(areas));
  return map;
}

/** A cell that now and then lies just outside. */
export function strayCell(random, map) {
  return random.chance(0.05) ? { x: random.pick([-1, map.width]), z: 0 } : randomCell(random, map);
}

export function randomAgent(random, map) {
  const options = {};
  if (random.chance(0.4)) {
    options.filter = random.pick([
      { costs: { 1: 3.5, 5: 2 } },
      { exclude: [63] },
      { costs: { 0: 2, 63: 1000 }, exclude: [1, 7] },
      {},
    ]);
  }
  if (random.chance(0.3)) options.agentSize = random.between(1, 3);
  if (random.chance(0.4))
    options.avoid = Array.from({ length: random.below(25) }, () => strayCell(random, map));
  return options;
}

export function applyAgent(map, { filter = {}, agentSize = 1, avoid = [], stopAt = [] }, start) {
  const square = (cell) => squareOf(cell, agentSize);
  const name = ({ x, z }) => `${x},${z}`;
  const [avoided, stopping] = [avoid, stopAt].map((cells) => new Set(cells.map(name)));
  for (const cell of start ? square(start) : []) {
    avoided.delete(name(cell));
    stopping.delete(name(cell));
  }

  const areaOf = (index) => map.areas?.[index] ?? 0;
  const isShut = (cell) => {
    const index = indexOf(map, cell);
    return (
      !isInside(map, cell) ||
      map.blocked[index] ||
      filter.exclude?.includes(areaOf(index)) ||
      avoided.has(name(cell))
    );
  };
  const fits = (cell) =>
    !square(cell).some(isShut) && !(map.closedSides && isDivided(map, cell, agentSize));
  const stops = (index) => square(cellAt(map, index)).some((cell) => stopping.has(name(cell)));
  return {
    ...map,
    size: agentSize,
    stops: new Set(stopping.size > 0 ? [...map.blocked.keys()].filter(stops) : []),
    links: map.links?.filter(({ kind }) => filter.linkKinds?.includes(kind) ?? true),
    blocked: map.blocked.map((_, index) => (fits(cellAt(map, index)) ? 0 : 1)),
    costs: map.costs.map((cost, index) => cost * (filter.costs?.[areaOf(index)] ?? 1)),
  };
}

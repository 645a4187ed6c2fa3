// Random closed sides and links, edits of them, and the oracle for turn costs.

import TinyQueue from 'tinyqueue';
import { seeded } from '../random.js';
import { applyAgent, randomAgent, randomMapWithAreas, strayCell } from './agents.js';
import { Wayfinder } from './library.js';
import { editAtRandom, randomCell, toGrid } from './maps.js';
import {
  dijkstra,
  indexOf,
  isInside,
  isOpen,
  linksFrom,
  sideBit,
  walkingCost,
} from './reference.js';

/** Clockwise from +x. */
export const FACINGS = [
  [1, 0],
  [1, 1],
  [0, 1],
  [-1, 1],
  [-1, 0],
  [-1, -1],
  [0, -1],
  [1, -1],
].map(([x, z]) => ({ x, z }));

function moved(cell, { x, z }) {
  return { x: cell.x + x, z: cell.z + z };
}

/** Closes or opens a random side of a map, and returns that edit unless it would leave the map. */
export function editSide(random, map, { blocked, twoWay }) {
  const from = randomCell(random, map);
  const to = moved(from, FACINGS[2 * random.below(4)]);
  if (!isInside(map, to)) return [];
  for (const [one, other] of [
    [from, to],
    [to, from],
  ].slice(0, twoWay ? 2 : 1)) {
    if (blocked) map.closedSides[indexOf(map, one)] |= sideBit(one, other);
    else map.closedSides[indexOf(map, one)] &= ~sideBit(one, other);
  }
  return [{ from, to, blocked, twoWay }];
}

function randomLinks(random, map, count, isOneWay) {
  return Array.from({ length: count }, () => {
    const ends = map.links?.flatMap(({ from, to }) => [from, to]) ?? [];
    const from =
      ends.length > 0 && random.chance(0.4) ? random.pick(ends) : randomCell(random, map);
    const near = moved(from, { x: random.between(-2, 2), z: random.between(-2, 2) });
    const to = random.chance(0.3) ? near : randomCell(random, map);
    const cost = random.pick([0, 0, 0.3, 1, 7.5, 60]) * map.cellSize;
    return {
      from,
      to,
      cost,
      twoWay: !(isOneWay && random.chance(0.5)),
      kind: random.pick([0, 0, 1, 63]),
    };
  }).filter(({ from, to }) => isInside(map, to) && indexOf(map, from) !== indexOf(map, to));
}

/**
 * Like `trials`, on grids that have some of the rules between cells. `settings(random)` may fix parts of
 * the map, and `links` lists how many it may begin with.
 */
export function ruleTrials(
  { count, rounds = 6, settings = () => ({}), links = [0, 1, 6, 40] },
  check,
) {
  for (let seed = 0; seed < count; seed++) {
    const random = seeded(seed);
    const map = randomMapWithAreas(random, settings(random));
    const isOneWay = random.chance(0.7);
    const sideEdit = (blocked) =>
      editSide(random, map, { blocked, twoWay: !(isOneWay && random.chance(0.5)) });
    map.diagonalCost = random.pick([undefined, undefined, 1, 1.5, 2]);
    map.closedSides = new Uint8Array(map.blocked.length);
    const share = random.pick([0, 0.02, 0.1, 0.6]);
    for (let side = 0; side < share * map.blocked.length; side++) sideEdit(true);
    map.links = [];
    for (let left = random.pick(links); left > 0; left--)
      map.links.push(...randomLinks(random, map, 1, isOneWay));
    const grid = toGrid(Wayfinder, map);
    const memory = {};

    for (let round = 0; round < rounds; round++) {
      if (random.chance(0.5)) editAtRandom(random, map, grid);
      if (random.chance(0.5)) grid.setEdges([true, false, false, true].flatMap(sideEdit));
      for (const link of randomLinks(random, map, random.pick([0, 0, 1, 3]), isOneWay))
        map.links.push({ ...link, id: grid.addLink(link) });
      while (map.links.length > 0 && random.chance(0.4))
        grid.removeLink(map.links.splice(random.below(map.links.length), 1)[0].id);

      const agent = randomAgent(random, map);
      if (random.chance(0.2))
        agent.filter = { ...agent.filter, linkKinds: random.pick([[], [0], [1, 63]]) };
      if (random.chance(0.3)) {
        agent.stopAt = Array.from({ length: random.below(30) }, () => strayCell(random, map));
        agent.stopAt.push(...map.links.slice(0, random.below(3)).map(({ from }) => from));
      }
      const [start, goal] = [randomCell(random, map), randomCell(random, map)];
      const seen = applyAgent(map, agent, start);
      try {
        check({
          random,
          map,
          grid,
          agent,
          start,
          goal,
          seen,
          memory,
          costs: dijkstra(seen, start),
        });
      } catch (error) {
        throw new Error(`seed ${seed}, round ${round}: ${JSON.stringify({ start, goal, agent })}`, {
          cause: error,
        });
      }
    }
  }
}

export function turnsBetween(one, other) {
  if (one === undefined) return 0;
  const eighths = Math.abs(FACINGS.indexOf(one) - FACINGS.indexOf(other));
  return Math.min(eighths, 8 - eighths);
}

/** The cheapest cost from `start` to every cell, with turns counted. `facing` is one of `FACINGS`. */
export function dijkstraWithTurns(map, start, { turnCost, facing }) {
  const costs = new Float64Array(map.blocked.length).fill(Infinity);
  const done = new Set();
  const queue = new TinyQueue(
    isOpen(map, start) ? [{ cell: start, facing, cost: 0 }] : [],
    (left, right) => left.cost - right.cost,
  );
  while (queue.length > 0) {
    const { cell, facing, cost } = queue.pop();
    const [index, state] = [indexOf(map, cell), FACINGS.indexOf(facing) + 1];
    if (done.has(9 * index + state)) continue;
    done.add(9 * index + state);
    costs[index] = Math.min(costs[index], cost);
    for (const next of FACINGS) {
      const step =
        walkingCost(map, cell, moved(cell, next)) + turnCost * turnsBetween(facing, next);
      if (step < Infinity) queue.push({ cell: moved(cell, next), facing: next, cost: cost + step });
    }
    for (const link of linksFrom(map, cell))
      queue.push({ cell: link.to, facing, cost: cost + link.cost });
  }
  return costs;
}

/** What a route costs by the links that it names, and by walking its other steps. */
export function costAsTold(map, { cells, links = [] }, { turnCost = 0, facing } = {}) {
  let total = 0;
  for (let index = 0; index + 1 < cells.length; index++) {
    const [from, to] = [cells[index], cells[index + 1]];
    const told = links.find((link) => link.index === index);
    if (told) {
      const isIt = (link) =>
        link.id === told.id &&
        link.kind === told.kind &&
        indexOf(map, link.to) === indexOf(map, to);
      total += linksFrom(map, from).find(isIt)?.cost ?? Infinity;
    } else {
      const next = FACINGS.find(({ x, z }) => x === to.x - from.x && z === to.z - from.z);
      total += walkingCost(map, from, to) + turnCost * turnsBetween(facing, next);
      facing = next;
    }
  }
  return total;
}

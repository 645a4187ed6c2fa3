// A random map of every kind, each beside a plain model of it that shares no code with the package.
//
// A world has the `map`, and knows its places by index: `size()`, `place(index)`, `index(place)`.
// `isOpen(index, filter)` and `steps(index, filter, isOpen)` say where an agent may go, `distance(one, other)`
// what "nearest" goes by, and `edit()` makes one random change to both the map and the model.

import TinyQueue from 'tinyqueue';
import { POLICIES } from '../grid/reference.js';
import { importEntry } from '../package/consumer.js';
import { numberOf, openWorld } from '../planet/reference.js';
import { cellsOf, gapBetween, HexGrid, LAYOUTS, stepsBetween, touching } from './hexes.js';

const { Wayfinder } = await importEntry();
const { Graph } = await importEntry('/graph');
const { Planet } = await importEntry('/planet');

const list = (length, make) => Array.from({ length }, (_, index) => make(index));
const factorOf = (filter, area) => filter?.costs?.[area] ?? 1;
const excludes = (filter, area) => filter?.exclude?.includes(area) === true;

/** `around(index)` lists `{ to, length, sides }`, where `sides` are cells that must be open too. */
function cellWorld(random, map, cells, indexOf, around) {
  const walls = random.pick([0, 0.15, 0.3, 0.45]);
  const weight = random.pick([
    () => 1,
    () => random.between(1, 4),
    () => 1 + 9 * random.fraction(),
    () => random.pick([1, 1, 1000]),
  ]);
  const terrain = {
    blocked: cells.map(() => random.chance(walls)),
    costs: cells.map(weight),
    areas: cells.map(() => random.pick([0, 0, 0, 0, 1, 2, 63])),
  };
  map.setTerrain(terrain);
  return {
    map,
    hasCells: true,
    size: () => cells.length,
    place: (index) => cells[index],
    index: indexOf,
    isOpen: (index, filter) => !terrain.blocked[index] && !excludes(filter, terrain.areas[index]),
    steps: (index, filter, isOpen) =>
      around(index)
        .filter(({ to, sides = [] }) => isOpen(to) && sides.every(isOpen))
        .map(({ to, length }) => ({
          to,
          cost: length * terrain.costs[to] * factorOf(filter, terrain.areas[to]),
        })),
    within: (...parameters) =>
      map.cellsWithin(...parameters).map((cell) => [indexOf(cell), cell.cost]),
    edit() {
      const index = random.below(cells.length);
      const patch = { blocked: random.chance(0.4), cost: weight(), area: random.below(3) };
      map.setCell(cells[index], patch);
      terrain.blocked[index] = patch.blocked;
      terrain.costs[index] = patch.cost;
      terrain.areas[index] = patch.area;
    },
  };
}

/** A grid or a hex board, on which sides may be closed. `neighbours` lists cells, inside or not. */
function boardWorld(random, Class, config, neighbours, longest) {
  const [width, height] = [random.between(1, longest), random.between(1, longest)];
  const cellSize = random.pick([1, 1, 0.1, 37]);
  const map = new Class({ width, height, cellSize, ...config });
  const cells = cellsOf({ width, height });
  const indexOf = ({ x, z }) => z * width + x;
  const isInside = ({ x, z }) => x >= 0 && z >= 0 && x < width && z < height;
  const beside = cells.map((cell) => neighbours(cell).filter(isInside).map(indexOf));
  const closed = new Set();
  const world = cellWorld(random, map, cells, indexOf, (index) =>
    beside[index]
      .filter((to) => !closed.has(`${index},${to}`))
      .map((to) => ({ to, length: cellSize })),
  );

  const oneWays = random.pick([0, 0.5]);
  function editSide() {
    const from = random.below(cells.length);
    if (beside[from].length === 0) return;
    const [to, blocked, twoWay] = [
      random.pick(beside[from]),
      random.chance(0.8),
      !random.chance(oneWays),
    ];
    map.setEdges([{ from: cells[from], to: cells[to], blocked, twoWay }]);
    for (const key of [`${from},${to}`, `${to},${from}`].slice(0, twoWay ? 2 : 1))
      closed[blocked ? 'add' : 'delete'](key);
  }
  const hasSides = random.chance(0.5);
  if (hasSides) for (let count = cells.length / 3; count > 0; count--) editSide();
  return { ...world, edit: () => (hasSides && random.chance(0.4) ? editSide() : world.edit()) };
}

function gridWorld(random, longest) {
  const neighbours = ({ x, z }) => [
    { x: x + 1, z },
    { x, z: z + 1 },
    { x: x - 1, z },
    { x, z: z - 1 },
  ];
  const world = boardWorld(random, Wayfinder, { diagonal: 'never' }, neighbours, longest);
  const distance = (one, other) => {
    const [from, to] = [world.place(one), world.place(other)];
    return (from.x - to.x) ** 2 + (from.z - to.z) ** 2;
  };
  return { ...world, distance };
}

function hexWorld(random, longest) {
  const layout = random.pick(LAYOUTS);
  const world = boardWorld(random, HexGrid, { layout }, (cell) => touching(layout, cell), longest);
  const distance = (one, other) => {
    const ends = [world.place(one), world.place(other)];
    const { x, z } = gapBetween(layout, ...ends);
    return 1e5 * stepsBetween(layout, ...ends) + Math.round(x * x + z * z);
  };
  return { ...world, layout, distance };
}

function planetWorld(random, longest) {
  const config = {
    faceSize: random.between(1, Math.ceil(longest / 3)),
    radius: random.pick([1, 0.001, 6371]),
    diagonal: random.pick(POLICIES),
  };
  const model = openWorld(config.faceSize);
  const distance = (one, other) =>
    Math.hypot(
      ...model.centres[one].map((coordinate, axis) => coordinate - model.centres[other][axis]),
    );
  const around = model.touching.map((others, index) =>
    others
      .filter(({ sides }) => sides.length === 0 || config.diagonal !== 'never')
      .map(({ to, sides }) => ({
        to,
        length: config.radius * distance(index, to),
        sides: config.diagonal === 'no-cut' ? sides : [],
      })),
  );
  const indexOf = (cell) => numberOf(model, cell);
  const world = cellWorld(
    random,
    new Planet(config),
    model.cells,
    indexOf,
    (index) => around[index],
  );
  return { ...world, distance };
}

/** With loops, parallel edges, nodes in one spot, free edges and teleports. Removed ones are `null`. */
function graphWorld(random, longest) {
  const spread = random.pick([3, 100]);
  const newPoint = () => ({ x: random.below(spread), y: random.below(2), z: random.below(spread) });
  const points = list(random.between(2, longest ** 2 / 3), newPoint);
  const squared = (one, other) =>
    ['x', 'y', 'z'].reduce((sum, axis) => sum + (one[axis] - other[axis]) ** 2, 0);
  const distance = (one, other) => squared(points[one], points[other]);
  const present = () => points.flatMap((point, id) => (point === null ? [] : [id]));
  const [oneWays, cheap] = [random.pick([0, 0.3, 1]), random.pick([0, 0.02, 0.3])];
  const newCost = (length) =>
    random.chance(cheap) ? random.pick([0, 1e-20, 0.5]) : length * random.pick([1, 1, 1.5, 4]);
  function newEdge(nodes) {
    const from = random.pick(nodes);
    const near = list(12, () => random.pick(nodes)).sort(
      (one, other) => distance(from, one) - distance(from, other),
    );
    const to = random.chance(0.1) ? near.at(-1) : near[0];
    const cost = newCost(Math.sqrt(distance(from, to)));
    return {
      from,
      to,
      cost,
      twoWay: !random.chance(oneWays),
      kind: random.pick([0, 0, 0, 1, 2, 63]),
      blocked: random.chance(0.05),
    };
  }
  const nodes = present();
  const edges = list(Math.round(points.length * random.pick([0.7, 1.5, 3])), () => newEdge(nodes));
  const map = Graph.from({ positions: points.flatMap(({ x, y, z }) => [x, y, z]), edges });

  const anyEdge = () => random.pick(edges.flatMap((edge, id) => (edge === null ? [] : [id])));
  function editOnce(edit) {
    const [choice, id] = [random.below(7), anyEdge()];
    if (choice === 0) {
      points.push(newPoint());
      edit.addNode(points.at(-1));
    } else if (choice === 1 && present().length > 2) {
      const node = random.pick(present());
      edit.removeNode(node);
      points[node] = null;
      for (const [id, edge] of edges.entries())
        if (edge?.from === node || edge?.to === node) edges[id] = null;
    } else if (choice < 4 || id === undefined) {
      edges.push(newEdge(present()));
      edit.addEdge(edges.at(-1));
    } else if (choice === 4) {
      edit.removeEdge(id);
      edges[id] = null;
    } else {
      const patch = choice === 5 ? { blocked: !edges[id].blocked } : { cost: newCost(spread) };
      edit.setEdge(id, patch);
      edges[id] = { ...edges[id], ...patch };
    }
  }
  let incident;
  const edgesAt = (node) => {
    if (incident === undefined) {
      incident = points.map(() => []);
      for (const [id, edge] of edges.entries())
        for (const end of new Set(edge === null ? [] : [edge.from, edge.to]))
          incident[end].push(id);
    }
    return incident[node];
  };
  return {
    map,
    points,
    edges,
    edgesAt,
    distance,
    size: () => points.length,
    place: Number,
    index: Number,
    isRemoved: (node) => points[node] === null,
    isOpen: (node) => points[node] !== null,
    steps: (node, filter, isOpen) =>
      edgesAt(node).flatMap((edge) => {
        const { from, to, cost, twoWay, kind, blocked } = edges[edge];
        const other = from === node ? to : from;
        const leads =
          (from === node || twoWay) && !blocked && !excludes(filter, kind) && isOpen(other);
        return leads ? [{ to: other, edge, cost: cost * factorOf(filter, kind) }] : [];
      }),
    within: (...parameters) => map.nodesWithin(...parameters).map(({ node, cost }) => [node, cost]),
    edit() {
      incident = undefined;
      map.commit((edit) => {
        for (let count = random.between(1, 3); count > 0; count--) editOnce(edit);
      });
    },
  };
}

export const WORLDS = {
  'a grid': gridWorld,
  'a hex board': hexWorld,
  'a planet': planetWorld,
  'a graph': graphWorld,
};

/** The index of any place that a query may name as an end. */
export function anyIndex(random, world) {
  const index = random.below(world.size());
  return world.isRemoved?.(index) ? anyIndex(random, world) : index;
}

/** Random agent options, and the model's view of an agent that has them and stands at `start`. */
export function anyAgent(random, world, start) {
  const some = () =>
    random.chance(0.25) ? list(1 + (world.size() >> 4), () => random.below(world.size())) : [];
  const [avoid, stopAt] = [some(), some()];
  const filter = random.pick([
    undefined,
    undefined,
    { exclude: [1] },
    { costs: { 0: 3, 1: 2, 2: 2, 63: 7.5 } },
    { costs: { 2: 9 }, exclude: [63] },
  ]);
  const [avoided, stops] = [avoid, stopAt].map(
    (indices) => new Set(indices.filter((index) => index !== start)),
  );
  const isOpen = (index) => world.isOpen(index, filter) && !avoided.has(index);
  return {
    options: { filter, avoid: avoid.map(world.place), stopAt: stopAt.map(world.place) },
    isOpen,
    steps: (index) =>
      isOpen(index) && !stops.has(index) ? world.steps(index, filter, isOpen) : [],
  };
}

/** A plain Dijkstra from `[index, cost]` pairs. */
export function dijkstra(size, steps, sources) {
  const costs = new Array(size).fill(Infinity);
  const queue = new TinyQueue([...sources], (left, right) => left[1] - right[1]);
  while (queue.length > 0) {
    const [index, cost] = queue.pop();
    if (costs[index] < Infinity) continue;
    costs[index] = cost;
    for (const step of steps(index)) queue.push([step.to, cost + step.cost]);
  }
  return costs;
}

/** The same steps, each turned round. */
export function reversed(size, steps) {
  const entering = list(size, () => []);
  for (let from = 0; from < size; from++)
    for (const { to, cost } of steps(from)) entering[to].push({ to: from, cost });
  return (index) => entering[index];
}

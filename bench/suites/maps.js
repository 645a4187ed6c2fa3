// Hex boards and planets beside our own grid, and graphs beside ngraph.path.

import assert from 'node:assert/strict';
import { Wayfinder } from '@cranberry-forge/wayfinder';
import { Graph } from '@cranberry-forge/wayfinder/graph';
import { HexGrid } from '@cranberry-forge/wayfinder/hex';
import { Planet } from '@cranberry-forge/wayfinder/planet';
import createGraph from 'ngraph.graph';
import ngraph from 'ngraph.path';
import { roadNetwork } from '../../tests/support/maps/roads.js';
import { seeded } from '../../tests/support/random.js';
import { median, race, timeOnce } from '../lib/measure.js';
import { duration, ratio, row, table } from '../lib/report.js';

/** @typedef {ReturnType<typeof seeded>} Random */

/** @type {Record<string, (random: Random) => number>} */
const WEIGHTS = {
  'Whole weights, 1 to 8': (random) => random.between(1, 8),
  'Any weights, 1 to 8': (random) => 1 + 7 * random.fraction(),
  'A tenth at weight 5': (random) => (random.chance(0.1) ? 5 : 1),
};

/**
 * @param {number} length
 * @param {(random: Random) => number} weight
 */
function terrainOf(length, weight) {
  const random = seeded(1);
  return {
    blocked: Uint8Array.from({ length }, () => Number(random.chance(0.15))),
    costs: Float64Array.from({ length }, () => weight(random)),
  };
}

function hexes() {
  table("Hex `findPath` on 256², 15% blocked, beside `'standard'` on squares", [
    'Ground',
    'Hexes',
    'Squares',
    'Faster by',
  ]);
  const size = { width: 256, height: 256 };
  for (const [name, weight] of Object.entries(WEIGHTS)) {
    const maps = [new HexGrid({ ...size, layout: 'odd-r' }), new Wayfinder(size)];
    for (const map of maps) map.setTerrain(terrainOf(map.size, weight));
    const random = seeded(2);
    const anyCell = () => ({ x: random.below(256), z: random.below(256) });
    const trips = Array.from({ length: 120 }, () => [anyCell(), anyCell()]).filter((trip) =>
      maps.every((map) => map.isReachable(...trip)),
    );
    const times = race(
      maps.map((map) => ({ run: (trip) => map.findPath(...trip) })),
      trips,
    );
    row(name, ...times.map(duration), ratio(times[1] / times[0], { least: 1 }));
  }
}

/**
 * Its A* and NBA*, with the heuristic that ours has. Each is exact.
 * @param {ReturnType<typeof roadNetwork>} roads
 */
function peersOn({ positions, edges }) {
  const graph = createGraph();
  for (let node = 0; node < positions.length / 3; node++)
    graph.addNode(node, { x: positions[3 * node], z: positions[3 * node + 2] });
  for (const { from, to, cost, twoWay } of edges) {
    graph.addLink(from, to, cost);
    if (twoWay) graph.addLink(to, from, cost);
  }
  const options = {
    oriented: true,
    distance: (_from, _to, link) => link.data,
    heuristic({ data: one }, { data: other }) {
      const x = one.x - other.x;
      const z = one.z - other.z;
      return Math.sqrt(x * x + z * z);
    },
  };
  /** Its paths run from the goal back to the start. */
  const costOf = (path) =>
    path
      .slice(1)
      .reduce((sum, node, index) => sum + graph.getLink(node.id, path[index].id).data, 0);
  return { finders: [ngraph.aStar(graph, options), ngraph.nba(graph, options)], costOf };
}

function graphs() {
  table('Graph `findPath` on a road network, beside `ngraph.path`', [
    'Nodes',
    'Costs',
    'Wayfinder',
    'Its A*',
    'Its NBA*',
    'Faster by',
  ]);
  for (const [count, least] of [
    [250_000, 8],
    [500, 3],
  ]) {
    for (const isTimed of [false, true]) {
      const random = seeded(3);
      const roads = roadNetwork(random, count, isTimed);
      const [graph, { finders, costOf }] = [Graph.from(roads), peersOn(roads)];
      const anyNode = () => random.below(graph.nodeCount);
      const trips = Array.from({ length: count > 500 ? 16 : 200 }, () => [
        anyNode(),
        anyNode(),
      ]).filter((trip) => graph.isReachable(...trip));
      const peers = finders.map((finder) => ({
        run: (trip) => finder.find(...trip),
        check: (path, trip) =>
          assert.ok(Math.abs(costOf(path) - graph.findPath(...trip).cost) < 1e-6),
      }));
      const [ours, ...theirs] = race([{ run: (trip) => graph.findPath(...trip) }, ...peers], trips);
      row(
        count.toLocaleString('en'),
        isTimed ? 'Times' : 'Lengths',
        ...[ours, ...theirs].map(duration),
        ratio(Math.min(...theirs) / ours, { least }),
      );
    }
  }
}

function planetFields() {
  table("A planet's flow field, beside a grid's of as many cells", [
    'Cells',
    'Ground',
    'Planet',
    'Grid',
    'Speed',
  ]);
  for (const faceSize of [128, 400]) {
    for (const [name, weight] of [['One weight', () => 1], Object.entries(WEIGHTS)[0]]) {
      const maps = [
        new Planet({ faceSize }),
        new Wayfinder({ width: 2 * faceSize, height: 3 * faceSize }),
      ];
      const times = race(
        maps.map((map) => {
          map.setTerrain(terrainOf(map.size, weight));
          const goals = [map.nearestOpen({ face: 0, x: faceSize / 2, z: faceSize / 2 })];
          return {
            run: () => map.flowField(goals),
            check: ({ costs }) => assert.ok(costs.filter(Number.isFinite).length > 0.8 * map.size),
          };
        }),
        [undefined],
      );
      row(
        maps[0].size.toLocaleString('en'),
        name,
        ...times.map(duration),
        ratio(times[1] / times[0], { least: 0.5 }),
      );
    }
  }
}

/** @param {number} count */
function graphWork(count) {
  const random = seeded(4);
  const roads = roadNetwork(random, count);
  const graph = Graph.from(roads);
  const anyEdge = () => random.below(roads.edges.length);
  const anyPoint = () => graph.getNode(random.below(count / 2));
  const field = graph.flowField([0], { live: true });
  const setBlocked = (id, blocked) => graph.commit((edit) => edit.setEdge(id, { blocked }));
  const hub = (edit) => {
    const node = edit.addNode(anyPoint());
    for (let to = 0; to < count / 10; to++) edit.addEdge({ from: node, to });
    return node;
  };
  const repeated = (work) => () =>
    median(Array.from({ length: 301 }, () => timeOnce(work).microseconds));
  const once = (work) => () => median(Array.from({ length: 5 }, () => timeOnce(work).microseconds));
  return {
    '`Graph.from`': once(() => Graph.from(roads).dispose()),
    'Save and load': once(() => Graph.fromBytes(graph.toBytes()).dispose()),
    'Close a road, go round it, and open it': repeated(() => {
      const id = anyEdge();
      setBlocked(id, true);
      graph.findPath(roads.edges[id].from, roads.edges[id].to);
      setBlocked(id, false);
    }),
    'Close a road, `islandAt`, and open it': repeated(() => {
      const id = anyEdge();
      setBlocked(id, true);
      graph.islandAt(0);
      setBlocked(id, false);
    }),
    'Close a road, and update a live field': repeated(() => {
      setBlocked(anyEdge(), true);
      field.update();
    }),
    'Add a node and an edge, and `nearest`': repeated(() => {
      const point = anyPoint();
      graph.commit((edit) => edit.addEdge({ from: graph.nearest(point), to: edit.addNode(point) }));
    }),
    'Add and remove a node with edges to a tenth of all': once(() => {
      let node;
      graph.commit((edit) => {
        node = hub(edit);
      });
      graph.commit((edit) => edit.removeNode(node));
    }),
  };
}

function graphGrowth() {
  table('Building and editing a graph, by the median', [
    'Work',
    '25,000 nodes',
    '250,000 nodes',
    'Growth',
  ]);
  const sizes = [25_000, 25_000, 250_000].map(graphWork);
  for (const name of Object.keys(sizes[0])) {
    // The first is a warm-up.
    const [, small, large] = sizes.map((work) => work[name]());
    row(name, duration(small), duration(large), ratio(large / small));
  }
}

export default function maps() {
  hexes();
  planetFields();
  graphGrowth();
  graphs();
}

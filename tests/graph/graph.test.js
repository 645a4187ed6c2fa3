// What only a graph has. Its queries are checked in tests/maps.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { roadNetwork } from '../support/maps/roads.js';
import { assertDamageRefused, fixture, forged } from '../support/maps/saves.js';
import { assertRefused, importEntry } from '../support/package/consumer.js';
import { seeded } from '../support/random.js';

const { Graph } = await importEntry('/graph');

const POSITIONS = [0, 0, 0, 3, 4, 0, 3, 4, 12];
const EDGES = [
  { from: 0, to: 1 },
  { from: 1, to: 2, twoWay: true, kind: 5 },
];
const small = () => Graph.from({ positions: POSITIONS, edges: EDGES });
const ORIGIN = { x: 0, y: 0, z: 0 };

test('an edge costs its length and leads one way, unless it says otherwise', () => {
  const graph = small();
  assert.deepEqual(graph.findPath(0, 2), {
    status: 'found',
    nodes: [0, 1, 2],
    edges: [0, 1],
    points: [ORIGIN, { x: 3, y: 4, z: 0 }, { x: 3, y: 4, z: 12 }],
    cost: 17,
    visited: 3,
    revision: 0,
  });
  assert.deepEqual([graph.findPath(2, 1).edges, graph.findPath(1, 0).status], [[1], 'unreachable']);
  assert.deepEqual(graph.getEdge(0), {
    from: 0,
    to: 1,
    cost: 5,
    twoWay: false,
    kind: 0,
    blocked: false,
  });
});

test('bad data is refused by name', () => {
  for (const [edge, message] of [
    [
      { from: 0, to: 3 },
      /^edges\[2\]: to is 3, but there is no such node\. Their ids are 0 to 2\.$/,
    ],
    [{ from: -1, to: 0 }, /^edges\[2\]: from is -1/],
    [{ from: 0.5, to: 0 }, /from is 0\.5/],
    [{ from: '0', to: 1 }, /^edges\[2\]: from must be a number/],
    [{ from: 0 }, /^edges\[2\]: to must be a number/],
    [{ from: 0, to: 1, cost: -1 }, /^edges\[2\]: cost must be a number from 0 to 1e120, but is -1/],
    [{ from: 0, to: 1, cost: Infinity }, /cost must be/],
    [{ from: 0, to: 1, cost: NaN }, /cost must be/],
    [{ from: 0, to: 1, kind: 64 }, /kind must be/],
    [{ from: 0, to: 1, twoWay: 1 }, /twoWay must be true or false/],
    [{ from: 0, to: 1, weight: 2 }, /unknown field "weight"/],
    [[0, 1], /^edges\[2\]: edge must be/],
  ])
    assertRefused(
      () => Graph.from({ positions: POSITIONS, edges: [...EDGES, edge] }),
      'INVALID_INPUT',
      message,
    );
  for (const [positions, message] of [
    [[0, 0], /positions/],
    [[0, 0, 0, 0, NaN, 0], /^Node 1: position/],
    [[ORIGIN, ORIGIN, ORIGIN], /positions\[0\]/],
  ])
    assertRefused(() => Graph.from({ positions, edges: [] }), 'INVALID_INPUT', message);
});

test('an unknown or removed node is refused by name', () => {
  const graph = small();
  assertRefused(() => graph.findPath(0, 9), 'INVALID_INPUT', /^to is 9, but there is no such node/);
  assertRefused(() => graph.flowField([0, 9]), 'INVALID_INPUT', /^goals\[1\]: node is 9/);
  assertRefused(() => new Graph().islandAt(0), 'INVALID_INPUT', /the graph has no nodes/);
  graph.commit((edit) => edit.removeNode(1));
  assertRefused(
    () => graph.findPath(1, 0),
    'INVALID_INPUT',
    /^from is 1, but that node has been removed/,
  );
  assert.equal(graph.findPathToAny(0, [1, 0], { avoid: [1] }).cost, 0);
});

test('too many nodes or edges are refused before any is read', () => {
  const huge = (length) =>
    new Proxy([], { get: (_, key) => (key === 'length' ? length : assert.fail()) });
  assertRefused(
    () => Graph.from({ positions: new Uint8Array(3 * 2 ** 23 + 3), edges: [] }),
    'LIMIT_REACHED',
    /8388608 nodes/,
  );
  assertRefused(
    () => Graph.from({ positions: [], edges: huge(2 ** 24 + 1) }),
    'LIMIT_REACHED',
    /16777216 edges/,
  );
});

test('a commit keeps ids, and shows all of its edits or none', () => {
  const graph = small();
  const before = graph.toBytes();
  const edits = (edit) => {
    edit.removeNode(0);
    assert.equal(edit.addNode(ORIGIN), 3);
    assert.equal(edit.addEdge({ from: 3, to: 2 }), 2);
    edit.setEdge(1, { cost: 1 });
    assert.deepEqual(graph.toBytes(), before);
  };
  for (const [last, message] of [
    [(edit) => edit.addEdge({ from: 0, to: 1 }), /^from is 0, but that node has been removed/],
    [(edit) => edit.setEdge(0, { blocked: true }), /that edge has been removed/],
    [(edit) => edit.removeEdge(3), /no such edge/],
    [(edit) => edit.setEdge(1, { cost: -2 }), /cost must be/],
    [(edit) => edit.setEdge(1, {}), /at least one/],
    [(edit) => edit.addNode({ x: 0, z: 0 }), /point\.y/],
    [() => graph.commit(() => {}), /already under way/],
    [async () => {}, /must not be async/],
  ]) {
    const both = (edit) => edits(edit) ?? last(edit);
    assertRefused(() => graph.commit(both), 'INVALID_INPUT', message);
    assert.deepEqual(graph.toBytes(), before);
  }
  assert.equal(graph.commit(edits), 1);
  assert.deepEqual([graph.getNode(0), graph.getEdge(0), graph.edgesAt(2)], [null, null, [1, 2]]);
  assert.deepEqual([graph.nodeCount, graph.edgeCount, graph.findPath(3, 1).cost], [4, 3, 14]);
  assert.equal(
    graph.commit((edit) => edit.setEdge(1, { cost: 1, blocked: false })),
    1,
  );
});

test('the nearest node is that of a scan, between edits', () => {
  for (const spread of [4, 1000]) {
    const random = seeded(spread);
    const anyPoint = () => ({
      x: random.below(spread),
      y: random.below(3),
      z: random.below(spread),
    });
    const [graph, points] = [new Graph(), []];
    assert.equal(graph.nearest(ORIGIN), null);
    for (let round = 0; round < 300; round++) {
      graph.commit((edit) => {
        for (let count = random.pick([1, 1, 20]); count > 0; count--) {
          const point = anyPoint();
          points[edit.addNode(point)] = point;
        }
        const gone = random.below(points.length - 1);
        if (points.length === 1 || points[gone] === null) return;
        edit.removeNode(gone);
        points[gone] = null;
      });
      const { x, y, z } = anyPoint();
      const gaps = points.map((at) =>
        at === null ? Infinity : (at.x - x) ** 2 + (at.y - y) ** 2 + (at.z - z) ** 2,
      );
      assert.equal(graph.nearest({ x, y, z }), gaps.indexOf(Math.min(...gaps)));
    }
  }
});

test('teleports are never missed, and a few leave the search its sense of direction', () => {
  const random = seeded(1);
  const graph = Graph.from(roadNetwork(random, 5000));
  const anyNode = () => random.below(graph.nodeCount);
  for (const count of [1, 7, 100]) {
    graph.commit((edit) => {
      for (let made = 0; made < count; made++)
        edit.addEdge({
          from: anyNode(),
          to: anyNode(),
          cost: made % 2,
          twoWay: random.chance(0.5),
        });
    });
    const expanded = { aimed: 0, blind: 0 };
    for (let trip = 0; trip < 30; trip++) {
      const [from, to] = [anyNode(), anyNode()];
      const [route, range] = [graph.findPath(from, to), graph.nodesWithin(from, Infinity)];
      const rank = range.findIndex(({ node }) => node === to);
      if (rank < 0) continue;
      assert.ok(Math.abs(route.cost - range[rank].cost) < 1e-9);
      expanded.aimed += route.visited;
      expanded.blind += rank;
    }
    assert.ok(count > 16 || expanded.aimed < 0.6 * expanded.blind, JSON.stringify(expanded));
  }
});

test('the version 1 bytes open whole, and are written back', () => {
  const bytes = fixture('graph-v1.bin');
  const graph = Graph.fromBytes(bytes);
  assert.deepEqual([graph.revision, graph.nodeCount, graph.edgeCount], [1, 4, 3]);
  assert.deepEqual(
    [0, 1, 2, 3].map((id) => graph.getNode(id)),
    [null, { x: 3, y: 4, z: 0 }, { x: 3, y: 4, z: 12 }, { x: -0.1, y: 0, z: 0 }],
  );
  assert.deepEqual(
    [0, 1, 2].map((id) => graph.getEdge(id)),
    [
      null,
      { from: 1, to: 2, cost: 12, twoWay: true, kind: 5, blocked: false },
      { from: 3, to: 2, cost: 0.25, twoWay: false, kind: 63, blocked: true },
    ],
  );
  assert.deepEqual(Buffer.from(graph.toBytes()), bytes);
});

test('a save that is damaged, or whose edges lead nowhere, is refused', () => {
  assertDamageRefused(Graph, 'graph-v1.bin');
  const firstEdge = 29 + 3 * 24;
  for (const [change, code, message] of [
    [(save) => save.writeUInt32LE(0, firstEdge), 'INVALID_INPUT', /edges\[1\]: from is 0.*removed/],
    [(save) => save.writeDoubleLE(-1, firstEdge + 8), 'INVALID_INPUT', /cost must be/],
    [(save) => save.writeUInt32LE(2 ** 23, 20), 'INVALID_INPUT', /damaged/],
    [(save) => save.writeUInt32LE(2 ** 31, 24), 'LIMIT_REACHED', /edges/],
  ])
    assertRefused(() => Graph.fromBytes(forged('graph-v1.bin', change)), code, message);
});

// Valid calls of /graph.

import { importEntry } from '../../package/consumer.js';
import { withinCommit } from '../outcomes.js';
import { mapScene, queryCalls, resultSubjects, savedBy } from './queries.js';

const entry = await importEntry('/graph');
export const { Graph } = entry;

const point = () => ({ x: 1, y: 2, z: 3 });
const edge = (from, to) => ({ from, to, cost: 2, twoWay: true, kind: to % 3, blocked: false });

/** A square lattice. */
export function lattice(side) {
  const nodes = Array.from({ length: side * side }, (_, node) => node);
  const onward = (node) => [
    node % side < side - 1 && node + 1,
    node + side < side ** 2 && node + side,
  ];
  return {
    positions: nodes.flatMap((node) => [node % side, 0, Math.floor(node / side)]),
    edges: nodes.flatMap((from) => onward(from).flatMap((to) => (to ? [edge(from, to)] : []))),
  };
}

export const makeGraph = (side) => Graph.from(lattice(side));

const KIND = {
  name: 'graph',
  make: makeGraph,
  edit: (graph) => graph.commit((edit) => edit.setEdge(0, { cost: 7 })),
  close: (graph) => graph.commit((edit) => edit.addEdge(edge(1, edit.addNode(point())))),
  places: (side) => [0, side * side - 2, 4],
  own: [() => ({ filter: { costs: { 1: 2 } } })],
  within: 'nodesWithin',
  fieldReads: ['costAt', 'next', 'nextEdge'],
};

export const GRAPH_SUBJECTS = {
  '/graph': {
    scene: () => ({ target: entry }),
    calls: { 'new Graph': ({ side }) => [lattice(side)] },
  },
  Graph: {
    scene: () => ({ target: Graph }),
    calls: { from: ({ side }) => [lattice(side)], fromBytes: savedBy(KIND) },
  },
  'a waypoint graph': {
    scene: (side) => mapScene(KIND, side),
    properties: ['nodeCount', 'edgeCount', 'revision'],
    calls: {
      ...queryCalls(KIND),
      getNode: () => [1],
      getEdge: () => [1],
      edgesAt: () => [1],
      nearest: () => [point()],
      commit: ({ side }) => [
        (edit) => {
          const hub = edit.addNode(point());
          for (let to = 0; to < side * side; to += 2) edit.addEdge(edge(hub, to));
          edit.setEdge(3, { blocked: true });
          edit.removeEdge(5);
          edit.removeNode(9);
        },
      ],
    },
  },
  "a graph commit's edit": {
    scene(side) {
      const scene = mapScene(KIND, side);
      return { ...scene, withTarget: (action) => withinCommit(scene.target, action) };
    },
    calls: {
      addNode: () => [point()],
      removeNode: () => [1],
      addEdge: () => [edge(0, 9)],
      removeEdge: () => [1],
      setEdge: () => [1, { cost: 3, blocked: true }],
    },
  },
  ...resultSubjects(KIND),
};

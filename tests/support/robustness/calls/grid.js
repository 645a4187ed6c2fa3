// Valid calls of the main entry.

import { library, Wayfinder } from '../../grid/library.js';
import { readOnce } from '../outcomes.js';
import { crowdCalls } from './crowd.js';

const MODES = ['standard', 'fast', 'prepared', 'hierarchical', 'auto'];

const corner = (side) => ({ x: side - 2, z: side - 2 });
const start = () => ({ x: 0, z: 0 });
const toAndFro = (length) => Array.from({ length }, (_, index) => ({ x: index % 2, z: 0 }));

function configuration(side) {
  const size = { width: side, height: side };
  return { ...size, cellSize: 1, origin: { x: 0, z: 0 }, diagonal: 'no-cut', defaultCost: 1 };
}

/** Posts in rows, with a few weights and areas between them. */
function terrain(side, shift = 0) {
  const indices = Array.from({ length: side * side }, (_, index) => index);
  const isPost = (index) => (index % side) % 4 === 3 && Math.floor(index / side) % 8 === 2;
  return {
    blocked: indices.map(isPost),
    costs: Float64Array.from(indices, (index) => ((index + shift) % 5 === 0 ? 2 : 1)),
    areas: Uint8Array.from(indices, (index) => (index + shift) % 3),
  };
}

export function makeGrid(side, shift = 0) {
  const grid = new Wayfinder(configuration(side));
  grid.setTerrain(terrain(side, shift));
  return grid;
}

const fromOtherGrid = (side, read) => readOnce(makeGrid(side, 1), read);

function agent() {
  return { filter: { costs: { 1: 2 }, exclude: [9] }, agentSize: 2, avoid: [{ x: 4, z: 0 }] };
}

function search(side) {
  return { ...agent(), mode: 'standard', maxVisited: side * side, partial: true };
}

function goalRange() {
  return { mode: 'auto', within: 1.5, goalSize: { width: 2, height: 1 }, lineOfSight: true };
}

const ledge = (x, z) => ({ from: { x, z }, to: { x: x + 1, z }, blocked: true, twoWay: false });
const stair = (side) => ({
  from: { x: 1, z: 4 },
  to: { x: side - 3, z: side - 4 },
  cost: 2,
  twoWay: true,
  kind: 1,
});

function makeGridWithRules(side) {
  const grid = new Wayfinder({ ...configuration(side), diagonalCost: 1.5 });
  grid.setTerrain({
    ...terrain(side),
    closedSides: terrain(side).blocked.map((isPost) => 5 * isPost),
  });
  grid.addLink(stair(side));
  return grid;
}

function rules() {
  return { filter: { linkKinds: [1] }, stopAt: [{ x: 2, z: 0 }] };
}

function gridScene(side, make = makeGrid) {
  const grid = make(side);
  return {
    target: grid,
    state: () => grid.toBytes(),
    edit: () => grid.setCell({ x: 1, z: 1 }, { cost: 7 }),
    dispose: () => grid.dispose(),
  };
}

const inEachMode = (parameters) => MODES.map((mode) => (scene) => parameters(mode, scene));

const CROWD = crowdCalls(
  (side) => gridScene(side, makeGridWithRules),
  (side) => [stair(side).from, stair(side).to].map(({ x, z }) => ({ x: x + 0.5, z: z + 0.5 })),
);

export const GRID_SUBJECTS = {
  'the main entry': {
    scene: () => ({ target: library }),
    calls: {
      'new Wayfinder': ({ side }) => [configuration(side)],
      'new WayfinderError': () => ['STALE', 'A message.'],
    },
  },
  Wayfinder: {
    scene: () => ({ target: Wayfinder }),
    calls: {
      fromSnapshot: ({ side }) => [fromOtherGrid(side, (grid) => grid.snapshot())],
      fromBytes: ({ side }) => [fromOtherGrid(side, (grid) => grid.toBytes())],
    },
  },
  'a grid': {
    scene: (side) => gridScene(side),
    properties: ['config', 'size', 'revision'],
    calls: {
      getCell: () => [start()],
      getArea: () => [start()],
      setCell: () => [start(), { blocked: true, cost: 3, area: 4 }],
      setCells: ({ side }) => [
        Array.from({ length: (side * side) / 16 }, (_, index) => ({
          x: index % side,
          z: Math.floor(index / side),
          blocked: index % 2 === 1,
          cost: 3 + index / side ** 2,
          area: 4,
        })),
      ],
      setTerrain: ({ side }) => [terrain(side, 1)],
      setEdges: ({ side }) => [Array.from({ length: side }, (_, z) => ledge(1, z))],
      getClosedSides: () => [start()],
      addLink: ({ side }) => [stair(side)],
      visibleCells: ({ side }) => [start(), side, { opaque: [9] }],
      terrain: () => [],
      worldToCell: () => [start()],
      cellToWorld: () => [start(), 2],
      findPath: [
        ({ side }) => [
          start(),
          corner(side),
          { ...search(side), y: 1, smooth: true, radius: 0.25 },
        ],
        ({ side }) => [start(), corner(side), goalRange()],
        ...inEachMode((mode, { side }) => [start(), corner(side), { mode }]),
      ],
      findWorldPath: ({ side }) => [
        { x: 0.5, z: 0.5 },
        corner(side),
        { smooth: true, exactEnds: true },
      ],
      findPathToAny: ({ side }) => [start(), [corner(side), { x: side - 2, z: 4 }], search(side)],
      findPaths: ({ side }) => [Int32Array.of(0, 0, side - 2, 4, 1, 0, 4, side - 2), search(side)],
      beginPath: [
        ({ side }) => [start(), corner(side), search(side)],
        ({ side }) => [start(), corner(side), { mode: 'hierarchical' }],
      ],
      checkRoute: [
        ({ side }) => [{ cells: toAndFro(side) }, { ...agent(), from: 1 }],
        () => [{ cells: toAndFro(100) }, { from: 1 }],
      ],
      prepare: [
        ...inEachMode((mode) => [{ mode, filter: agent().filter, agentSize: 2 }]),
        () => [{ mode: 'auto', maxMs: 60_000 }],
      ],
      isReachable: [
        ({ side }) => [start(), corner(side)],
        ({ side }) => [start(), corner(side), agent()],
      ],
      islandAt: () => [start()],
      cellsWithin: ({ side }) => [start(), side, agent()],
      flowField: [
        ({ side }) => [[start(), corner(side)], agent()],
        ({ side }) => [[start(), corner(side)], { goalCosts: [-3, 2], maxCost: side, live: false }],
        ({ side }) => [[start(), corner(side)], { ...agent(), live: true }],
      ],
      nearestOpen: ({ side }) => [
        { x: 3, z: 2 },
        { ...agent(), maxDistance: side, reachableFrom: start() },
      ],
      raycast: ({ side }) => [{ x: 1.5, z: 1.5 }, corner(side), agent()],
      crowd: CROWD.crowd,
      snapshot: () => [],
      restore: ({ side }) => [fromOtherGrid(side, (grid) => grid.snapshot())],
      toBytes: () => [],
      dispose: () => [],
    },
  },
  'a grid with rules': {
    scene: (side) => gridScene(side, makeGridWithRules),
    calls: {
      addLink: ({ side }) => [stair(side)],
      removeLink: () => [2],
      links: () => [],
      findPath: [
        ...['standard', 'prepared', 'auto'].map((mode) => ({ side }) => [
          start(),
          corner(side),
          { ...rules(), mode, smooth: true },
        ]),
        ({ side }) => [
          start(),
          corner(side),
          { turnCost: 1, facing: { x: 0, z: 1 }, agentSize: 2 },
        ],
      ],
      cellsWithin: ({ side }) => [start(), side, { ...rules(), turnCost: 1 }],
      flowField: ({ side }) => [[corner(side)], rules()],
      snapshot: () => [],
      restore: ({ side }) => [readOnce(makeGridWithRules(side), (grid) => grid.snapshot())],
      toBytes: () => [],
    },
  },
  ...Object.fromEntries(
    MODES.map((mode) => [`a ${mode} grid search`, searchSubject(() => ({ mode }))]),
  ),
  "an agent's grid search": searchSubject(search),
  'a grid crowd': CROWD.subject,
  'a flow field': {
    scene(side) {
      const scene = gridScene(side);
      const field = scene.target.flowField([corner(side)]);
      return { ...scene, target: field, state: () => [...field.costs] };
    },
    properties: ['costs', 'revision'],
    calls: { costAt: () => [start()], next: () => [start()] },
  },
  'a live flow field': {
    scene(side) {
      const scene = gridScene(side);
      const field = scene.target.flowField([corner(side)], { live: true });
      scene.target.setCell({ x: side >> 1, z: side >> 1 }, { blocked: true });
      const dispose = () => {
        field.dispose();
        scene.dispose();
      };
      return { ...scene, target: field, state: () => [...field.costs], dispose };
    },
    properties: ['costs', 'revision'],
    calls: { costAt: () => [start()], next: () => [start()], update: () => [], dispose: () => [] },
  },
};

function searchSubject(options) {
  return {
    scene(side) {
      const scene = gridScene(side);
      const sliced = scene.target.beginPath(start(), corner(side), options(side));
      sliced.step(1);
      return {
        ...scene,
        target: sliced,
        state: () => [scene.state(), sliced.finish()],
        dispose() {
          sliced.dispose();
          scene.dispose();
        },
      };
    },
    calls: { step: ({ side }) => [side * side], finish: () => [], dispose: () => [] },
  };
}

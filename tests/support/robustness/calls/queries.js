// Valid calls of the queries that hex boards, graphs and planets share.
//
// A kind of map gives a way to `make(side)` one and to `edit` it, three open places on it as
// `[start, goal, other] = places(side)`, and the `own` search options that it alone has.

import { readOnce } from '../outcomes.js';

const FILTER = () => ({ costs: { 1: 2 }, exclude: [9] });

export function mapScene({ make, edit }, side) {
  const map = make(side);
  return {
    target: map,
    state: () => map.toBytes(),
    edit: () => edit(map),
    dispose: () => map.dispose(),
  };
}

/** The arguments that `write` makes from the places, with a fresh agent. */
function withPlaces(kind, write) {
  return ({ side }) => {
    const [start, goal, other] = kind.places(side);
    const agent = { filter: FILTER(), avoid: [other], stopAt: [structuredClone(goal)] };
    const search = { ...agent, maxVisited: side * side, partial: true };
    return write({ start, goal, other: structuredClone(other), agent, search, side });
  };
}

export function queryCalls(kind) {
  const from = (write) => withPlaces(kind, write);
  const searches = [
    from(({ start, goal, search }) => [start, goal, search]),
    ...kind.own.map((own) => from(({ start, goal }) => [start, goal, own()])),
  ];
  return {
    findPath: searches,
    findPathToAny: from(({ start, goal, other, search }) => [start, [goal, other], search]),
    beginPath: searches,
    isReachable: [
      from(({ start, goal }) => [start, goal]),
      from(({ start, goal, agent }) => [start, goal, agent]),
    ],
    islandAt: from(({ start }) => [start]),
    [kind.within]: from(({ start, side, agent }) => [start, 4 * side, agent]),
    flowField: [
      from(({ start, goal, agent }) => [[start, goal], agent]),
      from(({ start, goal, side }) => [[start, goal], { goalCosts: [-3, 2], maxCost: side }]),
      from(({ start, goal, agent }) => [[start, goal], { ...agent, live: true }]),
    ],
    toBytes: () => [],
    dispose: () => [],
  };
}

/** Those that maps of cells add. */
export function cellCalls(kind) {
  const from = (write) => withPlaces(kind, write);
  const onStart = from(({ start }) => [start]);
  return {
    getCell: onStart,
    getArea: onStart,
    neighbors: onStart,
    setCell: from(({ start }) => [start, { blocked: true, cost: 3, area: 4 }]),
    terrain: () => [],
    cellToWorld: from(({ start }) => [start, 2]),
    findPaths: from(({ start, goal, search }) => [
      Int32Array.from([start, goal, start, start].flatMap(Object.values)),
      search,
    ]),
    nearestOpen: from(({ start, other, agent, side }) => [
      other,
      { ...agent, maxDistance: side, reachableFrom: start },
    ]),
  };
}

/** The subjects for a kind's save, searches and flow fields. */
export function resultSubjects(kind) {
  /** `make` gives something that the map made, and how to read its state. */
  const sceneOf = (make) => (side) => {
    const scene = mapScene(kind, side);
    const { target, state } = make(scene, kind.places(side));
    const dispose = () => {
      target.dispose?.();
      scene.dispose();
    };
    return { ...scene, target, state, dispose };
  };
  const search = (own) => ({
    scene: sceneOf((scene, [start, goal]) => {
      const target = scene.target.beginPath(start, goal, own());
      target.step(1);
      return { target, state: () => [scene.state(), target.finish()] };
    }),
    calls: { step: ({ side }) => [2 * side * side], finish: () => [], dispose: () => [] },
  });
  const onStart = withPlaces(kind, ({ start }) => [start]);
  const reads = Object.fromEntries(kind.fieldReads.map((member) => [member, onStart]));
  const field = (live) => ({
    scene: sceneOf((scene, [, goal]) => {
      const target = scene.target.flowField([goal], { live });
      if (live) kind.close(scene.target);
      return { target, state: () => [...target.costs] };
    }),
    properties: ['costs', 'revision'],
    calls: live ? { ...reads, update: () => [], dispose: () => [] } : reads,
  });
  return {
    ...Object.fromEntries(
      kind.own.map((own, index) => [`${kind.name} search ${index + 1}`, search(own)]),
    ),
    [`a ${kind.name} flow field`]: field(false),
    [`a live ${kind.name} flow field`]: field(true),
  };
}

export function savedBy(kind) {
  return ({ side }) => [readOnce(kind.make(side), (map) => map.toBytes())];
}

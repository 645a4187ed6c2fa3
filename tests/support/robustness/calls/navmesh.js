// Valid calls of /navmesh.

import { readOnce, withinCommit } from '../outcomes.js';
import { CORRIDOR_SUBJECTS, STEER_CALLS } from './corridor.js';
import { crowdCalls } from './crowd.js';
import {
  barrel,
  crate,
  detailedFloor,
  entry,
  everywhere,
  far,
  floor,
  link,
  makeMesh,
  meshScene,
  NavMesh,
  near,
  pathOn,
  query,
  tileSide,
  triangles,
  wedge,
} from './navmesh-scene.js';

export { floor, makeMesh, NavMesh, steer } from './navmesh-scene.js';

function gridSource(side) {
  const cells = Array.from({ length: side * side }, (_, index) => index);
  const terrain = { blocked: cells.map((index) => index % 37 === 5), areas: cells.map(() => 1) };
  return {
    config: { width: side, height: side, cellSize: 1, origin: { x: 0, z: 0 } },
    terrain: () => terrain,
  };
}

function searchSubject(mode) {
  return {
    scene(side) {
      const scene = meshScene(side);
      const sliced = scene.mesh.beginPath(near(), far(side), { mode });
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

function editScene(side) {
  const scene = meshScene(side);
  const { mesh } = scene;
  return {
    ...scene,
    withTarget: (action) => withinCommit(mesh, action),
    // The save would differ by the revision.
    state: () => ({
      polygons: mesh.polygonsIn(everywhere()).map((id) => [id, mesh.polygon(id)]),
      path: { ...mesh.findPath(near(), far(side)), revision: 0 },
    }),
  };
}

const between = ({ side }) => [near(), far(side), query()];
const tooFar = ({ side }) => [near(), far(side), { ...query(), maxLength: 1 }];

/** A trip that cannot reach its goal, with the status that its partial path must have. */
const fallingShort = (status, goalFor) =>
  Object.assign(({ side }) => [near(), goalFor(side), { partial: true, drape: true }], { status });
const offTheMesh = fallingShort('off-mesh', (side) => ({ ...far(side), y: 50 }));
const inMissingTile = fallingShort('not-loaded', (side) => ({ ...far(side), z: -5 }));
const hierarchically = ({ side }) => [near(), far(side), { mode: 'hierarchical' }];

const CROWD = crowdCalls(meshScene, () => [link().from, link().to]);

export const NAVMESH_SUBJECTS = {
  '/navmesh': {
    scene: () => ({ target: entry }),
    calls: {
      'new NavMesh': () => [{ tileSize: 4, origin: { x: 0, z: 0 }, maxStep: 0.5 }],
      ...STEER_CALLS,
    },
  },
  NavMesh: {
    scene: () => ({ target: NavMesh }),
    calls: {
      from: [
        ({ side }) => [detailedFloor(tileSide(side)), { weld: 0.001 }],
        ({ side }) => [triangles(tileSide(side))],
      ],
      fromGrid: ({ side }) => [gridSource(side), { y: 1 }],
      fromBytes: ({ side }) => [readOnce(makeMesh(side).mesh, (mesh) => mesh.toBytes())],
    },
  },
  'a mesh': {
    scene: meshScene,
    properties: ['revision'],
    calls: {
      commit: ({ side, polygon }) => [
        (edit) => {
          edit.setArea(polygon, 3);
          edit.setTile(1, 0, floor(tileSide(side), tileSide(side)));
          edit.addLink({ from: near(), to: far(side) });
          edit.addObstacle({ shape: barrel(side / 8), area: 2 });
        },
      ],
      findPath: [between, hierarchically, offTheMesh, inMissingTile],
      findShortestPath: between,
      beginPath: [between, hierarchically, offTheMesh],
      prepare: () => [{ mode: 'hierarchical', filter: query().filter }],
      isReachable: between,
      explain: [tooFar, (scene) => offTheMesh(scene)],
      islandAt: () => [near(), query()],
      links: () => [],
      obstacles: () => [],
      tiles: () => [],
      nearest: () => [near(), query()],
      heightAt: () => [near(), query()],
      raycast: between,
      moveAlongSurface: between,
      nearestWall: ({ side }) => [near(), side, query()],
      walls: ({ side }) => [near(), side, query()],
      polygonsIn: () => [everywhere(), query()],
      polygon: ({ polygon }) => [polygon],
      randomPoint: [
        () => [{ seed: 1 }],
        () => [{ seed: 1, around: near() }],
        ({ side }) => [{ seed: 1, around: near(), radius: side, ...query() }],
      ],
      corridor: (scene) => [pathOn(scene), query()],
      crowd: CROWD.crowd,
      toGeometry: () => [query()],
      toBytes: () => [],
      dispose: () => [],
    },
  },
  'a standard mesh search': searchSubject('standard'),
  'a hierarchical mesh search': searchSubject('hierarchical'),
  "a commit's edit": {
    scene: editScene,
    calls: {
      setTile: ({ side }) => [0, 0, detailedFloor(tileSide(side))],
      removeTile: () => [1, 0],
      setArea: ({ polygon }) => [polygon, 3],
      addLink: ({ side }) => [{ ...link(), to: far(side) }],
      removeLink: ({ linkId }) => [linkId],
      addObstacle: [
        ({ side }) => [{ shape: barrel(side / 8), padding: 0.1, area: 2 }],
        () => [{ shape: wedge(), padding: 0.1 }],
      ],
      moveObstacle: ({ obstacleId }) => [obstacleId, { ...crate(), yaw: 2 }],
      removeObstacle: ({ obstacleId }) => [obstacleId],
    },
  },
  'a mesh crowd': CROWD.subject,
  ...CORRIDOR_SUBJECTS,
};

// Valid calls of /planet.

import { importEntry } from '../../package/consumer.js';
import { cellCalls, mapScene, queryCalls, resultSubjects, savedBy } from './queries.js';

const entry = await importEntry('/planet');
export const { Planet } = entry;
const MODES = ['standard', 'hierarchical'];

const near = () => ({ face: 0, x: 0, z: 0 });
const far = () => ({ face: 1, x: 2, z: 1 });
const configuration = (side) => ({
  faceSize: side / 2,
  radius: 10,
  diagonal: 'no-cut',
  defaultCost: 1,
});

function terrain(side, shift = 0) {
  const indices = Array.from({ length: 6 * (side / 2) ** 2 }, (_, index) => index);
  return {
    blocked: Uint8Array.from(indices, (index) => Number(index % 14 === 11)),
    costs: indices.map((index) => 1 + ((index + shift) % 3)),
    areas: indices.map((index) => (index + shift) % 2),
  };
}

export function makePlanet(side) {
  const planet = new Planet(configuration(side));
  planet.setTerrain(terrain(side));
  return planet;
}

const KIND = {
  name: 'planet',
  make: makePlanet,
  edit: (planet) => planet.setCell({ face: 0, x: 1, z: 0 }, { cost: 7 }),
  close: (planet) => planet.setCell({ face: 2, x: 1, z: 1 }, { blocked: true }),
  places: () => [near(), far(), { face: 3, x: 1, z: 1 }],
  own: MODES.map((mode) => () => ({ mode, altitude: 1, filter: { costs: { 1: 2 } } })),
  within: 'cellsWithin',
  fieldReads: ['costAt', 'next'],
};

export const PLANET_SUBJECTS = {
  '/planet': {
    scene: () => ({ target: entry }),
    calls: { 'new Planet': ({ side }) => [configuration(side)] },
  },
  Planet: { scene: () => ({ target: Planet }), calls: { fromBytes: savedBy(KIND) } },
  'a planet': {
    scene: (side) => mapScene(KIND, side),
    properties: ['config', 'size', 'revision'],
    calls: {
      ...queryCalls(KIND),
      ...cellCalls(KIND),
      setCells: ({ side }) => [
        Array.from({ length: 3 * side }, (_, index) => ({
          face: index % 6,
          x: Math.floor(index / 6),
          z: 1,
          blocked: index % 2 === 1,
          cost: 4 + index / side,
        })),
      ],
      setTerrain: ({ side }) => [terrain(side, 1)],
      worldToCell: () => [{ x: 1, y: 2, z: 3 }],
      prepare: MODES.map((mode) => () => [{ mode, filter: { exclude: [9] } }]),
      faceIslandAt: () => [near()],
      islandGraph: () => [],
    },
  },
  ...resultSubjects(KIND),
};

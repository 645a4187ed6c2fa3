// Valid calls of /hex.

import { importEntry } from '../../package/consumer.js';
import { cellCalls, mapScene, queryCalls, resultSubjects, savedBy } from './queries.js';

const entry = await importEntry('/hex');
export const { HexGrid } = entry;

const start = () => ({ x: 0, z: 0 });
const cliff = (x, z) => ({ from: { x, z }, to: { x: x + 1, z }, blocked: true, twoWay: false });

function configuration(side) {
  const size = { width: side, height: side };
  return { ...size, layout: 'odd-r', cellSize: 1, origin: { x: 0, z: 0 }, defaultCost: 1 };
}

function terrain(side, shift = 0) {
  const indices = Array.from({ length: side * side }, (_, index) => index);
  const isPost = (index) => (index % side) % 4 === 3 && Math.floor(index / side) % 8 === 2;
  return {
    blocked: indices.map(isPost),
    costs: Float64Array.from(indices, (index) => ((index + shift) % 5 === 0 ? 2 : 1)),
    areas: Uint8Array.from(indices, (index) => (index + shift) % 3),
    closedSides: indices.map((index) => 33 * isPost(index)),
  };
}

export function makeBoard(side) {
  const board = new HexGrid(configuration(side));
  board.setTerrain(terrain(side));
  return board;
}

const KIND = {
  name: 'hex',
  make: makeBoard,
  edit: (board) => board.setCell({ x: 1, z: 1 }, { cost: 7 }),
  close: (board) => board.setCell({ x: 4, z: 4 }, { blocked: true }),
  places: (side) => [start(), { x: side - 2, z: side - 2 }, { x: 4, z: 0 }],
  own: [() => ({ y: 1, within: 2, lineOfSight: true })],
  within: 'cellsWithin',
  fieldReads: ['costAt', 'next'],
};

export const HEX_SUBJECTS = {
  '/hex': {
    scene: () => ({ target: entry }),
    calls: { 'new HexGrid': ({ side }) => [configuration(side)] },
  },
  HexGrid: { scene: () => ({ target: HexGrid }), calls: { fromBytes: savedBy(KIND) } },
  'a hex board': {
    scene: (side) => mapScene(KIND, side),
    properties: ['config', 'size', 'revision'],
    calls: {
      ...queryCalls(KIND),
      ...cellCalls(KIND),
      setCells: ({ side }) => [
        Array.from({ length: 2 * side }, (_, index) => ({
          x: index >> 1,
          z: index % 2,
          blocked: index % 3 === 1,
          cost: 3 + index / side,
          area: 4,
        })),
      ],
      setTerrain: ({ side }) => [terrain(side, 1)],
      setEdges: ({ side }) => [Array.from({ length: side }, (_, z) => cliff(1, z))],
      getClosedSides: () => [start()],
      worldToCell: () => [{ x: 1, z: 1 }],
      visibleCells: ({ side }) => [start(), side, { opaque: [9] }],
      distance: () => [start(), { x: 3, z: 5 }],
      toAxial: () => [start()],
      fromAxial: () => [{ q: -1, r: 3 }],
    },
  },
  ...resultSubjects(KIND),
};

// Valid calls of /grid-graph and /tilemap.

import { importEntry } from '../../package/consumer.js';
import { jsonLayer, tag, tmj, tmx, xmlLayer } from '../../tilemap/writers.js';

const graphEntry = await importEntry('/grid-graph');
export const tilemapEntry = await importEntry('/tilemap');
export const { GridGraph } = graphEntry;

const isPost = (col, row) => col % 4 === 3 && row % 4 === 2;
const placing = () => ({ origin: { x: 0, y: 0 }, diagonalMovement: 'always', heuristic: 'octile' });

export function graphOptions(side) {
  return {
    cols: side,
    rows: side,
    tileWidth: 16,
    tileHeight: 8,
    isWalkable: (col, row) => col < side && row < side && !isPost(col, row),
    cost: (col, row) => 1 + ((col + row) % 3),
    ...placing(),
  };
}

function gids(side) {
  const gidAt = (_, index) => Number(isPost(index % side, Math.floor(index / side)));
  return Array.from({ length: side * side }, gidAt);
}

export function shapes() {
  const box = { x: 40, y: 20, width: 20, height: 12 };
  const vertices = () => [
    { x: 0, y: 0 },
    { x: 20, y: 4 },
    { x: 8, y: 12 },
  ];
  return [
    { type: 'rect', ...box, rotation: 0.3 },
    { type: 'ellipse', ...box, rotation: 0.3 },
    { type: 'circle', ...box, radius: 5 },
    { type: 'capsule', ...box, halfHeight: 4, radius: 5, axis: 'x', rotation: 0.3 },
    { type: 'polygon', x: 40, y: 20, vertices: vertices() },
    { type: 'polyline', x: 40, y: 20, vertices: vertices() },
  ];
}

export function frame(side) {
  const place = { orientation: 'orthogonal', startCol: 0, startRow: 0 };
  return { width: side, height: side, tileWidth: 16, tileHeight: 8, ...place };
}

export function tiled(side) {
  return {
    ...frame(side),
    tileLayers: [{ name: 'walls', data: gids(side), width: side, height: side }],
  };
}

export function withTileShapes(side) {
  const tile = {
    id: 0,
    class: 'Post',
    properties: { solid: true },
    shapes: [shapes()[3], shapes()[4]],
    width: 8,
    height: 9,
  };
  const drawing = { offset: { x: 1, y: 2 }, tileRenderSize: 'grid', fillMode: 'stretch' };
  const objects = [{ id: 1, gid: 1, shape: shapes()[0] }];
  return {
    ...tiled(side),
    objectLayers: [{ name: 'things', objects }],
    tilesets: [{ firstGid: 1, ...drawing, tiles: { 0: tile } }],
  };
}

const hexagonal = (side) => ({
  ...frame(side),
  orientation: 'hexagonal',
  staggerAxis: 'x',
  staggerIndex: 'even',
  hexSideLength: 4,
});

function layerOptions() {
  return { layers: ['walls'], blocked: (gid) => gid === 1, cost: (gid) => 1 + gid };
}

const TEMPLATE = tag('template', {}, tag('object', { width: 9, height: 9 }));

export function xmlMap(side, format, objectCount = 1) {
  const size = { width: side, height: side };
  const objects = Array.from({ length: objectCount }, (_, index) =>
    tag('object', { id: index + 1, x: index, y: 2, template: 'crate.tx' }),
  );
  return tmx(
    size,
    xmlLayer({ name: 'walls', ...size, gids: gids(side) }, format),
    tag('objectgroup', { name: 'things' }, objects.join('')),
  );
}

export function jsonMap(side) {
  const size = { width: side, height: side };
  const objects = [{ id: 1, x: 1, y: 2, template: 'crate.tx' }];
  const things = { type: 'objectgroup', name: 'things', objects };
  return tmj(size, jsonLayer({ name: 'walls', ...size, gids: gids(side) }), things);
}

export const resolving = () => ({ resolve: () => TEMPLATE });

export const TILEMAP_SUBJECTS = {
  '/grid-graph': {
    scene: () => ({ target: graphEntry }),
    calls: { 'new GridGraph': ({ side }) => [graphOptions(side)] },
  },
  'a graph': {
    scene: (side) => ({ target: new GridGraph(graphOptions(side)) }),
    properties: ['cols', 'rows', 'tileWidth', 'tileHeight', 'origin'],
    calls: {
      inBounds: () => [1, 2],
      worldToCell: () => [{ x: 20, y: 20 }],
      cellToWorld: () => [1, 2],
      findPath: ({ side }) => [
        { x: 1, y: 1 },
        { x: 16 * side - 1, y: 8 * side - 1 },
      ],
    },
  },
  '/tilemap': {
    scene: () => ({ target: tilemapEntry }),
    calls: {
      parseTiled: [
        ({ side }) => [xmlMap(side), resolving()],
        ({ side }) => [new TextEncoder().encode(jsonMap(side)).buffer, resolving()],
        ({ side }) => [JSON.parse(jsonMap(side)), resolving()],
      ],
      getCollisionShapes: ({ side }) => {
        const objects = [{ id: 1, shape: shapes()[4], missingFile: undefined }];
        return [
          { ...frame(side), objectLayers: [{ name: 'things', objects }] },
          'things',
          { where: () => true },
        ];
      },
      getTileShapes: ({ side }) => [
        withTileShapes(side),
        { layers: ['walls', ({ name }) => name === 'things'] },
      ],
      tileInfo: ({ side }) => [{ tilesets: withTileShapes(side).tilesets }, 1],
      cellToPixel: ({ side }) => [hexagonal(side), { x: 1, z: 2 }],
      pixelToCell: ({ side }) => [
        { ...frame(side), orientation: 'oblique', skewX: 2, skewY: 1 },
        { x: 30, y: 20 },
      ],
      gridFromTilemap: ({ side }) => [tiled(side), { ...layerOptions(), ...placing() }],
      gridFromColliders: shapes().map((_, index) => ({ side }) => [
        frame(side),
        { shapes: [shapes()[index]], touching: 'open', ...placing() },
      ]),
      terrainFromTilemap: ({ side }) => [
        tiled(side),
        {
          ...layerOptions(),
          shapes: [shapes()[0]],
          touching: 'blocked',
          area: () => 2,
          thinWalls: 'edges',
          subdivide: 2,
        },
      ],
    },
  },
};

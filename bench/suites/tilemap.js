// GridGraph beside an A* in JavaScript, and how loading a Tiled map scales.

import assert from 'node:assert/strict';
import { parseTiled, terrainFromTilemap } from '@cranberry-forge/wayfinder/tilemap';
import { seeded } from '../../tests/support/random.js';
import { jsonLayer, tag, tmj, tmx, xmlLayer } from '../../tests/support/tilemap/writers.js';
import { gridGraph } from '../lib/contenders.js';
import { race } from '../lib/measure.js';
import { duration, ratio, row, table } from '../lib/report.js';
import { raceAStar } from './standard.js';

const TILES = Array.from({ length: 19 }, (_, id) => ({
  id,
  properties: [{ name: 'collides', type: 'bool', value: true }],
}));
const XML_TILES = TILES.map(({ id, properties }) =>
  tag('tile', { id }, tag('properties', {}, tag('property', properties[0]))),
);
const XML_TILESET = tag('tileset', { firstgid: 1 }, ...XML_TILES);

/** @type {Record<string, (size: object, layer: { name: string, gids: number[] }) => string>} */
const WRITERS = {
  'TMX, CSV': (size, layer) => tmx(size, XML_TILESET, xmlLayer(layer)),
  'TMX, zlib': (size, layer) =>
    tmx(size, XML_TILESET, xmlLayer(layer, { encoding: 'base64', compression: 'zlib' })),
  JSON: (size, layer) =>
    tmj({ ...size, tilesets: [{ firstgid: 1, tiles: TILES }] }, jsonLayer(layer)),
};

const BY_PROPERTY = { blocked: (_gid, _col, _row, tile) => tile?.properties.collides === true };

/**
 * @param {(typeof WRITERS)[string]} write
 * @param {number} height
 * @returns {import('../lib/measure.js').Contender<number>}
 */
function loading(write, height, rules = {}) {
  const random = seeded(height);
  const gids = Array.from({ length: 1000 * height }, () => random.below(20));
  const source = write({ width: 1000, height }, { name: 'walls', gids });
  return {
    run: () => terrainFromTilemap(parseTiled(source), { layers: ['walls'], ...rules }),
    check: ({ blocked }) =>
      assert.ok(gids.every((gid, index) => blocked[index] === Math.sign(gid))),
  };
}

/** @type {Record<string, (ids: number[]) => object[]>} */
const TILESETS = {
  'One tileset of as many tiles': (ids) => [
    { firstgid: 1, tiles: ids.map((id) => ({ id, type: 'Rock' })) },
  ],
  'As many tilesets': (ids) => ids.map((id) => ({ firstgid: 1 + id })),
};

function tileObjects() {
  table('Parsing tile objects', ['Over', '8,000', '80,000', 'Ratio']);
  for (const [name, tilesetsOf] of Object.entries(TILESETS)) {
    const contenders = [8000, 80_000].map((length) => {
      const ids = Array.from({ length }, (_, id) => id);
      const objects = ids.map((id) => ({ gid: 1 + id }));
      const source = tmj({ tilesets: tilesetsOf(ids) }, { type: 'objectgroup', objects });
      return { run: () => parseTiled(source) };
    });
    const [small, large] = race(contenders, [0]);
    row(name, duration(small), duration(large), ratio(large / small));
  }
}

/** @param {import('../lib/levels.js').Level[]} levels */
export default function tilemap(levels) {
  raceAStar({ subject: '`GridGraph`', contender: gridGraph, least: 3 }, levels);

  table('From a Tiled file to terrain', [
    'Format',
    '100,000 tiles',
    '1,000,000 tiles',
    'By a property',
    'Takes',
  ]);
  for (const [name, write] of Object.entries(WRITERS)) {
    const times = race(
      [loading(write, 100), loading(write, 1000), loading(write, 1000, BY_PROPERTY)],
      [0],
    );
    row(name, ...times.map(duration), ratio(times[2] / times[1], { most: 1.5 }));
  }
  tileObjects();
}

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { importEntry } from '../support/package/consumer.js';

const { parseTiled } = await importEntry('/tilemap');
const folder = join(process.env.WAYFINDER_DATA, 'tiled');

function figuresOf({ startCol, startRow }, { name, data, width }) {
  const figures = { name, tiles: 0, gidSum: 0, colSum: 0, rowSum: 0 };
  data.forEach((gid, index) => {
    if (gid === 0) return;
    figures.tiles++;
    figures.gidSum += gid & 0x0fffffff;
    figures.colSum += startCol + (index % width);
    figures.rowSum += startRow + Math.floor(index / width);
  });
  return figures;
}

for (const [file, expected] of Object.entries(
  JSON.parse(readFileSync(join(folder, 'expected.json'))),
)) {
  test(file, () => {
    const resolve = (path) => readFileSync(join(folder, dirname(file), path));
    const map = parseTiled(readFileSync(join(folder, file)), { resolve });
    assert.deepEqual(
      {
        orientation: map.orientation,
        tileLayers: map.tileLayers.map((layer) => figuresOf(map, layer)),
      },
      expected,
    );
  });
}

// Tiled's own renderer draws maps whose tile is a picture of its collision shape. Our shapes must cover the same pixels.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { importEntry, project } from '../support/package/consumer.js';
import { holds } from '../support/tilemap/regions.js';
import { tag, tmx, xmlLayer } from '../support/tilemap/writers.js';

const { cellToPixel, getCollisionShapes, getTileShapes, parseTiled } =
  await importEntry('/tilemap');

const GRID = { width: 14, height: 14, tilewidth: 64, tileheight: 40 };
const IMAGE = { width: 80, height: 100 };
const CORNERS = [
  { x: 8, y: 12 },
  { x: 70, y: 40 },
  { x: 50, y: 60 },
  { x: 30, y: 95 },
];

const ORIENTATIONS = [
  { orientation: 'orthogonal' },
  { orientation: 'isometric' },
  ...['x', 'y'].flatMap((staggeraxis) =>
    ['odd', 'even'].flatMap((staggerindex) => [
      { orientation: 'staggered', staggeraxis, staggerindex },
      { orientation: 'hexagonal', staggeraxis, staggerindex, hexsidelength: 18 },
    ]),
  ),
];

/** A white shape on black, as a PPM file. */
function picture(vertices) {
  const isLit = (index) =>
    holds(
      { type: 'polygon', x: -0.5, y: -0.5, vertices },
      { x: index % IMAGE.width, y: Math.floor(index / IMAGE.width) },
      0,
    );
  const pixels = Uint8Array.from(
    { length: 3 * IMAGE.width * IMAGE.height },
    (_, index) => 255 * isLit(Math.floor(index / 3)),
  );
  return Buffer.concat([Buffer.from(`P6 ${IMAGE.width} ${IMAGE.height} 255\n`), pixels]);
}

function tileset(attributes = {}) {
  const points = CORNERS.map(({ x, y }) => `${x},${y}`).join(' ');
  return tag(
    'tileset',
    { firstgid: 1, name: 'set', tilewidth: IMAGE.width, tileheight: IMAGE.height, ...attributes },
    tag('tileoffset', { x: 5, y: -7 }),
    tag('image', { source: 'tile.ppm', trans: '000000', ...IMAGE }),
    tag('tile', { id: 0 }, tag('objectgroup', {}, tag('object', {}, tag('polygon', { points })))),
  );
}

/** Compares what Tiled lights with what the shapes cover, at every third pixel. Only pixels near an outline may differ. */
function assertAlike(source, shapesOf, slack = 1.5) {
  const folder = project({ 'map.tmx': source, 'tile.ppm': picture(CORNERS) });
  const env = { ...process.env, QT_QPA_PLATFORM: 'offscreen' };
  execFileSync('tmxrasterizer', ['map.tmx', 'map.ppm'], { cwd: folder, env, stdio: 'pipe' });
  const file = readFileSync(join(folder, 'map.ppm'));
  const [header, width, height] = file.toString('latin1', 0, 20).match(/^P6\s(\d+) (\d+)\s255\s/);

  const map = parseTiled(source);
  const shapes = shapesOf(map);
  const top = cellToPixel(map, { x: 0, z: 0 }).x;
  const toMap = (x, y) => {
    const across = ((x - top) * map.tileHeight) / map.tileWidth;
    return map.orientation === 'isometric' ? { x: y + across, y: y - across } : { x, y };
  };
  const covers = (x, y) => shapes.some((shape) => holds(shape, toMap(x + 0.5, y + 0.5), 0));
  const shifts = [-1, -0.5, 0, 0.5, 1].map((share) => share * slack);
  const around = shifts.flatMap((x) => shifts.map((y) => [x, y]));
  let lit = 0;
  for (let y = 0; y < height; y += 3) {
    for (let x = 0; x < width; x += 3) {
      const isLit = file[header.length + 3 * (y * width + x)] > 20;
      assert.ok(
        isLit === covers(x, y) || around.some((step) => isLit === covers(x + step[0], y + step[1])),
        `at ${x}, ${y}`,
      );
      lit += isLit;
    }
  }
  assert.ok(lit > 200);
}

for (const orientation of ORIENTATIONS) {
  const title = Object.values(orientation).join(' ');
  const header = { ...GRID, ...orientation };

  test(`on a map that is ${title}, placed tiles are flipped, turned and anchored as Tiled draws them`, () => {
    const gids = new Array(GRID.width * GRID.height).fill(0);
    for (let flags = 0; flags < 16; flags++)
      gids[(3 + 3 * (flags >> 2)) * GRID.width + 1 + 3 * (flags % 4)] = 1 + flags * 2 ** 28;
    const layer = xmlLayer({
      width: GRID.width,
      height: GRID.height,
      offsetx: 9,
      offsety: 3,
      gids,
    });
    assertAlike(tmx(header, tileset(), layer), getTileShapes, 2);
  });

  test(`on a map that is ${title}, so are tile objects`, () => {
    const objects = [
      { gid: 1, x: 120, y: 130 },
      { gid: 1 + 2 ** 31, x: 300, y: 150, width: 120, height: 60, rotation: 35 },
      { gid: 1 + 2 ** 30, x: 330, y: 260, width: 60, height: 90, rotation: -100 },
    ];
    const layer = tag(
      'objectgroup',
      { offsetx: 11, offsety: 6 },
      ...objects.map((object) => tag('object', object)),
    );
    for (const objectalignment of ['unspecified', 'right'])
      assertAlike(tmx(header, tileset({ objectalignment }), layer), getTileShapes, 2);
  });
}

// No ellipse is among them, because Tiled 1.8 draws one outside its own box here. They lie apart, because it gives each a shadow.
test('on an isometric map, objects are turned on the screen', () => {
  const box = { width: 130, height: 70, rotation: 40 };
  const objects = [
    tag('object', { x: 100, y: 150, ...box }),
    tag(
      'object',
      { x: 260, y: 460, rotation: 200 },
      tag('polygon', { points: '0,0 90,10 30,120' }),
    ),
  ];
  const layer = tag(
    'objectgroup',
    { name: 'o', color: '#ffffff', offsetx: 30, offsety: 4 },
    ...objects,
  );
  assertAlike(
    tmx({ ...GRID, orientation: 'isometric' }, layer),
    (map) => getCollisionShapes(map, 'o'),
    // Tiled draws a dot on a polygon's first vertex.
    6,
  );
});

test("a tile layer's own x and y shift it as in Tiled", () => {
  const layer = xmlLayer({ x: 3, y: 4, width: 2, height: 1, gids: [0, 1] });
  assertAlike(tmx(GRID, tileset(), layer), getTileShapes);
});

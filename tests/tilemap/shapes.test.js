import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertRefused, importEntry } from '../support/package/consumer.js';
import { seeded } from '../support/random.js';
import { holds } from '../support/tilemap/regions.js';

const { gridFromColliders, terrainFromTilemap } = await importEntry('/tilemap');

const SQUARE = { width: 5, height: 5, tileWidth: 10, tileHeight: 10, tileLayers: [] };

function outline(type, ...numbers) {
  const vertices = numbers.flatMap((x, index) => (index % 2 ? [] : [{ x, y: numbers[index + 1] }]));
  return { type, x: 0, y: 0, vertices };
}

function picture(shape, touching) {
  const { blocked } = terrainFromTilemap(SQUARE, { shapes: [shape], touching });
  return [...blocked]
    .map((flag) => '.#'[flag])
    .join('')
    .match(/.{5}/g)
    .join(' ');
}

function randomShape(random, type) {
  const within = (least, most) => least + (most - least) * random.fraction();
  const place = { type, x: within(-30, 50), y: within(0, 50) };
  if (type.startsWith('poly')) {
    return {
      ...place,
      vertices: Array.from({ length: random.between(2, 7) }, () => ({
        x: within(-40, 40),
        y: within(-40, 40),
      })),
    };
  }
  const box = { ...place, width: within(4, 50), height: within(4, 40) };
  if (type === 'circle') return { ...box, radius: within(1, 25) };
  const turned = { ...box, rotation: random.chance(0.2) ? undefined : within(-7, 7) };
  return type === 'capsule'
    ? { ...turned, radius: within(1, 9), halfHeight: within(0, 20), axis: random.pick(['x', 'y']) }
    : turned;
}

for (const type of ['rect', 'ellipse', 'circle', 'capsule', 'polygon', 'polyline']) {
  test(`a ${type} agrees with dense point sampling`, () => {
    const map = {
      ...SQUARE,
      width: 7,
      height: 6,
      tileWidth: 10,
      tileHeight: 7,
      startCol: -2,
      startRow: 1,
    };
    const shares = Array.from({ length: 21 }, (_, index) => index / 20);
    // No point of a cell is farther than this from a sample.
    const spacing = Math.hypot(10, 7) / 40;
    let count = 0;
    for (let seed = 0; seed < 40; seed++) {
      const shape = randomShape(seeded(seed), type);
      const { blocked } = terrainFromTilemap(map, {
        shapes: [shape],
        touching: seed % 2 ? 'open' : 'blocked',
      });
      blocked.forEach((flag, index) => {
        const samples = shares.flatMap((x) =>
          shares.map((y) => ({
            x: ((index % 7) - 2 + x) * 10,
            y: (Math.floor(index / 7) + 1 + y) * 7,
          })),
        );
        const meets = (points, slack) => points.some((point) => holds(shape, point, slack));
        // A line has no inside, so it is sure to cross a cell only if it passes near the middle.
        const surely = type === 'polyline' ? meets([samples[220]], 3.5) : meets(samples, 0);
        assert.ok(flag ? meets(samples, spacing) : !surely, `seed ${seed}, cell ${index}`);
        count += flag;
      });
    }
    assert.ok(count > 100);
  });
}

test('a grazed edge blocks only if touching does', () => {
  const onTile = { type: 'rect', x: 20, y: 20, width: 10, height: 10 };
  for (const shape of [onTile, { ...onTile, x: 30, rotation: Math.PI / 2 }]) {
    assert.equal(picture(shape, 'blocked'), '..... .###. .###. .###. .....');
    assert.equal(picture(shape, 'open'), '..... ..... ..#.. ..... .....');
  }
  const circle = { ...onTile, type: 'circle', radius: 5 };
  assert.equal(picture(circle, 'blocked'), '..... ..#.. .###. ..#.. .....');
  assert.equal(picture(circle, 'open'), '..... ..... ..#.. ..... .....');
});

test('a rectangle at 45° leaves the corners of its bounding box open', () => {
  const side = 24 * Math.SQRT2;
  const diamond = { type: 'rect', x: 25, y: 1, width: side, height: side, rotation: Math.PI / 4 };
  assert.equal(picture(diamond, 'open'), '.###. ##### ##### ##### .###.');
});

test('a concave notch stays open', () => {
  const cup = outline('polygon', 0, 0, 10, 0, 10, 30, 40, 30, 40, 0, 50, 0, 50, 40, 0, 40);
  assert.equal(picture(cup, 'open'), '#...# #...# #...# ##### .....');
  assert.equal(picture(cup, 'blocked'), '##.## ##.## ##### ##### #####');
});

test('an open polyline is a thin wall, and a closed one is filled', () => {
  assert.equal(
    picture(outline('polyline', 5, 5, 45, 5, 45, 35, 5, 35, 5, 15), 'open'),
    '##### #...# #...# ##### .....',
  );
  assert.equal(
    picture(outline('polyline', 5, 5, 45, 5, 45, 35, 5, 35, 5, 5), 'open'),
    '##### ##### ##### ##### .....',
  );
  assert.equal(picture(outline('polyline', 20, 2, 20, 8), 'open'), '.##.. ..... ..... ..... .....');
});

test('a shape inside one cell, every cell inside one shape, and a shape off the grid', () => {
  assert.equal(
    picture({ type: 'ellipse', x: 11, y: 1, width: 2, height: 1 }, 'open'),
    '.#... ..... ..... ..... .....',
  );
  for (const type of ['rect', 'ellipse']) {
    assert.equal(
      picture({ type, x: -1e9, y: -1e9, width: 2e9, height: 2e9 }, 'open'),
      '##### ##### ##### ##### #####',
    );
    assert.equal(
      picture({ type, x: 51, y: -30, width: 20, height: 200 }, 'blocked'),
      '..... ..... ..... ..... .....',
    );
  }
});

test('gridFromColliders blocks on touch, and its origin moves the shapes too', () => {
  const shapes = [{ type: 'rect', x: 20, y: 0, width: 10, height: 30 }];
  const cross = (options) =>
    gridFromColliders(SQUARE, {
      shapes,
      origin: { x: 100, y: 0 },
      diagonalMovement: 'never',
      ...options,
    }).findPath({ x: 105, y: 5 }, { x: 145, y: 5 });
  assert.equal(cross().cost, 12);
  assert.equal(cross({ touching: 'open' }).cost, 10);
});

test('a bad shape is named', () => {
  const box = { x: 0, y: 0, width: 1, height: 1 };
  const cases = [
    [{ ...box, type: 'star' }, /shapes\[0\]: type .*"star"/],
    [{ ...box, type: 'rect', width: -1 }, /shapes\[0\]: width .*-1/],
    [{ ...box, type: 'rect', rotation: NaN }, /rotation/],
    [{ ...box, type: 'circle' }, /radius/],
    [{ ...box, type: 'capsule', radius: 1, halfHeight: 1, axis: 'z' }, /axis/],
    [outline('polygon', 0, 0, Infinity, 1), /vertices\[1\]: x/],
  ];
  for (const [shape, message] of cases)
    assertRefused(() => picture(shape), 'INVALID_INPUT', message);
});

const FLAT = { x: 20, y: 10, width: 0, height: 20 };
const THIN_WALLS = [
  { type: 'rect', ...FLAT },
  { type: 'rect', ...FLAT, width: 20, height: 0, rotation: Math.PI / 2 },
  { type: 'ellipse', ...FLAT },
  { type: 'ellipse', ...FLAT, width: 20, height: 0, rotation: Math.PI / 2 },
  { type: 'capsule', ...FLAT, halfHeight: 10, radius: 0, axis: 'y' },
  outline('polygon', 20, 10, 20, 30),
  outline('polyline', 20, 10, 20, 30),
  outline('polyline', 20, 10, 20, 30, 20, 15, 20, 10),
];

test('any shape with length but no area is a thin wall', () => {
  for (const shape of THIN_WALLS) {
    assert.equal(picture(shape, 'open'), '.##.. .##.. .##.. .##.. .....');
    const { blocked, closedSides } = terrainFromTilemap(SQUARE, {
      shapes: [shape],
      thinWalls: 'edges',
    });
    assert.deepEqual(
      [blocked.includes(1), closedSides.join('')],
      [false, '0000001400014000000000000'],
    );
  }
});

test("with thinWalls: 'edges', no step crosses a wall, and one off the grid lines still blocks", async () => {
  const { Wayfinder } = await importEntry();
  const room = [outline('polyline', 0, 15, 15, 15, 15, 35), outline('polyline', 15, 35, 0, 35)];
  const terrain = terrainFromTilemap(SQUARE, { shapes: room, thinWalls: 'edges', subdivide: 2 });
  const grid = new Wayfinder({ width: 10, height: 10, diagonal: 'always' });
  grid.setTerrain(terrain);
  assert.deepEqual(
    [terrain.blocked.includes(1), grid.cellsWithin({ x: 1, z: 4 }, 99).length],
    [false, 12],
  );
  const coarse = terrainFromTilemap(SQUARE, { shapes: room, thinWalls: 'edges' });
  assert.deepEqual(coarse, {
    ...terrainFromTilemap(SQUARE, { shapes: room }),
    closedSides: new Uint8Array(25),
  });
});

test('subdivide equals a map of smaller tiles, and is limited', () => {
  const data = [0, 1, 2, 0, 0, 3];
  const rules = { blocked: (gid) => gid === 1, cost: (gid) => gid, area: (gid) => gid };
  const shapes = [randomShape(seeded(3), 'ellipse'), randomShape(seeded(4), 'polygon')];
  const mapOf = (parts) => ({
    width: 3 * parts,
    height: 2 * parts,
    tileWidth: 24 / parts,
    tileHeight: 24 / parts,
    startCol: -parts,
    tileLayers: [
      {
        name: 'a',
        data: Array.from(
          { length: 6 * parts ** 2 },
          (_, index) =>
            data[
              Math.floor(index / (3 * parts ** 2)) * 3 + Math.floor((index % (3 * parts)) / parts)
            ],
        ),
      },
    ],
  });
  for (const subdivide of [2, 3, 8])
    assert.deepEqual(
      terrainFromTilemap(mapOf(1), { ...rules, shapes, subdivide }),
      terrainFromTilemap(mapOf(subdivide), { ...rules, shapes }),
    );
  assertRefused(
    () => terrainFromTilemap(SQUARE, { shapes, subdivide: 1.5 }),
    'INVALID_INPUT',
    /subdivide/,
  );
  assertRefused(
    () => terrainFromTilemap(SQUARE, { shapes, subdivide: 820 }),
    'LIMIT_REACHED',
    /16810000 cells/,
  );
  const blankets = new Array(10_000).fill({ type: 'rect', x: 0, y: 0, width: 50, height: 50 });
  assertRefused(
    () => terrainFromTilemap(SQUARE, { shapes: blankets, subdivide: 800 }),
    'LIMIT_REACHED',
    /rows of cells/,
  );
});

// Where tiles and their shapes lie. tests/ci/tiled-renderer.test.js holds them to Tiled's own pictures.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertRefused, importEntry } from '../support/package/consumer.js';
import { seeded } from '../support/random.js';
import { holds } from '../support/tilemap/regions.js';
import { jsonLayer, rounded, tmj } from '../support/tilemap/writers.js';

const {
  cellToPixel,
  getCollisionShapes,
  getTileShapes,
  gridFromColliders,
  parseTiled,
  pixelToCell,
  terrainFromTilemap,
} = await importEntry('/tilemap');

const SIZE = { width: 5, height: 4, tileWidth: 32, tileHeight: 20 };
const STAGGERS = ['x', 'y'].flatMap((staggerAxis) =>
  ['odd', 'even'].map((staggerIndex) => ({ staggerAxis, staggerIndex })),
);
const DIAMOND = [
  [0, -10],
  [16, 0],
  [0, 10],
  [-16, 0],
];
const HEXES = {
  x: [
    [-4, -10],
    [4, -10],
    [16, 0],
    [4, 10],
    [-4, 10],
    [-16, 0],
  ],
  y: [
    [0, -10],
    [16, -4],
    [16, 4],
    [0, 10],
    [-16, 4],
    [-16, -4],
  ],
};

/** Each layout, with a cell's corners around its centre. */
const LAYOUTS = [
  [
    {},
    [
      [-16, -10],
      [16, -10],
      [16, 10],
      [-16, 10],
    ],
  ],
  [{ orientation: 'isometric' }, DIAMOND],
  [
    { orientation: 'oblique', skewX: 8, skewY: -2 },
    [
      [-20, -9],
      [12, -11],
      [20, 9],
      [-12, 11],
    ],
  ],
  ...STAGGERS.map((stagger) => [{ orientation: 'staggered', ...stagger }, DIAMOND]),
  ...STAGGERS.map((stagger) => [
    { orientation: 'hexagonal', hexSideLength: 8, ...stagger },
    HEXES[stagger.staggerAxis],
  ]),
];

test('a point is in the cell whose outline holds it, in every orientation', () => {
  const cells = Array.from({ length: 20 }, (_, index) => ({
    x: index % 5,
    z: Math.floor(index / 5),
  }));
  const random = seeded(1);
  for (const [layout, corners] of LAYOUTS) {
    for (const start of [{}, { startCol: -3, startRow: -1 }]) {
      const map = { ...SIZE, ...layout, ...start };
      const vertices = corners.map(([x, y]) => ({ x, y }));
      const outlines = cells.map((cell) => ({
        type: 'polygon',
        ...cellToPixel(map, cell),
        vertices,
      }));
      for (let count = 0; count < 500; count++) {
        const point = { x: 340 * random.fraction() - 130, y: 150 * random.fraction() - 50 };
        const holding = cells.filter((_, index) => holds(outlines[index], point, 0));
        assert.deepEqual([pixelToCell(map, point)], holding.length > 0 ? holding : [null]);
      }
      assert.equal(cellToPixel(map, { x: 5, z: 0 }), null);
    }
  }
  assertRefused(() => cellToPixel(SIZE, { x: 0.5, z: 0 }), 'INVALID_INPUT', /cell\.x/);
  assertRefused(() => pixelToCell(SIZE, { x: 0, z: 0 }), 'INVALID_INPUT', /point\.y/);
});

test("an infinite isometric map is drawn from its header's height", () => {
  const chunks = [{ x: -1, y: 0, width: 2, height: 1, gids: [1, 1] }];
  const map = parseTiled(
    tmj({ orientation: 'isometric', infinite: true, height: 10 }, jsonLayer({ chunks })),
  );
  assert.deepEqual(cellToPixel(map, { x: 1, z: 0 }), { x: 80, y: 4 });
});

const [ACROSS, DOWN, DIAGONAL] = [2 ** 31, 2 ** 30, 2 ** 29];
const LEDGE = { x: 1, y: 2, width: 4, height: 3 };

function shapesOf({ header = {}, tileset = {}, drawn = [LEDGE], flags = 0, layer }) {
  const tiles = [{ id: 0, objectgroup: { objects: drawn } }];
  const tilesets = [{ firstgid: 1, tilewidth: 16, tileheight: 8, tiles, ...tileset }];
  const placed = layer ?? jsonLayer({ gids: [0, 0, 0, 0, 1 + flags, 0] });
  return getTileShapes(parseTiled(tmj({ ...header, tilesets }, placed)));
}

test('a rectangle on a tile stays an upright one, wherever the flags and the tileset put it', () => {
  const object = (fields) => ({
    type: 'objectgroup',
    objects: [{ gid: 1, x: 20, y: 30, ...fields }],
  });
  for (const [setting, [x, y, width, height]] of [
    [{}, [17, 10, 4, 3]],
    [{ flags: ACROSS + DOWN }, [27, 11, 4, 3]],
    [{ flags: DIAGONAL }, [18, 1, 3, 4]],
    [{ flags: DIAGONAL + ACROSS }, [19, 1, 3, 4]],
    [{ tileset: { tileheight: 24, tileoffset: { x: -2, y: 1 } } }, [15, -5, 4, 3]],
    [{ tileset: { tilewidth: 32, tileheight: 32, tilerendersize: 'grid' } }, [16.5, 8.5, 2, 0.75]],
    [
      {
        tileset: {
          tilewidth: 32,
          tileheight: 32,
          tilerendersize: 'grid',
          fillmode: 'preserve-aspect-fit',
        },
      },
      [20.25, 8.5, 1, 0.75],
    ],
    [{ header: { orientation: 'oblique', skewx: 0 }, layer: object({}) }, [21, 24, 4, 3]],
    [{ layer: object({ gid: 1 + ACROSS, width: 32, height: 8 }) }, [42, 24, 8, 3]],
    [{ layer: { ...object({ rotation: 90 }), offsetx: 100 } }, [123, 31, 3, 4]],
  ])
    assert.deepEqual(rounded(shapesOf(setting)), [
      { type: 'rect', x, y, width, height, rotation: 0 },
    ]);
});

test('any shape on a turned and stretched tile object covers the image of what was drawn', () => {
  const random = seeded(2);
  const box = { x: 5, y: 1, width: 9, height: 4, rotation: 25 };
  const points = [
    { x: 0, y: 0 },
    { x: 7, y: 1 },
    { x: 2, y: 5 },
  ];
  for (const form of [{}, { ellipse: true }, { capsule: true }, { polygon: points }]) {
    for (const [across, down] of [
      [2, 2],
      [-2, 2],
      [1, 3],
      [-3, -1],
    ]) {
      const flags = (across < 0 ? ACROSS : 0) + (down < 0 ? DOWN : 0);
      const size = { width: 16 * Math.abs(across), height: 8 * Math.abs(down) };
      const layer = { type: 'objectgroup', objects: [{ gid: 1 + flags, rotation: 30, ...size }] };
      const [placed] = shapesOf({ drawn: [{ ...box, ...form }], layer });
      const plain = { type: 'objectgroup', name: 'o', objects: [{ ...box, ...form }] };
      const [drawn] = getCollisionShapes(parseTiled(tmj({}, plain)), 'o');
      for (let count = 0; count < 300; count++) {
        const point = { x: 16 * random.fraction(), y: 12 * random.fraction() };
        const [x, y] = [
          size.width / 2 + across * (point.x - 8),
          down * (point.y - 4) - size.height / 2,
        ];
        const [sine, cosine] = [0.5, Math.sqrt(0.75)];
        const image = { x: x * cosine - y * sine, y: x * sine + y * cosine };
        // A stretched capsule is a polygon, which may lose 0.5% of its radius.
        assert.ok(
          holds(drawn, point, 0) ? holds(placed, image, 0.005 * 2 * 3) : !holds(placed, image, 0),
        );
      }
    }
  }
});

test('on an isometric map, a cell is a square of the tile height in map pixels', () => {
  const objects = [{ x: 8, y: 0, width: 16, height: 8 }];
  const diamond = [
    { x: 8, y: 0 },
    { x: 16, y: 4 },
    { x: 8, y: 8 },
    { x: 0, y: 4 },
  ];
  const tilesets = [
    { firstgid: 1, tiles: [{ id: 0, objectgroup: { objects: [{ polygon: diamond }] } }] },
  ];
  const layers = [
    { type: 'objectgroup', name: 'o', objects },
    jsonLayer({ gids: [0, 0, 0, 1, 0, 0] }),
  ];
  const map = parseTiled(tmj({ orientation: 'isometric', tilesets }, ...layers));
  const shapes = [...getCollisionShapes(map, 'o'), ...getTileShapes(map)];
  assert.equal(terrainFromTilemap(map, { shapes }).blocked.join(''), '011100');
  assert.deepEqual(gridFromColliders(map, { shapes }).cellToWorld(1, 1), { x: 12, y: 12 });
});

test('shapes that placed tiles multiply are limited', () => {
  const polygon = Array.from({ length: 1000 }, (_, index) => ({ x: index % 16, y: index % 7 }));
  const layer = jsonLayer({ gids: new Array(10_000).fill(1) });
  const place = () =>
    shapesOf({ header: { width: 100, height: 100 }, drawn: [{ polygon }], layer });
  assertRefused(place, 'LIMIT_REACHED', /10000000 vertices, but the limit is 8000000/);
});

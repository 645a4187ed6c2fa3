import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { deflateSync } from 'node:zlib';
import { assertRefused, importEntry } from '../support/package/consumer.js';
import {
  ENCODINGS,
  jsonLayer,
  rounded,
  tag,
  tmj,
  tmx,
  toBase64,
  xmlLayer,
} from '../support/tilemap/writers.js';

const { getCollisionShapes, gridFromColliders, gridFromTilemap, parseTiled, terrainFromTilemap } =
  await importEntry('/tilemap');

const WALLS = { name: 'Wände', gids: [0, 0xf0000005, 0, 7, 0, 0x80000000] };

const SAVED_FORMS = [
  (text) => text,
  (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`,
  (text) => Buffer.from(`\ufeff${text}`),
  (text) => new TextEncoder().encode(text).buffer,
  (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  (text) => Buffer.from(text, 'utf16le').swap16(),
];

function everyForm(attributes, layers) {
  return ENCODINGS.flatMap((format) => {
    const json = tmj(attributes, ...layers.map((layer) => jsonLayer(layer, format)));
    const xml = tmx(attributes, ...layers.map((layer) => xmlLayer(layer, format)));
    return [JSON.parse(json), ...SAVED_FORMS.flatMap((save) => [save(json), save(xml)])];
  });
}

function handMade(layer) {
  return {
    width: 3,
    height: 2,
    tileWidth: 1,
    tileHeight: 1,
    tileLayers: [{ name: 'a', ...layer }],
  };
}

test('one map gives the same data in every format and encoding', () => {
  const layer = {
    name: WALLS.name,
    path: WALLS.name,
    class: '',
    properties: {},
    data: WALLS.gids,
    width: 3,
    height: 2,
    visible: true,
    offsetX: 0,
    offsetY: 0,
  };
  const size = {
    width: 3,
    height: 2,
    tileWidth: 16,
    tileHeight: 8,
    orientation: 'orthogonal',
    startCol: 0,
    startRow: 0,
    class: '',
    properties: {},
  };
  for (const source of everyForm({}, [WALLS])) {
    assert.deepEqual(parseTiled(source), {
      ...size,
      tileLayers: [layer],
      objectLayers: [],
      tilesets: [],
    });
  }
});

test('chunks may be negative, sparse and of any size, and pixels match the editor', () => {
  const layers = [
    { name: 'a', chunks: [{ x: -2, y: -1, width: 2, height: 1, gids: [1, 2] }] },
    { name: 'b', chunks: [{ x: 1, y: 0, width: 1, height: 2, gids: [3, 4] }] },
    { name: 'empty', chunks: [] },
  ];
  for (const source of everyForm({ infinite: 1 }, layers)) {
    const map = parseTiled(source);
    assert.deepEqual([map.startCol, map.startRow, map.width, map.height], [-2, -1, 4, 3]);
    assert.deepEqual(
      map.tileLayers.map(({ data }) => data.join('')),
      ['120000000000', '000000030004', '000000000000'],
    );
    const graph = gridFromTilemap(map, { layers: ['b'], origin: { x: 1000, y: 0 } });
    assert.deepEqual(graph.cellToWorld(3, 1), { x: 1024, y: 4 });
  }
});

test('groups are flattened in order, and their offsets and visibility add up', () => {
  const box = { x: 1, y: 2, width: 3, height: 4 };
  const [outer, inner] = [
    { offsetx: 10, offsety: 1 },
    { offsetx: 0.5, visible: false },
  ];
  const objects = { name: 'solid', offsety: 100 };
  const xml = tmx(
    {},
    tag(
      'group',
      outer,
      tag('group', inner, xmlLayer(WALLS), tag('objectgroup', objects, tag('object', box))),
    ),
    xmlLayer({ ...WALLS, name: 'last' }),
  );
  const group = (attributes, ...layers) => ({ type: 'group', ...attributes, layers });
  const json = tmj(
    {},
    group(
      outer,
      group(inner, jsonLayer(WALLS), { ...objects, type: 'objectgroup', objects: [box] }),
    ),
    jsonLayer({ ...WALLS, name: 'last' }),
  );
  const map = parseTiled(xml);
  assert.deepEqual(parseTiled(json), map);
  assert.deepEqual(
    map.tileLayers.map(({ name, visible, offsetX }) => [name, visible, offsetX]),
    [
      ['Wände', false, 10.5],
      ['last', true, 0],
    ],
  );
  assert.deepEqual(getCollisionShapes(map, 'solid'), [
    { type: 'rect', ...box, x: 11.5, y: 103, rotation: 0 },
  ]);
  assertRefused(() => getCollisionShapes(map, 'Solid'), 'INVALID_INPUT', /"Solid".*solid"/);
});

test('each kind of object gives its shape, or none', () => {
  const box = { x: 5, y: 6, width: 20, height: 8, rotation: 90 };
  const points = [
    { x: 0, y: 0 },
    { x: 4, y: -1.5 },
  ];
  const kinds = {
    ellipse: true,
    capsule: true,
    polygon: points,
    polyline: points,
    point: true,
    text: { text: 'hi' },
  };
  const xmlObjects = Object.keys(kinds).map((kind) =>
    tag('object', box, tag(kind, kind.startsWith('poly') ? { points: '0,0 4,-1.5' } : {})),
  );
  const jsonObjects = Object.entries(kinds).map(([kind, value]) => ({ ...box, [kind]: value }));
  const turned = { ...box, rotation: Math.PI / 2 };
  const outline = {
    x: 5,
    y: 6,
    vertices: [
      { x: 0, y: 0 },
      { x: 1.5, y: 4 },
    ],
  };
  const expected = [
    { type: 'ellipse', ...turned },
    { type: 'capsule', ...turned, halfHeight: 6, radius: 4, axis: 'x' },
    { type: 'polygon', ...outline },
    { type: 'polyline', ...outline },
  ];
  for (const source of [
    tmx({}, tag('objectgroup', { name: 'o' }, ...xmlObjects, tag('object', { x: 1, y: 1 }))),
    tmj(
      {},
      {
        name: 'o',
        type: 'objectgroup',
        objects: [...jsonObjects, { x: 1, y: 1, width: 0, height: 0 }],
      },
    ),
  ]) {
    assert.deepEqual(rounded(getCollisionShapes(parseTiled(source), 'o')), rounded(expected));
  }
});

test("tile objects follow their tileset's alignment, and instances override their template", () => {
  const files = {
    'centred.tsx': tag('tileset', { tilewidth: 4, tileheight: 4, objectalignment: 'center' }),
    'things/crate.tx': tag(
      'template',
      {},
      tag('tileset', { firstgid: 1, source: '../centred.tsx' }),
      tag('object', { gid: 1, width: 10, height: 6 }),
    ),
    'pond.tj': JSON.stringify({ type: 'template', object: { ellipse: true, width: 8, height: 2 } }),
  };
  const objects = [
    { gid: 0x80000001, width: 10, height: 6, rotation: 90 },
    { gid: 50 },
    { template: 'things/crate.tx', width: 20 },
    { template: 'things/crate.tx', gid: 1 },
    { template: 'pond.tj', height: 3 },
  ].map((object) => ({ ...object, x: 100, y: 50 }));
  const tilesets = [
    { firstgid: 1, name: 'plain' },
    { firstgid: 50, source: 'centred.tsx' },
  ];
  const asked = [];
  const resolve = (path) => asked.push(path) && files[path];
  const map = parseTiled(tmj({ tilesets }, { name: 'o', type: 'objectgroup', objects }), {
    resolve,
  });
  assert.deepEqual(
    rounded(getCollisionShapes(map, 'o')).map(({ type, x, y, width, height }) => [
      type,
      x,
      y,
      width,
      height,
    ]),
    [
      ['rect', 106, 50, 10, 6],
      ['rect', 98, 48, 4, 4],
      ['rect', 90, 47, 20, 6],
      ['rect', 100, 44, 10, 6],
      ['ellipse', 100, 50, 8, 3],
    ],
  );
  assert.deepEqual(asked, Object.keys(files));
});

test('objects are not misread through odd tilesets, overrides or numbers', () => {
  const shapeOf = (object, file) => {
    const layers = [{ name: 'o', type: 'objectgroup', objects: [object] }];
    const map = { ...JSON.parse(tmj({ tilesets: [{ firstgid: 1, source: 'set' }] })), layers };
    return getCollisionShapes(parseTiled(map, { resolve: () => file }), 'o')[0];
  };
  const largest = { tilewidth: 64, tileheight: 64 };
  for (const collection of [
    tag('tileset', largest, tag('tile', { id: 1 }, tag('image', { width: 16, height: 8 }))),
    { ...largest, tiles: [{ id: 1, imagewidth: 16, imageheight: 8 }] },
  ]) {
    assert.deepEqual(shapeOf({ gid: 2, y: 64 }, collection), {
      type: 'rect',
      x: 0,
      y: 56,
      width: 16,
      height: 8,
      rotation: 0,
    });
  }
  assert.equal(
    shapeOf({ template: 't', ellipse: false }, { object: { ellipse: true, width: 2 } }).type,
    'rect',
  );
  assertRefused(
    () => shapeOf({ gid: 1, width: 4 }, '<html>404</html>'),
    'INVALID_INPUT',
    /"set" is not a tileset/,
  );
  assertRefused(
    () => shapeOf({ x: NaN, width: 4 }),
    'INVALID_INPUT',
    /x must be a number, but is "NaN"/,
  );
});

test('a missing template matters only when its shape is asked for', () => {
  const source = tmx(
    {},
    xmlLayer(WALLS),
    tag('objectgroup', { name: 'o' }, tag('object', { id: 4, template: 'gone.tx' })),
  );
  for (const resolve of [undefined, () => undefined, (path) => readFileSync(path)]) {
    const map = parseTiled(source, { resolve });
    assert.equal(map.tileLayers.length, 1);
    assertRefused(
      () => getCollisionShapes(map, 'o'),
      'INVALID_INPUT',
      /object 4 in the layer "o" needs the file "gone.tx"/,
    );
  }
  assertRefused(
    () => parseTiled(source, { resolve: () => '<template><object' }),
    'INVALID_INPUT',
    /"gone.tx": its XML is cut/,
  );
  assertRefused(() => parseTiled(source, { resolve: async () => '' }), 'INVALID_INPUT', /Promise/);
  assert.throws(() => parseTiled(source, { resolve: () => assert.fail('mine') }), {
    message: 'mine',
  });
});

test('a file that is cut anywhere is refused', () => {
  for (const text of [tmx({}, xmlLayer(WALLS)).trim(), tmj({}, jsonLayer(WALLS))]) {
    for (let length = 0; length < text.length; length++)
      assertRefused(() => parseTiled(text.slice(0, length)), 'INVALID_INPUT');
    assertRefused(
      () => parseTiled(text.slice(0, text.indexOf('4026'))),
      'INVALID_INPUT',
      /cut or broken in the layer "Wände"/,
    );
  }
});

test('bad tile data is refused, and the layer is named', () => {
  const refuse = (source, cause) =>
    assertRefused(() => parseTiled(source), 'INVALID_INPUT', new RegExp(`Wände.*${cause}`));
  for (const source of everyForm({}, [{ ...WALLS, gids: [1, 2] }]))
    refuse(source, 'has 2 tiles, but its size calls for 6');
  for (const source of everyForm({}, [{ ...WALLS, gids: new Array(7).fill(1) }]))
    refuse(source, 'more tiles');
  for (const gid of [-2, 1.5, 2 ** 32, null, 'wall']) {
    const layer = { ...WALLS, gids: [0, 0, 0, gid, 0, 0] };
    for (const source of [tmj({}, jsonLayer(layer)), tmx({}, xmlLayer(layer))])
      refuse(source, 'not an unsigned 32-bit');
  }
  const packed = (compression, data) =>
    tmj({}, { ...jsonLayer(WALLS), encoding: 'base64', compression, data });
  refuse(packed('lzma', 'AAAA'), 'compression "lzma" is unknown');
  refuse(packed('', 'A?AA'), 'base64');
  for (const compression of ['zlib', 'gzip', 'zstd']) {
    const bytes = Buffer.from(toBase64(WALLS.gids, compression), 'base64');
    for (let length = 0; length < bytes.length; length++)
      refuse(packed(compression, bytes.subarray(0, length).toString('base64')), '');
  }
  refuse(packed('zlib', deflateSync(Buffer.alloc(50_000_000)).toString('base64')), 'more tiles');
});

test('limits are enforced before memory is taken', () => {
  const speck = (x) => ({ x, y: x, width: 1, height: 1, gids: [1] });
  const sparse = (x, count) =>
    tmj(
      { infinite: true },
      ...new Array(count).fill(jsonLayer({ name: 'far', chunks: [speck(0), speck(x)] })),
    );
  const before = process.memoryUsage().external;
  const cases = [
    [tmx({ width: 100_000, height: 100_000 }), /spans 100000 by 100000 cells/],
    [sparse(2_000_000_000, 1), /the limit is 16777216/],
    [sparse(4095, 5), /"far".*limit of 67108864/],
    [tmx({}, '<group>'.repeat(100_000)), /nested over 60 deep/],
    ['{"layers":['.repeat(100_000), /nested over 60 deep/],
    [`{"a":${'['.repeat(100_000)}`, /nested over 60 deep/],
  ];
  for (const [source, message] of cases)
    assertRefused(() => parseTiled(source), 'LIMIT_REACHED', message);
  assertRefused(
    () => parseTiled(tmx({ width: 4096, height: 4096 }, xmlLayer(WALLS))),
    'INVALID_INPUT',
  );
  assert.ok(process.memoryUsage().external - before < 20e6);
});

test('what would be misread is refused by name', () => {
  for (const [attributes, cause] of [
    [{ orientation: 'round' }, /orientation "round" is unknown/],
    [{ orientation: 'staggered', staggeraxis: 'z' }, /staggeraxis "z" is unknown/],
    [{ orientation: 'hexagonal', hexsidelength: 9 }, /hexSideLength must be/],
    [{ orientation: 'oblique', skewx: 16, skewy: 8 }, /no area/],
  ])
    assertRefused(() => parseTiled(tmx(attributes)), 'INVALID_INPUT', cause);
  assertRefused(() => parseTiled(tag('tileset')), 'INVALID_INPUT', /tileset, and not a Tiled map/);
  assertRefused(() => parseTiled('level.tmx'), 'INVALID_INPUT', /not its path/);

  const json = tmj({}, jsonLayer(WALLS));
  for (const [source, cause] of [
    [`// Level 1\n${json}`, /begins with a comment/],
    [`\ufeff\r\n/* Level 1 */${json}`, /begins with a comment/],
    [json.replace('\n', '\n // é\n'), /line 2 has a comment/],
    [json.replace('"width": 3', '"width": /* wide */ 3'), /line 4 has a comment/],
    [`${json}\n# the end`, /has a comment/],
    [`(function(name,data){})("level", ${json});`, /JavaScript export/],
    ['return {\n  version = "1.10"\n}', /Lua export/],
  ])
    assertRefused(() => parseTiled(source), 'INVALID_INPUT', cause);

  const map = parseTiled(tmx({ orientation: 'staggered' }, xmlLayer(WALLS)));
  const layers = [WALLS.name];
  assert.deepEqual([...terrainFromTilemap(map, { layers }).blocked], [0, 1, 0, 1, 0, 0]);
  for (const use of [gridFromTilemap, gridFromColliders, terrainFromTilemap])
    assertRefused(() => use(map, { layers, shapes: [] }), 'INVALID_INPUT', /staggered/);
  assertRefused(
    () => terrainFromTilemap(map, { layers, subdivide: 2 }),
    'INVALID_INPUT',
    /staggered/,
  );
});

test('-1 is no tile, and a gid may be in quotes, however the layer is written', () => {
  const gids = [-1, 5, -1, 0, 0x80000007, -1];
  const quoted = tmj({}, jsonLayer({ name: 'a', gids: gids.map(String) }));
  for (const source of [...everyForm({}, [{ name: 'a', gids }]), quoted])
    assert.deepEqual(parseTiled(source).tileLayers[0].data, [0, 5, 0, 0, 0x80000007, 0]);

  const blockedBy = (data) => [...terrainFromTilemap(handMade({ data }), { layers: 'a' }).blocked];
  for (const data of [gids, Int32Array.from(gids), Uint32Array.from(gids)])
    assert.deepEqual(blockedBy(data), [0, 1, 0, 0, 1, 0]);
  assertRefused(() => blockedBy(gids.with(2, -2)), 'INVALID_INPUT', /gid at \(2, 0\).* is -2/);
});

test("a tile layer's own x and y shift it by whole tiles", () => {
  const gids = [1, 2, 3, 4];
  for (const [x, y, expected] of [
    [1, 0, '012034'],
    [2, 1, '000001'],
    [-1, -1, '400000'],
    [9, 0, '000000'],
  ]) {
    const place = { x, y, width: 2, height: 2 };
    for (const source of everyForm({}, [{ name: 'a', ...place, gids }]))
      assert.equal(parseTiled(source).tileLayers[0].data.join(''), expected);
    // An engine's layer has its place in pixels there.
    const { blocked } = terrainFromTilemap(handMade({ ...place, data: gids }), { layers: 'a' });
    assert.equal(blocked.join(''), '110110');
  }
  const chunked = { name: 'a', x: 5, y: -3, chunks: [{ x: -2, y: 0, width: 2, height: 2, gids }] };
  for (const source of everyForm({ infinite: 1 }, [chunked])) {
    const { startCol, startRow, tileLayers } = parseTiled(source);
    assert.deepEqual([startCol, startRow, tileLayers[0].data], [3, -3, gids]);
  }
  assertRefused(
    () => parseTiled(tmx({}, xmlLayer({ ...WALLS, x: 0.5 }))),
    'INVALID_INPUT',
    /Wände.*x must be an integer/,
  );
});

test('an infinite map loads with any header, and without tiles it holds its objects', () => {
  const spanOf = (header, ...layers) => {
    const { startCol, startRow, width, height } = parseTiled(
      tmj({ infinite: true, ...header }, ...layers),
    );
    return [startCol, startRow, width, height];
  };
  const objects = (...list) => ({ type: 'objectgroup', offsetx: 16, objects: list });
  const wall = { x: -48, y: 40, width: 160, height: 8 };
  const speck = jsonLayer({ chunks: [{ x: 4, y: 5, width: 1, height: 1, gids: [1] }] });
  for (const header of [
    { width: 0, height: 0 },
    { width: undefined, height: undefined },
  ]) {
    assert.deepEqual(spanOf(header, speck), [4, 5, 1, 1]);
    assert.deepEqual(spanOf(header), [0, 0, 1, 1]);
    assert.deepEqual(spanOf(header, objects(wall), jsonLayer({ chunks: [] })), [-2, 5, 10, 1]);
    assert.deepEqual(spanOf(header, objects({ ...wall, rotation: 90 })), [-3, 5, 2, 20]);
  }
  assert.deepEqual(spanOf({}, objects(wall, { x: 0, y: -9, point: true })), [-2, -2, 10, 8]);
  assert.deepEqual(
    spanOf({ orientation: 'isometric' }, { ...objects(wall), offsetx: 0 }),
    [-6, 0, 20, 6],
  );
  // The stagger index must still hold for rows that are counted from 0.
  assert.deepEqual(spanOf({ orientation: 'staggered' }, speck), [4, 4, 1, 2]);
  assertRefused(
    () => spanOf({}, objects({ x: 1e300, y: 0 })),
    'LIMIT_REACHED',
    /The map: it spans/,
  );
});

test("an instance's empty fields override nothing, in any orientation", () => {
  const template = { object: { name: 'crate', type: 'Box', width: 8, height: 4 } };
  for (const orientation of ['orthogonal', 'isometric', 'oblique', 'staggered', 'hexagonal']) {
    for (const empty of [
      {},
      { width: 0, height: 0 },
      { width: 3, height: 0 },
      { name: '', type: '', gid: 0 },
    ]) {
      const objects = [{ template: 'crate.tj', x: 1, y: 2, ...empty }];
      const map = parseTiled(tmj({ orientation }, { type: 'objectgroup', objects }), {
        resolve: () => template,
      });
      const [{ name, class: kind, shape }] = map.objectLayers[0].objects;
      assert.deepEqual(
        [name, kind, shape],
        ['crate', 'Box', { type: 'rect', x: 1, y: 2, width: 8, height: 4, rotation: 0 }],
      );
    }
  }
});

test('any layer can block, the highest cost wins, and the map is read once', () => {
  const layer = (name, data) => ({ name, data, width: 3, height: 1, visible: false });
  const map = {
    width: 3,
    height: 1,
    tileWidth: 1,
    tileHeight: 1,
    tileLayers: [
      layer('a', [0, 0x80000004, 1]),
      layer('a', new Uint32Array([0, 3, 0])),
      layer('b', [9, 0, 0]),
    ],
  };
  const options = { layers: ['a', 'b'], blocked: (gid) => gid === 9, cost: (gid) => gid - 0.5 };
  assert.deepEqual(terrainFromTilemap(map, options), {
    blocked: Uint8Array.of(1, 0, 0),
    costs: Float64Array.of(8.5, 3.5, 1),
  });
  const graph = gridFromTilemap(map, options);
  map.tileLayers[0].data[1] = 9;
  assert.equal(graph.findPath({ x: 0, y: 0 }, { x: 2, y: 0 }).cost, 4.5);

  assertRefused(() => gridFromTilemap(map, { layers: [] }), 'INVALID_INPUT', /empty/);
  assertRefused(
    () => gridFromTilemap(map, { layers: ['c'] }),
    'INVALID_INPUT',
    /"c".*"a", "a", "b"/,
  );
  assertRefused(
    () => gridFromTilemap(map, { layers: ['b'], cost: () => NaN }),
    'INVALID_INPUT',
    /cost\(9, 0, 0\)/,
  );
  assertRefused(() => terrainFromTilemap(map, {}), 'INVALID_INPUT', /layers or shapes/);
});

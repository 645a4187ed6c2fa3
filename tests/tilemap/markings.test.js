// Properties, classes and paths: how they are read, inherited and used.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertRefused, importEntry } from '../support/package/consumer.js';
import { jsonLayer, tag, tmj, tmx, xmlLayer } from '../support/tilemap/writers.js';

const {
  getCollisionShapes,
  getTileShapes,
  gridFromTilemap,
  parseTiled,
  terrainFromTilemap,
  tileInfo,
} = await importEntry('/tilemap');

const XML = `<properties>
  <property name="solid" type="bool" value="true"/>
  <property name="lives" type="int" value="-3"/>
  <property name="pace" type="float" value="1.5e-3"/>
  <property name="door" type="object" value="12"/>
  <property name="tint" type="color" value="#ff102030"/>
  <property name="digits" value="007"/>
  <property name="odd" type="int" value="many"/>
  <property name="" value=""/>
  <property name="story">one &lt;&amp;&#233;\r\n  <![CDATA[<two>]]> </property>
  <property name="__proto__" type="class" propertytype="Body">
    <properties>
      <property name="constructor" type="class"/>
      <property name="type" type="bool" value="false"/>
    </properties>
  </property>
  <property name="loot" type="list">
    <item type="int" value="1"/>
    <item type="list"><item value="a"/></item>
    <item type="class"><properties><property name="data" type="float" value="2"/></properties></item>
  </property>
</properties>`;

const EXPECTED = JSON.parse(`{
  "solid": true, "lives": -3, "pace": 0.0015, "door": 12, "tint": "#ff102030", "digits": "007", "odd": "many", "": "",
  "story": "one <&é\\n  <two> ", "__proto__": { "constructor": {}, "type": false }, "loot": [1, ["a"], { "data": 2 }]
}`);

function typed(value) {
  if (Array.isArray(value)) return { value: value.map(typed), type: 'list' };
  return {
    value,
    type: { boolean: 'bool', number: 'float', object: 'class' }[typeof value] ?? 'string',
  };
}

const listed = (record) =>
  Object.entries(record).map(([name, value]) => ({ name, ...typed(value) }));
const GIDS = [0, 1, 2, 0x80000003, 0, 3];

test('properties and classes are the same from TMX and JSON, on all that can have them', () => {
  const [marked, properties] = [{ class: 'Kind' }, listed(EXPECTED)];
  const xml = tmx(
    marked,
    XML,
    tag(
      'tileset',
      { firstgid: 1 },
      tag('tile', { id: 0 }),
      tag('tile', { id: 2, type: 'Kind' }, XML),
    ),
    xmlLayer({ ...marked, gids: GIDS }).replace('<data', `${XML}<data`),
    tag(
      'objectgroup',
      marked,
      XML,
      tag('object', { type: 'Kind' }, XML),
      tag('object', marked, XML),
    ),
  );
  const tiles = [{ id: 0 }, { id: 2, ...marked, properties }];
  const objects = [
    { type: 'Kind', properties },
    { ...marked, type: '', properties },
  ];
  const json = tmj(
    { ...marked, properties, tilesets: [{ firstgid: 1, tiles }] },
    jsonLayer({ ...marked, properties, gids: GIDS }),
    { ...marked, properties, type: 'objectgroup', objects },
  );
  const map = parseTiled(xml);
  for (const source of [json, JSON.parse(json)]) assert.deepEqual(parseTiled(source), map);
  assert.deepEqual(structuredClone(map), map);
  assert.deepEqual(map.tilesets[0].tiles, {
    2: { id: 2, class: 'Kind', properties: EXPECTED, shapes: [] },
  });
  for (const holder of [
    map,
    ...map.tileLayers,
    ...map.objectLayers,
    ...map.objectLayers[0].objects,
  ])
    assert.deepEqual([holder.class, holder.properties], ['Kind', EXPECTED]);
});

test('JSON from before Tiled 1.2 keeps its properties and tiles in records', () => {
  const tileset = {
    firstgid: 1,
    tileproperties: { 0: { solid: true }, 2: { pace: 2 } },
    tilepropertytypes: { 0: { solid: 'bool' } },
    tiles: { 2: { type: 'Mud', objectgroup: { objects: [{ width: 4, height: 4 }] } } },
  };
  const map = parseTiled(tmj({ properties: { name: 'cave', value: 3 }, tilesets: [tileset] }));
  assert.deepEqual(map.properties, { name: 'cave', value: 3 });
  assert.deepEqual(tileInfo(map, 1).properties, { solid: true });
  const { class: kind, properties, shapes } = tileInfo(map, 3);
  assert.deepEqual([kind, properties, shapes.length], ['Mud', { pace: 2 }, 1]);
});

const FILES = {
  'sets/cave.tsj': {
    name: 'cave',
    tilewidth: 16,
    tileheight: 8,
    tiles: [
      { id: 0, type: 'Rock', properties: listed({ collides: true, from: 'tile', own: 'tile' }) },
      { id: 1, properties: listed({ cost: 4, area: 2 }) },
    ],
  },
  'things/rock.tj': {
    tileset: { firstgid: 7, source: '../sets/cave.tsj' },
    object: { gid: 0x80000007, properties: listed({ from: 'template', own: 'template' }) },
  },
};

function cave(
  { resolve = (path) => FILES[path.replace('./', '')], source = 'sets/cave.tsj' } = {},
  objects = [],
) {
  const tilesets = [
    { firstgid: 1, name: 'plain' },
    { firstgid: 2, source },
  ];
  const layers = [
    jsonLayer({ name: 'ground', gids: GIDS }),
    { type: 'objectgroup', name: 'things', objects },
  ];
  return parseTiled(tmj({ tilesets }, ...layers), { resolve });
}

test("an object inherits from its tile and its template, and its gid counts in the map's tilesets", () => {
  const instance = { template: 'things/rock.tj', properties: listed({ own: 'object' }) };
  const map = cave({ source: './sets/cave.tsj' }, [instance, { gid: 2, type: 'Boulder' }]);
  assert.deepEqual(
    map.objectLayers[0].objects.map(({ gid, class: kind, properties }) => [gid, kind, properties]),
    [
      [0x80000002, 'Rock', { collides: true, from: 'template', own: 'object' }],
      [2, 'Boulder', { collides: true, from: 'tile', own: 'tile' }],
    ],
  );
  assert.equal(
    getCollisionShapes(map, 'things', { where: (object) => object.class === 'Rock' }).length,
    1,
  );

  const unlisted = cave({ source: 'other.tsx' }, [instance]);
  assert.equal(tileInfo(unlisted, unlisted.objectLayers[0].objects[0].gid).class, 'Rock');
});

test('callbacks get the tile, and areas come from the last layer that gives one', () => {
  const map = cave();
  assert.deepEqual(tileInfo(map, 0xe0000003), {
    id: 1,
    tileset: map.tilesets[1],
    class: '',
    properties: { cost: 4, area: 2 },
    shapes: [],
  });
  assert.deepEqual(
    [0, -1, 0x80000000].map((gid) => tileInfo(map, gid)),
    [null, null, null],
  );
  assertRefused(() => tileInfo(map, 1.5), 'INVALID_INPUT', /^gid must be/);

  map.tileLayers.push({ name: 'flowers', data: [1, 1, 1, 1, 1, 1] });
  const rules = {
    blocked: (_gid, _col, _row, tile) => tile?.properties.collides === true,
    cost: (_gid, _col, _row, tile) => tile.properties.cost ?? 1,
    area: (_gid, _col, _row, tile) => tile.properties.area,
  };
  assert.deepEqual(terrainFromTilemap(map, rules), {
    blocked: Uint8Array.of(0, 0, 1, 0, 0, 0),
    costs: Float64Array.of(1, 1, 1, 4, 1, 4),
    areas: Uint8Array.of(0, 0, 0, 2, 0, 2),
  });
  assert.equal(gridFromTilemap(map, rules).findPath({ x: 0, y: 0 }, { x: 0, y: 8 }).cost, 4);
  assertRefused(
    () => terrainFromTilemap(map, { ...rules, area: () => 64 }),
    'INVALID_INPUT',
    /^area\(1, 1, 0\)/,
  );
});

test('a tileset that cannot be had matters only when a tile of it is asked about', () => {
  for (const [resolve, cause] of [
    [() => undefined, /The tile 2 needs the file "sets\/cave.tsj"/],
    [() => '<html>404</html>', /"sets\/cave.tsj".*is not a tileset/],
    [() => '<tileset', /"sets\/cave.tsj".*XML is cut/],
    [async () => '', /"sets\/cave.tsj".*Promise/],
    [() => assert.fail('mine'), /"sets\/cave.tsj".*resolve threw: mine/],
  ]) {
    const map = cave({ resolve });
    assert.equal(
      terrainFromTilemap(map, { blocked: (gid) => gid === 2 }).blocked.join(''),
      '001000',
    );
    assert.deepEqual(tileInfo(map, 1).properties, {});
    assertRefused(() => tileInfo(map, 2), 'INVALID_INPUT', cause);
    assertRefused(() => getTileShapes(map), 'INVALID_INPUT', cause);
    const blocked = (_gid, _col, _row, tile) => tile?.properties.collides;
    assertRefused(() => terrainFromTilemap(map, { blocked }), 'INVALID_INPUT', cause);
  }
  assertRefused(
    () => tileInfo(parseTiled(tmx({})), 1),
    'INVALID_INPUT',
    /No tileset of the map holds the gid 1/,
  );
});

test('a layer is picked by name, path or predicate', () => {
  const walls = (index, more) =>
    jsonLayer({ name: 'walls', ...more, gids: GIDS.map((_, at) => Number(at === index)) });
  const things = (x) => ({
    type: 'objectgroup',
    name: 'things',
    objects: [{ x, width: 1, height: 1 }],
  });
  const group = (name, ...layers) => ({ type: 'group', name, layers });
  const upper = group('upper', walls(1, { class: 'High' }), things(1));
  const map = parseTiled(
    tmj(
      {},
      walls(0),
      group('house', upper, walls(2, { properties: listed({ solid: true }) })),
      things(2),
    ),
  );
  for (const [layers, expected] of [
    ['walls', '111000'],
    [['house/upper/walls'], '010000'],
    [({ path }) => path === 'walls', '100000'],
    [['house/walls', (layer) => layer.class === 'High'], '011000'],
    [({ properties }) => properties.solid, '001000'],
    [() => false, '000000'],
  ])
    assert.equal(terrainFromTilemap(map, { layers }).blocked.join(''), expected);
  assertRefused(
    () => terrainFromTilemap(map, { layers: 'upper/walls' }),
    'INVALID_INPUT',
    /"house\/upper\/walls"/,
  );
  const columns = (layer) => getCollisionShapes(map, layer).map(({ x }) => x);
  assert.deepEqual(['things', 'house/upper/things', ({ path }) => path === 'things'].map(columns), [
    [1, 2],
    [1],
    [2],
  ]);
});

test('what a small file repeats is limited, and what a large one lists takes linear work', () => {
  const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
  const withObjects = (header, objects, file) =>
    parseTiled(tmj(header, { type: 'objectgroup', objects }), { resolve: () => file });
  const properties = many(3000, (index) => ({ name: `p${index}`, value: 1 }));
  const tileset = { tilewidth: 1, tileheight: 1, tiles: [{ id: 0, properties }] };
  for (const parse of [
    () =>
      withObjects(
        {},
        many(3000, () => ({ template: 't' })),
        { object: { properties } },
      ),
    () =>
      withObjects(
        { tilesets: [{ firstgid: 1, ...tileset }] },
        many(3000, () => ({ gid: 1 })),
      ),
    () =>
      withObjects(
        { tilesets: many(3000, (index) => ({ firstgid: 1 + index, source: 's' })) },
        [],
        tileset,
      ),
    () =>
      parseTiled(
        tmx({}, tag('group', { name: 'n'.repeat(100_000) }, '<objectgroup/>'.repeat(2000))),
      ),
  ])
    assertRefused(parse, 'LIMIT_REACHED', /shapes and properties past their limit/);
  assertRefused(
    () => parseTiled(`{"properties":${'{"a":'.repeat(999)}`),
    'LIMIT_REACHED',
    /nested over 60/,
  );
  assertRefused(
    () => parseTiled(tmx({}, '<properties><property type="class">'.repeat(999))),
    'LIMIT_REACHED',
    /nested over 60/,
  );

  // A lookup that went through all tiles or tilesets would pass the same limit.
  const objects = many(30_000, (index) => ({ gid: 1 + index }));
  for (const tilesets of [
    [
      {
        firstgid: 1,
        tiles: many(30_000, (id) => ({ id, type: `t${id}`, imagewidth: 1 + id, imageheight: 1 })),
      },
    ],
    many(30_000, (id) => ({
      firstgid: 1 + id,
      tilewidth: 1 + id,
      tiles: [{ id: 0, type: `t${id}` }],
    })),
  ]) {
    const last = withObjects({ tilesets }, objects).objectLayers[0].objects.at(-1);
    assert.deepEqual([last.class, last.shape.width], ['t29999', 30_000]);
  }
});

const mapOf = (body, orientation = 'orthogonal') =>
  `<map orientation="${orientation}" width="3" height="1" tilewidth="16" tileheight="16">${body}</map>`;
const GROUND = '<layer name="G" width="3" height="1"><data encoding="csv">1,2,1</data></layer>';
const EXTERNAL = '<tileset firstgid="1" source="a.tsx"/>';
const TILE_OBJECT = '<objectgroup name="O"><object id="7" gid="1" y="16"/></objectgroup>';
const tilesetOf = (body) => `<tileset tilewidth="16" tileheight="16">${body}</tileset>`;

test('where shapes are the only walls, tiles still give costs and areas', () => {
  const { blocked, costs, areas } = terrainFromTilemap(parseTiled(mapOf(GROUND)), {
    shapes: [{ type: 'rect', x: 32, y: 0, width: 16, height: 16 }],
    cost: (gid) => gid,
    area: (gid) => gid + 1,
  });
  assert.deepEqual([blocked.join(''), costs.join(''), areas.join('')], ['001', '121', '232']);
});

test('a graph refuses the options that only terrain has', () => {
  for (const option of [{ subdivide: 2 }, { thinWalls: 'edges' }]) {
    const make = () => gridFromTilemap(parseTiled(mapOf(GROUND)), { layers: 'G', ...option });
    assertRefused(make, 'INVALID_INPUT', /terrainFromTilemap/);
  }
});

test("a template that one tile's shapes lack fails nothing else", () => {
  const tileset = tilesetOf(
    '<tile id="1" type="Box"><objectgroup><object template="box.tx"/></objectgroup></tile>',
  );
  for (const template of [() => undefined, () => '<html/>', () => assert.fail('offline')]) {
    const resolve = (path) => (path === 'a.tsx' ? tileset : template());
    const map = parseTiled(mapOf(EXTERNAL + GROUND + TILE_OBJECT), { resolve });
    assert.equal(getCollisionShapes(map, 'O').length, 1);
    assert.deepEqual([tileInfo(map, 1).shapes, tileInfo(map, 2).class], [[], 'Box']);
    assertRefused(() => tileInfo(map, 2).shapes, 'INVALID_INPUT', /box\.tx/);
    assertRefused(() => getTileShapes(map), 'INVALID_INPUT', /box\.tx/);
  }
});

test('an isometric map loads for its tiles, though its objects cannot be read', () => {
  for (const resolve of [() => '<html/>', async () => '', () => assert.fail('offline')]) {
    const map = parseTiled(mapOf(EXTERNAL + GROUND + TILE_OBJECT, 'isometric'), { resolve });
    assert.equal(terrainFromTilemap(map, { layers: 'G' }).blocked.join(''), '111');
    assertRefused(() => getCollisionShapes(map, 'O'), 'INVALID_INPUT', /object 7.*a\.tsx/);
  }
});

test('a file that is gone through thousands of times counts toward the limit each time', () => {
  const long = 'x'.repeat(200_000);
  const tiles = Array.from({ length: 2000 }, (_, id) => `<tile id="${id}" type="x"/>`).join('');
  const instances = `<objectgroup>${'<object template="t"/>'.repeat(8000)}</objectgroup>`;
  for (const [body, file] of [
    [EXTERNAL.repeat(4000), tilesetOf(tiles)],
    [EXTERNAL.repeat(4000), tilesetOf(`<tile id="0" type="${long}"/>`)],
    [instances, `<template><object name="${long}" width="1"/></template>`],
  ]) {
    assertRefused(() => parseTiled(mapOf(body), { resolve: () => file }), 'LIMIT_REACHED');
  }
});

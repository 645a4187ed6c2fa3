import assert from 'node:assert/strict';
import { test } from 'node:test';
import { needsChromium } from '../support/browser/chromium.js';
import { chooseTool, DESKTOP, openDemo, PHONE, statusOf } from '../support/browser/demo.js';
import { coloursOn } from '../support/browser/pixels.js';

const PATH_COLOUR = '#1c4fa1';
const LINK_COLOUR = '#e8791a';
const GOAL_COLOUR = '#a8324a';

/** Places in the opening view, as shares of the canvas's width and height. */
const CRATE = { across: 0.55, down: 0.565 };
const DOOR = { across: 0.345, down: 0.39 };
const YARD = { across: 0.15, down: 0.6 };
const PLATFORM = { across: 0.82, down: 0.42 };

/** An L of floor as one concave face, with a loose edge, as Blender on Windows writes them. */
const CORNERS = ['20 0 0', '0 0 0', '0 0 20', '4 0 20', '4 0 4', '20 0 4'];
const OBJ = `\ufeffo Floor\r\nv ${CORNERS.join('\r\nv ')}\r\nf 1//1 2//1 3//1 4//1 5//1 -1//1\r\nl 1 4\r\n`;

/** A square floor in quantized coordinates, with a texture that is not there. */
function glb(change = {}) {
  const binary = Buffer.from(
    new Int8Array([0, 0, 0, 0, 0, 1, 1, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 0, 0]),
  );
  const text = JSON.stringify({
    asset: { version: '2.0' },
    scenes: [{ nodes: [0, 1] }],
    nodes: [9, -9].map((x) => ({ mesh: 0, scale: [x, 1, 9] })),
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
    textures: [{ source: 0 }],
    images: [{ uri: 'missing.png' }],
    accessors: [
      {
        bufferView: 0,
        componentType: 5120,
        type: 'VEC3',
        count: 6,
        min: [0, 0, 0],
        max: [1, 0, 1],
      },
    ],
    bufferViews: [{ buffer: 0, byteLength: 18 }],
    buffers: [{ byteLength: 20 }],
    ...change,
  });
  const json = Buffer.from(text.padEnd(4 * Math.ceil(text.length / 4)));
  const words = (...values) => Buffer.from(new Uint32Array(values).buffer);
  const parts = [
    'glTF',
    words(2, 48 + json.length, json.length),
    'JSON',
    json,
    words(20),
    'BIN\0',
    binary,
  ];
  return Buffer.concat(parts.map((part) => Buffer.from(part)));
}

async function settled(page) {
  await page.getByRole('progressbar').waitFor({ state: 'hidden' });
  return statusOf(page);
}

async function openBaked(context, options = DESKTOP) {
  const page = await openDemo(context, 'bake.html', options);
  await page.getByText('baked in').waitFor();
  return page;
}

async function lengthOf(page) {
  return Number((await settled(page)).match(/A route of ([\d.]+) m/)?.[1]);
}

async function onScreen(page, { across, down }) {
  const box = await page.locator('canvas').boundingBox();
  return [box.x + across * box.width, box.y + down * box.height];
}

async function drop(page, name, contents) {
  await page.evaluate(
    ([name, bytes]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
    },
    [name, [...Buffer.from(contents)]],
  );
  return settled(page);
}

test('each slider changes the mesh and the route', needsChromium, async (context) => {
  const page = await openBaked(context);
  const throughDoor = await lengthOf(page);
  assert.ok((await coloursOn(page)).get(PATH_COLOUR).count > 500, 'the route is drawn');
  const slide = (label, value) => page.getByLabel(label).fill(value);
  // Only the last of several quick moves counts.
  for (const radius of ['0.1', '1.2', '0.8']) await slide('Radius', radius);
  assert.ok((await lengthOf(page)) > throughDoor + 5, 'it goes round by the arch');
  await slide('Height', '2.5');
  assert.match(await settled(page), /out of reach/);

  await slide('Radius', '0.4');
  await slide('Steepest slope', '15');
  assert.ok((await lengthOf(page)) > throughDoor, 'it takes the stairs');
  await slide('Highest step', '0.1');
  assert.match(await settled(page), /out of reach/);
});

test(
  'a dragged crate blocks the door, and clicks move the ends',
  needsChromium,
  async (context) => {
    const page = await openBaked(context);
    const throughDoor = await lengthOf(page);
    await page.mouse.move(...(await onScreen(page, CRATE)));
    await page.mouse.down();
    await page.mouse.move(...(await onScreen(page, DOOR)), { steps: 3 });
    assert.ok((await lengthOf(page)) > throughDoor + 5, 'the route changes during the drag');
    await page.mouse.up();
    await chooseTool(page, 'Crate');
    await page.mouse.click(...(await onScreen(page, CRATE)));
    assert.equal(await lengthOf(page), throughDoor);

    await chooseTool(page, 'Goal');
    await page.mouse.click(...(await onScreen(page, YARD)));
    assert.ok((await lengthOf(page)) < 12);
    await chooseTool(page, 'Start');
    await page.mouse.click(...(await onScreen(page, PLATFORM)));
    assert.match(await statusOf(page), /out of reach/);
  },
);

test('links lead off the platform, and are drawn', needsChromium, async (context) => {
  const page = await openBaked(context);
  await chooseTool(page, 'Start');
  await page.mouse.click(...(await onScreen(page, PLATFORM)));
  assert.match(await statusOf(page), /out of reach.* 0 links/);
  await page.getByRole('checkbox').check();
  assert.match(await settled(page), /A route of .* with 1 leap/);
  assert.ok((await coloursOn(page)).get(LINK_COLOUR).count > 100);
});

test('a long bake shows progress, and can be left for another', needsChromium, async (context) => {
  const page = await openBaked(context);
  await page.getByRole('combobox').selectOption('Hills');
  assert.match(await settled(page), /A route of 1\d\d/);
  await page.getByLabel('Radius').fill('0.1');
  // This runs in the page's own frames, so it could not see a bake that froze them.
  await page.waitForFunction(() => {
    const { hidden, position } = document.querySelector('progress');
    return !hidden && position > 0 && position < 1;
  });
  await page.getByRole('combobox').selectOption('Tower');
  assert.match(await settled(page), /A route of .* 648 triangles/);
});

test('dropped and chosen files are baked', needsChromium, async (context) => {
  const page = await openBaked(context);
  assert.match(await drop(page, 'floor.OBJ', OBJ), /A route of .* 4 triangles/);
  assert.equal(await page.getByRole('combobox').inputValue(), 'floor.OBJ');
  // The middle of the view is in the crook of the L, where there must be no floor to click on.
  const before = await statusOf(page);
  await page.locator('canvas').press('Space');
  assert.equal(await statusOf(page), before);

  const file = { name: 'yard.glb', mimeType: 'model/gltf-binary', buffer: glb() };
  await page.getByLabel('Open .glb').setInputFiles(file);
  assert.match(await settled(page), /4 triangles/);
  assert.equal(await page.getByRole('combobox').inputValue(), 'yard.glb');
  assert.ok((await lengthOf(page)) > 10, 'the route crosses the mirrored half too');

  assert.match(
    await drop(page, 'roof.obj', 'v 0 0 0\nv 9 0 0\nv 0 0 9\nf 1 2 3'),
    /No mesh\..*down/,
  );
  assert.equal((await coloursOn(page)).get(GOAL_COLOUR), undefined);
});

test(
  'edits outlive a change of level, and Undo goes back through all',
  needsChromium,
  async (context) => {
    const page = await openBaked(context);
    const [menu, undo] = [page.getByRole('combobox'), page.getByRole('button', { name: 'Undo' })];
    const look = async () => [
      (await settled(page)).replace(/baked in \d+/, ''),
      await menu.inputValue(),
    ];
    const steps = [
      async () => page.mouse.click(...(await onScreen(page, YARD))),
      () => page.getByLabel('Radius').fill('0.8'),
      () => drop(page, 'floor.obj', OBJ),
      () => menu.selectOption('Courtyard'),
    ];
    const seen = [];
    for (const step of steps) {
      seen.push(await look());
      await step();
    }
    assert.equal(new Set(seen.map(String)).size, steps.length);
    assert.deepEqual(await look(), seen[2]);
    for (const earlier of seen.toReversed()) {
      await undo.click();
      assert.deepEqual(await look(), earlier);
    }
    assert.ok(await undo.isDisabled());

    // A file is not kept.
    await drop(page, 'floor.obj', OBJ);
    await page.reload();
    await page.getByText('baked in').waitFor();
    assert.deepEqual(await look(), seen[0]);
  },
);

test(
  'an edit of a file can be undone after another level was shown',
  needsChromium,
  async (context) => {
    const page = await openBaked(context);
    await drop(page, 'yard.glb', glb());
    const first = await lengthOf(page);
    await page.locator('canvas').press('Space');
    const edited = await lengthOf(page);
    assert.notEqual(edited, first);
    await page.getByRole('combobox').selectOption('Tower');
    await settled(page);
    for (const length of [edited, first]) {
      await page.getByRole('button', { name: 'Undo' }).click();
      assert.equal(await lengthOf(page), length);
    }
  },
);

test('a bad file gets a message as text, and the level stays', needsChromium, async (context) => {
  const page = await openBaked(context);
  const before = await statusOf(page);
  const files = [
    ['<img src=x>.txt', 'hello', /^<img src=x>\.txt could not be read.*\.glb or an \.obj/],
    ['empty.obj', '', /no faces/],
    ['commas.obj', 'v 0 0 0\nv 1,5 0 0', /Line 2 must give three numbers/],
    ['short.obj', 'v 0 0 0\nv 1 0 0\nf 1 2 3', /line 3 names a missing vertex/],
    ['page.glb', '<!doctype html>', /not glTF/],
    ['cut.glb', glb().subarray(0, -9), /damaged or cut short/],
    ['apart.glb', glb({ buffers: [{ byteLength: 20, uri: 'apart.bin' }] }), /other files/],
    ['draco.glb', glb({ extensionsUsed: ['KHR_draco_mesh_compression'] }), /without Draco/],
    ['bare.glb', glb({ scenes: [{ nodes: [] }] }), /no triangles/],
  ];
  for (const [name, contents, message] of files) {
    assert.equal(await drop(page, name, contents), before, name);
    assert.match(await page.getByRole('alert').textContent(), message);
  }
  assert.equal(await page.locator('img').count(), 0);
  assert.equal(await page.getByRole('combobox').inputValue(), 'Courtyard');
});

test('on a phone, the page fits and a tap sets the goal', needsChromium, async (context) => {
  const page = await openBaked(context, PHONE);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  await page.touchscreen.tap(...(await onScreen(page, YARD)));
  assert.ok((await lengthOf(page)) < 12);
});

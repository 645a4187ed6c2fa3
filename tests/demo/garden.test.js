import assert from 'node:assert/strict';
import { test } from 'node:test';
import { needsChromium } from '../support/browser/chromium.js';
import { chooseTool, DESKTOP, openDemo, PHONE, statusOf } from '../support/browser/demo.js';
import { coloursOn } from '../support/browser/pixels.js';
import { Wayfinder } from '../support/grid/library.js';
import { allLabels, cell, centreOf, downloadSnapshot, labelOf } from './garden-page.js';

async function assertRowHolds(page, z, columns, terrain) {
  for (const x of columns) assert.match(await labelOf(page, x, z), terrain);
}

test(
  'the garden opens planted, with the route that the package gives',
  needsChromium,
  async (context) => {
    const page = await openDemo(context);
    const labels = await allLabels(page);
    assert.equal(labels.length, 120);
    assert.equal(labels[14], 'Column 3, row 2: planter, blocked');
    assert.equal(await page.getByRole('alert', { includeHidden: true }).textContent(), '');

    const grid = Wayfinder.fromSnapshot(await downloadSnapshot(page));
    assert.deepEqual([grid.config.cellSize, grid.config.origin], [1.35, { x: -8.1, z: -6.75 }]);
    const { cost, visited, cells } = grid.findPath({ x: 1, z: 8 }, { x: 10, z: 1 });
    assert.match(
      await statusOf(page),
      new RegExp(`found · cost ${(cost / 1.35).toFixed(2)} · visited ${visited} · revision 1`),
    );
    assert.equal(labels.filter((label) => label.endsWith('on the route')).length, cells.length);
    assert.equal(
      await page
        .locator('.route')
        .last()
        .evaluate((line) => line.points.length),
      cells.length,
    );
  },
);

test('a mouse moves the ends, paints by dragging, and erases', needsChromium, async (context) => {
  const page = await openDemo(context);
  await page.getByLabel('Layout').selectOption('Empty lawn');
  const [from, to] = [await centreOf(page, 0, 5), await centreOf(page, 11, 5)];
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x + 200, to.y);
  assert.match(await statusOf(page), /between the start and the goal.*unreachable/);
  await page.mouse.up();
  await page.mouse.move(from.x, from.y + 60);
  assert.equal((await allLabels(page)).filter((label) => label.includes('planter')).length, 12);

  const use = async (tool, x, z) => {
    await chooseTool(page, tool);
    await cell(page, x, z).click();
    return statusOf(page);
  };
  await use('Bed', 4, 5);
  assert.match(await labelOf(page, 4, 5), /flower bed, cost 5, on the route/);
  assert.match(await use('Goal', 0, 5), /the goal is in a planter/);
  assert.match(await use('Start', 1, 5), /the start is in a planter/);
  await use('Erase', 0, 5);
  assert.match(await use('Erase', 1, 5), /found · cost 1.00/);
});

test('the keyboard does it all', needsChromium, async (context) => {
  const page = await openDemo(context);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await page.getByRole('radio', { name: 'Planter' }).focus();
  await press('Tab', 'ArrowLeft', '1', 'Enter', 'End', '2', 'Space');
  assert.match(await labelOf(page, 0, 0), /start/);
  assert.match(await labelOf(page, 11, 0), /goal/);
  await press('Home', 'ArrowDown', 'ArrowDown', '4', 'Shift+ArrowRight', 'Shift+ArrowRight');
  await assertRowHolds(page, 2, [0, 1, 2], /flower bed/);
  await press('5', 'Space', 'Tab');
  assert.match(await labelOf(page, 2, 2), /lawn/);
  assert.equal(await page.evaluate(() => document.activeElement.id), 'layout');
});

test('on a phone, the page fits and a finger paints', needsChromium, async (context) => {
  const page = await openDemo(context, '', PHONE);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  await cell(page, 0, 9).tap();
  assert.match(await labelOf(page, 0, 9), /planter/);

  const session = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) =>
    session.send('Input.dispatchTouchEvent', { type, touchPoints });
  await touch('touchStart', await centreOf(page, 0, 0));
  await touch('touchMove', await centreOf(page, 4, 0));
  await touch('touchEnd');
  await page.getByRole('gridcell', { name: 'Column 5, row 1: planter' }).waitFor();
  await assertRowHolds(page, 0, [0, 1, 2, 3, 4], /planter/);
});

test('one layout seals the goal, and the others have a route', needsChromium, async (context) => {
  const page = await openDemo(context);
  for (const name of ['Hedge maze', 'Flower meadow', 'Sealed goal', 'Kitchen garden']) {
    await page.getByLabel('Layout').selectOption(name);
    assert.match(await statusOf(page), name === 'Sealed goal' ? /No route.*cost none/ : /found/);
  }
});

test('switching the policy keeps the terrain', needsChromium, async (context) => {
  const page = await openDemo(context);
  await cell(page, 0, 0).click();
  const [before, status] = [await downloadSnapshot(page), await statusOf(page)];
  await page.getByLabel('Diagonal steps').selectOption('never');
  assert.deepEqual(await downloadSnapshot(page), {
    ...before,
    config: { ...before.config, diagonal: 'never' },
  });
  assert.notEqual(await statusOf(page), status);
});

test(
  'the courier walks, unless the visitor prefers reduced motion',
  needsChromium,
  async (context) => {
    const moving = await openDemo(context);
    const { x } = await moving.locator('#courier').boundingBox();
    await moving.waitForFunction(
      (from) => document.querySelector('#courier').getBoundingClientRect().x > from + 30,
      x,
    );

    const still = await openDemo(context, '', { ...DESKTOP, reducedMotion: 'reduce' });
    assert.equal(await still.evaluate(() => document.getAnimations().length), 0);
    assert.match(await statusOf(still), /found/);
  },
);

test('the cost is the sum of the steps that the map shows', needsChromium, async (context) => {
  const page = await openDemo(context);
  await page.getByLabel('Layout').selectOption('Hedge maze');
  await page.getByLabel('Diagonal steps').selectOption('never');
  const steps = (await allLabels(page)).filter((label) => /(?<!start), on the route/.test(label));
  const sum = steps.reduce((total, label) => total + Number(label.match(/cost (\d)/)?.[1] ?? 1), 0);
  assert.match(await statusOf(page), new RegExp(`cost ${sum}.00`));
});

test('the page says which end is shut in', needsChromium, async (context) => {
  const page = await openDemo(context);
  await page.getByLabel('Layout').selectOption('Sealed goal');
  assert.match(await statusOf(page), /the goal is shut in/);
  await page.getByLabel('Layout').selectOption('Hedge maze');
  await cell(page, 1, 0).click();
  assert.match(await statusOf(page), /the start is shut in/);
});

test(
  'the start can be dragged with any tool, and is never buried',
  needsChromium,
  async (context) => {
    const page = await openDemo(context, '', { ...DESKTOP, reducedMotion: 'reduce' });
    const planters = async () => (await allLabels(page)).filter((label) => /planter/.test(label));
    const before = (await planters()).length;
    await cell(page, 1, 8).click();
    await cell(page, 1, 8).dragTo(cell(page, 1, 6));
    assert.match(await labelOf(page, 1, 6), /planter, blocked, start/);
    assert.equal((await planters()).length, before);
    assert.ok((await coloursOn(page, cell(page, 1, 6))).get('#1c4fa1').count > 500);
  },
);

test('a change of layout can be undone, after a reload too', needsChromium, async (context) => {
  const page = await openDemo(context);
  const first = await allLabels(page);
  await cell(page, 0, 0).dragTo(cell(page, 3, 0));
  const edited = await allLabels(page);
  await page.getByLabel('Layout').selectOption('Empty lawn');
  await page.reload();
  assert.equal(await page.getByLabel('Layout').inputValue(), 'Empty lawn');
  await page.keyboard.press('Control+z');
  assert.deepEqual(await allLabels(page), edited);
  assert.equal(await page.getByLabel('Layout').inputValue(), 'Kitchen garden');
  await page.getByRole('button', { name: 'Undo' }).click();
  assert.deepEqual(await allLabels(page), first);
  assert.notDeepEqual(edited, first);
});

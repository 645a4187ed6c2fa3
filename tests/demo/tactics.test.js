import assert from 'node:assert/strict';
import { test } from 'node:test';
import { needsChromium } from '../support/browser/chromium.js';
import { chooseTool, openDemo, PHONE, statusOf } from '../support/browser/demo.js';

/** A place on the board, in cells. */
async function place(page, x, z) {
  const box = await page.locator('.board svg').boundingBox();
  return [box.x + (x / 13) * box.width, box.y + (z / 12) * box.height];
}

async function counts(page) {
  return (await statusOf(page))
    .match(/(\d+) cells in range · (\d+)/)
    .slice(1)
    .map(Number);
}

test(
  'the scout climbs the stair, and a wall or a ledge changes its way',
  needsChromium,
  async (context) => {
    const page = await openDemo(context);
    await page.getByRole('link', { name: 'Tactics' }).click();
    await page.getByText('by the stair, costs 6.').waitFor();
    const click = async (x, z) => page.mouse.click(...(await place(page, x, z)));
    await click(2.5, 9.5);
    await page.mouse.move(...(await place(page, 3.5, 9.5)));
    assert.match(await statusOf(page), /costs 1\./);

    const [, inSight] = await counts(page);
    await chooseTool(page, 'Ledge');
    await click(3.1, 9.5);
    assert.match(await statusOf(page), /costs 3\./);
    assert.equal((await counts(page))[1], inSight);
    await click(2.9, 9.5);
    await page.mouse.move(...(await place(page, 3.5, 9.5)));
    assert.match(await statusOf(page), /costs 1\./);
    await chooseTool(page, 'Wall');
    await click(3.1, 9.5);
    assert.match(await statusOf(page), /costs 3\./);
    assert.ok((await counts(page))[1] < inSight);
  },
);

test(
  'the keyboard works the board, and the menus change the range',
  needsChromium,
  async (context) => {
    const page = await openDemo(context, 'tactics.html');
    await page.locator('.board svg').focus();
    for (const key of ['ArrowLeft', 'Enter', 'ArrowUp']) await page.keyboard.press(key);
    assert.match(await statusOf(page), /The way there costs 1\./);
    await page.getByLabel('A turn').selectOption('1');
    assert.match(await statusOf(page), /costs 2\./);
    const [inRange] = await counts(page);
    await page.getByLabel('A diagonal').selectOption('1');
    assert.ok((await counts(page))[0] > inRange);
  },
);

test('on a phone the board fits, and a tap moves the scout', needsChromium, async (context) => {
  const page = await openDemo(context, 'tactics.html', PHONE);
  await page.getByText('cells in range').waitFor();
  await page.touchscreen.tap(...(await place(page, 4.5, 3.5)));
  assert.match(await statusOf(page), /The scout has 6 points/);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
});

test(
  'on hexes the scout fords the river, and walls lengthen the way',
  needsChromium,
  async (context) => {
    const page = await openDemo(context, 'tactics.html');
    await page.locator('#board').selectOption('hexes');
    assert.match(await statusOf(page), /costs 5\./);
    assert.equal(await page.getByLabel('A diagonal').isDisabled(), true);

    // Hex (3, 3) is the ford, and the scout goes there by a click.
    const box = await page.locator('.board svg').boundingBox();
    const click = (x, z) =>
      page.mouse.click(box.x + (x * box.width) / 12.5, box.y + (z * box.width) / 12.5);
    await click(4, 3.18);
    assert.match(await statusOf(page), /The scout has 6 points/);
    await page.keyboard.press('ArrowLeft');
    assert.match(await statusOf(page), /costs 1\./);
    await chooseTool(page, 'Wall');
    await click(3.4, 3.18);
    assert.match(await statusOf(page), /costs 2\./);
    await page.locator('.board svg').focus();
    await page.keyboard.press('Shift+PageDown');
    assert.match(await statusOf(page), /costs 3\./);

    await page.locator('#board').selectOption('squares');
    assert.match(await statusOf(page), /by the stair, costs 6\./);
  },
);

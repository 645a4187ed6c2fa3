import assert from 'node:assert/strict';
import { test } from 'node:test';
import { needsChromium } from '../support/browser/chromium.js';
import { chooseTool, DESKTOP, openDemo, pressKeys, statusOf } from '../support/browser/demo.js';

/** Whether the canvas changes over a few frames. */
function isMoving(page) {
  return page.evaluate(async () => {
    const look = () => document.querySelector('canvas').toDataURL();
    const before = look();
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    return look() !== before;
  });
}

/** Drags through cells, which are counted from the middle of the map. */
async function drag(page, cells) {
  const box = await page.locator('canvas').boundingBox();
  for (const [index, [x, z]] of cells.entries()) {
    await page.mouse.move(
      box.x + ((64.5 + x) / 128) * box.width,
      box.y + ((48.5 + z) / 96) * box.height,
    );
    if (index === 0) await page.mouse.down();
  }
  await page.mouse.up();
}

test(
  'units are selected, ordered, walled off from their goal and let in',
  needsChromium,
  async (context) => {
    const page = await openDemo(context);
    await page.getByRole('link', { name: 'Crowd' }).click();
    await page.getByText(/2,000 units · [\d.]+ ms an update/).waitFor();
    assert.ok(await isMoving(page));

    // The middle of the map is always clear.
    await chooseTool(page, 'Wall');
    await drag(page, [
      [-4, -4],
      [4, -4],
      [4, 4],
      [-4, 4],
      [-4, -4],
    ]);
    await chooseTool(page, 'Select');
    await drag(page, [
      [6, -7],
      [11, 7],
    ]);
    await page.getByText(/\d selected/).waitFor();
    await drag(page, [[0, 0]]);
    await page.getByText(/\d cannot reach the goal/).waitFor();

    await chooseTool(page, 'Erase');
    await drag(page, [
      [4, -2],
      [4, 2],
    ]);
    await page.getByText(/^(\d+) of \1 have arrived\.$/).waitFor();
    await page.getByRole('button', { name: 'Dismiss' }).click();
    await page.getByText('Drag a box to select units.', { exact: true }).waitFor();
    assert.match(await statusOf(page), /2,000 units/);
  },
);

test('with reduced motion, the crowd waits to be started', needsChromium, async (context) => {
  const page = await openDemo(context, 'crowd.html', { ...DESKTOP, reducedMotion: 'reduce' });
  await page.getByText(/an update/).waitFor();
  assert.equal(await isMoving(page), false);
  await page.getByRole('button', { name: 'Play' }).click();
  assert.ok(await isMoving(page));
});

test(
  'the keyboard selects, builds and orders, and is told at once who is cut off',
  needsChromium,
  async (context) => {
    const page = await openDemo(context, 'crowd.html', { ...DESKTOP, reducedMotion: 'reduce' });
    await page.locator('canvas').focus();
    await pressKeys(page, '3', 'Shift+ArrowRight', 4, 'Shift+ArrowDown', 4);
    await pressKeys(page, 'Shift+ArrowLeft', 4, 'Shift+ArrowUp', 4, 'ArrowLeft', 2, '1');
    await page.keyboard.down('Shift');
    await pressKeys(page, 'ArrowLeft', 3, 'ArrowUp', 4);
    await page.keyboard.up('Shift');
    await page.getByText(/\d selected/).waitFor();
    await pressKeys(page, 'ArrowRight', 7, 'ArrowDown', 6, 'Space');
    await page.getByText(/^0 of (\d+) have arrived\. \1 cannot reach the goal/).waitFor();
    await pressKeys(page, 'ArrowUp', 2, 'Space');
    await page.getByText('The goal is in a wall').waitFor();
  },
);

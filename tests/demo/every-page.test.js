// What all of the demo's pages must do alike.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { needsChromium } from '../support/browser/chromium.js';
import { DESKTOP, openDemo, statusOf } from '../support/browser/demo.js';
import { coloursOn } from '../support/browser/pixels.js';

const PAGES = ['index', 'tactics', 'crowd', 'planet', 'navmesh', 'bake'];
const WINDOWS = [
  { width: 1366, height: 640 },
  { width: 390, height: 720 },
  { width: 667, height: 340 },
];

function ready(page) {
  return page.locator('#figures').filter({ hasText: /./ }).waitFor();
}

async function open(context, name, options = DESKTOP) {
  const page = await openDemo(context, `${name}.html`, { ...options, reducedMotion: 'reduce' });
  await ready(page);
  return page;
}

async function isInView(page, selector) {
  const { y, height } = await page.locator(selector).boundingBox();
  return y >= 0 && y + height <= page.viewportSize().height + 1;
}

/** What the board shows. The crowd's units stand anywhere, so only its walls count. */
async function sceneOf(page) {
  if (page.url().includes('crowd')) {
    await page.evaluate(() => new Promise(requestAnimationFrame));
    const middle = () =>
      document.querySelector('canvas').getContext('2d').getImageData(508, 380, 16, 16).data;
    return Object.values(await page.evaluate(middle)).filter((value) => value === 29).length > 100;
  }
  const status = (await statusOf(page)).replace(/baked in \d+/, '');
  const isDrawn = (await page.locator('canvas').count()) > 0;
  return isDrawn
    ? status
    : [status, await page.locator('.board [role=grid], .board > svg').first().innerHTML()];
}

function menusOf(page) {
  return page
    .locator('select, .settings input')
    .evaluateAll((all) => all.map((one) => [one.value, one.checked]));
}

for (const name of PAGES) {
  test(
    `${name}: the board and the status fit small windows, and a finger scrolls to the rest`,
    needsChromium,
    async (context) => {
      const page = await open(context, name, { ...DESKTOP, hasTouch: true });
      for (const size of WINDOWS) {
        await page.setViewportSize(size);
        for (const part of ['.board', '[role=status]'])
          assert.ok(await isInView(page, part), `${part} at ${size.width}`);
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), size.width);
        for (const target of await page.locator('nav a, button, select, .tools label').all()) {
          const { width, height } = await target.boundingBox();
          assert.ok(
            Math.min(width, height) >= 44,
            `${await target.textContent()} is ${width} by ${height}`,
          );
        }
      }
      const session = await page.context().newCDPSession(page);
      for (const [type, y] of [
        ['touchStart', 320],
        ['touchMove', 250],
        ['touchMove', 100],
      ])
        await session.send('Input.dispatchTouchEvent', { type, touchPoints: [{ x: 520, y }] });
      await page.waitForFunction(() => scrollY > 20);
    },
  );

  test(
    `${name}: digits pick tools, and forced colours leave the board alone`,
    needsChromium,
    async (context) => {
      const page = await open(context, name);
      for (const [index, tool] of [...(await page.getByRole('radio').all()).entries()].reverse()) {
        await page.keyboard.press(String(index + 1));
        assert.ok(await tool.isChecked());
      }
      const commonest = async () =>
        [...(await coloursOn(page, page.locator('.board')))]
          .sort((one, other) => other[1].count - one[1].count)
          .slice(0, 3)
          .map(([colour]) => colour);
      const usual = await commonest();
      await page.emulateMedia({ forcedColors: 'active', colorScheme: 'dark' });
      assert.deepEqual(await commonest(), usual);
    },
  );

  test(`${name}: after Back, the menus agree with the scene`, needsChromium, async (context) => {
    const page = await open(context, name);
    const look = async () => JSON.stringify([await menusOf(page), await sceneOf(page)]);
    const first = await look();
    for (const menu of (await page.getByRole('combobox').all()).reverse())
      await menu.selectOption({ index: 1 });
    if (name === 'bake') await page.getByRole('progressbar').waitFor({ state: 'hidden' });
    const changed = await look();
    await page.getByRole('link', { name: name === 'index' ? 'Tactics' : 'Garden' }).click();
    await page.goBack();
    await ready(page);
    assert.ok([first, changed].includes(await look()));
  });
}

for (const [name, tool] of Object.entries({
  index: 'Planter',
  tactics: 'Wall',
  crowd: 'Wall',
  planet: 'Goal',
  bake: 'Goal',
})) {
  test(
    `${name}: an edit survives a reload and can be undone, and a damaged save is dropped`,
    needsChromium,
    async (context) => {
      const page = await open(context, name);
      const again = async () => {
        await page.reload();
        await ready(page);
        return sceneOf(page);
      };
      const first = await sceneOf(page);
      await page.getByRole('radio', { name: tool }).check();
      const { width, height } = await page.locator('.board').boundingBox();
      await page
        .locator('.board')
        .click({ position: { x: width / 2 + 2, y: height / 2 + (name === 'tactics' ? -9 : 2) } });
      const edited = await again();
      assert.notDeepEqual(edited, first);
      await page.getByRole('button', { name: 'Undo' }).click();
      assert.deepEqual(await again(), first);

      await page.evaluate(() => localStorage.setItem(localStorage.key(0), '{"snapshot":1}'));
      assert.deepEqual(await again(), first);
    },
  );
}

for (const name of ['index', 'bake']) {
  test(
    `${name}: on a phone, what is wrong with a file is in view`,
    needsChromium,
    async (context) => {
      const page = await open(context, name, { viewport: WINDOWS[1] });
      const file = { name: 'notes.txt', mimeType: 'text/plain', buffer: Buffer.from('hello') };
      await page.locator('[type=file]').setInputFiles(file);
      await page.getByText('notes.txt').waitFor();
      assert.ok(await isInView(page, '[role=alert]'));
    },
  );
}

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { needsChromium } from '../support/browser/chromium.js';
import { openDemo, statusOf } from '../support/browser/demo.js';
import { Wayfinder } from '../support/grid/library.js';
import { allLabels, cell, downloadSnapshot, labelOf } from './garden-page.js';

const TWO_MEGABYTES = 2_097_152;

function snapshotAt(revision, settings = {}) {
  const grid = new Wayfinder({
    width: 12,
    height: 10,
    cellSize: 0.001,
    diagonal: 'always',
    defaultCost: 7,
    ...settings,
  });
  grid.setCell({ x: 2, z: 0 }, { cost: 999.5 });
  return { ...grid.snapshot(), revision };
}

function pick(page, contents, name = 'garden.json') {
  const file = { name, mimeType: 'application/json', buffer: Buffer.from(contents) };
  return page.locator('input[type=file]').setInputFiles(file);
}

function waitFor(page, role, hasText) {
  return page.getByRole(role).filter({ hasText }).waitFor({ timeout: 10_000 });
}

test('a snapshot loads as editors save it', needsChromium, async (context) => {
  const page = await openDemo(context);
  const utf16 = (text) => Buffer.from(text, 'utf16le');
  const forms = [
    (text) => text,
    (text) => `\ufeff${text.replaceAll('\n', '\r\n')}\r\n`,
    (text) => utf16(`\ufeff${text}`),
    (text) => utf16(`\ufeff${text}`).swap16(),
    (text) => text.padEnd(TWO_MEGABYTES),
  ];
  for (const [index, form] of forms.entries()) {
    await pick(page, form(JSON.stringify(snapshotAt(100 + index), null, '\t')));
    await waitFor(page, 'status', `revision ${100 + index}`);
  }
  assert.deepEqual(await downloadSnapshot(page), snapshotAt(104));
  assert.equal(await page.getByLabel('Diagonal steps').inputValue(), 'always');
  assert.match(await labelOf(page, 2, 0), /cost 999.5/);
});

test('a snapshot can be dropped on the page', needsChromium, async (context) => {
  const page = await openDemo(context);
  const dataTransfer = await page.evaluateHandle(
    (text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], 'dropped.json'));
      return transfer;
    },
    JSON.stringify(snapshotAt(42)),
  );
  await page.dispatchEvent('h1', 'drop', { dataTransfer });
  await waitFor(page, 'status', 'revision 42');
  assert.match(await labelOf(page, 0, 0), /cost 7/);
});

test(
  'each bad file gets its own message, as text, and changes nothing',
  needsChromium,
  async (context) => {
    const page = await openDemo(context);
    const before = [await allLabels(page), await statusOf(page)];
    const markup = '<img src=x onerror=alert(1)>';
    const cases = [
      ['{"version": 1,', 'it is cut short'],
      [
        JSON.stringify({ ...snapshotAt(1), [markup]: 1 }),
        `snapshot has the unknown field "${markup}"`,
      ],
      ['', 'is empty'],
      [Buffer.from(JSON.stringify(snapshotAt(1)), 'utf16le'), 'not JSON text in UTF-8'],
      [
        JSON.stringify(snapshotAt(1, { width: 10, height: 12 })),
        'grid of 10 × 12, but the garden is 12 × 10',
      ],
      ['null', 'holds something else'],
    ];
    for (const [contents, message] of cases) {
      await pick(page, contents, `${markup}.json`);
      await waitFor(page, 'alert', message);
      assert.ok((await page.getByRole('alert').textContent()).startsWith(`“${markup}.json”`));
      assert.doesNotMatch(
        await page.getByRole('alert').innerText(),
        /field|token|position|must be/,
      );
      assert.equal(await page.locator('img').count(), 0);
      assert.deepEqual([await allLabels(page), await statusOf(page)], before);
    }
    await pick(page, JSON.stringify(snapshotAt(5)));
    await waitFor(page, 'status', 'revision 5');
    assert.equal(await page.locator('[role=alert]').textContent(), '');
  },
);

test('a file one byte over 2 MB is refused before it is read', needsChromium, async (context) => {
  const page = await openDemo(context);
  await page.evaluate(() => {
    FileReader.prototype.readAsText = () => console.error('the file was read');
  });
  await pick(page, JSON.stringify(snapshotAt(9)).padEnd(TWO_MEGABYTES + 1));
  await waitFor(page, 'alert', '2 MB');
  assert.match(await statusOf(page), /revision 1$/);
});

test(
  'a snapshot with no revisions left loads, and says why it cannot be edited',
  needsChromium,
  async (context) => {
    const page = await openDemo(context);
    await pick(page, JSON.stringify(snapshotAt(Number.MAX_SAFE_INTEGER)));
    await waitFor(page, 'status', `revision ${Number.MAX_SAFE_INTEGER}`);
    await cell(page, 0, 0).click();
    assert.match(await page.getByRole('alert').textContent(), /revision is used up/);
  },
);

test('a loaded garden has its ends in the open, and says so', needsChromium, async (context) => {
  const page = await openDemo(context);
  await page.getByLabel('Layout').selectOption('Hedge maze');
  const maze = JSON.stringify(await downloadSnapshot(page));
  await pick(page, maze);
  await waitFor(page, 'status', /they stay where they were.*found/);
  await page.getByLabel('Layout').selectOption('Kitchen garden');
  await pick(page, maze);
  await waitFor(page, 'status', /the start moved to the nearest open cell.*found/);
});

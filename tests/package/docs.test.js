// Runs every example in the README and docs/. A page's `main.js` is a game, which runs in a browser.

import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { build } from 'esbuild';
import { needsChromium, openPage } from '../support/browser/chromium.js';
import { project, ROOT, runNode } from '../support/package/consumer.js';
import {
  captures,
  linesPrintedBy,
  PAGES,
  projectWithPeers,
  readPage,
} from '../support/package/manual.js';

const HTML =
  '<!doctype html><link rel="icon" href="data:,"><body><script type="module" src="bundle.js"></script>';

/** Keeps what a game logs, less the banners of engines. */
const LISTENER = `globalThis.printed = [];
  console.log = (...values) => /%c|^BJS/.test(values[0]) || printed.push(values.join(' '));`;

function anchorsIn(path) {
  const slug = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-');
  return captures(readFileSync(path, 'utf8'), /^#+ (.*)/gm).map(slug);
}

for (const page of PAGES) {
  const { text, files, examples } = readPage(page);

  for (const [index, example] of examples.entries()) {
    test(`${page}, example ${index + 1}`, () => {
      const expected = linesPrintedBy(example);
      assert.ok(expected.length > 0, 'an example must show its result');
      const folder = projectWithPeers({ ...files, 'example.js': example });
      assert.equal(runNode(['example.js'], folder), expected.join('\n'));
    });
  }

  if ('main.js' in files) {
    test(`${page}: the game moves, and prints what it says`, needsChromium, async (context) => {
      const folder = projectWithPeers({ ...files, 'index.html': HTML });
      const options = { bundle: true, format: 'esm', banner: { js: LISTENER } };
      await build({
        ...options,
        absWorkingDir: folder,
        entryPoints: ['main.js'],
        outfile: 'bundle.js',
      });
      const game = await openPage(context, folder, 'index.html', {
        viewport: { width: 640, height: 400 },
      });
      await game.locator('canvas').waitFor();
      const [first, expected] = [await game.screenshot(), linesPrintedBy(files['main.js'])];
      assert.ok(expected.length > 0, 'a game must show its result');
      await game.waitForFunction((count) => printed.length >= count, expected.length, {
        timeout: 90_000,
      });
      assert.deepEqual(await game.evaluate(() => printed), expected);
      assert.ok(!first.equals(await game.screenshot()));
    });
  }

  test(`${page} links only to files and headings that exist`, () => {
    const isBroken = (link) => {
      const [file, anchor] = link.split('#');
      const path = join(ROOT, file === '' ? page : join(dirname(page), file));
      return !existsSync(path) || (anchor !== undefined && !anchorsIn(path).includes(anchor));
    };
    assert.deepEqual(captures(text, /\]\((?!https?:)([^)]+)/g).filter(isBroken), []);
  });
}

test('the README leads to every page of the manual', () => {
  const links = captures(readPage('README.md').text, /\]\((docs[^)#]+)/g);
  assert.deepEqual(
    PAGES.slice(1).filter((page) => !links.includes(page)),
    [],
  );
});

test('the terminal example draws a route', () => {
  const source = readFileSync(join(ROOT, 'demo', 'terminal.js'));
  const printed = runNode(['terminal.js'], project({ 'terminal.js': source }));
  assert.match(printed, /\* \* \*.*G.*S.*found: \d+ cells/s);
});

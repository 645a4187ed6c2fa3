// The demo site, built against the package under test.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'vite';
import { NAME, project, ROOT, resolveEntry } from '../package/consumer.js';
import { openPage } from './chromium.js';

export const DESKTOP = { viewport: { width: 1100, height: 760 } };
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

let built;

/** Sends every entry that the package exports to the copy under test. */
function entryAliases() {
  const manifest = JSON.parse(readFileSync(resolveEntry('/package.json'), 'utf8'));
  return Object.keys(manifest.exports).map((entry) => {
    const subpath = entry.slice('.'.length);
    return { find: new RegExp(`^${NAME}${subpath}$`), replacement: resolveEntry(subpath) };
  });
}

async function buildSite() {
  const outDir = project({});
  await build({
    configFile: join(ROOT, 'demo', 'vite.config.js'),
    logLevel: 'error',
    resolve: { alias: entryAliases() },
    build: { outDir },
  });
  return outDir;
}

export async function openDemo(context, path = '', options = DESKTOP) {
  built ??= buildSite();
  return openPage(context, await built, path, options);
}

export function statusOf(page) {
  return page.getByRole('status').textContent();
}

export function chooseTool(page, name) {
  return page.getByRole('radio', { name }).check();
}

/** A number after a key says how many times to press it. */
export async function pressKeys(page, ...keys) {
  for (const [index, key] of keys.entries()) {
    if (typeof key === 'string') await page.keyboard.press(key);
    else for (let count = 1; count < key; count++) await page.keyboard.press(keys[index - 1]);
  }
}

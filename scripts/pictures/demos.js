// Photographs of the demo's pages. They need Chromium.

import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { build, preview } from 'vite';
import { CHROMIUM_FLAGS, chromiumPath } from '../lib/browser.js';
import { fail, ROOT } from '../lib/shell.js';

/** @typedef {import('playwright-core').Page} Page */

/** @param {string} name */
const fileOf = (name) => join(ROOT, 'docs', 'pictures', `${name}.png`);

/** The bake page's sliders for each picture. The others stay as the page opens. */
const BAKES = {
  slim: {},
  wide: { Radius: '0.8' },
  climb: { 'Highest step': '0.1' },
  slope: { 'Steepest slope': '10' },
  links: {},
};

/**
 * @param {Page} page
 * @param {string} site
 */
async function photographBakes(page, site) {
  for (const [name, sliders] of Object.entries(BAKES)) {
    await page.goto(`${site}bake.html`);
    for (const [label, value] of Object.entries(sliders)) await page.getByLabel(label).fill(value);
    await page.getByRole('checkbox').setChecked(name === 'links');
    await page.getByText('baked in').waitFor();
    await page.getByRole('progressbar').waitFor({ state: 'hidden' });
    await page.locator('.board').screenshot({ path: fileOf(`bake-${name}`) });
  }
}

/** @param {Page} page */
async function orderCrowd(page) {
  const map = page.locator('canvas');
  await map.dragTo(map, { sourcePosition: { x: 5, y: 5 }, targetPosition: { x: 260, y: 400 } });
  await map.click();
  await page.getByText(/^\d{3} of/).waitFor({ timeout: 90_000 });
}

/**
 * Two pages alone, and all of them side by side.
 * @param {Page} page
 * @param {string} site
 */
async function photographPages(page, site) {
  let images = '';
  for (const name of ['index', 'tactics', 'crowd', 'planet', 'navmesh', 'bake']) {
    await page.goto(`${site}${name}.html`);
    await page.locator('#figures').filter({ hasText: /./ }).waitFor();
    if (name === 'crowd') await orderCrowd(page);
    const path = name === 'crowd' || name === 'tactics' ? fileOf(name) : undefined;
    const image = await page.locator('.board').screenshot({ path });
    images += `<img height="145" src="data:image/png;base64,${image.toString('base64')}">`;
  }
  const style = 'display: flex; gap: 4px; width: max-content';
  await page.setContent(`<div style="${style}">${images}</div>`);
  await page.locator('div').screenshot({ path: fileOf('demos') });
}

export async function photograph() {
  if (chromiumPath === undefined) fail('No Chromium is on PATH or in $CHROMIUM.');
  const configFile = join(ROOT, 'demo', 'vite.config.js');
  await build({ configFile, logLevel: 'error' });
  const server = await preview({ configFile, preview: { host: '127.0.0.1' } });
  const browser = await chromium.launch({ executablePath: chromiumPath, args: CHROMIUM_FLAGS });
  try {
    const page = await browser.newPage({ viewport: { width: 1100, height: 760 } });
    const site = server.resolvedUrls?.local[0] ?? '';
    await photographBakes(page, site);
    await photographPages(page, site);
  } finally {
    await browser.close();
    await server.close();
  }
}

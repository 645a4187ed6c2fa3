// Photographs of the demo's pages. They need Chromium.

import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { build, preview } from 'vite';
import { CHROMIUM_FLAGS, chromiumPath } from '../lib/browser.js';
import { fail, ROOT } from '../lib/shell.js';

export async function photograph() {
  if (chromiumPath === undefined) fail('No Chromium is on PATH or in $CHROMIUM.');
  const configFile = join(ROOT, 'demo', 'vite.config.js');
  await build({ configFile, logLevel: 'error' });
  const server = await preview({ configFile, preview: { host: '127.0.0.1' } });
  const browser = await chromium.launch({ executablePath: chromiumPath, args: CHROMIUM_FLAGS });
  try {
    const page = await browser.newPage({ viewport: { width: 1100, height: 760 } });
    await page.goto(`${server.resolvedUrls?.local[0]}bake.html`);
    const pictures = { slim: ['0.4', false], wide: ['0.8', false], links: ['0.4', true] };
    for (const [name, [radius, hasLinks]] of Object.entries(pictures)) {
      await page.getByLabel('Radius').fill(String(radius));
      await page.getByRole('checkbox').setChecked(Boolean(hasLinks));
      await page.getByText('baked in').waitFor();
      await page.getByRole('progressbar').waitFor({ state: 'hidden' });
      await page.locator('.viewer').screenshot({ path: join(ROOT, 'docs', `bake-${name}.png`) });
    }
    await page.getByRole('link', { name: 'Tactics' }).click();
    await page.getByText('cells in range').waitFor();
    await page.locator('.board').screenshot({ path: join(ROOT, 'docs', 'tactics.png') });
    await page.getByRole('link', { name: 'Crowd' }).click();
    await page.getByText('an update').waitFor();
    const map = page.locator('canvas');
    const [from, to] = [
      { x: 5, y: 5 },
      { x: 260, y: 400 },
    ];
    await map.dragTo(map, { sourcePosition: from, targetPosition: to });
    await map.click();
    await page.getByText(/^\d{3} of/).waitFor({ timeout: 90_000 });
    await page.locator('.board').screenshot({ path: join(ROOT, 'docs', 'crowd.png') });
  } finally {
    await browser.close();
    await server.close();
  }
}

// Draws the pictures in docs/, from the library's own output. It needs Chromium.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bakeOutlines } from '@cranberry-forge/wayfinder/bake';
import { chromium } from 'playwright-core';
import { build, preview } from 'vite';
import { CHROMIUM_FLAGS, chromiumPath } from './lib/browser.js';
import { fail, ROOT } from './lib/shell.js';

/** @typedef {{ x: number, y: number }[]} Ring */

/** @param {number[]} numbers */
function ring(...numbers) {
  return numbers.flatMap((x, index) => (index % 2 === 0 ? [{ x, y: numbers[index + 1] }] : []));
}

/**
 * @param {Ring} points
 * @param {string} style
 */
function draw(points, style, tag = 'polygon') {
  const list = points.map(({ x, y }) => `${x.toFixed(1)},${y.toFixed(1)}`).join(' ');
  return `<${tag} points="${list}" ${style}/>`;
}

/**
 * @param {import('@cranberry-forge/wayfinder/bake').NavMesh} mesh
 * @param {(area: number) => string} styleOf
 */
function drawPolygons(mesh, styleOf) {
  const ids = mesh.polygonsIn({ min: { x: 0, y: 0, z: 0 }, max: { x: 720, y: 0, z: 300 } });
  return ids.map((id) => {
    const { vertices, area } = mesh.polygon(id);
    return draw(ring(...[...vertices].filter((_, index) => index % 3 !== 1)), styleOf(area));
  });
}

function drawOutlines() {
  const walkable = [
    ring(20, 20, 280, 20, 280, 280, 20, 280),
    ring(260, 190, 440, 110, 460, 160, 280, 240),
    ring(420, 60, 560, 20, 700, 70, 690, 270, 430, 280),
  ];
  const walls = [ring(110, 20, 110, 190), ring(170, 110, 235, 90, 245, 150, 215, 135, 190, 175)];
  const obstacles = [...walls, ring(600, 70, 650, 85, 640, 120, 590, 105)];
  const pond = /** @type {const} */ ({ type: 'ellipse', x: 500, y: 140, width: 110, height: 90 });
  const level = { walkable, obstacles: [...obstacles, { shape: pond, area: 1 }] };
  const mesh = bakeOutlines(level, { agentRadius: 12 });
  const filter = { exclude: [1] };
  const { points } = mesh.findPath({ x: 60, y: 0, z: 60 }, { x: 655, y: 0, z: 215 }, { filter });
  const parts = [
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 300" width="720" stroke-linejoin="round">',
    '<title>A level of outlines, its mesh and a path</title>',
    '<rect width="720" height="300" rx="10" fill="#56645c"/>',
    ...walkable.map((room) => draw(room, 'fill="#faf6ec"')),
    ...obstacles.map((wall) => draw(wall, 'fill="#56645c" stroke="#56645c" stroke-width="2"')),
    ...drawPolygons(
      mesh,
      (area) => `fill="${area ? '#9cc7ec' : '#a9dbbd'}" stroke="#2c5a3f" stroke-width="0.4"`,
    ),
    draw(
      points.map(({ x, z }) => ({ x, y: z })),
      'fill="none" stroke="#1c4fa1" stroke-width="4" stroke-linecap="round"',
      'polyline',
    ),
    '</svg>\n',
  ];
  writeFileSync(join(ROOT, 'docs', 'outlines.svg'), parts.join('\n'));
}

/** Photographs the Bake, Tactics and Crowd pages of the demo. */
async function photograph() {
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

drawOutlines();
await photograph();

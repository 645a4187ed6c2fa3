// Reading and driving the garden as a visitor does.

import { readFileSync } from 'node:fs';

export function cell(page, x, z) {
  return page.getByRole('gridcell').nth(z * 12 + x);
}

export function labelOf(page, x, z) {
  return cell(page, x, z).getAttribute('aria-label');
}

export function allLabels(page) {
  return page.getByRole('gridcell').evaluateAll((cells) => cells.map((box) => box.ariaLabel));
}

export async function centreOf(page, x, z) {
  const box = await cell(page, x, z).boundingBox();
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

export async function downloadSnapshot(page) {
  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Download snapshot' }).click();
  return JSON.parse(readFileSync(await (await download).path(), 'utf8'));
}

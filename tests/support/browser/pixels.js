// What a page's canvas shows. It is read from a screenshot, since WebGL drops a frame once shown.

/** Maps each colour, such as `#a8324a`, to its count of pixels and their centre on the screen. */
export async function coloursOn(page, area = page.locator('canvas')) {
  await page.evaluate(() => new Promise(requestAnimationFrame));
  const box = await area.boundingBox();
  const screenshot = await page.screenshot({ clip: box, scale: 'css' });
  const { width, encoded } = await page.evaluate(
    async (source) => {
      const image = new Image();
      image.src = source;
      await image.decode();
      const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
      context.drawImage(image, 0, 0);
      // As text, the pixels leave the page far sooner than as an array.
      let text = '';
      for (const byte of context.getImageData(0, 0, image.width, image.height).data)
        text += String.fromCharCode(byte);
      return { width: image.width, encoded: btoa(text) };
    },
    `data:image/png;base64,${screenshot.toString('base64')}`,
  );

  const pixels = Buffer.from(encoded, 'base64');
  const colours = new Map();
  for (let index = 0; index < pixels.length / 4; index++) {
    const colour = `#${pixels.toString('hex', 4 * index, 4 * index + 3)}`;
    const patch = colours.get(colour) ?? { count: 0, x: 0, y: 0 };
    patch.count++;
    patch.x += (box.x + (index % width) - patch.x) / patch.count;
    patch.y += (box.y + Math.floor(index / width) - patch.y) / patch.count;
    colours.set(colour, patch);
  }
  return colours;
}

/** Which twelfths of the colour wheel cover a fair patch. Light and shade do not change a hue. */
export function huesAmong(colours) {
  const counts = new Array(12).fill(0);
  for (const [colour, { count }] of colours) {
    const [red, green, blue] = Buffer.from(colour.slice(1), 'hex');
    const isGrey = Math.max(red, green, blue) - Math.min(red, green, blue) < 40;
    const angle = Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue);
    if (!isGrey) counts[Math.floor((6 * angle) / Math.PI + 12) % 12] += count;
  }
  return [...counts.keys()].filter((hue) => counts[hue] > 500);
}

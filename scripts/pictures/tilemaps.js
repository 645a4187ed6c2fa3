// Pictures of Tiled maps.

import { cellToPixel, pixelToCell, terrainFromTilemap } from '@cranberry-forge/wayfinder/tilemap';
import { COLOURS, cellsOf, label, line, polygon, save, square } from './svg.js';

function drawRasterising() {
  const map = { width: 5, height: 5, tileWidth: 32, tileHeight: 32, tileLayers: [] };
  const shapes = /** @type {const} */ ([
    { type: 'rect', x: 96, y: 32, width: 32, height: 32 },
    { type: 'rect', x: 114, y: 130, width: 12, height: 12 },
    { type: 'rect', x: 32, y: 64, width: 0, height: 96 },
  ]);
  /** @type {Record<string, import('@cranberry-forge/wayfinder/tilemap').TerrainOptions>} */
  const choices = {
    'No options': {},
    "touching: 'blocked'": { touching: 'blocked' },
    'subdivide: 2': { subdivide: 2 },
    "thinWalls: 'edges'": { thinWalls: 'edges' },
  };
  const panels = Object.entries(choices).map(([caption, options], place) => {
    const { blocked, closedSides } = terrainFromTilemap(map, { shapes, ...options });
    const count = map.width * (options.subdivide ?? 1);
    const side = 160 / count;
    const cells = cellsOf({ width: count, height: count });
    return [
      `<g transform="translate(${180 * place + 10} 10)">`,
      square({ x: 0, y: 0 }, 160, COLOURS.line),
      cells.map(({ x, z }, index) =>
        square(
          { x: x * side + 0.5, y: z * side + 0.5 },
          side - 1,
          blocked[index] ? COLOURS.wall : COLOURS.floor,
        ),
      ),
      cells
        .filter((_, index) => (closedSides?.[index] ?? 0) & 1)
        .map(({ x, z }) =>
          line(
            [z, z + 1].map((row) => ({ x: (x + 1) * side, y: row * side })),
            COLOURS.wall,
            8,
          ),
        ),
      shapes.map(
        ({ x, y, width, height }) =>
          `<path d="M${x} ${y}h${width}v${height}h-${width}z" fill="none" stroke="#f59e0b" stroke-width="3"/>`,
      ),
      label({ x: 80, y: 180 }, caption),
      '</g>',
    ];
  });
  save('rasterising', 'The cells that three shapes block', 206, panels);
}

/** A tile's outline is where `pixelToCell` stops giving it. */
function drawOrientations() {
  const size = { width: 4, height: 4, tileWidth: 48, tileHeight: 32 };
  const stagger = /** @type {const} */ ({ staggerAxis: 'y', staggerIndex: 'odd' });
  const maps = /** @type {const} */ ([
    { ...size, orientation: 'isometric' },
    { ...size, ...stagger, orientation: 'staggered' },
    { ...size, ...stagger, tileHeight: 40, orientation: 'hexagonal', hexSideLength: 20 },
  ]);
  const panels = maps.map((map, place) => {
    const tiles = cellsOf(size).map((cell) => {
      const centre = cellToPixel(map, cell) ?? { x: 0, y: 0 };
      const corners = Array.from({ length: 72 }, (_, step) => {
        const at = (/** @type {number} */ reach) => ({
          x: centre.x + reach * Math.cos((step * Math.PI) / 36),
          y: centre.y + reach * Math.sin((step * Math.PI) / 36),
        });
        let reach = 8;
        while (JSON.stringify(pixelToCell(map, at(reach + 0.1))) === JSON.stringify(cell))
          reach += 0.1;
        return at(reach);
      });
      const fill = cell.z === 1 ? COLOURS.green : COLOURS.floor;
      return [
        polygon(corners, `fill="${fill}" stroke="#8fa398"`),
        label(centre, `${cell.x},${cell.z}`, 10),
      ];
    });
    const top = place === 1 ? 36 : 12;
    return [
      `<g transform="translate(${240 * place + 14} ${top})">`,
      tiles,
      '</g>',
      label({ x: 240 * place + 120, y: 162 }, map.orientation),
    ];
  });
  save('orientations', 'Where the cells of each orientation are drawn', 180, panels);
}

export function drawTilemaps() {
  drawRasterising();
  drawOrientations();
}

// Draws the pictures in docs/pictures/, from the library's own output. With `--drawings` it takes no photographs.

import { photograph } from './pictures/demos.js';
import { drawGrids } from './pictures/grids.js';
import { drawMaps } from './pictures/maps.js';
import { drawNavmeshes } from './pictures/navmeshes.js';
import { drawTilemaps } from './pictures/tilemaps.js';

drawGrids();
drawTilemaps();
drawNavmeshes();
await drawMaps();
if (!process.argv.includes('--drawings')) await photograph();

// Draws the pictures in docs/, from the library's own output. With `--drawings` it takes no photographs.

import { photograph } from './pictures/demos.js';
import { drawMaps } from './pictures/maps.js';
import { drawOutlines } from './pictures/navmeshes.js';

drawOutlines();
await drawMaps();
if (!process.argv.includes('--drawings')) await photograph();

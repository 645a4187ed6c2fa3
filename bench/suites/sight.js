// Field of view beside rot-js, whose precise shadowcasting is the usual choice of a roguelike.

import { Wayfinder } from '@cranberry-forge/wayfinder';
import ROT from 'rot-js';
import { openMap, randomCell, scatteredMap, toGrid } from '../../tests/support/grid/maps.js';
import { seeded } from '../../tests/support/random.js';
import { roomMap } from '../lib/levels.js';
import { race } from '../lib/measure.js';
import { duration, ratio, row, table } from '../lib/report.js';

const SIDE = 256;
const RADIUS = 30;

export default function sight() {
  table(`\`visibleCells\` at radius ${RADIUS}, beside \`rot-js\``, [
    'Map',
    'Wayfinder',
    '`rot-js`',
    'Faster by',
  ]);
  const scattered = (/** @type {number} */ walls) =>
    scatteredMap(seeded(1), { width: SIDE, height: SIDE, walls });
  const maps = {
    'Open ground': openMap(SIDE, SIDE),
    '3% pillars': scattered(0.03),
    '20% walls': scattered(0.2),
    'Rooms of 16 cells': roomMap(SIDE, 16, 2, () => [true, true]),
  };
  for (const [name, map] of Object.entries(maps)) {
    const [grid, random] = [toGrid(Wayfinder, map), seeded(2)];
    const eyes = Array.from({ length: 100 }, () => grid.nearestOpen(randomCell(random, map)));
    /** @type {(x: number, z: number) => boolean} */
    const isInside = (x, z) => x >= 0 && z >= 0 && x < SIDE && z < SIDE;
    const peer = new ROT.FOV.PreciseShadowcasting(
      (x, z) => isInside(x, z) && !map.blocked[z * SIDE + x],
    );
    // It scans a square, of which it keeps the disc, as we do.
    const theirs = (/** @type {{ x: number, z: number }} */ eye) => {
      const cells = [];
      peer.compute(eye.x, eye.z, RADIUS, (x, z) => {
        if (isInside(x, z) && (x - eye.x) ** 2 + (z - eye.z) ** 2 <= RADIUS ** 2)
          cells.push({ x, z });
      });
      return cells;
    };
    const times = race([{ run: (eye) => grid.visibleCells(eye, RADIUS) }, { run: theirs }], eyes);
    row(name, ...times.map(duration), ratio(times[1] / times[0], { least: 5 }));
  }
}

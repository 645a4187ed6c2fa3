// Routes across a small garden, and draws it in the terminal.

import { Wayfinder } from '@cranberry-forge/wayfinder';

const GARDEN = [
  '............',
  '..###...#...',
  '....#...#...',
  '.~~.#.~~#.#.',
  '.~~...~~..#.',
  '....#.~~..#.',
  '###.#.....#.',
  '....####~...',
  '......~~~.#.',
  '......~~..#.',
];
const start = { x: 1, z: 8 };
const goal = { x: 10, z: 1 };

const garden = new Wayfinder({
  width: 12,
  height: 10,
  cellSize: 1.35,
  origin: { x: -8.1, z: -6.75 },
});
garden.setCells(
  GARDEN.flatMap((row, z) =>
    [...row].map((mark, x) => ({ x, z, blocked: mark === '#', cost: mark === '~' ? 5 : 1 })),
  ),
);
const route = garden.findPath(start, goal);

const picture = GARDEN.map((row) => [...row]);
for (const { x, z } of route.cells) picture[z][x] = '*';
picture[start.z][start.x] = 'S';
picture[goal.z][goal.x] = 'G';

console.log(`\n${picture.map((row) => `  ${row.join(' ')}`).join('\n')}\n`);
console.log('  S start   G goal   * route   # planter   ~ flower bed (cost 5)');
console.log(
  `  ${route.status}: ${route.cells.length} cells, cost ${route.cost?.toFixed(2)}, ${route.visited} visited\n`,
);

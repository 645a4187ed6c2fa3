// What a hierarchy gains on a large grid and a planet, what it gives up, and its upkeep.

import { Wayfinder } from '@cranberry-forge/wayfinder';
import { Planet } from '@cranberry-forge/wayfinder/planet';
import { mean, timeOnce } from '../lib/measure.js';
import { measureApart } from '../lib/memory.js';
import { bounded, duration, percent, row, table } from '../lib/report.js';
import { COMPARISON, compare, flipAnyCell, makeWorld, nameOf, pickQueries } from '../lib/worlds.js';

/** @typedef {import('../lib/worlds.js').Setting} Setting */

/**
 * Loads a save, since setting the terrain would leave free memory behind and hide the growth.
 * @param {Setting & { bytes: Uint8Array }} save
 */
export function building({ kind, mode, bytes }) {
  const map = /** @type {any} */ ((kind === 'planet' ? Planet : Wayfinder).fromBytes(bytes));
  // The search scratch and the islands are there for the standard mode too.
  map.prepare({ mode: 'standard' });
  return () => map.prepare({ mode });
}

/** @param {Setting} setting */
function measureUpkeep(setting) {
  const world = makeWorld(setting);
  const prepare = () => world.map.prepare({ mode: setting.mode });
  const build = timeOnce(prepare).microseconds;
  const timeOneEdit = () => timeOnce(() => [flipAnyCell(world), prepare()]).microseconds;
  const edit = mean(Array.from({ length: 300 }, timeOneEdit));
  const [cells, save] = [world.map.size, { ...setting, bytes: world.map.toBytes() }];
  world.map.dispose();
  return { build, edit, cells, save };
}

export default async function hierarchy() {
  /** @type {Setting[]} */
  const [grid, colony, planet] = [
    { kind: 'grid', side: 1024, mode: 'auto' },
    { kind: 'colony', side: 1024, mode: 'auto' },
    { kind: 'planet', side: 512, mode: 'hierarchical' },
  ];
  table("`'auto'` on grids, and `'hierarchical'` on a planet", COMPARISON);
  for (const setting of [grid, colony, planet]) {
    const world = makeWorld(setting);
    const least = { grid: 40, colony: undefined, planet: 10 }[world.kind];
    world.map.prepare({ mode: world.mode });
    compare(world, 'Anywhere', pickQueries(world, 60), { least, excess: 0.03 });
    compare(world, 'Within 128 cells', pickQueries(world, 200, 128));
    compare(world, 'Within 32 cells', pickQueries(world, 200, 32));
  }

  table('Building their hierarchies, and catching up after one edited cell', [
    'Map',
    'Cells',
    'Full build',
    'Bytes a cell',
    'One edit',
    'Share of a build',
  ]);
  // A planet cannot have ten times the cells of faceSize 512, so the largest is set against a tenth.
  const settings = [
    grid,
    { ...grid, side: 3238 },
    colony,
    { ...planet, side: 324 },
    planet,
    { ...planet, side: 1024 },
  ];
  for (const setting of settings) {
    const { build, edit, cells, save } = measureUpkeep(setting);
    const { bytes } = await measureApart(import.meta.url, 'building', save);
    row(
      nameOf(setting),
      cells.toLocaleString('en'),
      duration(build),
      bounded(bytes / cells, setting === grid ? 24 : undefined),
      duration(edit),
      percent(edit / build, setting === grid || setting === planet ? 0.01 : undefined),
    );
  }
}

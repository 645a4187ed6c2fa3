// What closed sides and links leave of each mode's lead, and what turn costs take.

import { Wayfinder } from '@cranberry-forge/wayfinder';
import { randomCell, toGrid } from '../../tests/support/grid/maps.js';
import { assertClose } from '../../tests/support/grid/reference.js';
import { editSide } from '../../tests/support/grid/rules.js';
import { seeded } from '../../tests/support/random.js';
import { weightedMap } from '../lib/levels.js';
import { mean, race } from '../lib/measure.js';
import { duration, percent, ratio, row, table } from '../lib/report.js';
import { pickQueries } from '../lib/worlds.js';

/** @typedef {import('../lib/levels.js').PlainMap} PlainMap */

const SIDE = 1024;
const FLOOR = 256;
const MODES = ['standard', 'auto', 'prepared'];

/**
 * Closes 5% of the sides, a fifth of them one way, and adds links, half of them two-way.
 * @param {number} count
 * @param {number} reach How far a link may lead on each axis.
 * @returns {PlainMap}
 */
function withRules(count, reach) {
  const random = seeded(count);
  const map = { ...weightedMap(SIDE, SIDE), closedSides: new Uint8Array(SIDE ** 2), links: [] };
  for (let side = 0; side < 0.05 * 2 * SIDE ** 2; side++)
    editSide(random, map, { blocked: true, twoWay: random.chance(0.8) });
  while (map.links.length < count) {
    const from = randomCell(random, map);
    const near = (/** @type {number} */ at) =>
      random.between(Math.max(0, at - reach), Math.min(SIDE - 1, at + reach));
    const to = { x: near(from.x), z: near(from.z) };
    if (to.x !== from.x || to.z !== from.z)
      map.links.push({ from, to, cost: random.between(1, 20), twoWay: random.chance(0.5) });
  }
  return map;
}

/** Sixteen floors in rows of four, with four stairs from each to the next. */
function floors() {
  const random = seeded(FLOOR);
  const map = { ...weightedMap(SIDE, SIDE), closedSides: new Uint8Array(SIDE ** 2), links: [] };
  for (let edge = FLOOR; edge < SIDE; edge += FLOOR) {
    for (let along = 0; along < SIDE; along++) {
      map.closedSides[along * SIDE + edge - 1] |= 1;
      map.closedSides[(edge - 1) * SIDE + along] |= 2;
      map.closedSides[along * SIDE + edge] |= 4;
      map.closedSides[edge * SIDE + along] |= 8;
    }
  }
  for (let stair = 0; stair < 4 * 15; stair++) {
    const { x, z } = randomCell(random, { width: FLOOR, height: FLOOR });
    const [from, to] = [stair >> 2, (stair >> 2) + 1].map((floor) => ({
      x: x + FLOOR * (floor % 4),
      z: z + FLOOR * (floor >> 2),
    }));
    for (const end of [from, to]) map.blocked[end.z * SIDE + end.x] = 0;
    map.links.push({ from, to, cost: 5, twoWay: true });
  }
  return map;
}

/** @param {PlainMap} map */
function measure(map) {
  const grid = toGrid(Wayfinder, map);
  const queries = pickQueries(
    { kind: 'grid', side: SIDE, mode: 'auto', map: grid, random: seeded(SIDE) },
    40,
  );
  for (const mode of MODES) grid.prepare({ mode });
  const contenders = MODES.map((mode) => ({
    run: ({ start, goal }) => grid.findPath(start, goal, { mode }),
  }));
  const excesses = queries.map((query) => {
    const [standard, auto, prepared] = contenders.map(({ run }) => run(query).cost);
    assertClose(prepared, standard);
    return auto / standard - 1;
  });
  const [standard, ...others] = race(contenders, queries);
  grid.dispose();
  return { standard, leads: others.map((time) => standard / time), excess: mean(excesses) };
}

export default function rules() {
  table('Closed sides and links on 1024², weights 1 to 8', [
    'Rules',
    "`'standard'`",
    "`'auto'` is faster by",
    'Of its lead, it keeps',
    'Its mean extra cost',
    "`'prepared'` is faster by",
    'Of its lead, it keeps',
  ]);
  let plain;
  for (const [name, makeMap, least] of [
    ['None', () => weightedMap(SIDE, SIDE)],
    ['5% of sides closed, 1,000 links to anywhere', () => withRules(1000, SIDE), 0.5],
    ['5% of sides closed, 1,000 links of up to 30 cells', () => withRules(1000, 30), 0.5],
    ['5% of sides closed, 10 links to anywhere', () => withRules(10, SIDE)],
    ['5% of sides closed, 10,000 links of up to 30 cells', () => withRules(10_000, 30)],
    ['Sixteen floors of 256², and 60 stairs', floors],
  ]) {
    const { standard, leads, excess } = measure(makeMap());
    plain ??= leads;
    const [auto, prepared] = leads.map((lead, index) => [
      ratio(lead),
      ratio(lead / plain[index], { least }),
    ]);
    row(name, duration(standard), ...auto, percent(excess), ...prepared);
  }

  table('`turnCost: 1` on 256², weights 1 to 8', ['Mode', 'Without', 'With', 'Takes']);
  const grid = toGrid(Wayfinder, weightedMap(FLOOR, FLOOR));
  const queries = pickQueries(
    { kind: 'grid', side: FLOOR, mode: 'auto', map: grid, random: seeded(FLOOR) },
    40,
  );
  for (const mode of ['standard', 'prepared']) {
    const times = race(
      [0, 1].map((turnCost) => ({
        run: ({ start, goal }) => grid.findPath(start, goal, { mode, turnCost }),
      })),
      queries,
    );
    row(`\`'${mode}'\``, ...times.map(duration), ratio(times[1] / times[0]));
  }
}

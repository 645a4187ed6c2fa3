// Large weighted grids and planets, and what one search mode gains on them over the standard one.

import { Wayfinder } from '@cranberry-forge/wayfinder';
import { Planet } from '@cranberry-forge/wayfinder/planet';
import { toGrid } from '../../tests/support/grid/maps.js';
import { seeded } from '../../tests/support/random.js';
import { colonyMap, weightedMap } from './levels.js';
import { mean, race } from './measure.js';
import { duration, percent, ratio, row } from './report.js';

/**
 * @typedef {'auto' | 'prepared' | 'hierarchical'} Mode
 * @typedef {{ kind: 'grid' | 'colony' | 'planet', side: number, mode: Mode }} Setting
 * @typedef {{ face?: number, x: number, z: number }} Cell
 * @typedef {{ start: Cell, goal: Cell }} Query
 * @typedef {Setting & { map: any, random: ReturnType<typeof seeded> }} World
 */

export const COMPARISON = [
  'Map',
  'Ends',
  "`'standard'`",
  'This mode',
  'Faster by',
  'Mean extra cost',
  'Worst',
];

/**
 * @param {Setting} setting
 * @returns {World}
 */
export function makeWorld(setting) {
  const { kind, side } = setting;
  const world = { ...setting, random: seeded(side) };
  if (kind !== 'planet') {
    const map = kind === 'grid' ? weightedMap(side, side) : colonyMap(side);
    return { ...world, map: toGrid(Wayfinder, map) };
  }
  const { blocked, costs } = weightedMap(side, 6 * side);
  const map = new Planet({ faceSize: side });
  map.setTerrain({ blocked, costs });
  return { ...world, map };
}

/** @param {Setting} setting */
export function nameOf({ kind, side }) {
  if (kind === 'planet') return `Planet, faceSize ${side}`;
  return `${side}², ${kind === 'grid' ? 'weights 1 to 8' : 'roads and forest'}`;
}

/**
 * @param {World} world
 * @returns {Cell}
 */
export function anyCell({ kind, side, random }) {
  const cell = { x: random.below(side), z: random.below(side) };
  return kind === 'planet' ? { face: random.below(6), ...cell } : cell;
}

/**
 * Connected pairs of cells: anywhere, or within `reach` cells of each other on both axes.
 * @param {World} world
 * @param {number} count
 * @param {number} [reach]
 * @returns {Query[]}
 */
export function pickQueries(world, count, reach) {
  const { map, random } = world;
  const queries = [];
  while (queries.length < count) {
    const start = anyCell(world);
    const near = (/** @type {number} */ index) => index + random.between(-reach, reach);
    const goal = reach ? { ...start, x: near(start.x), z: near(start.z) } : anyCell(world);
    const isSame = start.x === goal.x && start.z === goal.z;
    if (!isSame && map.isReachable(start, goal)) queries.push({ start, goal });
  }
  return queries;
}

/**
 * @param {World} world
 * @param {string} label
 * @param {Query[]} queries
 * @param {{ least?: number, excess?: number }} [targets]
 */
export function compare(world, label, queries, { least, excess } = {}) {
  const standard = (/** @type {Query} */ { start, goal }) => world.map.findPath(start, goal);
  const ours = (/** @type {Query} */ { start, goal }) =>
    world.map.findPath(start, goal, { mode: world.mode });
  const excesses = queries.map((query) => Math.max(0, ours(query).cost / standard(query).cost - 1));
  const times = race([{ run: standard }, { run: ours }], queries);
  row(
    nameOf(world),
    label,
    ...times.map(duration),
    ratio(times[0] / times[1], { least }),
    percent(mean(excesses), excess),
    percent(Math.max(...excesses)),
  );
}

/**
 * Opens or blocks a cell.
 * @param {World} world
 */
export function flipAnyCell(world) {
  const cell = anyCell(world);
  world.map.setCell(cell, { blocked: !world.map.getCell(cell).blocked });
}

// Checks and writes a grid's arguments, in the order of src/wasm/grid/records.rs.

import { cellOf, pushCell, writeLoosePair } from '../cells/pairs.js';
import {
  ArgWriter,
  FILTER_KEYS,
  numbersWriter,
  type Opaque,
  variantWriter,
  type Write,
  writeAreaCosts,
  writeAreas,
  writeBoolean,
  writeGoalCosts,
  writeNumber,
} from '../runtime/codec.js';
import { invalid, WayfinderError } from '../runtime/errors.js';
import { array, boolean, type Fields, numberField, object, record } from '../runtime/validate.js';
import {
  type AgentOptions,
  type Cell,
  constants,
  type SearchMode,
  type SearchOptions,
} from './core.js';

/** The options of `findPaths`, which returns no points. */
export type BatchOptions = Omit<SearchOptions, 'y' | 'smooth' | 'radius'>;

/** The options of `isReachable`. */
export type ReachOptions = AgentOptions &
  Pick<SearchOptions, 'within' | 'goalSize' | 'lineOfSight'>;

/** What to build tables for. */
export interface PrepareOptions extends Omit<AgentOptions, 'avoid' | 'stopAt'> {
  /** The mode that later searches will use. */
  mode: SearchMode;
  /** Stop after about this many milliseconds. The next call goes on. By default there is no limit. */
  maxMs?: number;
}

const PAIR_KEYS: readonly string[] = ['x', 'z'];
const CELL_STATE_KEYS: readonly string[] = ['blocked', 'cost'];
export const CONFIG_KEYS: readonly string[] = [
  'width',
  'height',
  'cellSize',
  'origin',
  'diagonal',
  'defaultCost',
  'diagonalCost',
];
const AGENT_KEYS: readonly string[] = ['filter', 'agentSize', 'avoid', 'stopAt'];
const TURN_KEYS: readonly string[] = ['turnCost', 'facing'];
const LINK_KEYS: readonly string[] = ['from', 'to', 'cost', 'twoWay', 'kind'];
const REACH_KEYS: readonly string[] = ['within', 'goalSize', 'lineOfSight', ...AGENT_KEYS];
const BATCH_KEYS: readonly string[] = [
  'mode',
  'maxVisited',
  'partial',
  ...TURN_KEYS,
  ...REACH_KEYS,
];
const SEARCH_KEYS: readonly string[] = [...BATCH_KEYS, 'y', 'smooth', 'radius'];

const writeMode: Write = variantWriter(constants.searchModes);
const writeDiagonal: Write = variantWriter(constants.diagonalPolicies);

/** The original package refuses vectors, so a refusal of one has to show the way out. */
function strictPair(name: string, value: unknown, ignored?: readonly string[]): Cell {
  let fields: Fields;
  try {
    fields = record(name, value, PAIR_KEYS, ignored);
  } catch (error) {
    if (!(error instanceof WayfinderError && 'z' in Object(value))) throw error;
    throw invalid(`${error.message} Copy the two numbers: { x: ${name}.x, z: ${name}.z }.`);
  }
  return cellOf(name, fields);
}

/** A world point: a plain `{ x, z }` and nothing more. */
export function checkPoint(name: string, value: unknown): Cell {
  return strictPair(name, value);
}

/** A plain `{ x, z }`, or a cell as `getCell` or `cellsWithin` gave it. */
export function checkCell(name: string, value: unknown): Cell {
  return strictPair(name, value, CELL_STATE_KEYS);
}

function writePair(args: ArgWriter, name: string, value: unknown): void {
  pushCell(args, checkPoint(name, value));
}

export function writeCells(args: ArgWriter, name: string, value: unknown): void {
  args.list(name, array(name, value), 'cell', writeLoosePair);
}

export function writeConfig(args: ArgWriter, name: string, value: unknown): void {
  const fields: Fields = record(name, value, CONFIG_KEYS);
  args
    .add('width', fields.width, writeNumber)
    .add('height', fields.height, writeNumber)
    .optional('cellSize', fields.cellSize, writeNumber)
    .optional('origin', fields.origin, writePair)
    .optional('diagonal', fields.diagonal, writeDiagonal)
    .optional('defaultCost', fields.defaultCost, writeNumber)
    .optional('diagonalCost', fields.diagonalCost, writeNumber);
}

/** An entry of `links()` will do, whose id is ignored. */
export function writeLink(args: ArgWriter, name: string, value: unknown): void {
  const { from, to, cost, twoWay, kind } = record(name, value, LINK_KEYS, ['id']);
  args
    .add('from', from, writeLoosePair)
    .add('to', to, writeLoosePair)
    .add('cost', cost, writeNumber)
    .optional('twoWay', twoWay, writeBoolean)
    .optional('kind', kind, writeNumber);
}

const writeKinds: Write = numbersWriter('kind');

export function writeAgentFields(args: ArgWriter, fields: Fields): void {
  const { filter, agentSize, avoid, stopAt } = fields;
  if (!args.flag((filter ?? agentSize ?? avoid ?? stopAt) !== undefined)) return;
  const { costs, exclude, linkKinds } = record('filter', filter ?? {}, FILTER_KEYS);
  args
    .optional('agentSize', agentSize, writeNumber)
    .optional('filter.costs', costs, writeAreaCosts)
    .optional('filter.exclude', exclude, writeAreas)
    .optional('filter.linkKinds', linkKinds, writeKinds)
    .optional('avoid', avoid, writeCells)
    .optional('stopAt', stopAt, writeCells);
}

function writeGoalSize(args: ArgWriter, name: string, value: unknown): void {
  const { width, height } = object(name, value, 'an object with width and height');
  args.push(numberField(name, 'width', width)).push(numberField(name, 'height', height));
}

function writeQueryFields(args: ArgWriter, fields: Fields): void {
  writeAgentFields(args, fields);
  args
    .optional('maxVisited', fields.maxVisited, writeNumber)
    .optional('y', fields.y, writeNumber)
    .optional('mode', fields.mode, writeMode)
    .optional('partial', fields.partial, writeBoolean)
    .optional('smooth', fields.smooth, writeBoolean)
    .optional('radius', fields.radius, writeNumber)
    .optional('within', fields.within, writeNumber)
    .optional('goalSize', fields.goalSize, writeGoalSize)
    .optional('lineOfSight', fields.lineOfSight, writeBoolean)
    .optional('turnCost', fields.turnCost, writeNumber)
    .optional('facing', fields.facing, writeLoosePair)
    .optional('exactEnds', fields.exactEnds, writeBoolean)
    .optional('maxDistance', fields.maxDistance, writeNumber)
    .optional('reachableFrom', fields.reachableFrom, writeLoosePair);
}

/** One record serves every query, and these are the fields that each kind takes. */
export const OPTION_KEYS = {
  agent: AGENT_KEYS,
  checkRoute: ['from', ...AGENT_KEYS],
  flowField: ['goalCosts', 'maxCost', 'live', ...AGENT_KEYS],
  range: [...TURN_KEYS, ...AGENT_KEYS],
  reach: REACH_KEYS,
  batch: BATCH_KEYS,
  search: SEARCH_KEYS,
  worldSearch: [...SEARCH_KEYS, 'exactEnds'],
  nearest: ['maxDistance', 'reachableFrom', ...AGENT_KEYS],
} as const;

/** Ends a query's arguments with its options. */
export function writeOptions(args: ArgWriter, value: unknown, keys: readonly string[]): void {
  if (args.flag(value !== undefined)) writeQueryFields(args, record('options', value, keys));
}

/** For the quickest queries, whose ends are plain parameters. Without options, nothing is sent. */
export function optionArgs(value: unknown, keys: readonly string[]): ArgWriter | undefined {
  if (value === undefined) return undefined;
  const args: ArgWriter = new ArgWriter();
  writeQueryFields(args, record('options', value, keys));
  return args;
}

/** The arguments of `flowField`, and whether the field is live. */
export function flowFieldArgs(
  goals: unknown,
  options: unknown = {},
): [args: ArgWriter, isLive: boolean] {
  const args: ArgWriter = new ArgWriter().add('goals', goals, writeCells);
  const fields: Fields = record('options', options, OPTION_KEYS.flowField);
  writeAgentFields(args, fields);
  args
    .optional('goalCosts', fields.goalCosts, writeGoalCosts)
    .optional('maxCost', fields.maxCost, writeNumber);
  return [args, args.flag(boolean('live', fields.live ?? false))];
}

/** The arguments of `prepare`, which may be sent many times, and its `maxMs`. */
export function prepareArgs(value: unknown): [args: Opaque, maxMs: number] {
  const fields: Fields = record('options', value, ['mode', 'filter', 'agentSize', 'maxMs']);
  const maxMs: unknown = fields.maxMs;
  const args: ArgWriter = new ArgWriter().add('mode', fields.mode, writeMode);
  writeAgentFields(args, fields);
  return [args.optional('maxMs', maxMs, writeNumber).save(), Number(maxMs)];
}

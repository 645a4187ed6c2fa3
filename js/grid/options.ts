// Checked copies of the options of queries.

import { boolean, type Fields, number, oneOf, optional, record } from '../runtime/checks.js';
import { arrayLike, forEachEntry, packAreaCosts, toFloats } from '../runtime/lists.js';
import { packCellList, readLoosePair } from './arguments.js';
import {
  type AgentInput,
  type AgentOptions,
  constants,
  type OptionsInput,
  type SearchMode,
  type SearchOptions,
} from './core.js';

/** The options of `findPaths`, which returns no points. */
export type BatchOptions = Omit<SearchOptions, 'y' | 'smooth'>;

/** What to build tables for. */
export interface PrepareOptions extends Omit<AgentOptions, 'avoid'> {
  /** The mode that later searches will use. */
  mode: SearchMode;
}

const AGENT: readonly string[] = ['filter', 'agentSize', 'avoid'];
const BATCH: readonly string[] = ['mode', 'maxVisited', 'partial', ...AGENT];
const SEARCH: readonly string[] = [...BATCH, 'y', 'smooth'];

/** The keys that each kind of query takes. */
export const OPTION_KEYS = {
  agent: AGENT,
  batch: BATCH,
  search: SEARCH,
  worldSearch: [...SEARCH, 'exactEnds'],
  nearest: ['maxDistance', 'reachableFrom', ...AGENT],
  prepare: ['mode', 'filter', 'agentSize'],
} as const;

/** The bits of `flags`, above the two that hold the mode. */
const PARTIAL: number = 1 << 2;
const SMOOTH: number = 1 << 3;
const EXACT_ENDS: number = 1 << 4;
const HAS_MORE: number = 1 << 5;

const readMode: (name: string, value: unknown) => number = oneOf(constants.searchModes);

function packAreaList(name: string, value: unknown): Float64Array {
  const areas: number[] = [];
  forEachEntry(name, arrayLike(name, value), (entry: unknown) => areas.push(number('area', entry)));
  return toFloats(areas);
}

function readAgent({ filter, agentSize, avoid }: Fields): AgentInput | undefined {
  if (filter === undefined && agentSize === undefined && avoid === undefined) return undefined;
  const { costs, exclude } = record('filter', filter ?? {}, ['costs', 'exclude']);
  return {
    size: optional('agentSize', agentSize, number),
    costs: optional('filter.costs', costs, packAreaCosts),
    exclude: optional('filter.exclude', exclude, packAreaList),
    avoid: optional('avoid', avoid, packCellList),
  };
}

export function readOptions(value: unknown, keys: readonly string[]): OptionsInput | undefined {
  if (value === undefined) return undefined;
  const fields: Fields = record('options', value, keys);
  const agent: AgentInput | undefined = readAgent(fields);
  const maxVisited: number | undefined = optional('maxVisited', fields.maxVisited, number);
  const y: number | undefined = optional('y', fields.y, number);
  let flags: number = optional('mode', fields.mode, readMode) ?? 0;
  if (optional('partial', fields.partial, boolean)) flags |= PARTIAL;
  if (optional('smooth', fields.smooth, boolean)) flags |= SMOOTH;
  if (optional('exactEnds', fields.exactEnds, boolean)) flags |= EXACT_ENDS;
  if ((agent ?? maxVisited ?? y) !== undefined) flags |= HAS_MORE;
  return {
    flags,
    agent,
    maxVisited,
    y,
    maxDistance: optional('maxDistance', fields.maxDistance, number),
    reachableFrom: optional('reachableFrom', fields.reachableFrom, readLoosePair),
  };
}

export function readPrepareOptions(value: unknown): OptionsInput {
  const fields: Fields = record('options', value, OPTION_KEYS.prepare);
  return { flags: readMode('mode', fields.mode) | HAS_MORE, agent: readAgent(fields) };
}

// Picks a map's layers, and reads a tile layer's gids.

import { allocate, invalid } from '../runtime/errors.js';
import {
  array,
  arrayLike,
  type Callback,
  describe,
  type Fields,
  object,
  wrongType,
} from '../runtime/validate.js';
import type { Properties } from './core.js';
import { count, type MapFrame } from './map-data.js';

/** A layer as a predicate sees it. */
export interface LayerInfo {
  /** As in Tiled. */
  name: string;
  /** The names of its groups and its own, joined by `/`. */
  path: string;
  /** Empty if it has none. */
  class: string;
  /** Its custom properties. */
  properties: Properties;
  /** Whether it and its groups are shown. */
  visible: boolean;
}

/** All layers with a name or a path, or all that pass a test. */
export type LayerSelector = string | ((layer: LayerInfo) => unknown);

/** One selector, or any of several. */
export type LayerSelection = LayerSelector | readonly LayerSelector[];

/** A signed gid above this would be of a tile that no tileset has. */
const LEAST_SENTINEL: number = -(2 ** 27);

/** So many names are enough for a message. */
const MAX_LISTED: number = 40;

export function layersIn({ fields }: MapFrame, key: string): Fields[] {
  const layers: Fields[] = [];
  for (const layer of array(`data.${key}`, fields[key]))
    layers.push(object(`A layer in data.${key}`, layer, 'an object'));
  return layers;
}

/** Fills in what a layer or an object that was made by hand may lack. */
export function withMarks(fields: Fields, others: Fields = {}): Fields {
  const usual: Fields = { class: '', properties: {}, ...others };
  const lacking: string[] = Object.keys(usual).filter(
    (key: string): boolean => fields[key] === undefined,
  );
  if (lacking.length === 0) return fields;
  return Object.assign(
    { ...fields },
    ...lacking.map((key: string): Fields => ({ [key]: usual[key] })),
  );
}

/** In the map's order. A name must be some layer's. `place` is what a message calls the list. */
export function select(layers: readonly Fields[], place: string, selection: unknown): Fields[] {
  const selectors: readonly unknown[] = Array.isArray(selection) ? selection : [selection];
  if (selectors.length === 0) throw invalid('layers is empty. Name at least one layer.');
  const known: Set<unknown> = new Set(
    layers.flatMap(({ name, path }: Fields): unknown[] => [name, path ?? name]),
  );
  const [names, tests]: [Set<unknown>, Callback[]] = [new Set(), []];
  for (const selector of selectors) {
    if (typeof selector === 'function') tests.push(selector as Callback);
    else if (known.has(selector)) names.add(selector);
    else if (typeof selector !== 'string')
      throw wrongType('A layer', 'given by a name, a path or a function', selector);
    else {
      const paths: string[] = layers
        .slice(0, MAX_LISTED)
        .map(({ name, path }: Fields): string => describe(path ?? name));
      throw invalid(
        `There is no layer ${describe(selector)} in ${place}, which has ${paths.join(', ') || 'none'}.`,
      );
    }
  }
  return layers.filter((layer: Fields): boolean => {
    const { name, path = name } = layer;
    if (names.has(name) || names.has(path)) return true;
    return tests.some((test: Callback): unknown => test(withMarks(layer, { path, visible: true })));
  });
}

/** A gid with its flag bits, which may be signed, as a whole number from 0. */
export function unsignedGid(gid: unknown): number | undefined {
  if (typeof gid !== 'number') return undefined;
  if (gid >>> 0 === gid) return gid === 0xffffffff ? 0 : gid;
  if (gid === -1) return 0;
  return (gid | 0) === gid && gid < LEAST_SENTINEL ? gid >>> 0 : undefined;
}

export const WANTED_GID: string = "a tile's 32-bit gid, or 0 or -1 for none";

/** A copy of a layer's gids, with their flag bits, for each cell of the map. It is empty beyond its own edge. */
export function gidsOf(frame: MapFrame, layer: Fields): Uint32Array {
  const name: string = `The layer ${describe(layer.name)}`;
  const width: number = count(`${name}'s width`, layer.width ?? frame.width);
  const height: number = count(`${name}'s height`, layer.height ?? frame.height);
  const data: ArrayLike<unknown> = arrayLike(`${name}'s data`, layer.data);
  if (data.length !== width * height) {
    throw invalid(`${name} has ${data.length} tiles, but its size calls for ${width * height}.`);
  }
  const gids: Uint32Array = allocate(
    (): Uint32Array => new Uint32Array(frame.width * frame.height),
  );
  const [right, bottom] = [Math.min(width, frame.width), Math.min(height, frame.height)];
  for (let row: number = 0; row < bottom; row++) {
    for (let col: number = 0; col < right; col++) {
      const given: unknown = data[row * width + col];
      const gid: number | undefined = unsignedGid(given);
      if (gid === undefined)
        throw wrongType(`${name}'s gid at (${col}, ${row})`, WANTED_GID, given);
      gids[row * frame.width + col] = gid;
    }
  }
  return gids;
}

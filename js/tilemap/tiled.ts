// Tiled files in, and plain data out.

import { ArgWriter } from '../runtime/codec.js';
import { allocate, WayfinderError } from '../runtime/errors.js';
import { nested } from '../runtime/loader.js';
import {
  type Callback,
  callback,
  copyBytes,
  describe,
  type Fields,
  isBinary,
  object,
  optional,
  wrongType,
} from '../runtime/validate.js';
import {
  instance,
  type ParsedTilemap,
  type Properties,
  parseTiled as parseBytes,
  type Tile,
} from './core.js';
import { stringify } from './json.js';

/** The options of {@link parseTiled}. */
export interface ParseOptions {
  /** Returns the tileset or template at a path relative to the map, or nothing if it is missing. */
  resolve?: (path: string) => string | Uint8Array | ArrayBuffer | object | null | undefined;
}

/** jsdom has no `TextEncoder`. The core reads UTF-16 too. */
function encode(text: string): Uint8Array {
  if (typeof TextEncoder === 'function') return new TextEncoder().encode(text);
  const units: Uint16Array = new Uint16Array(text.length);
  for (let index: number = 0; index < text.length; index++) units[index] = text.charCodeAt(index);
  return new Uint8Array(units.buffer);
}

function toBytes(name: string, source: unknown): Uint8Array {
  if (typeof source === 'string') return allocate((): Uint8Array => encode(source));
  if (isBinary(source)) return copyBytes(name, source);
  const wanted: string = "a file's text, bytes or parsed JSON";
  if (typeof object(name, source, wanted).then === 'function')
    throw wrongType(name, wanted, source);
  return toBytes(name, stringify(name, source as object));
}

function readFile(resolve: Callback | undefined, path: string): Uint8Array | undefined {
  let file: unknown;
  try {
    file = resolve?.(path);
  } catch (error) {
    // This is how readFileSync says that a file is missing.
    if ((error as { code?: unknown } | undefined)?.code !== 'ENOENT') throw error;
  }
  return optional(`What resolve(${describe(path)}) returned`, file, toBytes);
}

/** Records cross as maps, because assigning to an object's `__proto__` would not make a key. */
function toRecords(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(toRecords);
  if (!(value instanceof Map)) return value;
  return Object.fromEntries(
    [...value].map(([key, entry]: unknown[]): unknown[] => [key, toRecords(entry)]),
  );
}

function withRecords(map: ParsedTilemap): ParsedTilemap {
  const convert = (holder: { properties?: Properties }): void => {
    holder.properties = toRecords(holder.properties) as Properties;
  };
  [map, ...map.tileLayers, ...map.objectLayers].forEach(convert);
  for (const layer of map.objectLayers) layer.objects.forEach(convert);
  for (const tileset of map.tilesets) {
    if (tileset.tiles === undefined) continue;
    const tiles: Tile[] = tileset.tiles as Tile[];
    tiles.forEach(convert);
    tileset.tiles = Object.fromEntries(tiles.map((tile: Tile): [number, Tile] => [tile.id, tile]));
  }
  return map;
}

/** Reads a Tiled map: TMX or JSON, as text or bytes, or JSON that is already parsed. */
export function parseTiled(
  source: string | Uint8Array | ArrayBuffer | object,
  options: ParseOptions = {},
): ParsedTilemap {
  const fields: Fields = object('options', options, 'an object');
  const resolve: Callback | undefined = optional('resolve', fields.resolve, callback)?.bind(fields);
  const bytes: Uint8Array = toBytes('source', source);
  // The core goes on without a tileset that no object needs, so an exception has to wait.
  let thrown: { error: unknown } | undefined;
  const isFatal = (): boolean =>
    thrown?.error instanceof WayfinderError && thrown.error.code === 'LIMIT_REACHED';
  const causes: Map<unknown, string> = new Map();
  function fileAt(path: string): Uint8Array | null | undefined {
    if (isFatal()) return null;
    thrown = undefined;
    try {
      return readFile(resolve, path);
    } catch (error) {
      thrown = { error };
      const { message } = Object(error);
      causes.set(path, `resolve threw: ${typeof message === 'string' ? message : describe(error)}`);
      return null;
    }
  }
  try {
    const map: ParsedTilemap = nested(
      (): ParsedTilemap => parseBytes(instance.send(new ArgWriter().typedArray(bytes)), fileAt),
    );
    for (const tileset of map.tilesets)
      if (causes.has(tileset.source)) tileset.fault = causes.get(tileset.source);
    if (!isFatal()) return withRecords(map);
  } catch (error) {
    if (thrown === undefined) throw error;
  }
  throw thrown?.error;
}

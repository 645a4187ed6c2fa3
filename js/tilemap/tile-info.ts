// From a gid to what is marked on its tile.

import { invalid, WayfinderError } from '../runtime/errors.js';
import {
  array,
  type Fields,
  numberField,
  object,
  optional,
  wrongType,
} from '../runtime/validate.js';
import { constants, type Tile, type Tileset } from './core.js';
import { unsignedGid, WANTED_GID } from './layers.js';
import type { TilemapLayout } from './map-data.js';

/** A tile, with what is marked on it in its tileset. */
export interface TileInfo extends Omit<Tile, 'width' | 'height' | 'missingFile' | 'fault'> {
  /** The entry of the map's `tilesets` that holds it. */
  tileset: Tileset;
}

/** A map's tilesets, and those of their tiles that have been asked for. Its gids have no flag bits. */
export class TileIndex {
  readonly #map: Fields;
  /** By rising first gid. Of two with the same, the earlier stands last. */
  #tilesets: { firstGid: number; tileset: Fields }[] | undefined;
  readonly #known: (TileInfo | null)[] = [null];

  constructor(map: Fields) {
    this.#map = map;
  }

  /** The tile's id, its tileset, and its entry there, which is empty if nothing is marked on it. */
  find(gid: number): [id: number, tileset: Fields, tile: Fields] {
    const tilesets = this.#sorted();
    let [low, high]: number[] = [0, tilesets.length];
    while (low < high) {
      const middle: number = (low + high) >>> 1;
      if (tilesets[middle].firstGid <= gid) low = middle + 1;
      else high = middle;
    }
    if (low === 0) throw invalid(`No tileset of the map holds the gid ${gid}.`);
    const { firstGid, tileset } = tilesets[low - 1];
    const tile: unknown = tilesOf(tileset, gid)[gid - firstGid];
    return [gid - firstGid, tileset, object('A tile', tile ?? {}, 'an object')];
  }

  info(gid: number): TileInfo {
    const [id, tileset, tile] = this.find(gid);
    const { class: name = '', properties = {}, shapes = [] } = tile;
    const info = { id, tileset, class: name, properties, shapes } as unknown as TileInfo;
    const lack: WayfinderError | undefined = lackOf(tile, (): string => `The tile ${gid}`);
    return lack === undefined ? info : Object.defineProperty(info, 'shapes', throwing(lack));
  }

  /** For callbacks, which may never look at the tile. So a refusal waits until one does. */
  lenient(gid: number): TileInfo | null {
    const known: TileInfo | null | undefined = this.#known[gid];
    if (known !== undefined) return known;
    try {
      this.#known[gid] = this.info(gid);
    } catch (error) {
      if (!(error instanceof WayfinderError)) throw error;
      this.#known[gid] = refusing(error);
    }
    return this.#known[gid];
  }

  #sorted(): { firstGid: number; tileset: Fields }[] {
    if (this.#tilesets !== undefined) return this.#tilesets;
    const tilesets: { firstGid: number; tileset: Fields }[] = [];
    for (const entry of array('data.tilesets', this.#map.tilesets ?? [])) {
      const tileset: Fields = object('A tileset', entry, 'an object');
      tilesets.push({ firstGid: numberField('tileset', 'firstGid', tileset.firstGid), tileset });
    }
    this.#tilesets = tilesets.reverse().sort((one, other): number => one.firstGid - other.firstGid);
    return this.#tilesets;
  }
}

function needsFile(subject: string, file: unknown): WayfinderError {
  const name: string = typeof file === 'string' ? file : '';
  return invalid(
    `${subject} needs the file "${name}". Give parseTiled() a resolve that returns it.`,
  );
}

/** Why a tile or an object is without its shapes, if it is. */
export function lackOf(
  { missingFile, fault }: Fields,
  name: () => string,
): WayfinderError | undefined {
  if (missingFile !== undefined) return needsFile(name(), missingFile);
  return typeof fault === 'string' ? invalid(`${name()} could not be read: ${fault}`) : undefined;
}

function tilesOf({ tiles, fault, missingFile, source }: Fields, gid: number): Fields {
  const known: Fields | undefined = optional(
    "A tileset's tiles",
    tiles,
    (name: string, value: unknown): Fields => object(name, value, 'an object'),
  );
  if (known !== undefined) return known;
  if (typeof fault === 'string') {
    const file: string = typeof source === 'string' ? ` "${source}"` : '';
    throw invalid(`The tile ${gid} needs its tileset${file}, which could not be read: ${fault}`);
  }
  if ((missingFile ?? source) !== undefined)
    throw needsFile(`The tile ${gid}`, missingFile ?? source);
  return {};
}

function throwing(error: WayfinderError): PropertyDescriptor {
  const get = (): never => {
    throw error;
  };
  return { get, enumerable: false };
}

function refusing(error: WayfinderError): TileInfo {
  const fields: PropertyDescriptor = throwing(error);
  return Object.defineProperties({} as TileInfo, {
    id: fields,
    tileset: fields,
    class: fields,
    properties: fields,
    shapes: fields,
  });
}

/** What is marked on a gid's tile, whatever its flag bits. `null` for an empty cell. */
export function tileInfo(map: TilemapLayout, gid: number): TileInfo | null {
  const tiles: TileIndex = new TileIndex(object('map', map, 'a tile map'));
  const unsigned: number | undefined = unsignedGid(gid);
  if (unsigned === undefined) throw wrongType('gid', WANTED_GID, gid);
  return (unsigned & constants.gidMask) === 0 ? null : tiles.info(unsigned & constants.gidMask);
}

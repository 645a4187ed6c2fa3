// From tile layers to cells, by asking the caller's own functions.

import { allocate, invalid, type WayfinderError } from '../runtime/errors.js';
import { type Callback, callback, describe, type Fields, optional } from '../runtime/validate.js';
import { constants } from './core.js';
import { gidsOf, layersIn, select } from './layers.js';
import type { MapFrame } from './map-data.js';
import { TileIndex, type TileInfo } from './tile-info.js';

const MAX_AREA: number = 63;

/** A map's cells, row by row, as `setTerrain` takes them. */
export interface TilemapTerrain {
  /** 1 for a blocked cell, else 0. */
  blocked: Uint8Array;
  /** At least 1. */
  costs: Float64Array;
  /** Only with the option `area`. */
  areas?: Uint8Array;
  /** Only with `thinWalls: 'edges'`. */
  closedSides?: Uint8Array;
}

function badAnswer(name: string, call: number[], wanted: string, answer: unknown): WayfinderError {
  return invalid(
    `${name}(${call.join(', ')}) must return ${wanted}, but gave ${describe(answer)}.`,
  );
}

export function openTerrain(size: number): TilemapTerrain {
  return allocate(
    (): TilemapTerrain => ({
      blocked: new Uint8Array(size),
      costs: new Float64Array(size).fill(1),
    }),
  );
}

/** `keys` name the callbacks to ask: `blocked`, `cost` and perhaps `area`. With `blocked` and no selection, all layers are read. */
export function readTileLayers(
  frame: MapFrame,
  options: Fields,
  selection: unknown,
  keys: readonly string[],
): TilemapTerrain {
  const [blocks, cost, area] = keys.map((key: string): Callback | undefined =>
    optional(key, options[key], callback)?.bind(options),
  );
  const layers: Fields[] = select(
    layersIn(frame, 'tileLayers'),
    'tileLayers',
    selection ?? (blocks && Boolean),
  );
  const tiles: TileIndex | undefined = (blocks ?? cost ?? area) && new TileIndex(frame.fields);
  const { width, height } = frame;
  const { blocked, costs } = openTerrain(width * height);
  const areas: Uint8Array | undefined =
    area && allocate((): Uint8Array => new Uint8Array(blocked.length));

  function readRow(gids: Uint32Array, row: number): void {
    for (let col: number = 0, index: number = row * width; col < width; col++, index++) {
      const gid: number = gids[index] & constants.gidMask;
      const tile: TileInfo | null | undefined = tiles?.lenient(gid);
      if (blocks === undefined ? gid !== 0 : blocks(gid, col, row, tile)) blocked[index] = 1;
      if (gid === 0) continue;
      if (cost !== undefined) {
        const answer: unknown = cost(gid, col, row, tile);
        if (!Number.isFinite(answer))
          throw badAnswer('cost', [gid, col, row], 'a finite number', answer);
        costs[index] = Math.max(costs[index], answer as number);
      }
      const kind: unknown = area?.(gid, col, row, tile) ?? 0;
      if (typeof kind !== 'number' || (kind & MAX_AREA) !== kind)
        throw badAnswer('area', [gid, col, row], `an integer from 0 to ${MAX_AREA}`, kind);
      if (areas !== undefined && kind !== 0) areas[index] = kind;
    }
  }
  for (const layer of layers) {
    const gids: Uint32Array = gidsOf(frame, layer);
    for (let row: number = 0; row < height; row++) readRow(gids, row);
  }
  return areas === undefined ? { blocked, costs } : { blocked, costs, areas };
}

/** Gives each tile's value to `parts` by `parts` cells. */
export function subdivided<Values extends Uint8Array | Float64Array>(
  values: Values,
  width: number,
  parts: number,
): Values {
  if (parts === 1) return values;
  const Class = values.constructor as new (length: number) => Values;
  const cells: Values = allocate((): Values => new Class(values.length * parts * parts));
  const stride: number = width * parts;
  for (let row: number = 0; row < values.length / width; row++) {
    const first: number = row * parts * stride;
    for (let col: number = 0; col < stride; col++)
      cells[first + col] = values[row * width + Math.floor(col / parts)];
    for (let copy: number = 1; copy < parts; copy++)
      cells.copyWithin(first + copy * stride, first, first + stride);
  }
  return cells;
}

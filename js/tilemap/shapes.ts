// From shapes to cells.

import { ArgWriter, type ResultReader, type Write } from '../runtime/codec.js';
import { shape2dWriter } from '../runtime/shape-2d.js';
import { array, variantIndex } from '../runtime/validate.js';
import { constants, instance, rasterise } from './core.js';
import { type MapFrame, pushFrame, refuseStaggered } from './map-data.js';

export const writeShape: Write = /* @__PURE__ */ shape2dWriter(constants);

interface RasterOptions {
  touching: unknown;
  thinWalls?: unknown;
  parts?: number;
}

/** For each cell, row by row, 1 if a shape blocks it, and its closed sides. Those are empty unless asked for. */
export function coverShapes(
  frame: MapFrame,
  shapes: unknown,
  { touching, thinWalls, parts = 1 }: RasterOptions,
): [blocked: Uint8Array, closedSides: Uint8Array] {
  refuseStaggered(frame, 'Shapes');
  const args: ArgWriter = new ArgWriter()
    .push(variantIndex('touching', touching, constants.touchings))
    .push(variantIndex('thinWalls', thinWalls ?? 'cells', constants.thinWalls))
    .push(parts)
    .list('shapes', array('shapes', shapes), 'a shape', writeShape);
  const result: ResultReader = instance.result(rasterise(instance.send(pushFrame(args, frame))));
  return [result.typedArray(), result.typedArray()];
}

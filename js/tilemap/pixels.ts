// Between cells and the screen, in every orientation.

import { ArgWriter, type ResultReader } from '../runtime/codec.js';
import { writeVertex } from '../runtime/shape-2d.js';
import { numberField, object } from '../runtime/validate.js';
import { pixelToCell as cellAt, cellToPixel as centreOf, instance } from './core.js';
import { pushFrame, readFrame, type TilemapLayout } from './map-data.js';

/** The centre of a cell on the screen, as Tiled draws it. `null` outside the map. */
export function cellToPixel(
  map: TilemapLayout,
  cell: { x: number; z: number },
): { x: number; y: number } | null {
  const args: ArgWriter = pushFrame(new ArgWriter(), readFrame(map));
  const { x, z } = object('cell', cell, 'an object with x and z');
  args.push(numberField('cell', 'x', x)).push(numberField('cell', 'z', z));
  const result: ResultReader = instance.result(centreOf(instance.send(args)));
  return result.boolean() ? { x: result.number() + 0, y: result.number() + 0 } : null;
}

/** The cell under a point on the screen. `null` outside the map. */
export function pixelToCell(
  map: TilemapLayout,
  point: { x: number; y: number },
): { x: number; z: number } | null {
  const args: ArgWriter = pushFrame(new ArgWriter(), readFrame(map)).add(
    'point',
    point,
    writeVertex,
  );
  const result: ResultReader = instance.result(cellAt(instance.send(args)));
  return result.boolean() ? { x: result.integer(), z: result.integer() } : null;
}

// Checks, writes and reads 2D shapes, in the order of src/wasm/shapes.rs.

import { type ArgWriter, type Read, type ResultReader, type Write, writeNumber } from './codec.js';
import { array, type Fields, numberField, object, variantIndex } from './validate.js';

const FIELDS = {
  rect: ['x', 'y', 'width', 'height', 'rotation'],
  ellipse: ['x', 'y', 'width', 'height', 'rotation'],
  circle: ['x', 'y', 'width', 'height', 'radius'],
  capsule: ['x', 'y', 'width', 'height', 'rotation', 'radius', 'halfHeight', 'axis'],
  polygon: ['vertices', 'x', 'y'],
  polyline: ['vertices', 'x', 'y'],
} as const;

/** What a binary that reads shapes has among its constants. */
interface ShapeNames {
  readonly shapeTypes: readonly (keyof typeof FIELDS)[];
  readonly capsuleAxes: readonly string[];
}

export function writeVertex(args: ArgWriter, name: string, value: unknown): void {
  const { x, y } = object(name, value, 'an object with x and y');
  args.push(numberField(name, 'x', x)).push(numberField(name, 'y', y));
}

export function shape2dWriter({ shapeTypes, capsuleAxes }: ShapeNames): Write {
  return (args: ArgWriter, name: string, value: unknown): void => {
    const shape: Fields = object(name, value, 'an object');
    const type: number = variantIndex('type', shape.type, shapeTypes);
    args.push(type);
    for (const key of FIELDS[shapeTypes[type]]) {
      const field: unknown = shape[key];
      if (key === 'vertices') args.list(key, array(key, field), 'vertex', writeVertex);
      else if (key === 'axis') args.push(variantIndex(key, field, capsuleAxes));
      else writeNumber(args, key, key === 'rotation' ? (field ?? 0) : field);
    }
  };
}

/** Adding zero turns -0 into 0. */
function readVertex(result: ResultReader): { x: number; y: number } {
  return { x: result.number() + 0, y: result.number() + 0 };
}

export function shape2dReader<Shape>({ shapeTypes, capsuleAxes }: ShapeNames): Read<Shape> {
  return (result: ResultReader): Shape => {
    const type: keyof typeof FIELDS = result.variant(shapeTypes);
    const shape: Record<string, unknown> = { type };
    for (const key of FIELDS[type]) {
      if (key === 'vertices') shape[key] = result.list(readVertex);
      else if (key === 'axis') shape[key] = result.variant(capsuleAxes);
      else shape[key] = result.number() + 0;
    }
    return shape as Shape;
  };
}

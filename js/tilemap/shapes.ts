// From shapes to cells.

import { readPoint } from '../grid-graph/grid-graph.js';
import { array, type Fields, number, object, oneOf, optional } from '../runtime/checks.js';
import { forEachEntry, toFloats } from '../runtime/lists.js';
import {
  constants,
  instance,
  rasterise,
  type Shape,
  type ShapeInput,
  type Touching,
} from './core.js';
import { type MapFrame, requireOrthogonal } from './map-data.js';

/** In the order of `ShapeInput.numbers`. */
const NUMBERS: readonly string[] = [
  'x',
  'y',
  'width',
  'height',
  'rotation',
  'radius',
  'halfHeight',
  'axis',
];

const FIELDS: Readonly<Record<Shape['type'], readonly string[]>> = {
  rect: ['x', 'y', 'width', 'height', 'rotation'],
  ellipse: ['x', 'y', 'width', 'height', 'rotation'],
  circle: ['x', 'y', 'width', 'height', 'radius'],
  capsule: NUMBERS,
  polygon: ['x', 'y', 'vertices'],
  polyline: ['x', 'y', 'vertices'],
};

function readField(name: string, value: unknown): number {
  if (name === 'axis') return oneOf(['x', 'y'])(name, value);
  return number(name, name === 'rotation' ? (value ?? 0) : value);
}

function readShape(value: unknown): ShapeInput {
  const shape: Fields = object('a shape', value, 'an object');
  const kind: number = oneOf(constants.shapeTypes)('type', shape.type);
  const fields: readonly string[] = FIELDS[constants.shapeTypes[kind]];
  const vertices: number[] = [];
  if (fields.includes('vertices')) {
    forEachEntry('vertices', array('vertices', shape.vertices), (vertex: unknown): void => {
      const { x, y } = readPoint('vertex', vertex);
      vertices.push(x, y);
    });
  }
  const numbers: number[] = NUMBERS.map((name: string): number =>
    fields.includes(name) ? readField(name, shape[name]) : 0,
  );
  return { kind, numbers: toFloats(numbers), vertices: toFloats(vertices) };
}

/** For each cell, row by row, 1 if one of `options.shapes` blocks it. */
export function coverShapes(frame: MapFrame, options: Fields, usualTouching: Touching): Uint8Array {
  requireOrthogonal(frame, 'Shapes');
  const choices: readonly Touching[] = ['blocked', 'open'];
  const choice: number | undefined = optional('touching', options.touching, oneOf(choices));
  const touching: Touching = choice === undefined ? usualTouching : choices[choice];
  const inputs: ShapeInput[] = [];
  forEachEntry('shapes', array('shapes', options.shapes), (shape: unknown) =>
    inputs.push(readShape(shape)),
  );

  const { width, height, tileWidth, tileHeight, startCol, startRow } = frame;
  instance.start();
  return rasterise(
    toFloats([width, height, tileWidth, tileHeight, startCol, startRow]),
    inputs,
    touching === 'blocked',
  );
}

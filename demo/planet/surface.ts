// The shape of the planet: a tile for each cell, and the seams between the faces.

import { BufferAttribute, BufferGeometry, Vector3 } from 'three';
import { CELLS, FACE_SIZE } from './cells.js';

export const CORNERS_PER_TILE: number = 4;

/** A corner of the grid on the unit sphere. The planet lays its faces out as a cube map does. */
function cornerAt(face: number, x: number, z: number): Vector3 {
  const across: number = (2 * x) / FACE_SIZE - 1;
  const down: number = (2 * z) / FACE_SIZE - 1;
  const onFaces: number[][] = [
    [1, -down, -across],
    [-1, -down, across],
    [across, 1, down],
    [across, -1, -down],
    [across, -down, 1],
    [-across, -down, -1],
  ];
  return new Vector3().fromArray(onFaces[face]).normalize();
}

/** Tiles share no corners, so that each can have a colour of its own. */
export function makeTiles(): BufferGeometry {
  const corners: Vector3[] = [];
  const triangles: number[] = [];
  for (const { face, x, z } of CELLS) {
    const first: number = corners.length;
    triangles.push(first, first + 1, first + 2, first, first + 2, first + 3);
    corners.push(
      cornerAt(face, x, z),
      cornerAt(face, x, z + 1),
      cornerAt(face, x + 1, z + 1),
      cornerAt(face, x + 1, z),
    );
  }
  const tiles: BufferGeometry = new BufferGeometry().setFromPoints(corners).setIndex(triangles);
  // On a unit sphere, each point is its own normal.
  tiles.setAttribute('normal', tiles.getAttribute('position'));
  tiles.setAttribute('color', new BufferAttribute(new Float32Array(3 * corners.length), 3));
  return tiles;
}

/** The top, bottom and left of the four faces around the equator are all twelve seams. */
export function makeSeams(altitude: number): Vector3[][] {
  const trace = (cornerOf: (step: number) => Vector3): Vector3[] =>
    Array.from(
      { length: FACE_SIZE + 1 },
      (_: unknown, step: number): Vector3 => cornerOf(step).multiplyScalar(1 + altitude),
    );
  return [0, 1, 4, 5].flatMap((face: number): Vector3[][] => [
    trace((step: number): Vector3 => cornerAt(face, step, 0)),
    trace((step: number): Vector3 => cornerAt(face, step, FACE_SIZE)),
    trace((step: number): Vector3 => cornerAt(face, 0, step)),
  ]);
}

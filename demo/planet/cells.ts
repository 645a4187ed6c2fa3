// The planet's cells, in the order of its arrays.

import type { PlanetCell } from '@cranberry-forge/wayfinder/planet';

export const FACE_SIZE: number = 40;

/** Face by face, then row by row. */
export const CELLS: readonly PlanetCell[] = Array.from(
  { length: 6 * FACE_SIZE ** 2 },
  (_: unknown, index: number): PlanetCell => ({
    face: Math.floor(index / FACE_SIZE ** 2),
    x: index % FACE_SIZE,
    z: Math.floor(index / FACE_SIZE) % FACE_SIZE,
  }),
);

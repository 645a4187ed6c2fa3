// Where everything in the level is, in metres.

import type { Point } from '@cranberry-forge/wayfinder/navmesh';

/** North is −z, and west is −x. */
export interface Rectangle {
  west: number;
  east: number;
  north: number;
  south: number;
}

export interface Block extends Rectangle {
  height: number;
}

export const MUD_AREA: number = 1;
export const RAMP_AREA: number = 2;
export const AGENT_RADIUS: number = 0.35;
export const UPPER_HEIGHT: number = 3;

export const GROUND: Rectangle = { west: -8, east: 8, north: -6, south: 6 };
export const UPPER_FLOOR: Rectangle = { west: 1, east: 8, north: -6, south: -1 };
/** It rises toward the east. */
export const RAMP: Rectangle = { west: -5, east: 1, north: -6, south: -4 };
export const MUD: Rectangle = { west: -1, east: 3, north: 0.5, south: 4 };

/** A wall, and the pillars under the upper floor. */
export const BLOCKS: readonly Block[] = [
  { west: -6.2, east: -2.5, north: 0.1, south: 0.6, height: 1.2 },
  { west: 1, east: 1.5, north: -1.5, south: -1, height: UPPER_HEIGHT },
  { west: 7.5, east: 8, north: -1.5, south: -1, height: UPPER_HEIGHT },
  { west: 7.5, east: 8, north: -6, south: -5.5, height: UPPER_HEIGHT },
];

export const TAKE_OFF: Point = { x: 5, y: UPPER_HEIGHT, z: -1.2 };
export const LANDING: Point = { x: 5, y: 0, z: 2 };

export const OPENING_START: Point = { x: 7, y: UPPER_HEIGHT, z: -4.5 };
export const OPENING_GOAL: Point = { x: -3.5, y: 0, z: 3 };

export function grown({ west, east, north, south }: Rectangle, margin: number): Rectangle {
  return { west: west - margin, east: east + margin, north: north - margin, south: south + margin };
}

// The arc of a jump. The mesh knows only its two ends.

import type { Point } from '@cranberry-forge/wayfinder/navmesh';
import { Vector3 } from 'three';

export interface Jump {
  from: Point;
  to: Point;
  seconds: number;
}

export const JUMP_SECONDS: number = 0.8;

/** How far the middle of the arc is above the straight line. */
const RISE: number = 1.5;
const DRAWN_STEPS: number = 24;

/** `share` runs from 0 at the take-off to 1 at the landing. */
export function pointOnArc(from: Point, to: Point, share: number): Point {
  const point: Vector3 = new Vector3().copy(from).lerp(to, share);
  point.y += 4 * RISE * share * (1 - share);
  return point;
}

export function arcBetween(from: Point, to: Point): Point[] {
  return Array.from(
    { length: DRAWN_STEPS + 1 },
    (_: unknown, step: number): Point => pointOnArc(from, to, step / DRAWN_STEPS),
  );
}

// A path as a line to draw. Its own points mark only turns in XZ, so they would cut through the ramp.

import type { NavMesh, Path, PathLink, Point } from '@cranberry-forge/wayfinder/navmesh';
import { Vector3 } from 'three';
import { arcBetween } from './jump.js';

const SPACING: number = 0.1;

/** Each sample is reached from the one before, which keeps the line on its own floor. */
function alongSurface(mesh: NavMesh, from: Point, to: Point): Point[] {
  const steps: number = Math.ceil(Math.hypot(to.x - from.x, to.z - from.z) / SPACING);
  const samples: Point[] = [from];
  for (let step: number = 1; step <= steps; step++) {
    const next: Point = new Vector3().copy(from).lerp(to, step / steps);
    samples.push(mesh.moveAlongSurface(samples[step - 1], next)?.point ?? next);
  }
  return samples;
}

export function trace(mesh: NavMesh, { points, links }: Path): Point[] {
  return points.slice(1).flatMap((to: Point, index: number): Point[] => {
    const isJump: boolean = links.some((link: PathLink): boolean => link.index === index);
    return isJump ? arcBetween(points[index], to) : alongSurface(mesh, points[index], to);
  });
}

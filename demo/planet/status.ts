// Puts a search's result into words.

import type { PlanetCell, PlanetRoute, RouteStatus } from '@cranberry-forge/wayfinder/planet';
import { counted, element } from '../shared/page.js';
import type { Colouring } from './islands.js';

const FACE_NAMES: readonly string[] = ['+X', '−X', '+Y', '−Y', '+Z', '−Z'];

const FAILURES: Readonly<Record<Exclude<RouteStatus, 'found'>, string>> = {
  unreachable: 'No route: the ends are on different islands. Erase a way between them.',
  'blocked-start': 'No route: the start is in the sea or a wall. Erase it, or move the start.',
  'blocked-goal': 'No route: the goal is in the sea or a wall. Erase it, or move the goal.',
  'outside-grid': 'No route: an end is not on the planet.',
  'budget-exceeded': 'No route: the search gave up early.',
};

/** In the order walked. A face that the route comes back to is named again. */
function facesAlong(cells: PlanetCell[]): string[] {
  return cells
    .filter((cell: PlanetCell, index: number): boolean => cell.face !== cells[index - 1]?.face)
    .map((cell: PlanetCell): string => FACE_NAMES[cell.face]);
}

function explain({ status, cells }: PlanetRoute): string {
  if (status !== 'found') return FAILURES[status];
  const faces: string[] = facesAlong(cells);
  if (faces.length === 1) return `The route stays on face ${faces[0]}.`;
  return `The route crosses ${counted(faces.length - 1, 'seam')}, over faces ${faces.join(' → ')}.`;
}

export function showStatus(route: PlanetRoute, islandCount: number, colouring: Colouring): void {
  element('#explanation').textContent = explain(route);
  element('#figures').textContent = [
    `Status ${route.status}`,
    counted(route.cells.length, 'cell'),
    `cost ${route.cost?.toFixed(3) ?? 'none'}`,
    `visited ${route.visited}`,
    counted(islandCount, `${colouring} island`),
  ].join(' · ');
}

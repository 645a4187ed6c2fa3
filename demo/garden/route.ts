// Shows a search's result: the line, the courier on it, and the status in words.

import type { Cell, RouteResult, RouteStatus, Wayfinder } from '@cranberry-forge/wayfinder';
import { element, reducedMotion } from '../shared/page.js';

const MILLISECONDS_PER_CELL: number = 260;
/** The courier slows down in beds, but never to a crawl. */
const SLOWEST_PACE: number = 3;

const EXPLANATIONS: Readonly<Record<RouteStatus, string>> = {
  found: 'The courier takes the cheapest route.',
  unreachable: 'No route: planters seal off the goal. Erase one to open a way.',
  'blocked-start': 'No route: the start is in a planter. Erase it, or move the start.',
  'blocked-goal': 'No route: the goal is in a planter. Erase it, or move the goal.',
  'outside-grid': 'No route: an end is outside the garden.',
  'budget-exceeded': 'No route: the search gave up early.',
};

function walk(grid: Wayfinder, cells: Cell[]): void {
  const courier: SVGElement = element<SVGElement>('#courier');
  for (const animation of courier.getAnimations()) animation.cancel();
  const walks: boolean = cells.length > 1 && !reducedMotion.matches;
  courier.classList.toggle('walking', walks);
  if (!walks) return;

  let duration: number = 0;
  const arrivals: number[] = cells.map((cell: Cell, index: number): number => {
    const previous: Cell = cells[index - 1] ?? cell;
    const pace: number = Math.min(grid.getCell(cell).cost, SLOWEST_PACE);
    duration += Math.hypot(cell.x - previous.x, cell.z - previous.z) * pace * MILLISECONDS_PER_CELL;
    return duration;
  });
  const frames: Keyframe[] = cells.map(
    ({ x, z }: Cell, index: number): Keyframe => ({
      transform: `translate(${x + 0.5}px, ${z + 0.5}px)`,
      offset: arrivals[index] / duration,
    }),
  );
  courier.animate(frames, { duration, iterations: Infinity });
}

export function showRoute(
  grid: Wayfinder,
  { status, cells, cost, visited, revision }: RouteResult,
): void {
  const points: string = cells.map(({ x, z }: Cell): string => `${x + 0.5},${z + 0.5}`).join(' ');
  for (const line of document.querySelectorAll('.route')) line.setAttribute('points', points);
  walk(grid, cells);

  // A loaded garden may be so small in scale that two decimals would show nothing.
  const price: string = cost === null ? 'none' : cost.toFixed(cost > 0 && cost < 1 ? 4 : 2);
  element('#explanation').textContent = EXPLANATIONS[status];
  element('#figures').textContent =
    `Status ${status} · cost ${price} · visited ${visited} · revision ${revision}`;
}

// Shows a search's result: the line, the courier on it, and the status in words.

import type { Cell, RouteResult, RouteStatus, Wayfinder } from '@cranberry-forge/wayfinder';
import { element, reducedMotion } from '../shared/page.js';
import { type Garden, SIZE } from './garden.js';

const MILLISECONDS_PER_CELL: number = 260;
/** The courier slows down in beds, but never to a crawl. */
const SLOWEST_PACE: number = 3;

const EXPLANATIONS: Readonly<Record<Exclude<RouteStatus, 'unreachable'>, string>> = {
  found: 'The courier takes the cheapest route.',
  'blocked-start': 'No route: the start is in a planter. Erase it, or move the start.',
  'blocked-goal': 'No route: the goal is in a planter. Erase it, or move the goal.',
  'outside-grid': 'No route: an end is outside the garden.',
  'budget-exceeded': 'No route: the search gave up early.',
};

/** An end is shut in if it has far less room than the other. */
function explainUnreachable({ grid, start, goal }: Garden): string {
  const roomOf = (end: Cell): number =>
    Array.from({ length: grid.size }).filter((_: unknown, index: number): boolean =>
      grid.isReachable(end, { x: index % SIZE.width, z: Math.floor(index / SIZE.width) }),
    ).length;
  const [atStart, atGoal] = [roomOf(start), roomOf(goal)];
  let cause: string = 'planters stand between the start and the goal';
  if (3 * atStart < atGoal) cause = 'the start is shut in';
  if (3 * atGoal < atStart) cause = 'the goal is shut in';
  return `No route: ${cause}. Erase a planter to open a way.`;
}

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
  garden: Garden,
  { status, cells, cost, visited, revision }: RouteResult,
): void {
  const points: string = cells.map(({ x, z }: Cell): string => `${x + 0.5},${z + 0.5}`).join(' ');
  for (const line of document.querySelectorAll('.route')) line.setAttribute('points', points);
  walk(garden.grid, cells);

  // The package's cost is in world units, and the numbers on the map are for a step of one cell.
  const price: string = cost === null ? 'none' : (cost / garden.grid.config.cellSize).toFixed(2);
  element('#explanation').textContent =
    status === 'unreachable' ? explainUnreachable(garden) : EXPLANATIONS[status];
  element('#figures').textContent =
    `Status ${status} · cost ${price} · visited ${visited} · revision ${revision}`;
}

// Puts the path and the agent's progress into words.

import type { Path, Point } from '@cranberry-forge/wayfinder/navmesh';
import { element } from '../shared/page.js';
import type { Agent } from './agent.js';
import { UPPER_HEIGHT } from './layout.js';

const SAME_HEIGHT: number = 0.01;

function placeOf({ y }: Point): string {
  if (y < SAME_HEIGHT) return 'the ground floor';
  return y > UPPER_HEIGHT - SAME_HEIGHT ? 'the upper floor' : 'the ramp';
}

function explain(path: Path, agent: Agent): string {
  if (path.status !== 'found') return 'No path: an end is in the mud, which counts as a wall.';
  if (agent.activity === 'standing') return `Arrived on ${placeOf(agent.footing)}.`;
  if (agent.activity === 'jumping') return 'Jumping down.';
  return `Walking to ${placeOf(path.points[path.points.length - 1])}.`;
}

/** A screen reader announces every write, so the same words are not written twice. */
function write(selector: string, text: string): void {
  if (element(selector).textContent !== text) element(selector).textContent = text;
}

export function showStatus(path: Path, agent: Agent): void {
  const figures: string[] = [
    `Status ${path.status}`,
    `${path.length.toFixed(1)} m`,
    `cost ${path.cost?.toFixed(1) ?? 'none'}`,
    path.links.length === 0 ? 'no jump' : 'one jump',
  ];
  write('#explanation', explain(path, agent));
  write('#figures', figures.join(' · '));
}

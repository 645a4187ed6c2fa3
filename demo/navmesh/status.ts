// Puts the path and the agent's progress into words.

import type { Explanation, Path, Point } from '@cranberry-forge/wayfinder/navmesh';
import { describeFailure } from '../shared/failures.js';
import { write } from '../shared/page.js';
import type { Agent } from './agent.js';
import { MUD_AREA, RAMP_AREA, UPPER_HEIGHT } from './layout.js';

const SAME_HEIGHT: number = 0.01;
const SHUT_AREAS: Readonly<Record<number, string>> = {
  [MUD_AREA]: 'the mud counts as a wall',
  [RAMP_AREA]: 'the ramp is closed',
};

function placeOf({ y }: Point): string {
  if (y < SAME_HEIGHT) return 'the ground floor';
  return y > UPPER_HEIGHT - SAME_HEIGHT ? 'the upper floor' : 'the ramp';
}

function explain(path: Path, failure: Explanation | null, agent: Agent): string {
  if (failure !== null) return `No path. ${describeFailure(failure, SHUT_AREAS)}`;
  if (agent.activity === 'standing') return `Arrived on ${placeOf(agent.footing)}.`;
  if (agent.activity === 'jumping') return 'Jumping down.';
  return `Walking to ${placeOf(path.points[path.points.length - 1])}.`;
}

export function showStatus(path: Path, failure: Explanation | null, agent: Agent): void {
  const figures: string[] = [
    `Status ${path.status}`,
    `${path.length.toFixed(1)} m`,
    `cost ${path.cost?.toFixed(1) ?? 'none'}`,
    path.links.length === 0 ? 'no jump' : 'one jump',
  ];
  write('#explanation', explain(path, failure, agent));
  write('#figures', figures.join(' · '));
}

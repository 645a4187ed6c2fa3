// Agents that follow a flow field. Positions are in cells.

import type { Cell, FlowField } from '@cranberry-forge/wayfinder';
import { randomCell, SIZE } from './terrain.js';

export const AGENT_COUNT: number = 4000;

export interface Agent {
  x: number;
  z: number;
  /** The cell that it is walking to. */
  target: Cell;
  /** Cells a second, on ground of weight 1. */
  speed: number;
  /** Drawn this far off its line, so that a shared route looks like a stream. */
  sway: Cell;
}

/** Agents would collect in sealed pockets for good, so a new one looks for a cell with a route. */
function spawn(field?: FlowField): Agent {
  let cell: Cell = randomCell();
  for (let tries: number = 0; tries < 50 && field?.costAt(cell) === Infinity; tries++)
    cell = randomCell();
  const sway: Cell = { x: Math.random() - 0.5, z: Math.random() - 0.5 };
  return { ...cell, target: cell, speed: 10 + 10 * Math.random(), sway };
}

export function makeAgents(): Agent[] {
  return Array.from({ length: AGENT_COUNT }, (): Agent => spawn());
}

/** Moves every agent on. One that has arrived, or is inside a wall, starts again elsewhere. */
export function advance(
  agents: Agent[],
  field: FlowField,
  ground: { blocked: Uint8Array; costs: Float64Array },
  seconds: number,
): void {
  agents.forEach((agent: Agent, index: number): void => {
    const cellIndex: number = agent.target.z * SIZE.width + agent.target.x;
    if (ground.blocked[cellIndex] === 1 || field.costs[cellIndex] === 0)
      agents[index] = spawn(field);
    else walk(agent, field, (agent.speed * seconds) / ground.costs[cellIndex]);
  });
}

function walk(agent: Agent, field: FlowField, distance: number): void {
  const gap: number = Math.hypot(agent.target.x - agent.x, agent.target.z - agent.z);
  const share: number = gap <= distance ? 1 : distance / gap;
  agent.x += (agent.target.x - agent.x) * share;
  agent.z += (agent.target.z - agent.z) * share;

  const next: Cell | null = share === 1 ? field.next(agent.target) : null;
  if (next === null) return;
  agent.target = next;
  walk(agent, field, distance - gap);
}

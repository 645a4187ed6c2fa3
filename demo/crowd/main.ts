// Connects the page's controls to the crowd.

import type { Cell, FlowField, TerrainArrays, Wayfinder } from '@cranberry-forge/wayfinder';
import { chosenTool, element, reducedMotion } from '../shared/page.js';
import { onStroke } from '../shared/strokes.js';
import { AGENT_COUNT, type Agent, advance, makeAgents } from './agents.js';
import { Picture } from './picture.js';
import { BRUSHES, makeMap, paintDiscs, SIZE } from './terrain.js';

/** After a pause or a hidden tab, agents must not leap. */
const LONGEST_FRAME_SECONDS: number = 0.1;

const canvas: HTMLCanvasElement = element('canvas');
const pauseButton: HTMLElement = element('#pause');
const picture: Picture = new Picture(canvas);
const agents: Agent[] = makeAgents();

let goal: Cell = { x: SIZE.width / 2, z: SIZE.height / 2 };
let grid: Wayfinder = makeMap(goal);
/** Dropped by an edit, and made again in the next frame. */
let plan: { field: FlowField; terrain: TerrainArrays } | undefined;
let isPaused: boolean = false;
let lastFrame: number = 0;

function replan(): { field: FlowField; terrain: TerrainArrays } {
  const began: number = performance.now();
  const field: FlowField = grid.flowField([grid.nearestOpen(goal) ?? goal]);
  const milliseconds: string = (performance.now() - began).toFixed(1);

  const terrain: TerrainArrays = grid.terrain();
  picture.setGround(terrain, field);
  const reached: number = field.costs.filter(Number.isFinite).length;
  element('#explanation').textContent =
    `One search for ${AGENT_COUNT.toLocaleString('en')} agents took ${milliseconds} ms.`;
  element('#figures').textContent =
    `${reached.toLocaleString('en')} cells have a route · revision ${field.revision}`;
  return { field, terrain };
}

function frame(now: number): void {
  const isChanged: boolean = plan === undefined;
  plan ??= replan();
  const seconds: number = isPaused ? 0 : Math.min((now - lastFrame) / 1000, LONGEST_FRAME_SECONDS);
  lastFrame = now;
  if (isChanged || !isPaused) {
    advance(agents, plan.field, plan.terrain, seconds);
    picture.draw(agents, goal);
  }
  requestAnimationFrame(frame);
}

function setPaused(paused: boolean): void {
  isPaused = paused;
  pauseButton.textContent = paused ? 'Play' : 'Pause';
}

onStroke(canvas, SIZE, (cells: Cell[]): void => {
  const tool: string = chosenTool();
  if (tool === 'goal') goal = cells[cells.length - 1];
  else paintDiscs(grid, cells, BRUSHES[tool].radius, BRUSHES[tool].patch);
  plan = undefined;
});
element('#reset').addEventListener('click', (): void => {
  grid = makeMap(goal);
  plan = undefined;
});
pauseButton.addEventListener('click', (): void => setPaused(!isPaused));
setPaused(reducedMotion.matches);
requestAnimationFrame(frame);

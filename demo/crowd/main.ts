// Connects the page's controls to the crowd.

import { type Cell, Wayfinder } from '@cranberry-forge/wayfinder';
import { Cursor, isUseKey } from '../shared/cursor.js';
import { keepHistory } from '../shared/history.js';
import { chosenTool, element, pickToolsByDigit, reducedMotion, write } from '../shared/page.js';
import { cellUnder, onStroke } from '../shared/strokes.js';
import { type Box, Picture } from './picture.js';
import { BRUSHES, makeMap, paintDiscs, SIZE } from './terrain.js';
import { UNIT_COUNT, Units } from './units.js';

/** On a slow machine the units walk slower, which is better than slower frames still. */
const LONGEST_FRAME_SECONDS: number = 1 / 15;
const STATUS_MILLISECONDS: number = 500;

const canvas: HTMLCanvasElement = element('canvas');
const pauseButton: HTMLElement = element('#pause');
const picture: Picture = new Picture(canvas);
const cursor: Cursor = new Cursor(canvas);

let grid: Wayfinder = makeMap();
let units: Units = new Units(grid);
/** The selection that is being dragged. */
let box: Box | undefined;
let isPaused: boolean = false;
let isChanged: boolean = true;
let lastFrame: number | undefined;
let lastStatus: number = -Infinity;
let updateTimes: number[] = [];

function describeSelection(): string {
  const count: number = units.selected.length;
  const figure = (value: number): string => value.toLocaleString('en');
  if (count === 0) return 'Drag a box to select units.';
  if (units.goal === undefined) return `${figure(count)} selected. Click where they should go.`;
  if (units.isGoalInWall) return 'The goal is in a wall, so they go as near as they can.';
  const cutOff: number = units.countCutOff();
  const arrived: string = `${figure(units.countSelected('arrived'))} of ${figure(count)} have arrived.`;
  return cutOff === 0 ? arrived : `${arrived} ${figure(cutOff)} cannot reach the goal.`;
}

function showStatus(): void {
  write('#explanation', describeSelection());
  if (updateTimes.length === 0) return;
  const total: number = updateTimes.reduce((sum: number, time: number): number => sum + time);
  element('#figures').textContent =
    `${UNIT_COUNT.toLocaleString('en')} units · ${(total / updateTimes.length).toFixed(1)} ms an update`;
  updateTimes = [];
}

function frame(now: number): void {
  const seconds: number = Math.min((now - (lastFrame ?? now)) / 1000, LONGEST_FRAME_SECONDS);
  lastFrame = now;
  if (isChanged || !isPaused) {
    const began: number = performance.now();
    units.update(isPaused ? 0 : seconds);
    updateTimes.push(performance.now() - began);
    picture.draw(grid, units, box);
  }
  if (isChanged || now > lastStatus + STATUS_MILLISECONDS) {
    lastStatus = now;
    showStatus();
  }
  isChanged = false;
  requestAnimationFrame(frame);
}

function setPaused(paused: boolean): void {
  isPaused = paused;
  pauseButton.textContent = paused ? 'Play' : 'Pause';
}

/** After a selection, the next click is an order. */
function offerOrder(): void {
  if (units.selected.length > 0) element<HTMLInputElement>('[value=order]').checked = true;
}

function on<Name extends keyof HTMLElementEventMap>(
  selector: string,
  name: Name,
  act: (event: HTMLElementEventMap[Name]) => void,
): void {
  element(selector).addEventListener(name, (event: HTMLElementEventMap[Name]): void => {
    act(event);
    isChanged = true;
  });
}

function useTool(cells: Cell[]): void {
  const [tool, last]: [string, Cell] = [chosenTool(), cells[cells.length - 1]];
  if (tool === 'select') {
    box = [box?.[0] ?? cells[0], last];
    units.select(...box);
  } else if (tool === 'order') units.order(last);
  else paintDiscs(grid, cells, BRUSHES[tool].radius, BRUSHES[tool].patch);
  isChanged = true;
}

function endDrag(): void {
  if (box !== undefined) offerOrder();
  box = undefined;
}

onStroke(canvas, SIZE, useTool);
on('canvas', 'lostpointercapture', endDrag);
on('canvas', 'blur', endDrag);
on('canvas', 'keyup', (event: KeyboardEvent): void => {
  if (!event.shiftKey) endDrag();
});
on('canvas', 'keydown', (event: KeyboardEvent): void => {
  const from: Cell = cellUnder(canvas, SIZE, cursor.point);
  if (cursor.move(event) && event.shiftKey) useTool([from, cellUnder(canvas, SIZE, cursor.point)]);
  if (!isUseKey(event)) return;
  event.preventDefault();
  useTool([from]);
});
on('canvas', 'contextmenu', (event: MouseEvent): void => {
  event.preventDefault();
  // A long touch opens the menu too, and is no order.
  if (event.button === 2) units.order(cellUnder(canvas, SIZE, event));
});
on('#all', 'click', (): void => {
  units.select({ x: 0, z: 0 }, { x: SIZE.width, z: SIZE.height });
  offerOrder();
});
on('#dismiss', 'click', (): void => {
  units.dismiss();
  element<HTMLInputElement>('[value=select]').checked = true;
});
on('#reset', 'click', (): void => {
  grid = makeMap();
  units = new Units(grid);
});
on('#pause', 'click', (): void => setPaused(!isPaused));
pickToolsByDigit();
keepHistory('crowd', {
  capture: (): number[] => [...grid.toBytes()],
  restore(bytes: number[]): void {
    grid.setTerrain(Wayfinder.fromBytes(Uint8Array.from(bytes)).terrain());
    isChanged = true;
  },
});
setPaused(reducedMotion.matches);
requestAnimationFrame(frame);

// Connects the page's controls to the board.

import type { Cell, RouteResult } from '@cranberry-forge/wayfinder';
import { chosenTool, element } from '../shared/page.js';
import { Game, isOnBoard, isSame, MOVE_POINTS } from './game.js';
import { beside, SIDES, SIZE } from './level.js';
import { draw } from './picture.js';

const ARROWS: Readonly<Record<string, Cell>> = {
  ArrowRight: SIDES.east,
  ArrowDown: SIDES.south,
  ArrowLeft: SIDES.west,
  ArrowUp: SIDES.north,
};

const svg: SVGSVGElement = element('.board svg');
const diagonalMenu: HTMLSelectElement = element('#diagonal');
const turnMenu: HTMLSelectElement = element('#turn');

let game: Game = new Game(Number(diagonalMenu.value));
let cursor: Cell = { x: 3, z: 9 };

function explain({ status, cost, links }: RouteResult): string {
  if (isSame(cursor, game.scout)) return `The scout has ${MOVE_POINTS} points for each move.`;
  if (status === 'blocked-goal') return 'That cell is taken.';
  if (cost === null) return 'There is no way there in one move.';
  const verdict: string = cost > MOVE_POINTS ? ', which is too far for one move' : '';
  return `The way there${links ? ', by the stair,' : ''} costs ${cost}${verdict}.`;
}

function show(): void {
  game.turnCost = Number(turnMenu.value);
  const route: RouteResult = game.routeTo(cursor);
  draw(svg, game, cursor, route);
  element('#explanation').textContent = explain(route);
  element('#figures').textContent =
    `${game.range().length} cells in range · ${game.sight().length} in sight`;
}

function useTool(side?: Cell): void {
  const tool: string = chosenTool();
  if (tool === 'move') game.moveTo(cursor);
  else if (tool === 'guard') game.toggleGuard(cursor);
  else if (side !== undefined) game.toggleSide(cursor, side, tool === 'wall' ? 'wall' : 'ledge');
}

/** The cell under a pointer, and the side of it that is nearest. */
function pointedAt(event: MouseEvent): [cell: Cell, side: Cell] {
  const box: DOMRect = svg.getBoundingClientRect();
  const x: number = ((event.clientX - box.left) / box.width) * SIZE.width;
  const z: number = ((event.clientY - box.top) / box.height) * SIZE.height;
  const across: number = (x % 1) - 0.5;
  const along: number = (z % 1) - 0.5;
  const side: Cell =
    Math.abs(across) > Math.abs(along)
      ? { x: Math.sign(across), z: 0 }
      : { x: 0, z: along < 0 ? -1 : 1 };
  return [{ x: Math.floor(x), z: Math.floor(z) }, side];
}

svg.addEventListener('pointermove', (event: PointerEvent): void => {
  const [cell] = pointedAt(event);
  if (!isOnBoard(cell) || isSame(cell, cursor)) return;
  cursor = cell;
  show();
});
svg.addEventListener('click', (event: MouseEvent): void => {
  const [cell, side] = pointedAt(event);
  if (!isOnBoard(cell)) return;
  cursor = cell;
  useTool(side);
  show();
});
svg.addEventListener('keydown', (event: KeyboardEvent): void => {
  const side: Cell | undefined = ARROWS[event.key];
  if (side !== undefined && !event.shiftKey) {
    // The second of these is past the gap between the floors.
    const next: Cell = beside(cursor, side);
    cursor = [next, beside(next, side)].find(isOnBoard) ?? cursor;
  } else if (side !== undefined || event.key === 'Enter' || event.key === ' ') useTool(side);
  else return;
  event.preventDefault();
  show();
});
diagonalMenu.addEventListener('change', (): void => {
  game.setDiagonalCost(Number(diagonalMenu.value));
  show();
});
turnMenu.addEventListener('change', show);
element('#reset').addEventListener('click', (): void => {
  game = new Game(Number(diagonalMenu.value));
  show();
});
show();

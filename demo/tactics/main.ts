// Connects the page's controls to the board.

import type { Cell, RouteResult, WorldXZ } from '@cranberry-forge/wayfinder';
import { keepHistory } from '../shared/history.js';
import { chosenTool, element, pickToolsByDigit } from '../shared/page.js';
import { type Board, beside, gapFrom, isAmong, isSame } from './board.js';
import { Game, type GameState, MOVE_POINTS } from './game.js';
import { hexBoard } from './hexes.js';
import { draw } from './picture.js';
import { SIDES, squareBoard } from './squares.js';

const ARROWS: Readonly<Record<string, Cell>> = {
  ArrowRight: SIDES.east,
  ArrowDown: SIDES.south,
  ArrowLeft: SIDES.west,
  ArrowUp: SIDES.north,
};

/** The slanted sides of a hex, by their bits. The keys lie that way on a number pad. */
const SLANTS: Readonly<Record<string, number>> = { PageDown: 1, End: 2, Home: 4, PageUp: 5 };

const svg: SVGSVGElement = element('.board svg');
const boardMenu: HTMLSelectElement = element('#board');
const diagonalMenu: HTMLSelectElement = element('#diagonal');
const turnMenu: HTMLSelectElement = element('#turn');

let game: Game;
let cursor: Cell;

function hasHexes(): boolean {
  return boardMenu.value === 'hexes';
}

function newBoard(): Board {
  return hasHexes() ? hexBoard() : squareBoard(Number(diagonalMenu.value));
}

function begin(): void {
  game = new Game(newBoard());
  cursor = game.board.start.cursor;
  for (const menu of [diagonalMenu, turnMenu]) menu.disabled = hasHexes();
  element<HTMLElement>('#slants').hidden = !hasHexes();
  show();
}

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

/** `beyond` is the cell past the side that a wall or a ledge is for. */
function useTool(beyond?: Cell): void {
  const tool: string = chosenTool();
  if (tool === 'move') game.moveTo(cursor);
  else if (tool === 'guard') game.toggleGuard(cursor);
  else if (beyond !== undefined)
    game.toggleSide(cursor, beyond, tool === 'wall' ? 'wall' : 'ledge');
}

function isOnBoard(cell: Cell | null): cell is Cell {
  return cell !== null && isAmong(game.board.cells, cell);
}

function pointOf(event: MouseEvent): WorldXZ {
  const box: DOMRect = svg.getBoundingClientRect();
  const { x, z } = game.board.extent;
  return {
    x: ((event.clientX - box.left) / box.width) * x,
    z: ((event.clientY - box.top) / box.height) * z,
  };
}

/** The cell past the side of the cursor's cell that is nearest to a point. */
function beyondSideAt(point: WorldXZ): Cell {
  const around: Cell[] = game.board.around(cursor);
  const { x, z } = gapFrom(game.board, cursor, point);
  const turns: number = Math.atan2(z, x) / (2 * Math.PI) + 1;
  return around[Math.round(turns * around.length) % around.length];
}

svg.addEventListener('pointermove', (event: PointerEvent): void => {
  const cell: Cell | null = game.board.grid.worldToCell(pointOf(event));
  if (!isOnBoard(cell) || isSame(cell, cursor)) return;
  cursor = cell;
  show();
});
svg.addEventListener('click', (event: MouseEvent): void => {
  const cell: Cell | null = game.board.grid.worldToCell(pointOf(event));
  if (!isOnBoard(cell)) return;
  cursor = cell;
  useTool(beyondSideAt(pointOf(event)));
  show();
});
svg.addEventListener('keydown', (event: KeyboardEvent): void => {
  const step: Cell | undefined = ARROWS[event.key];
  const slanted: Cell | undefined = hasHexes()
    ? game.board.around(cursor)[SLANTS[event.key]]
    : undefined;
  const next: Cell | undefined = step === undefined ? slanted : beside(cursor, step);
  if (next !== undefined && !event.shiftKey) {
    // The second of these is past the gap between the floors.
    cursor = [next, step === undefined ? null : beside(next, step)].find(isOnBoard) ?? cursor;
  } else if (next !== undefined || event.key === 'Enter' || event.key === ' ') useTool(next);
  else return;
  event.preventDefault();
  show();
});
diagonalMenu.addEventListener('change', (): void => {
  game.moveOnto(newBoard());
  show();
});
turnMenu.addEventListener('change', show);
boardMenu.addEventListener('change', begin);
element('#reset').addEventListener('click', begin);
pickToolsByDigit();
begin();

const menus: HTMLSelectElement[] = [boardMenu, diagonalMenu, turnMenu];
keepHistory('tactics', {
  capture: (): [number[], GameState] => [
    menus.map((menu: HTMLSelectElement): number => menu.selectedIndex),
    game.capture(),
  ],
  restore([choices, state]: [number[], GameState]): void {
    for (const [index, menu] of menus.entries()) menu.selectedIndex = choices[index];
    begin();
    game.restore(state);
    show();
  },
});

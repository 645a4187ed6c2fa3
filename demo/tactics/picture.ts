// Draws the board as SVG, with a unit for each cell.

import {
  type Cell,
  type GridLink,
  type RouteResult,
  Wayfinder,
  type WorldXZ,
} from '@cranberry-forge/wayfinder';
import { type Board, gapFrom, isAmong } from './board.js';
import { type Game, MOVE_POINTS } from './game.js';
import { GAP_ROW } from './squares.js';

/** The paths that differ between the boards. A side faces +x, and a cost's label is placed from the centre. */
interface Shapes {
  cell: string;
  cursor: string;
  side: string;
  stripes: string;
  label: WorldXZ;
}

const SQUARE: Shapes = {
  cell: 'M-.5-.5h1v1h-1z',
  cursor: 'M-.44-.44h.88v.88h-.88z',
  side: 'M.5-.5v1',
  stripes: 'M-.5 0 0-.5M-.5.5.5-.5M0 .5.5 0',
  label: { x: -0.38, z: -0.14 },
};

const HEX: Shapes = {
  cell: 'M0-.577.5-.289v.578L0 .577-.5.289v-.578z',
  cursor: 'M0-.508.44-.254v.508L0 .508-.44.254v-.508z',
  side: 'M.5-.289v.578',
  stripes: 'M-.5 0 .25-.433M-.5.289.5-.289M-.25.433.5 0',
  label: { x: -0.36, z: -0.04 },
};

const STAIR: string = 'M-.34.3v-.2h.22v-.2h.23v-.2h.23v.6z';

/** A shape around the centre of a cell, turned from +x to `toward`. */
function mark(
  board: Board,
  kind: string,
  path: string,
  cell: Cell,
  toward: WorldXZ = { x: 1, z: 0 },
): string {
  const { x, z } = board.grid.cellToWorld(cell);
  const angle: number = (Math.atan2(toward.z, toward.x) * 180) / Math.PI;
  return `<path class="${kind}" d="${path}" transform="translate(${x} ${z}) rotate(${angle})"/>`;
}

function sidesOf(game: Game, cell: Cell, side: string): string[] {
  const { board } = game;
  return board.around(cell).map((other: Cell): string => {
    if (!isAmong(board.cells, other) || !game.isClosed(other, cell)) return '';
    const toward: WorldXZ = gapFrom(board, cell, board.grid.cellToWorld(other));
    if (game.isClosed(cell, other)) return mark(board, 'wall', side, cell, toward);
    return mark(board, 'ledge', `${side}M.5-.13l.17.13-.17.13z`, cell, toward);
  });
}

/** The stair and the captions, which only the squares have. */
function floors(board: Board): string[] {
  if (!(board.grid instanceof Wayfinder)) return [];
  const stairs: Cell[] = board.grid.links().flatMap(({ from, to }: GridLink): Cell[] => [from, to]);
  return [
    ...stairs.map((cell: Cell): string => mark(board, 'stair', STAIR, cell)),
    `<text class="caption" x="0.2" y="${GAP_ROW + 0.63}">↑ Ground floor</text>`,
    `<text class="caption" x="${board.extent.x - 0.2}" y="${GAP_ROW + 0.63}" text-anchor="end">Upper floor ↓</text>`,
  ];
}

function line({ points, cost, links = [] }: RouteResult): string[] {
  const reach: string = (cost ?? 0) > MOVE_POINTS ? 'far' : '';
  return points.slice(1).map((to: Cell, index: number): string => {
    const isLink: boolean = links.some((link: { index: number }): boolean => link.index === index);
    const from: Cell = points[index];
    return `<path class="route ${reach} ${isLink ? 'link' : ''}" d="M${from.x} ${from.z} ${to.x} ${to.z}"/>`;
  });
}

export function draw(svg: SVGSVGElement, game: Game, cursor: Cell, route: RouteResult): void {
  const { board } = game;
  const { grid, cells, extent } = board;
  const shapes: Shapes = grid instanceof Wayfinder ? SQUARE : HEX;
  const sight: Cell[] = game.sight();
  const tile = (kind: string, cell: Cell): string => mark(board, kind, shapes.cell, cell);
  function label(cell: Cell & { cost: number }): string {
    const { x, z } = grid.cellToWorld(cell);
    return `<text x="${x + shapes.label.x}" y="${z + shapes.label.z}">${cell.cost}</text>`;
  }
  svg.parentElement?.style.setProperty('--aspect', String(extent.x / extent.z));
  svg.setAttribute('viewBox', `0 0 ${extent.x} ${extent.z}`);
  // Only numbers and fixed words go into this markup.
  svg.innerHTML = [
    cells.map((cell: Cell): string => tile(grid.getCell(cell).blocked ? 'pillar' : 'floor', cell)),
    game.range().map((cell: Cell): string => tile('range', cell)),
    game.zones().map((cell: Cell): string => mark(board, 'zone', shapes.stripes, cell)),
    floors(board),
    cells.map((cell: Cell): string => (isAmong(sight, cell) ? '' : tile('hidden', cell))),
    game.range().slice(1).map(label),
    cells.flatMap((cell: Cell): string[] => sidesOf(game, cell, shapes.side)),
    line(route),
    game.guards.map((guard: Cell): string =>
      mark(board, 'guard', 'M0-.34.34 0 0 .34-.34 0z', guard),
    ),
    mark(board, 'scout', 'M.42 0 .13.25A.28.28 0 1 1 .13-.25z', game.scout, game.facing),
    mark(board, 'cursor', shapes.cursor, cursor),
  ]
    .flat()
    .join('');
}

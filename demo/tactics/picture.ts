// Draws the board as SVG, with a unit for each cell.

import type { Cell, GridLink, RouteResult } from '@cranberry-forge/wayfinder';
import { type Game, isOnBoard, isSame, MOVE_POINTS } from './game.js';
import { beside, GAP_ROW, SIDES, SIZE } from './level.js';

const CELLS: readonly Cell[] = Array.from(
  { length: SIZE.width * SIZE.height },
  (_: unknown, index: number): Cell => ({
    x: index % SIZE.width,
    z: Math.floor(index / SIZE.width),
  }),
).filter(isOnBoard);

const STRIPES: string = 'M-.5 0 0-.5M-.5.5.5-.5M0 .5.5 0';
const STAIR: string = 'M-.34.3v-.2h.22v-.2h.23v-.2h.23v.6z';

/** A shape around the centre of a cell, turned from +x to `toward`. */
function mark(kind: string, path: string, { x, z }: Cell, toward: Cell = SIDES.east): string {
  const angle: number = (Math.atan2(toward.z, toward.x) * 180) / Math.PI;
  return `<path class="${kind}" d="${path}" transform="translate(${x + 0.5} ${z + 0.5}) rotate(${angle})"/>`;
}

function square(kind: string, cell: Cell): string {
  return mark(kind, 'M-.5-.5h1v1h-1z', cell);
}

function sidesOf(game: Game, cell: Cell): string[] {
  return Object.values(SIDES).map((side: Cell): string => {
    const other: Cell = beside(cell, side);
    if (!isOnBoard(other) || !game.isClosed(other, { x: -side.x, z: -side.z })) return '';
    if (game.isClosed(cell, side)) return mark('wall', 'M.5-.5v1', cell, side);
    return mark('ledge', 'M.5-.5v1M.5-.13l.17.13-.17.13z', cell, side);
  });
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
  const sight: Cell[] = game.sight();
  const isHidden = (cell: Cell): boolean =>
    !sight.some((seen: Cell): boolean => isSame(seen, cell));
  const stairs: Cell[] = game.grid.links().flatMap(({ from, to }: GridLink): Cell[] => [from, to]);
  svg.setAttribute('viewBox', `0 0 ${SIZE.width} ${SIZE.height}`);
  // Only numbers and fixed words go into this markup.
  svg.innerHTML = [
    CELLS.map((cell: Cell): string =>
      square(game.grid.getCell(cell).blocked ? 'pillar' : 'floor', cell),
    ),
    game.range().map((cell: Cell): string => square('range', cell)),
    game.zones().map((cell: Cell): string => mark('zone', STRIPES, cell)),
    stairs.map((cell: Cell): string => mark('stair', STAIR, cell)),
    CELLS.filter(isHidden).map((cell: Cell): string => square('hidden', cell)),
    game
      .range()
      .slice(1)
      .map(
        ({ x, z, cost }: Cell & { cost: number }): string =>
          `<text x="${x + 0.12}" y="${z + 0.36}">${cost}</text>`,
      ),
    `<text class="caption" x="0.2" y="${GAP_ROW + 0.63}">↑ Ground floor</text>`,
    `<text class="caption" x="${SIZE.width - 0.2}" y="${GAP_ROW + 0.63}" text-anchor="end">Upper floor ↓</text>`,
    CELLS.flatMap((cell: Cell): string[] => sidesOf(game, cell)),
    line(route),
    game.guards.map((guard: Cell): string => mark('guard', 'M0-.34.34 0 0 .34-.34 0z', guard)),
    mark('scout', 'M.42 0 .13.25A.28.28 0 1 1 .13-.25z', game.scout, game.facing),
    mark('cursor', 'M-.44-.44h.88v.88h-.88z', cursor),
  ]
    .flat()
    .join('');
}

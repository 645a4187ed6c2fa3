// Pictures of hex boards, graphs and planets.

import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { HexGrid } from '@cranberry-forge/wayfinder/hex';
import { Planet } from '@cranberry-forge/wayfinder/planet';
import { ROOT } from '../lib/shell.js';
import { COLOURS, cellsOf, dot, label, line, polygon, route, save, square } from './svg.js';

/** @typedef {{ x: number, z: number }} Cell */

/**
 * @param {HexGrid} board
 * @param {Cell} cell
 */
function centre(board, cell) {
  const { x, z } = board.cellToWorld(cell);
  return { x, y: z };
}

/**
 * @param {HexGrid} board
 * @param {Cell} cell
 * @param {string} fill
 */
function hex(board, cell, fill) {
  const [{ x, y }, { layout, cellSize }] = [centre(board, cell), board.config];
  const corners = [0, 1, 2, 3, 4, 5].map((sixth) => {
    const angle = ((sixth + (layout.endsWith('r') ? 0.5 : 0)) * Math.PI) / 3;
    return {
      x: x + (cellSize * Math.cos(angle)) / Math.sqrt(3),
      y: y + (cellSize * Math.sin(angle)) / Math.sqrt(3),
    };
  });
  return polygon(corners, `fill="${fill}" stroke="${COLOURS.line}"`);
}

function drawHexes() {
  const board = new HexGrid({
    width: 17,
    height: 8,
    layout: 'odd-r',
    cellSize: 40,
    origin: { x: 10, z: 10 },
  });
  const cells = cellsOf(board.config);
  const forest = cells.filter(
    (cell) =>
      board.distance(cell, { x: 6, z: 3 }) <= 1 || board.distance(cell, { x: 6, z: 1 }) <= 1,
  );
  board.setCells(forest.map((cell) => ({ ...cell, cost: 3 })));
  board.setCells(
    [
      { x: 3, z: 1 },
      { x: 3, z: 2 },
      { x: 13, z: 4 },
      { x: 13, z: 5 },
    ].map((cell) => ({ ...cell, blocked: true })),
  );
  const river = cells
    .filter(({ x, z }) => x === 10 && z !== 6)
    .flatMap((from) =>
      board
        .neighbors(from)
        .filter(({ x }) => x < 10)
        .map((to) => ({ from, to, blocked: true })),
    );
  board.setEdges(river);
  const start = { x: 2, z: 3 };
  const range = board.cellsWithin(start, 3 * 40);
  const banks = river.map(({ from, to }) => {
    const [one, other] = [centre(board, from), centre(board, to)];
    const bank = (/** @type {number} */ way) => ({
      x: (one.x + other.x) / 2 + (way * (one.y - other.y)) / Math.sqrt(12),
      y: (one.y + other.y) / 2 - (way * (one.x - other.x)) / Math.sqrt(12),
    });
    return line([bank(-1), bank(1)], '#4f9be8', 7);
  });
  const fillOf = (/** @type {Cell} */ cell) => {
    const { blocked, cost } = board.getCell(cell);
    return blocked ? COLOURS.wall : cost > 1 ? COLOURS.green : COLOURS.floor;
  };
  save('hex', 'A range and a route on hexes', 310, [
    cells.map((cell) => hex(board, cell, fillOf(cell))),
    range.map((cell) => hex(board, cell, '#4f9be840')),
    banks,
    route(board.findPath(start, { x: 15, z: 1 }).cells.map((cell) => centre(board, cell))),
  ]);
}

function drawLayouts() {
  const layouts = /** @type {const} */ (['odd-r', 'even-r', 'odd-q', 'even-q']);
  const panels = layouts.map((layout, index) => {
    const origin = { x: 180 * index + (index < 2 ? 13 : 26), z: index < 2 ? 22 : 10 };
    const board = new HexGrid({ width: 3, height: 3, layout, cellSize: 44, origin });
    const isShifted = (/** @type {Cell} */ { x, z }) => (index < 2 ? z : x) % 2 !== index % 2;
    return [
      cellsOf(board.config).map((cell) => [
        hex(board, cell, isShifted(cell) ? COLOURS.green : COLOURS.floor),
        label(centre(board, cell), `${cell.x}, ${cell.z}`, 12),
      ]),
      label({ x: 180 * index + 90, y: 182 }, layout),
    ];
  });
  save('hex-layouts', 'The four layouts', 200, panels);
}

/** The level and its graph come from the manual's own recipe. */
async function drawPlatformer() {
  const page = readFileSync(join(ROOT, 'docs', 'guides', 'graph.md'), 'utf8');
  const file = join(ROOT, 'target', 'platformer.js');
  mkdirSync(join(ROOT, 'target'), { recursive: true });
  writeFileSync(file, page.match(/^\/\/ platformer\.js\n.*?(?=^```)/ms)?.[0] ?? '');
  /** @type {{ LEVEL: string[], JUMP: number, DROP: number, levelGraph(): import('@cranberry-forge/wayfinder/graph').Graph }} */
  const { LEVEL, JUMP, DROP, levelGraph } = await import(pathToFileURL(file).href);
  const graph = levelGraph();
  const spotOf = (/** @type {number} */ node) => {
    const { x = 0, y = 0 } = graph.getNode(node) ?? {};
    return { x: 36 * x + 18, y: 36 * y - 14 };
  };
  function curve(/** @type {number} */ id) {
    const { from = 0, to = 0, kind = 0 } = graph.getEdge(id) ?? {};
    const [start, end] = [spotOf(from), spotOf(to)];
    return Array.from({ length: kind === JUMP || kind === DROP ? 13 : 2 }, (_, step) => step).map(
      (step, _, all) => {
        const part = step / (all.length - 1);
        const rise = kind === JUMP ? 130 * part * (1 - part) : 0;
        return {
          x: start.x + part * (end.x - start.x),
          y: start.y + part ** (kind === DROP ? 4 : 1) * (end.y - start.y) - rise,
        };
      },
    );
  }
  const ids = (/** @type {number} */ length) => Array.from({ length }, (_, id) => id);
  const ends = [
    graph.nearest({ x: 0, y: 7, z: 0 }) ?? 0,
    graph.nearest({ x: 18, y: 2, z: 0 }) ?? 0,
  ];
  const fills = /** @type {Record<string, string>} */ ({ '#': COLOURS.wall, H: '#e8c98f' });
  const parts = [
    LEVEL.map((row, y) =>
      [...row].map((tile, x) =>
        tile in fills ? square({ x: 36 * x, y: 36 * y - 36 }, 36, fills[tile]) : '',
      ),
    ),
    ids(graph.edgeCount).map((id) => line(curve(id), '#8fa398', 1.2)),
    ids(graph.nodeCount).map((node) => dot(spotOf(node), COLOURS.wall, 3)),
    route(graph.findPath(ends[0], ends[1]).edges.flatMap(curve)),
  ];
  save('platformer', 'Walks, ladders, jumps and drops', 288, parts, COLOURS.floor);
}

function drawPlanet() {
  const [faceSize, side] = [14, 12];
  const planet = new Planet({ faceSize });
  const cells = [0, 1, 2, 3, 4, 5].flatMap((face) =>
    cellsOf({ width: faceSize, height: faceSize }).map((cell) => ({ face, ...cell })),
  );
  const isRidge = (/** @type {typeof cells[0]} */ cell) => {
    const { x, y, z } = planet.cellToWorld(cell);
    return Math.sin(5 * x + 1) + Math.sin(4 * y + 2) + Math.sin(6 * z) > 1.1;
  };
  planet.setTerrain({ blocked: cells.map(isRidge) });
  const corners = [
    [2, 1],
    [0, 1],
    [1, 0],
    [1, 2],
    [1, 1],
    [3, 1],
  ].map(([column, row]) => ({ x: 24 + 168 * column, y: 8 + 168 * row }));
  /** @type {(cell: typeof cells[0], inset: number) => { x: number, y: number }} */
  const spotOf = ({ face, x, z }, inset) => ({
    x: corners[face].x + side * x + inset,
    y: corners[face].y + side * z + inset,
  });
  const [start, goal] = [
    { face: 1, x: 12, z: 7 },
    { face: 0, x: 8, z: 7 },
  ].map((cell) => planet.nearestOpen(cell) ?? cell);
  const field = planet.flowField([goal]);
  const shade = (/** @type {number} */ cost) =>
    cost === Infinity ? COLOURS.wall : `hsl(145 40% ${94 - 5 * Math.floor(2.2 * cost)}%)`;
  const names = ['+X', '−X', '+Y', '−Y', '+Z', '−Z'];
  save('planet', 'A flow field and a route on the six faces', 520, [
    cells.map((cell) => square(spotOf(cell, 0), side + 0.5, shade(field.costAt(cell)))),
    corners.map(
      ({ x, y }) =>
        `<rect x="${x}" y="${y}" width="168" height="168" fill="none" stroke="white" stroke-width="2"/>`,
    ),
    corners.map(({ x, y }, face) => [
      dot({ x: x + 22, y: y + 22 }, 'white', 18),
      label({ x: x + 22, y: y + 22 }, `${face} ${names[face]}`, 12),
    ]),
    route(planet.findPath(start, goal).cells.map((cell) => spotOf(cell, side / 2))),
  ]);
}

export async function drawMaps() {
  drawHexes();
  drawLayouts();
  await drawPlatformer();
  drawPlanet();
}

// Pictures of square grids. Each panel is a grid whose world coordinates are the picture's.

import { Wayfinder } from '@cranberry-forge/wayfinder';
import {
  COLOURS,
  cellsOf,
  dot,
  fromAbove,
  label,
  line,
  polygon,
  route,
  save,
  square,
} from './svg.js';

/** @typedef {import('@cranberry-forge/wayfinder').Cell} Cell */

const PANEL = 240;

/**
 * `#` is a wall, `~` water of area 1, `S` the start and `G` the goal.
 * @param {string[]} rows
 * @param {number} place
 * @param {Partial<import('@cranberry-forge/wayfinder').WayfinderOptions>} config
 */
function panel(rows, place, config = {}, span = PANEL) {
  const size = { width: rows[0].length, height: rows.length };
  const cellSize = Math.floor((span - 20) / size.width);
  const grid = new Wayfinder({
    ...size,
    cellSize,
    origin: { x: span * place + 10, z: 10 },
    ...config,
  });
  const marked = (/** @type {string} */ mark) =>
    cellsOf(size).filter(({ x, z }) => rows[z][x] === mark);
  grid.setCells(marked('#').map((cell) => ({ ...cell, blocked: true })));
  grid.setCells(marked('~').map((cell) => ({ ...cell, area: 1 })));
  const centre = (/** @type {Cell} */ cell) => fromAbove(grid.cellToWorld(cell));
  const tiles = cellsOf(size).map((cell) => {
    const { x, y } = centre(cell);
    const ground = grid.getArea(cell) === 1 ? COLOURS.water : COLOURS.floor;
    const corner = { x: x - cellSize / 2 + 0.5, y: y - cellSize / 2 + 0.5 };
    return square(corner, cellSize - 1, grid.getCell(cell).blocked ? COLOURS.wall : ground);
  });
  const [width, height] = [size.width * cellSize, size.height * cellSize];
  return {
    grid,
    centre,
    start: marked('S')[0],
    goal: marked('G')[0],
    /** @param {string} caption */
    ground: (caption) => [
      `<rect x="${span * place + 10}" y="10" width="${width}" height="${height}" fill="${COLOURS.line}"/>`,
      tiles,
      label({ x: span * (place + 0.5), y: height + 28 }, caption),
    ],
  };
}

/** @param {{ points: { x: number, z: number }[] }} result */
const trail = ({ points }) => route(points.map(fromAbove));

function drawDiagonals() {
  const rows = ['S...#.', '...#..', '..#...', '..#..G', '......'];
  const panels = /** @type {const} */ (['never', 'no-cut', 'always']).map((diagonal, place) => {
    const { grid, start, goal, ground } = panel(rows, place, { diagonal });
    return [ground(`'${diagonal}'`), trail(grid.findPath(start, goal))];
  });
  save('diagonals', 'One trip under each diagonal policy', 226, panels);
}

function drawSmoothing() {
  const rows = ['S...##..', '....##..', '........', '........', '..###...', '..###..G'];
  const choices = {
    'No options': {},
    smooth: { smooth: true },
    'smooth and radius': { smooth: true, radius: 12 },
  };
  const panels = Object.entries(choices).map(([caption, options], place) => {
    const { grid, start, goal, ground } = panel(rows, place);
    const { points } = grid.findPath(start, goal, options);
    const body =
      'radius' in options ? line(points.map(fromAbove), '#1c4fa130', 2 * options.radius) : '';
    return [
      ground(caption),
      body,
      trail({ points }),
      points.slice(1, -1).map((point) => dot(fromAbove(point), COLOURS.route, 4)),
    ];
  });
  save('smoothing', 'A route as cells, smoothed, and smoothed with room for a body', 208, panels);
}

function drawSizes() {
  const rows = [
    'S....#.G...',
    '...........',
    '.....#.....',
    '.....#.....',
    '...........',
    '...........',
    '.....#.....',
    '...........',
    '...........',
    '...........',
  ];
  const panels = [1, 2, 3].map((agentSize, place) => {
    const { grid, start, goal, ground } = panel(rows, place);
    const { points } = grid.findPath(start, goal, { agentSize });
    const side = agentSize * grid.config.cellSize;
    const body = square(
      { x: points[0].x - side / 2, y: points[0].z - side / 2 },
      side,
      '#1c4fa150',
    );
    return [ground(`agentSize: ${agentSize}`), body, trail({ points })];
  });
  save('agent-size', 'Each size takes the nearest door that it fits through', 246, panels);
}

function drawAreas() {
  const rows = ['S..~~~..', '...~~~..', '...~~~.G', '....~...', '...~~~..', '........'];
  const filters = {
    'No filter': {},
    'Water costs 3': { costs: { 1: 3 } },
    'Water is excluded': { exclude: [1] },
  };
  const panels = Object.entries(filters).map(([caption, filter], place) => {
    const { grid, start, goal, ground } = panel(rows, place);
    return [ground(caption), trail(grid.findPath(start, goal, { filter }))];
  });
  save('areas', 'One trip over a river, with three filters', 208, panels);
}

function drawSides() {
  const rows = ['......', '.S..G.', '......', '......', '......'];
  const captions = ['A thin wall', 'A ledge, going down', 'The same, going up'];
  const panels = captions.map((caption, place) => {
    const { grid, start, goal, ground, centre } = panel(rows, place);
    const edges = [0, 1, 2, 3].map((z) => ({
      from: { x: 3, z },
      to: { x: 2, z },
      blocked: true,
      twoWay: place === 0,
    }));
    grid.setEdges(edges);
    const marks = edges.map(({ from }) => {
      const [x, y] = [centre(from).x - 18, centre(from).y];
      const side = line(
        [
          { x, y: y - 16 },
          { x, y: y + 16 },
        ],
        place === 0 ? COLOURS.ink : '#9a4a00',
        5,
      );
      const arrow = [
        { x, y: y - 7 },
        { x: x + 10, y },
        { x, y: y + 7 },
      ];
      return [side, place === 0 ? '' : polygon(arrow, 'fill="#9a4a00"')];
    });
    return [
      ground(caption),
      marks,
      trail(place === 2 ? grid.findPath(goal, start) : grid.findPath(start, goal)),
    ];
  });
  save('closed-sides', 'A wall between cells, and a ledge in each direction', 226, panels);
}

function drawLinks() {
  const rows = ['S.#....#....#...', '..#....#....#.G.', '..#....#....#...', '.......#........'];
  const { grid, start, goal, ground } = panel(rows, 0, {}, 720);
  grid.addLink({ from: { x: 5, z: 1 }, to: { x: 9, z: 1 }, cost: 1 });
  const { points, links = [] } = grid.findPath(start, goal);
  const [spots, { index }] = [points.map(fromAbove), links[0]];
  const [from, to] = spots.slice(index);
  save('links', 'A stair between two floors of one grid', 218, [
    ground('Two floors side by side, and a link between them'),
    route(spots.slice(0, index + 1)).slice(0, 2),
    route(spots.slice(index + 1)),
    `<path d="M${from.x} ${from.y}Q${(from.x + to.x) / 2} ${from.y - 90} ${to.x} ${to.y}" fill="none" stroke="#e8791a" stroke-width="5" stroke-dasharray="1 10"/>`,
    [from, to].map((end) => dot(end, '#e8791a', 9)),
  ]);
}

export function drawGrids() {
  drawDiagonals();
  drawSmoothing();
  drawSizes();
  drawAreas();
  drawSides();
  drawLinks();
}

// Pictures of navmeshes.

import { bakeOutlines, NavMesh } from '@cranberry-forge/wayfinder/bake';
import { COLOURS, dot, fromAbove, label, line, polygon, route, save } from './svg.js';

/** @param {number[]} numbers */
function ring(...numbers) {
  return numbers.flatMap((x, index) => (index % 2 === 0 ? [{ x, y: numbers[index + 1] }] : []));
}

/**
 * @param {import('@cranberry-forge/wayfinder/bake').NavMesh} mesh
 * @param {(area: number) => string} styleOf
 */
function drawPolygons(mesh, styleOf) {
  const ids = mesh.polygonsIn({ min: { x: 0, y: 0, z: 0 }, max: { x: 720, y: 0, z: 300 } });
  return ids.map((id) => {
    const { vertices, area } = mesh.polygon(id);
    return polygon(ring(...[...vertices].filter((_, index) => index % 3 !== 1)), styleOf(area));
  });
}

function drawOutlines() {
  const walkable = [
    ring(20, 20, 280, 20, 280, 280, 20, 280),
    ring(260, 190, 440, 110, 460, 160, 280, 240),
    ring(420, 60, 560, 20, 700, 70, 690, 270, 430, 280),
  ];
  const walls = [ring(110, 20, 110, 190), ring(170, 110, 235, 90, 245, 150, 215, 135, 190, 175)];
  const obstacles = [...walls, ring(600, 70, 650, 85, 640, 120, 590, 105)];
  const pond = /** @type {const} */ ({ type: 'ellipse', x: 500, y: 140, width: 110, height: 90 });
  const level = { walkable, obstacles: [...obstacles, { shape: pond, area: 1 }] };
  const mesh = bakeOutlines(level, { agentRadius: 12 });
  const filter = { exclude: [1] };
  const { points } = mesh.findPath({ x: 60, y: 0, z: 60 }, { x: 655, y: 0, z: 215 }, { filter });
  const { floor, wall, water, green } = COLOURS;
  const parts = [
    walkable.map((room) => polygon(room, `fill="${floor}"`)),
    obstacles.map((outline) =>
      polygon(outline, `fill="${wall}" stroke="${wall}" stroke-width="2"`),
    ),
    drawPolygons(
      mesh,
      (area) => `fill="${area ? water : green}" stroke="#2c5a3f" stroke-width="0.4"`,
    ),
    line(points.map(fromAbove)),
  ];
  save('outlines', 'A level of outlines, its mesh and a path', 300, parts, wall);
}

/** @param {[west: number, north: number, east: number, south: number, area: number][]} rectangles */
function meshOf(rectangles) {
  return NavMesh.from({
    vertices: rectangles.flatMap(([west, north, east, south]) => [
      west,
      0,
      north,
      east,
      0,
      north,
      east,
      0,
      south,
      west,
      0,
      south,
    ]),
    polygons: rectangles.map((_, index) => [0, 1, 2, 3].map((corner) => 4 * index + corner)),
    areas: rectangles.map((rectangle) => rectangle[4]),
  });
}

/** @param {number} area */
const groundStyle = (area) =>
  `fill="${[COLOURS.green, '#cdb08a', '#dcdcd4'][area]}" stroke="#2c5a3f" stroke-width="0.4"`;

function drawAreaCosts() {
  const choices = { 'All costs 1': {}, 'Mud costs 3': { 1: 3 }, 'The road costs 0.2': { 2: 0.2 } };
  const panels = Object.entries(choices).map(([caption, costs], place) => {
    const mesh = meshOf([
      [10, 10, 230, 55, 0],
      [10, 55, 230, 105, 1],
      [10, 105, 230, 150, 0],
      [10, 150, 230, 170, 2],
    ]);
    const { points } = mesh.findPath(
      { x: 25, y: 0, z: 25 },
      { x: 215, y: 0, z: 130 },
      { filter: { costs } },
    );
    return [
      `<g transform="translate(${240 * place})">`,
      drawPolygons(mesh, groundStyle),
      route(points.map(fromAbove)),
      label({ x: 120, y: 188 }, caption),
      '</g>',
    ];
  });
  save('area-costs', 'A path bends where the cost of the ground changes', 206, panels);
}

function drawJump() {
  const choices = { 'With a link over the gap': {}, 'With linkKinds: []': { linkKinds: [] } };
  const panels = Object.entries(choices).map(([caption, filter], place) => {
    const mesh = meshOf([
      [10, 10, 140, 170, 0],
      [140, 135, 220, 170, 0],
      [220, 10, 350, 170, 0],
    ]);
    const ends = [135, 225].map((x) => ({ x, y: 0, z: 60 }));
    mesh.commit((edit) => void edit.addLink({ from: ends[0], to: ends[1] }));
    const { points } = mesh.findPath({ x: 35, y: 0, z: 35 }, { x: 325, y: 0, z: 35 }, { filter });
    return [
      `<g transform="translate(${360 * place})">`,
      drawPolygons(mesh, groundStyle),
      line(ends.map(fromAbove), '#f0a868', 12),
      ends.map((end) => dot(fromAbove(end), '#e8791a', 9)),
      route(points.map(fromAbove)),
      label({ x: 180, y: 188 }, caption),
      '</g>',
    ];
  });
  save('mesh-links', 'A jump, and the way round for an agent that cannot take it', 206, panels);
}

export function drawNavmeshes() {
  drawOutlines();
  drawAreaCosts();
  drawJump();
}

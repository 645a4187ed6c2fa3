// Pictures of navmeshes.

import { bakeOutlines } from '@cranberry-forge/wayfinder/bake';
import { COLOURS, line, polygon, save } from './svg.js';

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

export function drawOutlines() {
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
    line(points.map(({ x, z }) => ({ x, y: z }))),
  ];
  save('outlines', 'A level of outlines, its mesh and a path', 300, parts, wall);
}

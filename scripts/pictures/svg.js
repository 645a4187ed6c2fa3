// What the drawn pictures share: their colours, a few shapes, and their file.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../lib/shell.js';

/** @typedef {{ x: number, y: number }} Spot */
/** @typedef {string | ReadonlyArray<unknown>} Parts */

export const COLOURS = {
  wall: '#56645c',
  floor: '#faf6ec',
  line: '#d8d2c0',
  ink: '#22302a',
  green: '#a9dbbd',
  water: '#9cc7ec',
  route: '#1c4fa1',
  goal: '#c2410c',
};

/** @param {{ width: number, height: number }} size */
export function cellsOf({ width, height }) {
  return Array.from({ length: width * height }, (_, index) => ({
    x: index % width,
    z: Math.floor(index / width),
  }));
}

/**
 * A point of the world, seen from above.
 * @param {{ x: number, z: number }} point
 */
export const fromAbove = ({ x, z }) => ({ x, y: z });

/** @param {number} value */
const short = (value) => Number(value.toFixed(1));

/**
 * @param {Spot[]} points
 * @param {string} style
 */
export function polygon(points, style, tag = 'polygon') {
  return `<${tag} points="${points.map(({ x, y }) => `${short(x)},${short(y)}`).join(' ')}" ${style}/>`;
}

/** @param {Spot[]} points */
export function line(points, colour = COLOURS.route, width = 4) {
  return polygon(points, `fill="none" stroke="${colour}" stroke-width="${width}"`, 'polyline');
}

/**
 * @param {Spot} corner
 * @param {number} side
 * @param {string} fill
 */
export function square({ x, y }, side, fill) {
  return `<path d="M${short(x)} ${short(y)}h${side}v${side}h-${side}z" fill="${fill}"/>`;
}

/** @param {Spot} centre */
export function dot({ x, y }, fill = COLOURS.route, radius = 7) {
  return `<circle cx="${short(x)}" cy="${short(y)}" r="${radius}" fill="${fill}"/>`;
}

/**
 * @param {Spot} centre
 * @param {string | number} words
 */
export function label({ x, y }, words, size = 14, fill = COLOURS.ink) {
  return `<text x="${short(x)}" y="${short(y + 0.35 * size)}" font-size="${size}" fill="${fill}">${words}</text>`;
}

/**
 * A route's line, with a dot at each end.
 * @param {Spot[]} points
 */
export function route(points) {
  return [line(points), dot(points[0]), dot(points[points.length - 1], COLOURS.goal)];
}

/**
 * Writes a picture that is 720 wide into docs/pictures/.
 * @param {string} name
 * @param {string} title
 * @param {number} height
 * @param {Parts[]} parts
 */
export function save(name, title, height, parts, background = 'white') {
  const style =
    'stroke-linejoin="round" stroke-linecap="round" font-family="sans-serif" text-anchor="middle"';
  const all = [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 ${height}" width="720" ${style}>`,
    `<title>${title}</title>`,
    `<rect width="720" height="${height}" rx="10" fill="${background}"/>`,
    parts,
    '</svg>\n',
  ];
  writeFileSync(
    join(ROOT, 'docs', 'pictures', `${name}.svg`),
    all.flat(9).filter(Boolean).join('\n'),
  );
}

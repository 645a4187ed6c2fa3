// Builds result objects from the numbers that the core posts at an address.

import { Letter } from '../runtime/letter.js';
import {
  type AreaCorners,
  type AreaRun,
  type Corners,
  constants,
  instance,
  type MeshPoint,
  type NearestPoint,
  type Path,
  type PathLink,
  type Point,
  type PolygonShape,
  type RayResult,
  type Steering,
  type Wall,
  type WallPoint,
} from './core.js';

export function open(address: number): Letter {
  return new Letter(instance, address);
}

/** The core returns the address 0 for no result. */
export function orNull<Result>(address: number, read: (letter: Letter) => Result): Result | null {
  return address === 0 ? null : read(open(address));
}

export function numberFrom(letter: Letter): number {
  return letter.number();
}

function pointFrom(letter: Letter): Point {
  return letter.point();
}

function linkFrom(letter: Letter): PathLink {
  return { id: letter.number(), kind: letter.number(), index: letter.number() };
}

function runFrom(letter: Letter): AreaRun {
  return { area: letter.integer(), point: letter.point() };
}

export function cornersFrom(letter: Letter): Corners {
  return { points: letter.list(pointFrom), links: letter.list(linkFrom) };
}

export function areaCornersFrom(letter: Letter): AreaCorners {
  return { ...cornersFrom(letter), runs: letter.list(runFrom) };
}

export function placeFrom(letter: Letter): MeshPoint {
  return { point: letter.point(), polygon: letter.number() };
}

export function nearestFrom(letter: Letter): NearestPoint {
  return { point: letter.point(), polygon: letter.number(), incomplete: letter.boolean() };
}

export function rayFrom(letter: Letter): RayResult {
  const ray: RayResult = { end: constants.rayEnds[letter.integer()], point: letter.point() };
  return ray.end === 'clear' ? ray : { ...ray, normal: letter.point() };
}

export function wallFrom(letter: Letter): Wall {
  return { a: letter.point(), b: letter.point(), distance: letter.number() };
}

export function wallPointFrom(letter: Letter): WallPoint {
  return { distance: letter.number(), point: letter.point(), normal: letter.point() };
}

export function shapeFrom(letter: Letter): PolygonShape {
  return { vertices: letter.list(numberFrom), area: letter.integer() };
}

export function steeringFrom(letter: Letter): Steering {
  const steering: Steering = {
    velocity: letter.point(),
    state: constants.steerStates[letter.integer()],
  };
  const [link] = letter.list(linkFrom);
  return link === undefined ? steering : { ...steering, link };
}

export function buildPath(address: number): Path {
  const letter: Letter = open(address);
  const { points, links } = cornersFrom(letter);
  return {
    status: constants.statuses[letter.integer()],
    points,
    polygons: letter.list(numberFrom),
    links,
    length: letter.number(),
    cost: letter.numberOrNull(),
    visited: letter.number(),
    revision: letter.number(),
  };
}

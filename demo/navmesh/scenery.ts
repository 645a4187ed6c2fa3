// The solid parts of the level, which are seen and clicked on.

import {
  BoxGeometry,
  type BufferAttribute,
  Group,
  type InterleavedBufferAttribute,
  Mesh,
  MeshLambertMaterial,
} from 'three';
import {
  AGENT_RADIUS,
  BLOCKS,
  GROUND,
  grown,
  MUD,
  RAMP,
  type Rectangle,
  UPPER_FLOOR,
  UPPER_HEIGHT,
} from './layout.js';

const GRASS: string = '#9cc07a';
const EARTH: string = '#7a5636';
const WOOD: string = '#e6cf9f';
const STONE: string = '#b4b2a8';
const SLAB_THICKNESS: number = 0.3;
/** Keeps two surfaces at one height from flickering through each other. */
const FILM: number = 0.01;

function box(shape: Rectangle, bottom: number, top: number, colour: string): Mesh {
  const { west, east, north, south } = shape;
  const geometry: BoxGeometry = new BoxGeometry(east - west, top - bottom, south - north);
  geometry.translate((west + east) / 2, (bottom + top) / 2, (north + south) / 2);
  return new Mesh(geometry, new MeshLambertMaterial({ color: colour }));
}

/** A box whose western end is pressed flat. */
function ramp(): Mesh {
  const wedge: Mesh = box(RAMP, 0, UPPER_HEIGHT, WOOD);
  const corners: BufferAttribute | InterleavedBufferAttribute = wedge.geometry.attributes.position;
  for (let index: number = 0; index < corners.count; index++) {
    if (corners.getX(index) < (RAMP.west + RAMP.east) / 2) corners.setY(index, 0);
  }
  wedge.geometry.computeVertexNormals();
  return wedge;
}

export function makeScenery(): Group {
  const underside: number = UPPER_HEIGHT - SLAB_THICKNESS;
  const scenery: Group = new Group().add(
    box(grown(GROUND, AGENT_RADIUS), -SLAB_THICKNESS, 0, GRASS),
    box(MUD, 0, FILM, EARTH),
    box(UPPER_FLOOR, underside, UPPER_HEIGHT, WOOD),
    ramp(),
  );
  for (const block of BLOCKS) scenery.add(box(block, 0, Math.min(block.height, underside), STONE));
  return scenery;
}

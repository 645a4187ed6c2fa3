// Turns the layout into a navmesh.

import { type MeshEdit, NavMesh } from '@cranberry-forge/wayfinder/navmesh';
import {
  AGENT_RADIUS,
  BLOCKS,
  type Block,
  GROUND,
  grown,
  LANDING,
  MUD,
  MUD_AREA,
  RAMP,
  RAMP_AREA,
  type Rectangle,
  TAKE_OFF,
  UPPER_FLOOR,
  UPPER_HEIGHT,
} from './layout.js';

/** A mesh says where an agent's centre may be, so its holes are wider than what stands in them. */
const HOLES: readonly Rectangle[] = [
  { ...grown(RAMP, AGENT_RADIUS), west: RAMP.west },
  ...BLOCKS.map((block: Block): Rectangle => grown(block, AGENT_RADIUS)),
];

/** What is left of a rectangle around a hole: up to four more. */
function around(whole: Rectangle, hole: Rectangle): Rectangle[] {
  const west: number = Math.max(whole.west, hole.west);
  const east: number = Math.min(whole.east, hole.east);
  const north: number = Math.max(whole.north, hole.north);
  const south: number = Math.min(whole.south, hole.south);
  if (west >= east || north >= south) return [whole];
  return [
    { ...whole, south: north },
    { ...whole, north: south },
    { west: whole.west, east: west, north, south },
    { west: east, east: whole.east, north, south },
  ].filter((part: Rectangle): boolean => part.west < part.east && part.north < part.south);
}

/** The pieces meet at T-junctions, which the mesh joins by itself. */
function dryGround(): Rectangle[] {
  let pieces: Rectangle[] = [GROUND];
  for (const hole of [MUD, ...HOLES]) {
    pieces = pieces.flatMap((piece: Rectangle): Rectangle[] => around(piece, hole));
  }
  return pieces;
}

export function makeMesh(): NavMesh {
  const vertices: number[] = [];
  const polygons: number[][] = [];
  const areas: number[] = [];

  function add(shape: Rectangle, westHeight: number, eastHeight: number, area: number = 0): void {
    const first: number = vertices.length / 3;
    vertices.push(shape.west, westHeight, shape.north);
    vertices.push(shape.west, westHeight, shape.south);
    vertices.push(shape.east, eastHeight, shape.south);
    vertices.push(shape.east, eastHeight, shape.north);
    polygons.push([first, first + 1, first + 2, first + 3]);
    areas.push(area);
  }

  for (const piece of dryGround()) add(piece, 0, 0);
  add(MUD, 0, 0, MUD_AREA);
  add(RAMP, 0, UPPER_HEIGHT, RAMP_AREA);
  add(UPPER_FLOOR, UPPER_HEIGHT, UPPER_HEIGHT);

  const mesh: NavMesh = NavMesh.from({ vertices, polygons, areas });
  mesh.commit((edit: MeshEdit): void => {
    edit.addLink({ from: TAKE_OFF, to: LANDING });
  });
  return mesh;
}

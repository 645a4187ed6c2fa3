// The level in three.js: its art, the mesh and its links, the crates and the route.

import type { CollectedGeometry } from '@cranberry-forge/wayfinder/bake';
import type { LinkInfo, Path, Point, SurfaceGeometry } from '@cranberry-forge/wayfinder/navmesh';
import {
  AmbientLight,
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  DirectionalLight,
  Group,
  type Intersection,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  type Object3D,
  type Ray,
  Raycaster,
  Sphere,
  type Sprite,
  Vector3,
} from 'three';
import type { ScreenPoint } from '../shared/cursor.js';
import { WideLines } from '../shared/lines.js';
import { makeMarker } from '../shared/markers.js';
import type { Viewer } from '../shared/viewer.js';
import { crateYaw, type Places, type World } from './world.js';

/** The mesh lies on the art, and would flicker through it. Lines have a width, and need more. */
const MESH_LIFT: number = 0.08;
const LINE_LIFT: number = 0.2;
const ARC_STEPS: number = 10;

function arcBetween(from: Point, to: Point): Point[] {
  // A drop must clear its own ledge.
  const rise: number = 0.3 + 0.3 * Math.abs(from.y - to.y);
  return Array.from({ length: ARC_STEPS + 1 }, (_: unknown, step: number): Point => {
    const share: number = step / ARC_STEPS;
    const point: Vector3 = new Vector3().copy(from).lerp(to, share);
    return point.setY(point.y + 4 * rise * share * (1 - share));
  });
}

function lineOf({ points, links }: Path): Point[] {
  const takeOffs: Set<number> = new Set(links.map(({ index }): number => index));
  return points.flatMap((point: Point, index: number): Point[] =>
    takeOffs.has(index) ? arcBetween(point, points[index + 1]) : [point],
  );
}

/** The sides that only one triangle of a polygon has, as pairs of indices. */
function polygonSides({ vertices, indices, polygons }: SurfaceGeometry): number[] {
  // Finer triangles need not share their vertices.
  const keyOf = (at: number): string => `${vertices[3 * at]} ${vertices[3 * at + 2]}`;
  const sides: number[] = [];
  const open: Map<string, [number, number]> = new Map();
  for (let triangle: number = 0; triangle < polygons.length; triangle++) {
    for (let corner: number = 0; corner < 3; corner++) {
      const [from, to] = [corner, (corner + 1) % 3].map((at) => indices[3 * triangle + at]);
      const [start, end] = [keyOf(from), keyOf(to)];
      if (!open.delete(`${end} ${start}`)) open.set(`${start} ${end}`, [from, to]);
    }
    if (polygons[triangle + 1] === polygons[triangle]) continue;
    for (const side of open.values()) sides.push(...side);
    open.clear();
  }
  return sides;
}

function setGeometry(
  object: Mesh | LineSegments,
  vertices: Float32Array,
  indices?: ArrayLike<number>,
): void {
  object.geometry.dispose();
  object.geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(vertices, 3));
  if (indices) object.geometry.setIndex(new BufferAttribute(Uint32Array.from(indices), 1));
}

function makeGround(color: string): Mesh {
  const offset = { polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 1 };
  return new Mesh(undefined, new MeshLambertMaterial({ color, flatShading: true, ...offset }));
}

export class Stage {
  readonly #viewer: Viewer;
  readonly #art: Mesh = makeGround('#d9d2c2');
  readonly #reached: Mesh = makeGround('#7cc49a');
  readonly #cutOff: Mesh = makeGround('#ecd27a');
  readonly #sides: LineSegments = new LineSegments(
    undefined,
    new LineBasicMaterial({ color: '#2c5a3f', transparent: true, opacity: 0.25 }),
  );
  readonly #walls: LineSegments = new LineSegments(
    undefined,
    new LineBasicMaterial({ color: '#2c5a3f' }),
  );
  readonly #links: WideLines = new WideLines('#e8791a', 2, 2);
  readonly #path: WideLines = new WideLines('#1c4fa1', 4, 3);
  /** The route again, faintly, where something hides it. */
  readonly #hiddenPath: WideLines = new WideLines('#7d9bcc', 2, 1);
  readonly #ends: Sprite[] = [makeMarker('start', 1), makeMarker('goal', 1)];
  readonly #crates: Group = new Group();
  readonly #crate: Mesh = new Mesh(
    new BoxGeometry().translate(0, 0.5, 0),
    ['#9a6532', '#9a6532', '#c58a4a', '#c58a4a', '#80522a', '#80522a'].map(
      (color: string): MeshBasicMaterial => new MeshBasicMaterial({ color }),
    ),
  );
  /** All that comes of a bake. */
  readonly #baked: Group = new Group();

  constructor(viewer: Viewer) {
    this.#viewer = viewer;
    const sun: DirectionalLight = new DirectionalLight('white', 1.9);
    sun.position.set(-2, 6, 3);
    const surface: Group = new Group().add(this.#reached, this.#cutOff, this.#sides, this.#walls);
    const lines: Group = new Group().add(this.#links, this.#hiddenPath, this.#path);
    this.#hiddenPath.material.depthTest = false;
    this.#baked.add(surface.translateY(MESH_LIFT), lines.translateY(LINE_LIFT));
    this.#baked.add(this.#crates, ...this.#ends);
    viewer.scene.add(new AmbientLight('white', 1.2), sun, this.#art, this.#baked);
    viewer.controls.enablePan = true;
    viewer.controls.zoomToCursor = true;
  }

  /** Shows new art with no mesh, and turns the camera to it. */
  setLevel({ vertices, indices }: CollectedGeometry): void {
    setGeometry(this.#art, Float32Array.from(vertices), indices);
    this.#art.geometry.computeBoundingSphere();
    const { center, radius } = this.#art.geometry.boundingSphere ?? new Sphere();
    const { camera, controls } = this.#viewer;
    const size: number = radius || 1;
    camera.position
      .set(-0.3, 0.72, 0.8)
      .setLength(3.3 * size)
      .add(center);
    [camera.near, camera.far] = [size / 20, 20 * size];
    camera.updateProjectionMatrix();
    [controls.minDistance, controls.maxDistance] = [size / 5, 6 * size];
    // What is near looks larger, so the middle of the picture is below that of the level.
    controls.target.copy(center).y -= size / 8;
    controls.update();
    for (const end of this.#ends) end.scale.setScalar(size / 14);
    this.hideMesh();
  }

  hideMesh(): void {
    this.#baked.visible = false;
    this.#viewer.requestFrame();
  }

  /** Returns how many polygons it drew. */
  showMesh(world: World): number {
    const geometry: SurfaceGeometry = world.mesh.toGeometry();
    const { vertices, indices, islands, polygons, walls } = geometry;
    const home: number | null = world.startIsland();
    const isHome = (_: number, corner: number): boolean => islands[Math.floor(corner / 3)] === home;
    setGeometry(this.#reached, vertices, indices.filter(isHome));
    setGeometry(
      this.#cutOff,
      vertices,
      indices.filter((_, corner) => !isHome(_, corner)),
    );
    setGeometry(this.#sides, vertices, polygonSides(geometry));
    setGeometry(this.#walls, walls);
    const links: LinkInfo[] = world.mesh.links().filter((link: LinkInfo) => link.connected);
    this.#links.setPaths(links.map(({ from, to }: LinkInfo): Point[] => arcBetween(from, to)));
    this.#baked.visible = true;
    this.#viewer.requestFrame();
    return new Set(polygons).size;
  }

  showTrip({ start, goal, crates, crateSide }: Places, path: Path): void {
    this.#ends[0].position.copy(start);
    this.#ends[1].position.copy(goal);
    this.#crates.clear();
    for (const [index, place] of crates.entries()) {
      const crate: Mesh = this.#crate.clone().rotateY(crateYaw(index));
      crate.position.copy(place);
      crate.scale.setScalar(crateSide);
      this.#crates.add(crate);
    }
    for (const line of [this.#path, this.#hiddenPath]) line.setPaths([lineOf(path)]);
    this.#viewer.requestFrame();
  }

  /** The art under a point on the screen that faces up, nearest first. */
  groundUnder(screenPoint: ScreenPoint): Point[] {
    const isGround = ({ face }: Intersection): boolean => (face?.normal.y ?? 0) > 0.3;
    return this.#hits(screenPoint, [this.#art])
      .filter(isGround)
      .map(({ point }: Intersection): Point => point);
  }

  /** Which crate is seen at a point on the screen, or -1. */
  crateUnder(screenPoint: ScreenPoint): number {
    const [first] = this.#hits(screenPoint, [this.#art, ...this.#crates.children]);
    return this.#baked.visible ? this.#crates.children.indexOf(first?.object) : -1;
  }

  /** Where a point of the world is on the screen. */
  toScreen(point: Point): ScreenPoint {
    const { x, y } = new Vector3().copy(point).project(this.#viewer.camera);
    const { left, top, width, height } = this.#viewer.canvas.getBoundingClientRect();
    return { clientX: left + ((1 + x) * width) / 2, clientY: top + ((1 - y) * height) / 2 };
  }

  #hits(screenPoint: ScreenPoint, objects: Object3D[]): Intersection[] {
    const { origin, direction }: Ray = this.#viewer.rayThrough(screenPoint);
    this.#crates.updateMatrixWorld();
    return new Raycaster(origin, direction).intersectObjects(objects);
  }
}

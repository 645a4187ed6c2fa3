// Draws the planet, its seams, the route and the route's ends.

import type { WorldPoint } from '@cranberry-forge/wayfinder/planet';
import {
  AmbientLight,
  type BufferAttribute,
  type BufferGeometry,
  type Color,
  DirectionalLight,
  Mesh,
  MeshLambertMaterial,
  Sphere,
  type Sprite,
  Vector3,
} from 'three';
import type { ScreenPoint } from '../shared/cursor.js';
import { WideLines } from '../shared/lines.js';
import { type End, makeMarker } from '../shared/markers.js';
import type { Viewer } from '../shared/viewer.js';
import { CORNERS_PER_TILE, makeSeams, makeTiles } from './surface.js';

/** High enough that lines do not sink into the tiles. */
export const LINE_ALTITUDE: number = 0.008;

const GROUND: Sphere = new Sphere(new Vector3(), 1);
/** Above a corner of the cube, where three faces show. */
const FIRST_VIEW: Vector3 = new Vector3(1, 0.85, 1).setLength(4.2);
const MARKER_SIZE: number = 0.11;

export class Globe {
  readonly #viewer: Viewer;
  readonly #tiles: BufferGeometry = makeTiles();
  readonly #routeLines: WideLines[] = [
    new WideLines('white', 7, 2),
    new WideLines('#1c4fa1', 4, 3),
  ];
  readonly #markers: Record<End, Sprite> = {
    start: makeMarker('start', MARKER_SIZE),
    goal: makeMarker('goal', MARKER_SIZE),
  };

  constructor(viewer: Viewer) {
    this.#viewer = viewer;
    const { scene, camera, controls } = viewer;
    const seams: WideLines = new WideLines('#fff6dc', 1.5, 1);
    seams.setPaths(makeSeams(LINE_ALTITUDE / 2));
    const ground: Mesh = new Mesh(this.#tiles, new MeshLambertMaterial({ vertexColors: true }));
    scene.add(ground, seams, ...this.#routeLines, ...Object.values(this.#markers));

    // The sun travels with the camera, so no side is ever in the dark.
    const sun: DirectionalLight = new DirectionalLight('white', 1.8);
    sun.position.set(-1.5, 2, 0);
    camera.add(sun);
    scene.add(camera, new AmbientLight('white', 1.5));
    scene.onBeforeRender = (): void => this.#hideFarMarkers();

    controls.minDistance = 2;
    controls.maxDistance = 6;
    controls.rotateSpeed = 0.5;
    this.resetView();
  }

  resetView(): void {
    this.#viewer.camera.position.copy(FIRST_VIEW);
    this.#viewer.controls.update();
  }

  /** The point of the surface under a point of the screen, or `null` beside the planet. */
  groundUnder(point: ScreenPoint): Vector3 | null {
    return this.#viewer.rayThrough(point).intersectSphere(GROUND, new Vector3());
  }

  setColours(colours: Color[]): void {
    const attribute: BufferAttribute = this.#tiles.getAttribute('color') as BufferAttribute;
    for (let corner: number = 0; corner < attribute.count; corner++)
      colours[Math.floor(corner / CORNERS_PER_TILE)].toArray(attribute.array, 3 * corner);
    attribute.needsUpdate = true;
    this.#viewer.requestFrame();
  }

  setRoute(points: WorldPoint[], start: WorldPoint, goal: WorldPoint): void {
    for (const line of this.#routeLines) line.setPaths([points]);
    this.#markers.start.position.copy(start);
    this.#markers.goal.position.copy(goal);
    this.#viewer.requestFrame();
  }

  /** Markers are drawn over everything, so the planet does not hide those beyond the horizon. */
  #hideFarMarkers(): void {
    for (const marker of Object.values(this.#markers))
      marker.visible = marker.position.dot(this.#viewer.camera.position) > GROUND.radius ** 2;
  }
}

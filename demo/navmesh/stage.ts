// The level in three.js: its scenery, the mesh's outlines, the path, the agent and the crowd.

import type { NavMesh, Point } from '@cranberry-forge/wayfinder/navmesh';
import {
  AmbientLight,
  CapsuleGeometry,
  DirectionalLight,
  type Group,
  InstancedMesh,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  type Ray,
  Raycaster,
  type Sprite,
  Vector3,
} from 'three';
import type { ScreenPoint } from '../shared/cursor.js';
import { WideLines } from '../shared/lines.js';
import { makeMarker } from '../shared/markers.js';
import type { Viewer } from '../shared/viewer.js';
import { arcBetween } from './jump.js';
import { AGENT_RADIUS, GROUND, LANDING, TAKE_OFF, UPPER_HEIGHT } from './layout.js';
import { PEOPLE, PERSON_RADIUS } from './people.js';
import { makeScenery } from './scenery.js';

const AGENT_HEIGHT: number = 1.5;
/** Lines have a width, so at the floor's own height half of each would sink into it. */
const LINE_LIFT: number = 0.1;
const OUTLINE_LIFT: number = 0.03;

function lifted(points: readonly Point[], lift: number): Point[] {
  return points.map(({ x, y, z }: Point): Point => ({ x, y: y + lift, z }));
}

function outlinesOf(mesh: NavMesh): Point[][] {
  const ids: number[] = mesh.polygonsIn({
    min: { x: GROUND.west, y: 0, z: GROUND.north },
    max: { x: GROUND.east, y: UPPER_HEIGHT, z: GROUND.south },
  });
  return ids.map((id: number): Point[] => {
    const { vertices } = mesh.polygon(id);
    const corners: Point[] = [];
    for (let offset: number = 0; offset < vertices.length; offset += 3) {
      corners.push(new Vector3().fromArray(vertices, offset));
    }
    return lifted([...corners, corners[0]], OUTLINE_LIFT);
  });
}

function makeFigure(): Mesh {
  const shape: CapsuleGeometry = new CapsuleGeometry(AGENT_RADIUS, AGENT_HEIGHT - 2 * AGENT_RADIUS);
  shape.translate(0, AGENT_HEIGHT / 2, 0);
  return new Mesh(shape, new MeshBasicMaterial({ color: '#5b2a86' }));
}

function makePeople(): InstancedMesh {
  const shape: CapsuleGeometry = new CapsuleGeometry(PERSON_RADIUS, 0.6).translate(
    0,
    0.3 + PERSON_RADIUS,
    0,
  );
  const people: InstancedMesh = new InstancedMesh(
    shape,
    new MeshLambertMaterial({ color: '#1f8a8a' }),
    PEOPLE,
  );
  people.count = 0;
  people.frustumCulled = false;
  return people;
}

export class Stage {
  readonly #viewer: Viewer;
  readonly #scenery: Group = makeScenery();
  readonly #figure: Mesh = makeFigure();
  readonly #people: InstancedMesh = makePeople();
  readonly #goal: Sprite = makeMarker('goal', 1);
  readonly #path: WideLines = new WideLines('#1c4fa1', 4, 3);

  constructor(viewer: Viewer, mesh: NavMesh) {
    this.#viewer = viewer;
    const outlines: WideLines = new WideLines('#5f7a50', 1, 1);
    outlines.setPaths(outlinesOf(mesh));
    const jump: WideLines = new WideLines('#e8791a', 9, 2);
    jump.setPaths([lifted(arcBetween(TAKE_OFF, LANDING), LINE_LIFT)]);
    const sun: DirectionalLight = new DirectionalLight('white', 1.9);
    sun.position.set(-2, 6, 2);
    viewer.scene.add(new AmbientLight('white', 1.4), sun, this.#scenery, outlines, jump);
    viewer.scene.add(this.#path, this.#figure, this.#people, this.#goal);

    viewer.controls.minDistance = 20;
    viewer.controls.maxDistance = 60;
    viewer.controls.maxPolarAngle = 0.47 * Math.PI;
    this.resetView();
  }

  resetView(): void {
    this.#viewer.camera.position.set(-11, 21, 26);
    this.#viewer.controls.target.set(0.3, 0, 0);
    this.#viewer.controls.update();
  }

  /** The first solid thing under a point on the screen. */
  pointUnder(screenPoint: ScreenPoint): Point | undefined {
    const { origin, direction }: Ray = this.#viewer.rayThrough(screenPoint);
    return new Raycaster(origin, direction).intersectObject(this.#scenery)[0]?.point;
  }

  setPath(line: readonly Point[], goal: Point): void {
    this.#path.setPaths([lifted(line, LINE_LIFT)]);
    this.#goal.position.copy(goal);
    this.#viewer.requestFrame();
  }

  setPeople(positions: readonly Point[]): void {
    this.#people.count = positions.length;
    for (const [index, { x, y, z }] of positions.entries())
      this.#people.setMatrixAt(index, new Matrix4().makeTranslation(x, y, z));
    this.#people.instanceMatrix.needsUpdate = true;
  }

  setAgent(position: Point): void {
    this.#figure.position.copy(position);
    // The badge lies over everything, so it would hide an agent that has arrived.
    this.#goal.visible = this.#goal.position.distanceTo(this.#figure.position) > AGENT_RADIUS;
    this.#viewer.requestFrame();
  }
}

// A crowd that strolls over the level, or gathers where the agent was sent.

import type {
  Crowd,
  CrowdAgentOptions,
  CrowdEvent,
  CrowdLink,
  MeshPoint,
  NavFilter,
  NavMesh,
  Point,
} from '@cranberry-forge/wayfinder/navmesh';
import { Vector3 } from 'three';
import { JUMP_SECONDS, type Jump, pointOnArc } from './jump.js';

export const PERSON_RADIUS: number = 0.25;
export const PEOPLE: number = 60;

const IDS: readonly number[] = [...Array(PEOPLE).keys()];

export class People {
  readonly #mesh: NavMesh;
  readonly #crowd: Crowd;
  readonly #filter: NavFilter;
  /** By id, for those in the air. To the crowd, they wait at the take-off. */
  readonly #jumps: Map<number, Jump> = new Map();
  #seed: number = 0;
  #isGathering: boolean = false;

  constructor(mesh: NavMesh, filter: NavFilter) {
    this.#mesh = mesh;
    this.#filter = filter;
    this.#crowd = mesh.crowd();
    for (const id of IDS) {
      const body: CrowdAgentOptions = {
        radius: PERSON_RADIUS,
        height: 1.2,
        maxSpeed: 1.3 + 0.1 * (id % 5),
        maxAcceleration: 8,
      };
      this.#crowd.add(this.#anywhere(), { ...body, filter, links: 'manual' });
      this.#crowd.setTarget(id, this.#anywhere());
    }
  }

  /** Where to draw them. */
  get positions(): Point[] {
    return IDS.map((id: number): Point => {
      const jump: Jump | undefined = this.#jumps.get(id);
      if (jump !== undefined) return pointOnArc(jump.from, jump.to, jump.seconds / JUMP_SECONDS);
      return new Vector3().fromArray(this.#crowd.positions, 3 * id);
    });
  }

  gather(point: Point): void {
    this.#isGathering = true;
    this.#crowd.setTarget(IDS, point);
  }

  advance(seconds: number): void {
    for (const event of this.#crowd.update(seconds)) this.#react(event);
    for (const [id, jump] of this.#jumps) {
      jump.seconds += seconds;
      if (jump.seconds < JUMP_SECONDS) continue;
      this.#jumps.delete(id);
      this.#crowd.finishLink(id);
    }
  }

  #react({ id, type }: CrowdEvent): void {
    const link: CrowdLink | null = this.#crowd.agent(id).link;
    if (link !== null) this.#jumps.set(id, { from: link.from, to: link.to, seconds: 0 });
    else if (!this.#isGathering && type !== 'stuck') this.#crowd.setTarget(id, this.#anywhere());
  }

  #anywhere(): Point {
    const found: MeshPoint | null = this.#mesh.randomPoint({
      seed: this.#seed++,
      filter: this.#filter,
    });
    return found?.point ?? { x: 0, y: 0, z: 0 };
  }
}

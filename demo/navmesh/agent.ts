// An agent that follows a corridor. The library says where to go, and this does the moving.

import {
  type Corridor,
  type Point,
  type Steering,
  steer,
} from '@cranberry-forge/wayfinder/navmesh';
import { pointOnArc } from './jump.js';

export type Activity = 'walking' | 'jumping' | 'standing';

interface Jump {
  from: Point;
  to: Point;
  seconds: number;
}

const SPEED: number = 5;
const JUMP_SECONDS: number = 0.8;
/** A step must be shorter than `steer`'s `arriveWithin`, or the agent would overshoot corners. */
const LONGEST_STEP_SECONDS: number = 1 / 60;

export class Agent {
  /** Where it is on the mesh. In the air, that is already the landing. */
  #footing: Point;
  #corridor: Corridor | null = null;
  #jump: Jump | null = null;

  constructor(start: Point) {
    this.#footing = start;
  }

  get footing(): Point {
    return this.#footing;
  }

  /** Where to draw it. */
  get position(): Point {
    if (this.#jump === null) return this.#footing;
    return pointOnArc(this.#jump.from, this.#jump.to, this.#jump.seconds / JUMP_SECONDS);
  }

  get activity(): Activity {
    if (this.#jump !== null) return 'jumping';
    return this.#corridor === null ? 'standing' : 'walking';
  }

  /** Takes a corridor that starts at `footing`, or `null` to stop. A jump is finished first. */
  follow(corridor: Corridor | null): void {
    this.#corridor = corridor;
  }

  advance(seconds: number): void {
    let left: number = seconds;
    while (left > 0 && this.activity !== 'standing') {
      const step: number = Math.min(left, LONGEST_STEP_SECONDS);
      if (this.#jump !== null) this.#fly(this.#jump, step);
      else if (this.#corridor !== null) this.#walk(this.#corridor, step);
      left -= step;
    }
  }

  #walk(corridor: Corridor, seconds: number): void {
    const { state, velocity }: Steering = steer(corridor.corners(), { speed: SPEED });
    const from: Point = this.#footing;
    if (state === 'arrived') {
      this.#corridor = null;
    } else if (state === 'at-link') {
      this.#footing = corridor.crossLink();
      this.#jump = { from, to: this.#footing, seconds: 0 };
    } else {
      this.#footing = corridor.move({
        x: from.x + velocity.x * seconds,
        y: from.y,
        z: from.z + velocity.z * seconds,
      });
    }
  }

  #fly(jump: Jump, seconds: number): void {
    jump.seconds += seconds;
    if (jump.seconds >= JUMP_SECONDS) this.#jump = null;
  }
}

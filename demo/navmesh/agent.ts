// An agent that follows a corridor. The library walks it, and this plays its jumps.

import type { Advance, Corridor, Point } from '@cranberry-forge/wayfinder/navmesh';
import { JUMP_SECONDS, type Jump, pointOnArc } from './jump.js';

export type Activity = 'walking' | 'jumping' | 'standing';

const SPEED: number = 5;
const LONGER_THAN_ANY_WALK_SECONDS: number = 60;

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
    if (this.#jump !== null) this.#fly(this.#jump, seconds);
    else if (this.#corridor !== null) this.#walk(this.#corridor, seconds);
  }

  /** Goes all the way at once. */
  finish(): void {
    while (this.activity !== 'standing') this.advance(LONGER_THAN_ANY_WALK_SECONDS);
  }

  #walk(corridor: Corridor, seconds: number): void {
    const { state, position }: Advance = corridor.advance(seconds, { speed: SPEED });
    this.#footing = position;
    if (state === 'at-link') {
      this.#footing = corridor.crossLink();
      this.#jump = { from: position, to: this.#footing, seconds: 0 };
    } else if (state !== 'moving') {
      this.#corridor = null;
    }
  }

  #fly(jump: Jump, seconds: number): void {
    jump.seconds += seconds;
    if (jump.seconds >= JUMP_SECONDS) this.#jump = null;
  }
}

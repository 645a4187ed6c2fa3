// What a crowd is to its user. Both binaries generate the same records, so those of the grid serve for both.

import type { CrowdAgent, CrowdAgentOptions, CrowdEvent } from '../generated/grid/core.js';
import type { UsingSupport } from '../runtime/lifetime.js';

export type {
  CrowdAgent,
  CrowdAgentOptions,
  CrowdAgentState,
  CrowdEvent,
  CrowdEventType,
  CrowdFilter,
  CrowdLink,
  CrowdLinkMode,
  CrowdOptions,
} from '../generated/grid/core.js';

/** A point or a velocity in the world. A grid ignores `y`, and so does not need it. */
export interface CrowdPoint {
  /** Along the ground. */
  x: number;
  /** Upward. */
  y?: number;
  /** Along the ground. */
  z: number;
}

/** Agents that plan, follow their routes, and go round each other. A refused call changes nothing. */
export interface Crowd extends UsingSupport {
  /** x, y and z for each id. It is safe to read until the next call that moves or adds an agent. */
  readonly positions: Float64Array;
  /** The same for velocities, which are level. */
  readonly velocities: Float64Array;
  /** How many agents there are. */
  readonly count: number;
  /** Puts an agent on the ground near a point, and returns the lowest free id. */
  add(position: CrowdPoint, agent?: CrowdAgentOptions): number;
  /** Frees its id. */
  remove(id: number): void;
  /** Changes the options that are given, and keeps the others. */
  configure(id: number, agent: CrowdAgentOptions): void;
  /** Puts it on the ground near a point. If it was on its way, it plans again from there. */
  teleport(id: number, position: CrowdPoint): void;
  /** Sends one agent or a group to a point. Call it in each frame for a target that moves. */
  setTarget(ids: number | ArrayLike<number>, point: CrowdPoint): void;
  /** Has it keep to a velocity, as far as walls and others allow. */
  setVelocity(id: number, velocity: CrowdPoint): void;
  /** Drops its target or velocity. It brakes, and is idle. */
  stop(id: number): void;
  /** Advances the crowd by up to 0.25 s, and returns what happened. */
  update(seconds: number): CrowdEvent[];
  /** A copy of one agent's state. */
  agent(id: number): CrowdAgent;
  /** Puts an agent that waits in `'at-link'` on the landing. */
  finishLink(id: number): void;
  /** The whole crowd, for `crowd({ bytes })` on this map or a copy of it. */
  toBytes(): Uint8Array;
  /** Gives the crowd's memory back at once. This is optional. */
  dispose(): void;
}

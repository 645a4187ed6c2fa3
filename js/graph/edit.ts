import { ArgWriter, writeNumber, writePoint } from '../runtime/codec.js';
import { Committer } from '../runtime/commit.js';
import type { Handle } from '../runtime/lifetime.js';
import { number } from '../runtime/validate.js';
import { writeEdge, writePatch } from './arguments.js';
import {
  type EdgeOptions,
  type EdgePatch,
  instance,
  type WaypointCore,
  WaypointDraftCore,
  type WorldPoint,
} from './core.js';

/** The edits of one commit. Each is checked at once, and none shows before the commit ends. */
export interface GraphEdit {
  /** Adds a node, and returns its id. */
  addNode(point: WorldPoint): number;
  /** Removes a node and all of its edges. */
  removeNode(id: number): void;
  /** Adds an edge, and returns its id. Its ends may be new in this commit. */
  addEdge(edge: EdgeOptions): number;
  /** Removes an edge. */
  removeEdge(id: number): void;
  /** Gives an edge another cost, or blocks or opens it. */
  setEdge(id: number, patch: EdgePatch): void;
}

function editOf(handle: Handle<WaypointCore>, draft: () => WaypointDraftCore): GraphEdit {
  return {
    addNode(point: WorldPoint): number {
      const args: ArgWriter = new ArgWriter().add('point', point, writePoint);
      return draft().addNode(handle.use(), instance.send(args));
    },
    removeNode(id: number): void {
      draft().removeNode(handle.use(), number('id', id));
    },
    addEdge(edge: EdgeOptions): number {
      const args: ArgWriter = new ArgWriter().add('edge', edge, writeEdge);
      return draft().addEdge(handle.use(), instance.send(args));
    },
    removeEdge(id: number): void {
      draft().removeEdge(handle.use(), number('id', id));
    },
    setEdge(id: number, patch: EdgePatch): void {
      const args: ArgWriter = new ArgWriter()
        .add('id', id, writeNumber)
        .add('patch', patch, writePatch);
      draft().setEdge(handle.use(), instance.send(args));
    },
  };
}

export function committerOf(handle: Handle<WaypointCore>): Committer<WaypointDraftCore> {
  return new Committer({
    begin(): WaypointDraftCore {
      handle.checkAlive();
      return new WaypointDraftCore();
    },
    editOf: (draft: () => WaypointDraftCore): GraphEdit => editOf(handle, draft),
    finish: (draft: WaypointDraftCore): number => handle.use().commit(draft),
  });
}

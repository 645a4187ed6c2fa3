import { callback, number } from '../runtime/checks.js';
import { invalid, WayfinderError } from '../runtime/errors.js';
import type { Slot } from '../runtime/slot.js';
import { packGeometry, packLink } from './arguments.js';
import { DraftCore, type Geometry, type LinkOptions, type MeshCore } from './core.js';

/** The edits of one commit. Each is checked at once, and none shows before the commit ends. */
export interface MeshEdit {
  /** Adds or replaces a tile. Its vertices are in world coordinates, inside its square. */
  setTile(x: number, z: number, geometry: Geometry): void;
  /** Takes a tile out, if it is there. */
  removeTile(x: number, z: number): void;
  /** Gives a polygon an area from 0 to 63. */
  setArea(polygon: number, area: number): void;
  /** Adds a jump, a ladder or a teleport, and returns its id. */
  addLink(link: LinkOptions): number;
  /** Removes the link with this id. */
  removeLink(id: number): void;
}

function editOf(slot: Slot<MeshCore>, draft: () => DraftCore): MeshEdit {
  return {
    setTile(x: number, z: number, geometry: Geometry): void {
      const packed: Float64Array = packGeometry(geometry);
      draft().setTile(slot.use(), number('x', x), number('z', z), packed);
    },
    removeTile(x: number, z: number): void {
      draft().removeTile(slot.use(), number('x', x), number('z', z));
    },
    setArea(polygon: number, area: number): void {
      draft().setArea(slot.use(), number('polygon', polygon), number('area', area));
    },
    addLink(link: LinkOptions): number {
      const packed: Float64Array = packLink(link);
      return draft().addLink(slot.use(), packed);
    },
    removeLink(id: number): void {
      draft().removeLink(slot.use(), number('id', id));
    },
  };
}

/** Lets a callback make edits, commits them unless it throws, and returns the revision. */
export function runCommit(slot: Slot<MeshCore>, makeEdits: unknown): number {
  const call: (edit: MeshEdit) => unknown = callback("commit's argument", makeEdits);
  let draft: DraftCore | undefined = new DraftCore(slot.use());
  const openDraft = (): DraftCore => {
    if (draft !== undefined) return draft;
    throw new WayfinderError('STALE', 'This commit is over. Make edits inside its callback.');
  };
  try {
    const returned: unknown = call(editOf(slot, openDraft));
    if (returned instanceof Promise) {
      throw invalid("commit's callback must not be async. Load first, and then commit.");
    }
    return slot.use().commit(draft);
  } finally {
    draft.free();
    draft = undefined;
  }
}

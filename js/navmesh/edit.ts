import { ArgWriter } from '../runtime/codec.js';
import { Committer } from '../runtime/commit.js';
import type { Handle } from '../runtime/lifetime.js';
import { number } from '../runtime/validate.js';
import { writeGeometry, writeLink, writeObstacle, writeShape } from './arguments.js';
import {
  DraftCore,
  type Geometry,
  instance,
  type LinkOptions,
  type MeshCore,
  type ObstacleOptions,
  type VolumeShape,
} from './core.js';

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
  /** Cuts a shape out of the ground within its height, or marks that ground, and returns its id. */
  addObstacle(obstacle: ObstacleOptions): number;
  /** Gives an obstacle another shape or place. It keeps its id, padding and area. */
  moveObstacle(id: number, shape: VolumeShape): void;
  /** Gives back the ground that an obstacle took. */
  removeObstacle(id: number): void;
}

function editOf(handle: Handle<MeshCore>, draft: () => DraftCore): MeshEdit {
  return {
    setTile(x: number, z: number, geometry: Geometry): void {
      const args: ArgWriter = new ArgWriter().add('geometry', geometry, writeGeometry);
      draft().setTile(handle.use(), number('x', x), number('z', z), instance.send(args));
    },
    removeTile(x: number, z: number): void {
      draft().removeTile(handle.use(), number('x', x), number('z', z));
    },
    setArea(polygon: number, area: number): void {
      draft().setArea(handle.use(), number('polygon', polygon), number('area', area));
    },
    addLink(link: LinkOptions): number {
      const args: ArgWriter = new ArgWriter().add('link', link, writeLink);
      return draft().addLink(handle.use(), instance.send(args));
    },
    removeLink(id: number): void {
      draft().removeLink(handle.use(), number('id', id));
    },
    addObstacle(obstacle: ObstacleOptions): number {
      const args: ArgWriter = new ArgWriter().add('obstacle', obstacle, writeObstacle);
      return draft().addObstacle(instance.send(args));
    },
    moveObstacle(id: number, shape: VolumeShape): void {
      const args: ArgWriter = new ArgWriter().push(1).add('shape', shape, writeShape);
      draft().setObstacle(handle.use(), number('id', id), instance.send(args));
    },
    removeObstacle(id: number): void {
      draft().setObstacle(handle.use(), number('id', id), instance.send(new ArgWriter().push(0)));
    },
  };
}

export function committerOf(handle: Handle<MeshCore>): Committer<DraftCore> {
  return new Committer({
    begin: (): DraftCore => new DraftCore(handle.use()),
    editOf: (draft: () => DraftCore): MeshEdit => editOf(handle, draft),
    finish: (draft: DraftCore): number => handle.use().commit(draft),
  });
}

// A flow field that follows its map, of any kind. The core repairs its own copy, and says what changed.

import { ArgWriter, type Opaque, type ResultReader } from './codec.js';
import { invalid } from './errors.js';
import {
  type Core,
  companions,
  Disposer,
  type Evict,
  Handle,
  type Reload,
  type UsingSupport,
} from './lifetime.js';
import type { Instance } from './loader.js';

/** What a live flow field has beyond a plain one. */
export interface Live extends UsingSupport {
  /** Redoes what edits have changed, in the same `costs` array unless a graph has grown, and returns the revision. */
  update(): number;
  /** Gives back at once the memory that `update` needs. This is optional, and reading still works. */
  dispose(): void;
}

/** Brings a field's arrays up to date, from what follows the revision in a result. */
export type Apply = (result: ResultReader) => void;

export interface FieldSource<World> extends Core {
  liveField(args: number): FieldCore<World>;
}

interface FieldCore<World> extends Core {
  update(map: World): number;
}

/** An evicted field keeps only its arguments, and its next update builds it anew. */
function builder<World extends FieldSource<World>>(
  instance: Instance,
  args: Opaque,
): Reload<FieldCore<World>, World> {
  return (map: World): FieldCore<World> =>
    map.liveField(instance.send(new ArgWriter().opaque(args)));
}

/** What a pool holds must not see the map, or an abandoned field would keep that alive. */
function evictor<World extends FieldSource<World>>(
  instance: Instance,
  args: Opaque,
): Evict<FieldCore<World>, World> {
  return (): Reload<FieldCore<World>, World> => builder(instance, args);
}

/** `read` makes the field from the first update. */
export function liveField<
  World extends FieldSource<World>,
  Field extends { readonly costs: Float64Array },
>(
  instance: Instance,
  map: Handle<World>,
  args: Opaque,
  read: (first: ResultReader, revision: number) => [Field, Apply],
): Field & Live {
  const handle: Handle<FieldCore<World>, World> = new Handle(
    builder<World>(instance, args)(map.use()),
    evictor(instance, args),
    companions,
  );
  function catchUp(): ResultReader {
    handle.checkAlive();
    const core: World = map.use();
    return instance.result(handle.use(core).update(core));
  }

  let first: ResultReader;
  try {
    first = catchUp();
  } catch (error) {
    handle.dispose();
    throw error;
  }
  const [field, apply] = read(first, first.number());
  const wasEmpty: boolean = field.costs.length === 0;
  return Object.assign(Object.setPrototypeOf(field, Disposer.prototype), {
    update(): number {
      if (field.costs.length === 0 && !wasEmpty) {
        throw invalid('costs is detached: its buffer was transferred. Transfer a copy instead.');
      }
      const result: ResultReader = catchUp();
      const revision: number = result.number();
      apply(result);
      Object.assign(field, { revision });
      return revision;
    },
    dispose: (): void => handle.dispose(),
  });
}

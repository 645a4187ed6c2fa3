// A flow field that follows its grid. The core repairs its own copy, and says which cells changed.

import { ArgWriter, type Opaque, type ResultReader } from '../runtime/codec.js';
import { invalid } from '../runtime/errors.js';
import {
  companions,
  Disposer,
  type Evict,
  Handle,
  type Reload,
  type UsingSupport,
} from '../runtime/lifetime.js';
import { type FieldCore, type GridCore, instance } from './core.js';
import {
  type FlowField,
  type FlowTables,
  fieldOver,
  readFlowLinks,
  readFlowTables,
} from './flow-field.js';

/** A flow field that can catch up with its grid. Between updates it stays as it is. */
export interface LiveFlowField extends FlowField, UsingSupport {
  /** Redoes the cells that edits have changed, in the same `costs` array, and returns the revision. */
  update(): number;
  /** Gives back at once the memory that `update` needs. This is optional, and reading still works. */
  dispose(): void;
}

/** An evicted field keeps only its arguments, and its next update builds it anew. */
function builder(args: Opaque): Reload<FieldCore, GridCore> {
  return (grid: GridCore): FieldCore => grid.liveField(instance.send(new ArgWriter().opaque(args)));
}

/** What a pool holds must not see the grid, or an abandoned field would keep that alive. */
function evictor(args: Opaque): Evict<FieldCore, GridCore> {
  return (): Reload<FieldCore, GridCore> => builder(args);
}

function applyChanges(tables: FlowTables, result: ResultReader): void {
  const { costs, steps } = tables;
  if (result.boolean()) {
    const whole: FlowTables = readFlowTables(result);
    costs.set(whole.costs);
    steps.set(whole.steps);
    tables.links = whole.links;
    return;
  }
  for (let count: number = result.integer(); count > 0; count--) {
    const index: number = result.integer();
    costs[index] = result.number();
    steps[index] = result.integer();
  }
  tables.links = readFlowLinks(result);
}

export function liveFlowField(grid: Handle<GridCore>, args: Opaque, width: number): LiveFlowField {
  const handle: Handle<FieldCore, GridCore> = new Handle(
    builder(args)(grid.use()),
    evictor(args),
    companions,
  );
  function catchUp(): ResultReader {
    handle.checkAlive();
    const core: GridCore = grid.use();
    return instance.result(handle.use(core).update(core));
  }

  let first: ResultReader;
  try {
    first = catchUp();
  } catch (error) {
    handle.dispose();
    throw error;
  }
  const revision: number = first.number();
  // The first update always gives whole tables.
  first.boolean();
  const tables: FlowTables = readFlowTables(first);

  const field: LiveFlowField & { revision: number } = Object.assign(new Disposer(), {
    ...fieldOver(tables, revision, width),
    update(): number {
      if (tables.costs.length === 0) {
        throw invalid('costs is detached: its buffer was transferred. Transfer a copy instead.');
      }
      const result: ResultReader = catchUp();
      field.revision = result.number();
      applyChanges(tables, result);
      return field.revision;
    },
    dispose: (): void => handle.dispose(),
  });
  return field;
}

// A flow field that follows its grid.

import type { Opaque, ResultReader } from '../runtime/codec.js';
import type { Handle } from '../runtime/lifetime.js';
import { type Apply, type Live, liveField } from '../runtime/live-field.js';
import { type GridCore, instance } from './core.js';
import {
  type FlowField,
  type FlowTables,
  fieldOver,
  readFlowLinks,
  readFlowTables,
} from './flow-field.js';

/** A flow field that can catch up with its grid. Between updates it stays as it is. */
export interface LiveFlowField extends FlowField, Live {}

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
  return liveField(
    instance,
    grid,
    args,
    (first: ResultReader, revision: number): [FlowField, Apply] => {
      // The first update always gives whole tables.
      first.boolean();
      const tables: FlowTables = readFlowTables(first);
      return [
        fieldOver(tables, revision, width),
        (result: ResultReader): void => applyChanges(tables, result),
      ];
    },
  );
}

// Between snapshot objects and the flat arrays that the core takes and gives.

import {
  array,
  booleanField,
  describe,
  type Fields,
  number,
  numberField,
  record,
} from '../runtime/checks.js';
import { allocate, inEntry, invalid, WayfinderError } from '../runtime/errors.js';
import { floatIndex } from '../runtime/instance.js';
import { CONFIG_KEYS, readConfig } from './arguments.js';
import {
  type ConfigInput,
  constants,
  type GridConfig,
  GridCore,
  instance,
  type SnapshotCell,
  type SnapshotInput,
  type WayfinderSnapshot,
} from './core.js';

const SNAPSHOT_KEYS: readonly string[] = ['version', 'config', 'revision', 'cells'];
const CELL_KEYS: readonly string[] = ['blocked', 'cost'];

/** Unlike the constructor's options, a saved configuration leaves no field out. */
function readFullConfig(value: unknown): ConfigInput {
  const fields: Fields = record('config', value, CONFIG_KEYS);
  const missing: string | undefined = CONFIG_KEYS.find((key: string): boolean => !(key in fields));
  if (missing !== undefined) throw invalid(`The snapshot's config has no ${missing}.`);
  return readConfig('config', fields);
}

function packCells(value: unknown, config: ConfigInput): Float64Array {
  const cells: readonly unknown[] = array('cells', value);
  const count: number = cells.length;
  GridCore.checkCellCount(config, count);
  const packed: Float64Array = allocate((): Float64Array => new Float64Array(2 * count));
  for (let index: number = 0; index < count; index++) {
    try {
      const fields: Fields = record('cell', cells[index], CELL_KEYS);
      packed[2 * index] = booleanField('cell', 'blocked', fields.blocked) ? 1 : 0;
      packed[2 * index + 1] = numberField('cell', 'cost', fields.cost);
    } catch (error) {
      throw inEntry('cells', index, error);
    }
  }
  return packed;
}

/** `checkConfig` runs before the cells are read, so that another size counts as incompatible. */
export function readSnapshot(
  value: unknown,
  checkConfig?: (config: ConfigInput) => void,
): SnapshotInput {
  const fields: Fields = record('snapshot', value, SNAPSHOT_KEYS);
  const version: unknown = fields.version;
  if (version !== constants.snapshotVersion) {
    throw new WayfinderError(
      'INCOMPATIBLE_SNAPSHOT',
      `The snapshot's version is ${describe(version)}, but this release reads version 1.`,
    );
  }
  const config: ConfigInput = readFullConfig(fields.config);
  checkConfig?.(config);
  return {
    config,
    revision: number('revision', fields.revision),
    cells: packCells(fields.cells, config),
  };
}

export function buildSnapshot(core: GridCore): WayfinderSnapshot {
  const config: GridConfig = core.config();
  const revision: number = core.revision();
  let at: number = floatIndex(core.snapshotCells());
  const floats: Float64Array = instance.floats();
  const cells: SnapshotCell[] = new Array(config.width * config.height);
  for (let index: number = 0; index < cells.length; index++, at += 2) {
    cells[index] = { blocked: floats[at] === 1, cost: floats[at + 1] };
  }
  return { version: constants.snapshotVersion, config, revision, cells };
}

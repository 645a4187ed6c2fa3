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
import { allocate, invalid, WayfinderError } from '../runtime/errors.js';
import { floatIndex } from '../runtime/instance.js';
import { forEachEntry, packAreas } from '../runtime/lists.js';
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

const SNAPSHOT_KEYS: readonly string[] = ['version', 'config', 'revision', 'cells', 'areas'];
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
  forEachEntry('cells', cells, (cell: unknown, index: number): void => {
    const fields: Fields = record('cell', cell, CELL_KEYS);
    packed[2 * index] = booleanField('cell', 'blocked', fields.blocked) ? 1 : 0;
    packed[2 * index + 1] = numberField('cell', 'cost', fields.cost);
  });
  return packed;
}

function readVersion(fields: Fields): number {
  const version: unknown = fields.version;
  if (version === constants.snapshotVersion) {
    if ('areas' in fields) throw invalid('A version 1 snapshot has no areas. Make it version 2.');
    return version;
  }
  if (version === constants.snapshotVersionWithAreas && fields.areas !== undefined) return version;
  throw new WayfinderError(
    'INCOMPATIBLE_SNAPSHOT',
    `The snapshot's version is ${describe(version)}. This release reads version 1, and version 2 with areas.`,
  );
}

/** `checkConfig` runs before the cells are read, so that another size counts as incompatible. */
export function readSnapshot(
  value: unknown,
  checkConfig?: (config: ConfigInput) => void,
): SnapshotInput {
  const fields: Fields = record('snapshot', value, SNAPSHOT_KEYS);
  const version: number = readVersion(fields);
  const config: ConfigInput = readFullConfig(fields.config);
  checkConfig?.(config);
  return {
    version,
    config,
    revision: number('revision', fields.revision),
    cells: packCells(fields.cells, config),
    areas:
      version === constants.snapshotVersion
        ? undefined
        : packAreas('areas', fields.areas, config.width * config.height),
  };
}

export function buildSnapshot(core: GridCore): WayfinderSnapshot {
  const config: GridConfig = core.config();
  const revision: number = core.revision();
  const header: number = floatIndex(core.snapshot());
  const floats: Float64Array = instance.floats();
  const cells: SnapshotCell[] = new Array(config.width * config.height);
  let at: number = header + 1;
  for (let index: number = 0; index < cells.length; index++, at += 2) {
    cells[index] = { blocked: floats[at] === 1, cost: floats[at + 1] };
  }
  if (floats[header] === constants.snapshotVersion) {
    return { version: constants.snapshotVersion, config, revision, cells };
  }
  const areas: number[] = Array.from(floats.subarray(at, at + cells.length));
  return { version: constants.snapshotVersionWithAreas, config, revision, cells, areas };
}

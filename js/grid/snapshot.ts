// Between snapshot objects and the core.

import {
  ArgWriter,
  type Opaque,
  type ResultReader,
  readNumber,
  writeNumber,
} from '../runtime/codec.js';
import { invalid, WayfinderError } from '../runtime/errors.js';
import {
  array,
  booleanField,
  copyAreas,
  copySides,
  describe,
  type Fields,
  number,
  numberField,
  object,
  record,
} from '../runtime/validate.js';
import { CONFIG_KEYS, writeConfig, writeLink } from './arguments.js';
import {
  constants,
  type GridConfig,
  GridCore,
  type GridLink,
  instance,
  type SnapshotCell,
  type WayfinderSnapshot,
} from './core.js';
import { readLink } from './results.js';

const SNAPSHOT_KEYS: readonly string[] = [
  'version',
  'config',
  'revision',
  'cells',
  'areas',
  'closedSides',
  'links',
];
const CELL_KEYS: readonly string[] = ['blocked', 'cost'];

/** Unlike the constructor's options, a saved configuration leaves no field out but `diagonalCost`. */
function checkFullConfig(value: unknown): Opaque {
  const fields: Fields = record('config', value, CONFIG_KEYS);
  const missing: string | undefined = CONFIG_KEYS.find(
    (key: string): boolean => !(key in fields) && key !== 'diagonalCost',
  );
  if (missing !== undefined) throw invalid(`The snapshot's config has no ${missing}.`);
  return new ArgWriter().add('config', fields, writeConfig).save();
}

function writeCell(args: ArgWriter, name: string, value: unknown): void {
  const fields: Fields = record(name, value, CELL_KEYS);
  args.flag(booleanField(name, 'blocked', fields.blocked));
  args.push(numberField(name, 'cost', fields.cost));
}

function writeSavedLink(args: ArgWriter, name: string, value: unknown): void {
  args.add('id', object(name, value, 'an object').id, writeNumber).add(name, value, writeLink);
}

function writeLinks(args: ArgWriter, name: string, value: unknown): void {
  args.list(name, array(name, value), 'link', writeSavedLink);
}

function checkVersion(fields: Fields): number {
  const version: unknown = fields.version;
  if (version === constants.snapshotVersionWithRules) {
    if (laterField(fields) !== undefined) return version;
  } else if (
    version === constants.snapshotVersion ||
    (version === constants.snapshotVersionWithAreas && fields.areas !== undefined)
  ) {
    const later: string | undefined = laterField(fields);
    if (later !== undefined)
      throw invalid(`A version ${version} snapshot has no ${later}. Make it version 3.`);
    if (version === constants.snapshotVersion && 'areas' in fields) {
      throw invalid('A version 1 snapshot has no areas. Make it version 2.');
    }
    return version;
  }
  throw new WayfinderError(
    'INCOMPATIBLE_SNAPSHOT',
    `The snapshot's version is ${describe(version)}. This release reads version 1, version 2 with areas, and version 3 with closedSides, links or a diagonalCost.`,
  );
}

/** The name of a field that only version 3 has, if there is one. */
function laterField(fields: Fields): string | undefined {
  if (Object(fields.config).diagonalCost !== undefined) return 'diagonalCost';
  return ['closedSides', 'links'].find((key: string): boolean => fields[key] !== undefined);
}

/** `checkConfig` runs before the cells are read, so that another size counts as incompatible. */
export function snapshotArgs(value: unknown, checkConfig?: (config: ArgWriter) => void): ArgWriter {
  const fields: Fields = record('snapshot', value, SNAPSHOT_KEYS);
  const version: number = checkVersion(fields);
  const config: Opaque = checkFullConfig(fields.config);
  checkConfig?.(new ArgWriter().opaque(config));
  const revision: number = number('revision', fields.revision);
  const cells: readonly unknown[] = array('cells', fields.cells);
  const count: number = cells.length;
  GridCore.checkCellCount(instance.send(new ArgWriter().opaque(config)), count);

  const args: ArgWriter = new ArgWriter().push(version).opaque(config).push(revision);
  args.list('cells', cells, 'cell', writeCell);
  if (args.flag(fields.areas !== undefined))
    args.typedArray(copyAreas('areas', fields.areas, count));
  if (args.flag(fields.closedSides !== undefined)) {
    args.typedArray(copySides('closedSides', fields.closedSides, count));
  }
  return args.optional('links', fields.links, writeLinks);
}

export function readSnapshot(result: ResultReader, config: GridConfig): WayfinderSnapshot {
  const version: WayfinderSnapshot['version'] = result.integer() as WayfinderSnapshot['version'];
  const revision: number = result.number();
  const cells: SnapshotCell[] = new Array(result.integer());
  for (let index: number = 0; index < cells.length; index++) {
    cells[index] = { blocked: result.boolean(), cost: result.number() };
  }
  const snapshot: WayfinderSnapshot = { version, config, revision, cells };
  if (result.boolean()) snapshot.areas = result.list(readNumber);
  if (result.boolean()) snapshot.closedSides = result.list(readNumber);
  const links: GridLink[] = result.list(readLink);
  if (links.length > 0) snapshot.links = links;
  return snapshot;
}

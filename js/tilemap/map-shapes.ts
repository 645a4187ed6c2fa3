// The shapes of a map: those of its object layers, and those that are drawn on its tiles.

import { ArgWriter, type Read, variantWriter, writeNumber } from '../runtime/codec.js';
import { invalid, WayfinderError } from '../runtime/errors.js';
import { shape2dReader, writeVertex } from '../runtime/shape-2d.js';
import {
  array,
  type Callback,
  callback,
  describe,
  type Fields,
  object,
  optional,
  record,
  wrongType,
} from '../runtime/validate.js';
import {
  constants,
  instance,
  type MapObject,
  type Properties,
  placeTileShapes,
  type Shape,
} from './core.js';
import { stringify } from './json.js';
import {
  gidsOf,
  type LayerSelection,
  layersIn,
  select,
  unsignedGid,
  WANTED_GID,
  withMarks,
} from './layers.js';
import { type MapFrame, pushFrame, readFrame, type TilemapData } from './map-data.js';
import { writeShape } from './shapes.js';
import { lackOf, TileIndex } from './tile-info.js';

/** The options of {@link getCollisionShapes}. */
export interface CollisionShapeOptions {
  /** Keeps only the objects that pass this test. */
  where?: (object: MapObject & { class: string; properties: Properties }) => unknown;
}

/** The options of {@link getTileShapes}. */
export interface TileShapeOptions {
  /** The tile layers and object layers to read. Default: all. */
  layers?: LayerSelection;
}

const readShape: Read<Shape> = /* @__PURE__ */ shape2dReader(constants);

/** Shows `visit` each object, and what a message calls it. One whose file is missing could be anything. */
function eachObject(
  layers: readonly Fields[],
  visit: (fields: Fields, name: () => string) => void,
): void {
  for (const layer of layers) {
    // Unlike `forEach`, this stops at the first hole of an enormous sparse array.
    for (const entry of array("A layer's objects", layer.objects)) {
      const fields: Fields = object('An object', entry, 'an object');
      const name = (): string =>
        `The object ${describe(fields.id)} in the layer ${describe(layer.name)}`;
      const lack: WayfinderError | undefined = lackOf(fields, name);
      if (lack !== undefined) throw lack;
      visit(fields, name);
    }
  }
}

/** The shapes of the objects in some object layers, in map pixels, with layer offsets applied. */
export function getCollisionShapes(
  data: TilemapData,
  layer: LayerSelection,
  options?: CollisionShapeOptions,
): Shape[] {
  const frame: MapFrame = readFrame(data);
  // A callback of `flatMap` may pass its index on.
  const fields: Fields = record('options', typeof options === 'number' ? {} : (options ?? {}), [
    'where',
  ]);
  const where: Callback | undefined = optional('where', fields.where, callback);
  const shapes: Shape[] = [];
  eachObject(
    select(layersIn(frame, 'objectLayers'), 'objectLayers', layer),
    (entry: Fields, name: () => string): void => {
      const { shape } = entry;
      if (typeof shape !== 'object')
        throw invalid(`${name()} has no shape. Pass what parseTiled() returned.`);
      if (shape !== null && (where === undefined || where(withMarks(entry))))
        shapes.push(JSON.parse(stringify(name(), shape)));
    },
  );
  return shapes;
}

/** In the order of src/wasm/tilemap/records.rs. Tiles without shapes are left out. */
function pushTiles(args: ArgWriter, frame: MapFrame, gids: Set<number>): void {
  const [tiles, start] = [new TileIndex(frame.fields), args.beginList()];
  let count: number = 0;
  for (const gid of [...gids]
    .filter(Boolean)
    .sort((one: number, other: number): number => one - other)) {
    const [, tileset, tile] = tiles.find(gid);
    const lack: WayfinderError | undefined = lackOf(tile, (): string => `The tile ${gid}`);
    if (lack !== undefined) throw lack;
    const shapes: readonly unknown[] = array("A tile's shapes", tile.shapes ?? []);
    if (shapes.length === 0) continue;
    args
      .push(gid)
      .add("A tile's width", tile.width ?? tileset.tileWidth ?? frame.tileWidth, writeNumber)
      .add("A tile's height", tile.height ?? tileset.tileHeight ?? frame.tileHeight, writeNumber)
      .add('offset', tileset.offset ?? { x: 0, y: 0 }, writeVertex)
      .optional('tileRenderSize', tileset.tileRenderSize, variantWriter(constants.renderSizes))
      .optional('fillMode', tileset.fillMode, variantWriter(constants.fillModes))
      .list('shapes', shapes, 'a shape', writeShape);
    count++;
  }
  args.endList(start, count);
}

/** The shapes drawn on tiles, in map pixels, for every placed tile and then every tile object. */
export function getTileShapes(data: TilemapData, options: TileShapeOptions = {}): Shape[] {
  const frame: MapFrame = readFrame(data);
  const tileLayers: Fields[] = layersIn(frame, 'tileLayers');
  const objectLayers: Fields[] =
    frame.fields.objectLayers === undefined ? [] : layersIn(frame, 'objectLayers');
  const selection: unknown = record('options', options, ['layers']).layers ?? Boolean;
  const chosen: Set<Fields> = new Set(
    select([...tileLayers, ...objectLayers], 'the map', selection),
  );
  const isChosen = (layer: Fields): boolean => chosen.has(layer);

  const used: Set<number> = new Set();
  const objects: [gid: number, shape: unknown][] = [];
  eachObject(
    objectLayers.filter(isChosen),
    ({ gid: given = 0, shape }: Fields, name: () => string): void => {
      const gid: number | undefined = unsignedGid(given);
      if (gid === undefined) throw wrongType(`${name()}'s gid`, WANTED_GID, given);
      if (gid !== 0) objects.push([gid, shape]);
      used.add(gid & constants.gidMask);
    },
  );
  const layers: Fields[] = tileLayers.filter(isChosen);
  if (layers.length * frame.width * frame.height > constants.maxCellsInAllLayers)
    throw new WayfinderError(
      'LIMIT_REACHED',
      `The layers span over ${constants.maxCellsInAllLayers} cells in all.`,
    );

  const args: ArgWriter = pushFrame(new ArgWriter(), frame).push(layers.length);
  for (const layer of layers) {
    const gids: Uint32Array = gidsOf(frame, layer);
    for (const gid of gids) if (gid !== 0) used.add(gid & constants.gidMask);
    args
      .typedArray(gids)
      .add('offset', { x: layer.offsetX ?? 0, y: layer.offsetY ?? 0 }, writeVertex);
  }
  args.push(objects.length);
  for (const [gid, shape] of objects)
    args.push(gid).add("A tile object's shape", shape, writeShape);
  pushTiles(args, frame, used);
  return instance.result(placeTileShapes(instance.send(args))).list(readShape);
}

// Writes small maps as Tiled would, in each format and encoding.

import { deflateSync, gzipSync } from 'node:zlib';

/** A zstd frame of one stored block, since Node 20 has no compressor for it. */
function zstd(bytes) {
  const header = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x38, 0, 0, 0]);
  header.writeUIntLE((bytes.length << 3) | 1, 6, 3);
  return Buffer.concat([header, bytes]);
}

const COMPRESSORS = { '': (bytes) => bytes, zlib: deflateSync, gzip: gzipSync, zstd };

export const ENCODINGS = [
  {},
  { encoding: 'csv' },
  ...Object.keys(COMPRESSORS).map((compression) => ({ encoding: 'base64', compression })),
];

export function toBase64(gids, compression = '') {
  return COMPRESSORS[compression](Buffer.from(Uint32Array.from(gids).buffer)).toString('base64');
}

export function tag(name, attributes = {}, ...children) {
  const text = Object.entries(attributes)
    .map(([key, value]) => ` ${key}="${value}"`)
    .join('');
  return `<${name}${text}>\n${children.join('\n')}\n</${name}>`;
}

export function tmx(attributes, ...children) {
  const map = {
    orientation: 'orthogonal',
    width: 3,
    height: 2,
    tilewidth: 16,
    tileheight: 8,
    ...attributes,
  };
  return `<?xml version="1.0" encoding="UTF-8"?>\n${tag('map', map, ...children)}\n`;
}

export function tmj(attributes, ...layers) {
  const map = {
    type: 'map',
    orientation: 'orthogonal',
    width: 3,
    height: 2,
    tilewidth: 16,
    tileheight: 8,
  };
  return JSON.stringify({ ...map, ...attributes, layers }, null, 1);
}

/** A layer has `gids`, or `chunks` that each have `gids`. */
export function xmlLayer({ gids, chunks, ...attributes }, format = { encoding: 'csv' }) {
  const write = (tiles) => {
    if (format.encoding === 'base64') return toBase64(tiles, format.compression);
    return format.encoding
      ? tiles.join(',\n')
      : tiles.map((gid) => (gid ? `<tile gid="${gid}"/>` : '<tile/>')).join('');
  };
  const body = chunks?.map(({ gids: tiles, ...place }) => tag('chunk', place, write(tiles))) ?? [
    write(gids),
  ];
  return tag('layer', attributes, tag('data', format, ...body));
}

export function jsonLayer({ gids, chunks, ...attributes }, format = {}) {
  const write = (tiles) =>
    format.encoding === 'base64' ? toBase64(tiles, format.compression) : tiles;
  const body = chunks
    ? { chunks: chunks.map(({ gids: tiles, ...place }) => ({ ...place, data: write(tiles) })) }
    : { data: write(gids) };
  return { ...attributes, type: 'tilelayer', ...format, ...body };
}

/** To six decimals, and with no -0. */
export function rounded(value) {
  const round = (_, field) => (typeof field === 'number' ? Number(field.toFixed(6)) : field);
  return JSON.parse(JSON.stringify(value, round));
}

// The saves in tests/fixtures, whole and damaged.

import { readFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { assertRefused } from '../package/consumer.js';

export function fixture(name) {
  return readFileSync(new URL(`../../fixtures/${name}`, import.meta.url));
}

/** Changes a fixture, and repairs its checksum so that the change is what gets noticed. */
export function forged(name, change) {
  const bytes = fixture(name);
  change(bytes);
  bytes.writeUInt32LE(crc32(bytes.subarray(0, -4)), bytes.length - 4);
  return bytes;
}

/** Cuts a fixture, extends it, flips each of its bits, and gives it a version that is yet to come. */
export function assertDamageRefused(Class, name) {
  const bytes = fixture(name);
  const assertBroken = (broken) => assertRefused(() => Class.fromBytes(broken), 'INVALID_INPUT');
  for (let length = 0; length < bytes.length; length++) assertBroken(bytes.subarray(0, length));
  for (let bit = 0; bit < 8 * bytes.length; bit++)
    assertBroken(bytes.map((byte, index) => (index === bit >> 3 ? byte ^ (1 << (bit % 8)) : byte)));
  assertBroken(Buffer.concat([bytes, bytes]));
  assertBroken([...bytes]);
  const later = forged(name, (save) => save.writeUInt32LE(3, 4));
  assertRefused(() => Class.fromBytes(later), 'INCOMPATIBLE_SNAPSHOT', /version 3/);
}

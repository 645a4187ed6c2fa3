// The opt-in modes with eight neighbours, beside another jump point search.

import { pathfinding } from '../lib/contenders.js';
import { raceModes } from '../lib/modes.js';

/** @param {import('../lib/levels.js').Level[]} levels */
export default function jump(levels) {
  const title = 'Eight neighbours, beside `pathfinding` JumpPointFinder';
  const peer = (/** @type {import('../lib/levels.js').PlainMap} */ map) =>
    pathfinding(map, 'JumpPointFinder');
  raceModes({ title, peerName: '`pathfinding`', peer, targets: { fast: 40 } }, levels);
}

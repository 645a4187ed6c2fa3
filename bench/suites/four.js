// The opt-in modes with four neighbours, beside the fastest peer. It returns only a route's corners,
// and we an object for each cell and each point.

import { l1PathFinder } from '../lib/contenders.js';
import { withFourNeighbours } from '../lib/levels.js';
import { raceModes } from '../lib/modes.js';

/** @param {import('../lib/levels.js').Level[]} levels */
export default function four(levels) {
  const title = 'Four neighbours, beside `l1-path-finder`';
  const targets = { fast: 1.2, prepared: 2 };
  raceModes(
    { title, peerName: '`l1-path-finder`', peer: l1PathFinder, targets },
    levels.map(withFourNeighbours),
  );
}

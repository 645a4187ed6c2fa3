// The opt-in modes with eight neighbours, beside another jump point search.

import { pathfinding, wayfinder } from '../lib/contenders.js';
import { geometricMean, race } from '../lib/measure.js';
import { raceModes } from '../lib/modes.js';
import { ratio, row, table } from '../lib/report.js';

/** @param {import('../lib/levels.js').Level[]} levels */
export default function jump(levels) {
  const title = 'Eight neighbours, beside `pathfinding` JumpPointFinder';
  const peer = (/** @type {import('../lib/levels.js').PlainMap} */ map) =>
    pathfinding(map, 'JumpPointFinder');
  raceModes({ title, peerName: '`pathfinding`', peer, targets: { fast: 40 } }, levels);
  coldAndWarm(levels);
}

/** Larger than the processor's caches. */
const BALLAST = new Int32Array(1 << 24);

/** @type {Record<string, (contender: import('../lib/measure.js').Contender<any>, query: any) => void>} */
const BEFORE_EACH = {
  'Cold: 64 MB is written first': () => {
    for (let index = 0; index < BALLAST.length; index += 16) BALLAST[index]++;
  },
  'Fully warm: the same query has just run': ({ run, before }, query) =>
    run(query, before?.(query)),
};

/** @param {import('../lib/levels.js').Level[]} levels */
function coldAndWarm(levels) {
  table("`'fast'` beside it, by the state of the processor's caches", [
    'Before each query',
    'Faster by',
  ]);
  for (const [name, disturb] of Object.entries(BEFORE_EACH)) {
    const ratios = levels.map(({ map, queries }) => {
      /** @type {import('../lib/measure.js').Contender<any>[]} */
      const contenders = [pathfinding(map, 'JumpPointFinder'), wayfinder(map, { mode: 'fast' })];
      const [theirs, ours] = race(
        contenders.map((contender) => ({
          run: contender.run,
          before(query) {
            const prepared = contender.before?.(query);
            disturb(contender, query);
            return prepared;
          },
        })),
        queries,
      );
      return theirs / ours;
    });
    row(name, ratio(geometricMean(ratios)));
  }
}

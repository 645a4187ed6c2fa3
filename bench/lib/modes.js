// Races the two opt-in modes against one peer, over several maps.

import { wayfinder } from './contenders.js';
import { geometricMean, race } from './measure.js';
import { duration, ratio, row, table } from './report.js';

/**
 * @param {object} contest
 * @param {string} contest.title
 * @param {string} contest.peerName
 * @param {(map: import('./levels.js').PlainMap) => import('./contenders.js').Contender} contest.peer
 * @param {{ fast?: number, prepared?: number }} contest.targets
 * @param {import('./levels.js').Level[]} levels
 */
export function raceModes({ title, peerName, peer, targets }, levels) {
  table(title, ['Map', peerName, "`'fast'`", 'Faster by', "`'prepared'`", 'Faster by']);
  const ratios = levels.map(({ name, map, queries }) => {
    const contenders = [
      peer(map),
      wayfinder(map, { mode: 'fast' }),
      wayfinder(map, { mode: 'prepared' }),
    ];
    const [theirs, fast, prepared] = race(contenders, queries);
    row(
      name,
      duration(theirs),
      duration(fast),
      ratio(theirs / fast),
      duration(prepared),
      ratio(theirs / prepared),
    );
    return [theirs / fast, theirs / prepared];
  });
  const [fast, prepared] = [0, 1].map((column) =>
    geometricMean(ratios.map((pair) => pair[column])),
  );
  row(
    'Geometric mean',
    '',
    '',
    ratio(fast, { least: targets.fast }),
    '',
    ratio(prepared, { least: targets.prepared }),
  );
}

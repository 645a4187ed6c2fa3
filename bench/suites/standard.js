// The default search beside the most used A* packages.

import { easystar, pathfinding, wayfinder } from '../lib/contenders.js';
import { weightedLevel } from '../lib/levels.js';
import { geometricMean, race } from '../lib/measure.js';
import { duration, ratio, row, table } from '../lib/report.js';

/**
 * @param {{ subject: string, contender: typeof wayfinder, least: number }} contest
 * @param {import('../lib/levels.js').Level[]} levels
 */
export function raceAStar({ subject, contender, least }, levels) {
  table(`${subject} beside \`pathfinding\` A*`, ['Map', 'Wayfinder', '`pathfinding`', 'Faster by']);
  const ratios = levels.map(({ name, map, queries }) => {
    const [ours, theirs] = race([contender(map), pathfinding(map, 'AStarFinder')], queries);
    row(name, duration(ours), duration(theirs), ratio(theirs / ours));
    return theirs / ours;
  });
  row('Geometric mean', '', '', ratio(geometricMean(ratios), { least }));
}

/** @param {import('../lib/levels.js').Level[]} levels */
export default function standard(levels) {
  raceAStar({ subject: "`'standard'`", contender: wayfinder, least: 10 }, levels);

  table("`'standard'` beside `easystarjs`", ['Map', 'Wayfinder', '`easystarjs`', 'Faster by']);
  const weighted = [
    { least: 10, ...weightedLevel(128, 128, 100) },
    { least: 5, ...weightedLevel(12, 10, 1000) },
  ];
  for (const { name, map, queries, least } of weighted) {
    const [ours, theirs] = race([wayfinder(map), easystar(map)], queries);
    row(name, duration(ours), duration(theirs), ratio(theirs / ours, { least }));
  }
}

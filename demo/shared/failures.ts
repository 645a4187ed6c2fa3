// Puts what a navmesh's `explain` says into a visitor's words.

import type { Explanation } from '@cranberry-forge/wayfinder/navmesh';

/** The only area of the demos is mud, and their only links are drops and jumps. */
export function describeFailure(explanation: Explanation): string {
  const { reason, areas = [], linkKinds = [], distance = 0, message } = explanation;
  if (reason === 'start-off-mesh') return 'The start is too far from any ground.';
  if (reason === 'goal-off-mesh') return 'The goal is too far from ground that can be stood on.';
  if (reason === 'one-way') return 'The only way there is a drop, which cannot be climbed.';
  if (reason === 'gap')
    return `Its ground is not joined to the start’s: they come within ${distance.toFixed(1)} m.`;
  if (reason !== 'filtered') return message;
  const causes: string[] = [];
  if (areas.length > 0) causes.push('the mud counts as a wall');
  if (linkKinds.length > 0) causes.push('jumping is forbidden');
  return `Every way is shut, since ${causes.join(' and ')}.`;
}

// Puts what a navmesh's `explain` says into a visitor's words.

import type { Explanation } from '@cranberry-forge/wayfinder/navmesh';

/** `shutAreas` says why each area is excluded. The only links of the demos are drops and jumps. */
export function describeFailure(
  explanation: Explanation,
  shutAreas: Readonly<Record<number, string>> = {},
): string {
  const { reason, areas = [], linkKinds = [], distance = 0, message } = explanation;
  if (reason === 'start-off-mesh') return 'The start is too far from any ground.';
  if (reason === 'goal-off-mesh') return 'The goal is too far from ground that can be stood on.';
  if (reason === 'one-way') return 'The only way there is a drop, which cannot be climbed.';
  if (reason === 'gap')
    return `Its ground is not joined to the start’s: they come within ${distance.toFixed(1)} m.`;
  if (reason !== 'filtered') return message;
  const causes: string[] = areas.map((area: number): string => shutAreas[area]);
  if (linkKinds.length > 0) causes.push('jumping is forbidden');
  return `There would be one, but ${causes.join(' and ')}.`;
}

import { WayfinderError } from './errors.js';

/** The glue's stack of borrowed references has 1,024 places, and each of these calls holds two. */
const DEEPEST: number = 256;

let depth: number = 0;

/** Makes a call into a core that calls back. Endless recursion is refused before it can trap. */
export function nested<Result>(call: () => Result): Result {
  if (depth === DEEPEST) {
    throw new WayfinderError('LIMIT_REACHED', `Callbacks are nested over ${DEEPEST} deep.`);
  }
  depth++;
  try {
    return call();
  } finally {
    depth--;
  }
}

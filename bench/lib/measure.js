// Times contenders in turns, so that a noisy moment on the machine hits all of them alike.

/** Quick contenders get more rounds, for as long as the time allows. */
const ROUNDS = { fewest: 5, most: 21, milliseconds: 4000 };
const SHORTEST_TURN_MILLISECONDS = 60;

/**
 * @template Query
 * @typedef {object} Contender
 * @property {(query: Query, prepared?: any) => any} run The timed work, with its result built.
 * @property {(query: Query) => any} [before] Untimed work, whose result goes to `run`.
 * @property {(result: any, query: Query) => void} [check] Throws if a result is wrong.
 */

/** Holds the latest result, so that the engine cannot skip building it. */
export const sink = { result: undefined };

/**
 * @template Query
 * @param {Contender<Query>} contender
 * @param {Query[]} queries
 * @returns {number} Milliseconds.
 */
function timeOnePass({ run, before }, queries) {
  if (before === undefined) {
    const began = performance.now();
    for (const query of queries) sink.result = run(query);
    return performance.now() - began;
  }
  let total = 0;
  for (const query of queries) {
    const prepared = before(query);
    const began = performance.now();
    sink.result = run(query, prepared);
    total += performance.now() - began;
  }
  return total;
}

/**
 * @template Query
 * @param {Contender<Query>} contender
 * @param {Query[]} queries
 * @returns {number} Microseconds a query.
 */
function timeOneTurn(contender, queries) {
  const began = performance.now();
  let total = 0;
  let passes = 0;
  do {
    total += timeOnePass(contender, queries);
    passes++;
  } while (performance.now() - began < SHORTEST_TURN_MILLISECONDS);
  return (1000 * total) / (passes * queries.length);
}

/**
 * Checks every result, warms up, and then gives each contender's median microseconds a query.
 * @template Query
 * @param {Contender<Query>[]} contenders
 * @param {Query[]} queries
 * @returns {number[]}
 */
export function race(contenders, queries) {
  for (const { run, before, check } of contenders) {
    for (const query of queries) {
      const result = run(query, before?.(query));
      check?.(result, query);
    }
  }
  const takeTurns = () => contenders.map((contender) => timeOneTurn(contender, queries));
  takeTurns();
  const deadline = performance.now() + ROUNDS.milliseconds;
  const rounds = Array.from({ length: ROUNDS.fewest }, takeTurns);
  while (rounds.length < ROUNDS.most && performance.now() < deadline) rounds.push(takeTurns());
  return contenders.map((_, index) => median(rounds.map((times) => times[index])));
}

/**
 * @template Result
 * @param {() => Result} work
 * @returns {{ result: Result, microseconds: number }}
 */
export function timeOnce(work) {
  const began = performance.now();
  const result = work();
  return { result, microseconds: 1000 * (performance.now() - began) };
}

/** @param {number[]} values */
export function median(values) {
  return values.toSorted((left, right) => left - right)[values.length >> 1];
}

/** @param {number[]} values */
export function geometricMean(values) {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

/** @param {number[]} values */
export function mean(values) {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

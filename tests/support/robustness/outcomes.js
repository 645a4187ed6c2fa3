// What came of a call, as plain data that can be compared.

import { runInThisContext } from 'node:vm';
import { WayfinderError } from '../package/consumer.js';

export function attempt(action) {
  try {
    return { answer: action() };
  } catch (error) {
    return { error };
  }
}

/** The answer, or the code of a refusal. Any other exception goes on. */
export function answerOrCode(action) {
  try {
    return action();
  } catch (error) {
    if (error instanceof WayfinderError) return error.code;
    throw error;
  }
}

export function readOnce(object, read) {
  const answer = read(object);
  object.dispose();
  return answer;
}

/** Puts an answer that has methods to work, since a bad argument may only show then. */
export function observe(answer) {
  if (answer instanceof Error) return [answer.code, answer.message];
  if (answer?.toBytes) return [answer.toBytes(), answer.nearest?.({ x: 0.5, y: 0, z: 0.5 })];
  if (answer?.step) return [answer.step(Infinity), answer.finish()];
  if (answer?.replan) return [answer.areas(), answer.check()];
  if (answer?.nextEdge) return [answer.costs, answer.next(1), answer.nextEdge(1)];
  if (answer?.costAt) return [answer.costs, answer.next({ face: 0, x: 1, z: 0 })];
  if (answer?.inBounds) return answer.findPath({ x: 1, y: 1 }, { x: 120, y: 60 });
  return answer;
}

export function stateOf(scene) {
  return answerOrCode(scene.state);
}

/** What a row's valid call answers, and the state that it leaves. */
export function validOutcome(row, scene, parameters) {
  const answer = answerOrCode(() => observe(row.run(scene, parameters)));
  return { answer, state: stateOf(scene) };
}

export function usualOutcome(row, side) {
  return readOnce(row.open(side), (scene) => validOutcome(row, scene));
}

/** A test's own timeout cannot end a synchronous loop, but a script's can. */
export function withinTime(milliseconds, action) {
  const key = Symbol.for('timed action');
  globalThis[key] = action;
  return runInThisContext("globalThis[Symbol.for('timed action')]()", { timeout: milliseconds });
}

/** Catches a refusal inside a commit's callback and commits anyway, which shows a half-made edit. */
export function withinCommit(map, action) {
  let outcome;
  map.commit((edit) => {
    outcome = attempt(() => action(edit));
  });
  if ('error' in outcome) throw outcome.error;
  return outcome.answer;
}

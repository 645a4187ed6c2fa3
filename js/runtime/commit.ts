// A commit on a navmesh or a graph: a callback's edits go into a draft, and are made all at once or not at all.

import { invalid, WayfinderError } from './errors.js';
import { callback } from './validate.js';

/** What one kind of map does in a commit. */
export interface CommitSteps<Draft> {
  begin(): Draft;
  /** Makes the object that the callback gets. `draft` throws once the commit is over. */
  editOf(draft: () => Draft): unknown;
  /** Returns the revision. */
  finish(draft: Draft): number;
}

/** Runs the commits of one map. */
export class Committer<Draft extends { free(): void }> {
  readonly #steps: CommitSteps<Draft>;
  #isUnderWay: boolean = false;

  constructor(steps: CommitSteps<Draft>) {
    this.#steps = steps;
  }

  /** Lets a callback make edits, commits them unless it throws, and returns the revision. */
  run(makeEdits: unknown): number {
    if (this.#isUnderWay) throw invalid('A commit is already under way. Use its edit object.');
    const call: (edit: unknown) => unknown = callback("commit's argument", makeEdits);
    let draft: Draft | undefined = this.#steps.begin();
    const openDraft = (): Draft => {
      if (draft !== undefined) return draft;
      throw new WayfinderError('STALE', 'This commit is over. Make edits inside its callback.');
    };
    this.#isUnderWay = true;
    try {
      if (typeof Object(call(this.#steps.editOf(openDraft))).then === 'function') {
        throw invalid("commit's callback must not be async. Load first, and then commit.");
      }
      return this.#steps.finish(draft);
    } finally {
      this.#isUnderWay = false;
      draft.free();
      draft = undefined;
    }
  }
}

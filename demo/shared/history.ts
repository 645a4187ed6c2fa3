// Undo, and edits that outlive a reload. Each page says what its state is, as JSON.

import { element } from './page.js';

const MOST_STEPS: number = 40;

/** Whatever a visitor does ends with one of these, so a whole drag is one step. */
const ENDS_OF_STEPS: readonly string[] = ['pointerup', 'pointercancel', 'click', 'keyup', 'change'];

export interface Undoable<State> {
  capture(): State;
  /** Throws if the state is damaged. */
  restore(state: State): void;
}

/** Brings back the last visit's state. Call what it returns after a change that no event ends. */
export function keepHistory<State>(
  name: string,
  { capture, restore }: Undoable<State>,
): () => void {
  const key: string = `wayfinder-${name}`;
  const button: HTMLButtonElement = element('#undo');
  const first: string = JSON.stringify(capture());
  /** The last is the present. */
  let steps: string[] = [first];

  function goBackTo(earlier: string[]): void {
    try {
      restore(JSON.parse(earlier[earlier.length - 1]));
      steps = [...earlier.slice(0, -1), JSON.stringify(capture())];
    } catch {
      restore(JSON.parse(first));
      steps = [JSON.stringify(capture())];
    }
  }

  function save(): void {
    button.disabled = steps.length < 2;
    try {
      localStorage.setItem(key, steps.join('\n'));
    } catch {
      // With storage full or turned off, Undo still works until the page is left.
    }
  }

  function record(): void {
    const now: string = JSON.stringify(capture());
    if (now === steps.at(-1)) return;
    steps = [...steps.slice(-MOST_STEPS), now];
    save();
  }

  function undo(): void {
    record();
    if (steps.length < 2) return;
    goBackTo(steps.slice(0, -1));
    save();
  }

  try {
    const saved: string | null = localStorage.getItem(key);
    if (saved !== null) goBackTo(saved.split('\n'));
  } catch {
    // Storage is turned off.
  }
  button.disabled = steps.length < 2;
  button.addEventListener('click', undo);
  for (const type of ENDS_OF_STEPS) document.addEventListener(type, record);
  document.addEventListener('keydown', (event: KeyboardEvent): void => {
    if (event.key !== 'z' || event.shiftKey || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    undo();
  });
  return record;
}

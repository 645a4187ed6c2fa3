// Snapshot files, in and out.

import { Wayfinder, WayfinderError } from '@cranberry-forge/wayfinder';
import { SIZE } from './garden.js';

const MOST_BYTES: number = 2 * 1024 * 1024;

/** Why a file was not loaded, in words that follow its name. Its `cause` is for a programmer. */
export class Refusal extends Error {}

const ADVICE: string = 'Choose a file that “Download snapshot” made.';

/** Unlike `file.text()`, a reader heeds the byte order mark of UTF-16. */
function readText(file: File): Promise<string> {
  if (file.size > MOST_BYTES) throw new Refusal('is over the limit of 2 MB.');
  return new Promise((resolve: (text: string) => void, reject: (error: Error) => void): void => {
    const reader: FileReader = new FileReader();
    reader.onload = (): void => resolve(reader.result as string);
    reader.onerror = (): void => reject(new Refusal('could not be read. Is it a folder?'));
    reader.readAsText(file);
  });
}

function open(text: string): Wayfinder {
  try {
    return Wayfinder.fromSnapshot(JSON.parse(text));
  } catch (error) {
    const cause: string = (error as Error).message;
    if (text.trim() === '') throw new Refusal(`is empty. ${ADVICE}`);
    if (error instanceof SyntaxError) {
      const why: string = 'it is cut short, or is not JSON text in UTF-8';
      throw new Refusal(`is no garden: ${why}. ${ADVICE}`, { cause });
    }
    if (!(error instanceof WayfinderError)) throw error;
    throw new Refusal(`holds something else, or a garden that is damaged. ${ADVICE}`, { cause });
  }
}

export async function loadGrid(file: File): Promise<Wayfinder> {
  const grid: Wayfinder = open(await readText(file));
  const { width, height } = grid.config;
  if (width !== SIZE.width || height !== SIZE.height) {
    throw new Refusal(
      `holds a grid of ${width} × ${height}, but the garden is ${SIZE.width} × ${SIZE.height}.`,
    );
  }
  return grid;
}

export function download(grid: Wayfinder): void {
  const json: Blob = new Blob([JSON.stringify(grid.snapshot())], { type: 'application/json' });
  const link: HTMLAnchorElement = document.createElement('a');
  link.href = URL.createObjectURL(json);
  link.download = 'garden.json';
  link.click();
  // Some browsers start reading only after the click has been handled.
  setTimeout((): void => URL.revokeObjectURL(link.href), 60_000);
}

/** Reports a file that is picked in `input`, or dropped anywhere on the page. */
export function onFile(input: HTMLInputElement, receive: (file: File) => void): void {
  input.addEventListener('change', (): void => {
    if (input.files?.[0]) receive(input.files[0]);
    // Otherwise picking the same file again would not count as a change.
    input.value = '';
  });
  document.addEventListener('dragover', (event: DragEvent): void => {
    event.preventDefault();
    document.body.classList.add('dropping');
  });
  document.addEventListener('dragleave', (): void => document.body.classList.remove('dropping'));
  document.addEventListener('drop', (event: DragEvent): void => {
    event.preventDefault();
    document.body.classList.remove('dropping');
    if (event.dataTransfer?.files[0]) receive(event.dataTransfer.files[0]);
  });
}

// Snapshot files, in and out.

import { Wayfinder, WayfinderError, type WayfinderSnapshot } from '@cranberry-forge/wayfinder';
import { SIZE } from './garden.js';

const MOST_BYTES: number = 2 * 1024 * 1024;

/** Why a file was not loaded, in words that follow its name. */
export class Refusal extends Error {}

/** JSON starts with an ASCII character, so UTF-16 without a byte order mark shows by a zero byte. */
function encodingOf([first, second]: Uint8Array): string {
  if ((first === 0xfe && second === 0xff) || first === 0) return 'utf-16be';
  if ((first === 0xff && second === 0xfe) || second === 0) return 'utf-16le';
  return 'utf-8';
}

async function readBytes(file: File): Promise<Uint8Array> {
  if (file.size > MOST_BYTES) throw new Refusal('is over the limit of 2 MB.');
  try {
    return new Uint8Array(await file.arrayBuffer());
  } catch {
    throw new Refusal('could not be read. Is it a folder?');
  }
}

function parse(bytes: Uint8Array): unknown {
  try {
    // The decoder drops a byte order mark.
    return JSON.parse(new TextDecoder(encodingOf(bytes)).decode(bytes));
  } catch (error) {
    throw new Refusal(`is not valid JSON: ${(error as Error).message}`);
  }
}

function open(snapshot: unknown): Wayfinder {
  try {
    return Wayfinder.fromSnapshot(snapshot as WayfinderSnapshot);
  } catch (error) {
    if (!(error instanceof WayfinderError)) throw error;
    throw new Refusal(`is not a valid snapshot: ${error.message}`);
  }
}

export async function loadGrid(file: File): Promise<Wayfinder> {
  const grid: Wayfinder = open(parse(await readBytes(file)));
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

// Finds the installed browsers, and the driver of Chromium. Nothing is ever downloaded.

import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/**
 * @param {string | undefined} setting
 * @param {string[]} names
 * @returns {string | undefined}
 */
function findProgram(setting, names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  return (setting === undefined ? onPath : [setting]).find(existsSync);
}

export const chromiumPath = findProgram(process.env.CHROMIUM, [
  'chromium',
  'chromium-browser',
  'google-chrome',
]);
export const chromedriverPath = findProgram(process.env.CHROMEDRIVER, ['chromedriver']);

export const firefoxPath = findProgram(process.env.FIREFOX, ['firefox-esr', 'firefox']);

/** Keeps the browser off the network. Chromium refuses to start as root with its sandbox on. */
export const CHROMIUM_FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];

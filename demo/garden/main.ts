// Connects the page's controls to the garden.

import {
  type Cell,
  type DiagonalPolicy,
  type RouteResult,
  type Wayfinder,
  WayfinderError,
} from '@cranberry-forge/wayfinder';
import { chosenTool, element, reducedMotion } from '../shared/page.js';
import { download, loadGrid, onFile, Refusal } from './files.js';
import { type Garden, plant, useTool, withPolicy } from './garden.js';
import { LAYOUTS } from './layouts.js';
import { MapView } from './map.js';
import { showRoute } from './route.js';

const alertLine: HTMLElement = element('[role=alert]');
const layoutMenu: HTMLSelectElement = element('#layout');
const diagonalMenu: HTMLSelectElement = element('#diagonal');
const map: MapView = new MapView(element('#map'), paint);

const loadedOption: HTMLOptionElement = new Option('From a file');
loadedOption.hidden = true;
layoutMenu.append(...Object.keys(LAYOUTS).map((name: string) => new Option(name)), loadedOption);

let garden: Garden = plantChosenLayout();
let latestFile: File | undefined;

function plantChosenLayout(): Garden {
  return plant(LAYOUTS[layoutMenu.value], diagonalMenu.value as DiagonalPolicy);
}

function refresh(): void {
  const route: RouteResult = garden.grid.findPath(garden.start, garden.goal);
  map.draw(garden, route);
  showRoute(garden.grid, route);
  alertLine.textContent = '';
}

function paint(cells: Cell[]): void {
  let problem: string = '';
  try {
    for (const cell of cells) useTool(garden, chosenTool(), cell);
  } catch (error) {
    // A loaded snapshot may have used up its revisions.
    if (!(error instanceof WayfinderError)) throw error;
    problem = error.message;
  }
  refresh();
  alertLine.textContent = problem;
}

async function load(file: File): Promise<void> {
  latestFile = file;
  try {
    const grid: Wayfinder = await loadGrid(file);
    if (file !== latestFile) return;
    garden.grid = grid;
    diagonalMenu.value = grid.config.diagonal;
    loadedOption.selected = true;
    refresh();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (file === latestFile) alertLine.textContent = `“${file.name}” ${error.message}`;
  }
}

layoutMenu.addEventListener('change', (): void => {
  if (loadedOption.selected) return;
  garden = plantChosenLayout();
  refresh();
});
diagonalMenu.addEventListener('change', (): void => {
  garden.grid = withPolicy(garden.grid, diagonalMenu.value as DiagonalPolicy);
  refresh();
});
element('#download').addEventListener('click', (): void => download(garden.grid));
onFile(element<HTMLInputElement>('[type=file]'), load);
reducedMotion.addEventListener('change', refresh);
refresh();

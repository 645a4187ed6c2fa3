// Connects the page's controls to the garden.

import {
  type Cell,
  type DiagonalPolicy,
  type RouteResult,
  Wayfinder,
  WayfinderError,
  type WayfinderSnapshot,
} from '@cranberry-forge/wayfinder';
import { keepHistory } from '../shared/history.js';
import {
  chosenTool,
  element,
  pickToolsByDigit,
  reducedMotion,
  showAlert,
  write,
} from '../shared/page.js';
import { download, loadGrid, onFile, Refusal } from './files.js';
import { type End, endAt, freeEnds, type Garden, plant, useTool, withPolicy } from './garden.js';
import { LAYOUTS } from './layouts.js';
import { MapView } from './map.js';
import { showRoute } from './route.js';

interface State {
  snapshot: WayfinderSnapshot;
  start: Cell;
  goal: Cell;
  layout: string;
}

const layoutMenu: HTMLSelectElement = element('#layout');
const diagonalMenu: HTMLSelectElement = element('#diagonal');
const map: MapView = new MapView(element('#map'), paint);

const loadedOption: HTMLOptionElement = new Option('From a file');
loadedOption.hidden = true;
layoutMenu.append(...Object.keys(LAYOUTS).map((name: string) => new Option(name)), loadedOption);

let garden: Garden = plantChosenLayout();
let latestFile: File | undefined;
/** The end that a drag began on. */
let heldEnd: End | undefined;

function plantChosenLayout(): Garden {
  return plant(LAYOUTS[layoutMenu.value], diagonalMenu.value as DiagonalPolicy);
}

function refresh(): void {
  const route: RouteResult = garden.grid.findPath(garden.start, garden.goal);
  map.draw(garden, route);
  showRoute(garden, route);
  write('#notice', '');
  showAlert('');
}

function paint(cells: Cell[], begins: boolean): void {
  if (begins) heldEnd = endAt(garden, cells[0]);
  let isRefused: boolean = false;
  try {
    for (const [index, cell] of cells.entries()) {
      const isPress: boolean = begins && index === 0;
      useTool(garden, isPress ? chosenTool() : (heldEnd ?? chosenTool()), cell);
    }
  } catch (error) {
    if (!(error instanceof WayfinderError)) throw error;
    isRefused = true;
  }
  refresh();
  if (isRefused) showAlert('This garden’s revision is used up, so it takes no more edits.');
}

async function load(file: File): Promise<void> {
  latestFile = file;
  try {
    const grid: Wayfinder = await loadGrid(file);
    if (file !== latestFile) return;
    garden.grid = grid;
    diagonalMenu.value = grid.config.diagonal;
    loadedOption.selected = true;
    const moved: End[] = freeEnds(garden);
    refresh();
    const outcome: string =
      moved.length === 0
        ? 'they stay where they were'
        : `the ${moved.join(' and the ')} moved to the nearest open cell`;
    write('#notice', `A snapshot holds no start or goal, so ${outcome}.`);
    record();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (file === latestFile)
      showAlert(`“${file.name}” ${error.message}`, String(error.cause ?? ''));
  }
}

function replant(): void {
  if (loadedOption.selected) layoutMenu.selectedIndex = 0;
  garden = plantChosenLayout();
  refresh();
}

layoutMenu.addEventListener('change', replant);
element('#reset').addEventListener('click', replant);
diagonalMenu.addEventListener('change', (): void => {
  garden.grid = withPolicy(garden.grid, diagonalMenu.value as DiagonalPolicy);
  refresh();
});
element('#download').addEventListener('click', (): void => download(garden.grid));
onFile(element<HTMLInputElement>('[type=file]'), load);
reducedMotion.addEventListener('change', refresh);
pickToolsByDigit();
refresh();

const record: () => void = keepHistory('garden', {
  capture: (): State => ({
    snapshot: garden.grid.snapshot(),
    start: garden.start,
    goal: garden.goal,
    layout: layoutMenu.value,
  }),
  restore({ snapshot, start, goal, layout }: State): void {
    garden = { grid: Wayfinder.fromSnapshot(snapshot), start, goal };
    layoutMenu.value = layout;
    diagonalMenu.value = garden.grid.config.diagonal;
    refresh();
  },
});

// Connects the page's controls to the planet.

import type { PlanetRoute, PlanetSearchMode, WorldPoint } from '@cranberry-forge/wayfinder/planet';
import type { ScreenPoint } from '../shared/cursor.js';
import { onGesture } from '../shared/gestures.js';
import { keepHistory } from '../shared/history.js';
import { chosenTool, element, pickToolsByDigit } from '../shared/page.js';
import { Viewer } from '../shared/viewer.js';
import { colourCells } from './colours.js';
import { Globe, LINE_ALTITUDE } from './globe.js';
import { type Colouring, findIslands, numberIslands } from './islands.js';
import { showStatus } from './status.js';
import { World, type WorldState } from './world.js';

type State = [mode: string, colouring: string, world: WorldState];

const modeSelect: HTMLSelectElement = element('#mode');
const colouringSelect: HTMLSelectElement = element('#colouring');

function isPainting(): boolean {
  return chosenTool() === 'wall' || chosenTool() === 'erase';
}

function connect(viewer: Viewer): void {
  const world: World = new World();
  const globe: Globe = new Globe(viewer);
  let islandNumbers: Map<number, number> = new Map();

  function refresh(): void {
    const { planet, ends } = world;
    const colouring: Colouring = colouringSelect.value as Colouring;
    const islands: number[][] = findIslands(planet, colouring);
    islandNumbers = numberIslands(islands, islandNumbers);
    globe.setColours(colourCells(world, islandNumbers));

    const mode: PlanetSearchMode = modeSelect.value as PlanetSearchMode;
    const route: PlanetRoute = planet.findPath(ends.start, ends.goal, {
      mode,
      altitude: LINE_ALTITUDE,
    });
    globe.setRoute(route.points, planet.cellToWorld(ends.start), planet.cellToWorld(ends.goal));
    showStatus(route, islands.length, colouring);
  }

  function refreshWithNewColours(): void {
    islandNumbers.clear();
    refresh();
  }

  function useTool(screenPoints: ScreenPoint[]): void {
    const tool: string = chosenTool();
    const points: WorldPoint[] = screenPoints.flatMap(
      (point: ScreenPoint): WorldPoint | [] => globe.groundUnder(point) ?? [],
    );
    if (tool === 'turn' || points.length === 0) return;
    if (tool === 'start' || tool === 'goal') world.moveEnd(tool, points[0]);
    else if (tool === 'wall') world.buildWalls(points);
    else world.erase(points);
    refresh();
  }

  onGesture(viewer.canvas, 'turn', {
    click: (point: ScreenPoint): void => useTool([point]),
    drag: (points: ScreenPoint[]): void => {
      if (isPainting()) useTool(points);
    },
  });
  element('.tools').addEventListener('change', (): void => viewer.setDragTurns(!isPainting()));
  modeSelect.addEventListener('change', refresh);
  colouringSelect.addEventListener('change', refreshWithNewColours);
  element('#reset').addEventListener('click', (): void => {
    world.reset();
    globe.resetView();
    refreshWithNewColours();
  });
  pickToolsByDigit();
  refresh();
  keepHistory('planet', {
    capture: (): State => [modeSelect.value, colouringSelect.value, world.capture()],
    restore([mode, colouring, state]: State): void {
      [modeSelect.value, colouringSelect.value] = [mode, colouring];
      world.restore(state);
      refresh();
    },
  });
}

const viewer: Viewer | null = Viewer.open(element('canvas'));
if (viewer !== null) connect(viewer);

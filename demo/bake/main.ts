// Connects the page's controls to the baker, the crates and the route.

import type { Explanation, Path, Point } from '@cranberry-forge/wayfinder/navmesh';
import type { ScreenPoint } from '../shared/cursor.js';
import { describeFailure } from '../shared/failures.js';
import { onGesture } from '../shared/gestures.js';
import { keepHistory } from '../shared/history.js';
import {
  chosenTool,
  counted,
  element,
  pickToolsByDigit,
  showAlert,
  write,
} from '../shared/page.js';
import { Viewer } from '../shared/viewer.js';
import { JobRunner } from './jobs.js';
import {
  bakeOptions,
  chosenSettings,
  labelSliders,
  type Settings,
  showSettings,
} from './settings.js';
import { Stage } from './stage.js';
import type { Baked, Level } from './worker.js';
import { arePlaces, type Places, World } from './world.js';

/** The level's name, the agent, and where things stand on each level that has been edited. */
type State = [string, Settings, [string, Places][]];

const levelSelect: HTMLSelectElement = element('#level');
const fileInput: HTMLInputElement = element('[type=file]');
const progressBar: HTMLProgressElement = element('progress');
const ownLevel: HTMLOptionElement = new Option();

function explain({ status, length, links }: Path, failure: Explanation | null): string {
  if (failure !== null) {
    const cause: string = describeFailure(failure);
    if (status === 'off-mesh') return `No route. ${cause}`;
    return `The goal is out of reach. ${cause} The route ends as near as it can.`;
  }
  const jumps: string = links.length === 0 ? '' : `, with ${counted(links.length, 'leap')}`;
  return `A route of ${length.toFixed(1)} m${jumps}.`;
}

function connect(viewer: Viewer): void {
  const stage: Stage = new Stage(viewer);
  // Two of them, so that a bad file does not end the bake of the level that stays.
  const reader: JobRunner<Level> = new JobRunner();
  const baker: JobRunner<Baked> = new JobRunner();
  let level: Level | undefined;
  let levelName: string = levelSelect.value;
  /** The last file that could be read. It does not outlive a reload. */
  let ownFile: File | undefined;
  let edits: Map<string, Places> = new Map();
  let baked: (Baked & Settings) | undefined;
  let world: World | undefined;
  let heldCrate: number = 0;
  /** From the pointer to the foot of the crate that it drags. */
  let grip: { x: number; y: number } | undefined;

  function showProgress(share?: number): void {
    progressBar.hidden = !reader.isBusy && !baker.isBusy;
    if (share === undefined) progressBar.removeAttribute('value');
    else progressBar.value = share;
  }

  function showTrip(): void {
    if (world === undefined) return;
    const path: Path = world.findPath();
    stage.showTrip(world.places, path);
    write('#explanation', explain(path, path.status === 'found' ? null : world.explain()));
  }

  function showWorld(): void {
    if (world === undefined || level === undefined || baked === undefined) return;
    const figures: string[] = [
      counted(level.geometry.areas.length, 'triangle'),
      counted(stage.showMesh(world), 'polygon'),
      counted(world.mesh.links().length, 'link'),
      `baked in ${Math.ceil(baked.milliseconds)} ms`,
    ];
    write('#figures', figures.join(' · '));
    showTrip();
  }

  function makeWorld(): void {
    if (level === undefined || baked === undefined) return;
    world?.mesh.dispose();
    world = new World(baked.bytes, baked.agentRadius, edits.get(levelName) ?? level.places);
    if (!edits.has(levelName)) level.places ??= structuredClone(world.places);
    showWorld();
  }

  function dropWorld(explanation: string): void {
    world?.mesh.dispose();
    world = baked = undefined;
    stage.hideMesh();
    write('#explanation', explanation);
    write('#figures', '');
  }

  function rebake(): void {
    if (level === undefined) return;
    const settings: Settings = chosenSettings();
    baker.run(
      { geometry: level.geometry, options: bakeOptions(settings) },
      {
        progress: showProgress,
        done(result: Baked): void {
          baked = { ...result, ...settings };
          makeWorld();
          showProgress();
        },
        failed(message: string): void {
          dropWorld(`No mesh. ${message}`);
          showProgress();
        },
      },
    );
    showProgress();
  }

  function open(source: string | File): void {
    const name: string = typeof source === 'string' ? source : source.name;
    showAlert('');
    reader.run(
      { source },
      {
        done(read: Level): void {
          if (typeof source !== 'string' && source !== ownFile) {
            edits.delete(ownLevel.value);
            edits.delete(name);
            ownFile = source;
            levelSelect.add(Object.assign(ownLevel, { text: name, value: name }));
          }
          [level, levelName, levelSelect.value, heldCrate] = [read, name, name, 0];
          baker.cancel();
          stage.setLevel(read.geometry);
          dropWorld('Baking…');
          rebake();
          record();
        },
        failed(message: string): void {
          levelSelect.value = levelName;
          showAlert(`${name} could not be read. ${message}`);
          showProgress();
        },
      },
    );
    showProgress();
  }

  function openChosen(): void {
    open(ownLevel.selected && ownFile ? ownFile : levelSelect.value);
  }

  function restore([name, settings, edited]: State): void {
    if (!edited.every(([, places]: [string, Places]): boolean => arePlaces(places)))
      throw new Error('The saved places are damaged.');
    const before: string = JSON.stringify(chosenSettings());
    showSettings(settings);
    edits = new Map(edited);
    levelSelect.value = name;
    // It was a file from an earlier visit.
    if (levelSelect.selectedIndex < 0) levelSelect.selectedIndex = 0;
    reader.cancel();
    if (level === undefined || levelSelect.value !== levelName) openChosen();
    else if (JSON.stringify(chosenSettings()) !== before) rebake();
    else makeWorld();
    showProgress();
  }

  function place(tool: string, screenPoint: ScreenPoint): void {
    const point: Point | undefined = world?.firstBesideMesh(stage.groundUnder(screenPoint));
    if (world === undefined || point === undefined) return;
    if (tool === 'crate') world.moveCrate(heldCrate, point);
    else world.places[tool === 'start' ? 'start' : 'goal'] = point;
    edits.set(levelName, world.places);
    if (tool === 'goal') showTrip();
    else showWorld();
  }

  // On the way down to the canvas, so that the camera's controls already know whose drag it is.
  element('.viewer').addEventListener(
    'pointerdown',
    (event: PointerEvent): void => {
      const crate: number = stage.crateUnder(event);
      viewer.setDragTurns(crate < 0);
      grip = undefined;
      if (world === undefined || crate < 0) return;
      const foot: ScreenPoint = stage.toScreen(world.places.crates[crate]);
      grip = { x: foot.clientX - event.clientX, y: foot.clientY - event.clientY };
      heldCrate = crate;
    },
    { capture: true },
  );
  viewer.canvas.addEventListener(
    'keydown',
    (): void => {
      grip = undefined;
    },
    { capture: true },
  );
  onGesture(viewer.canvas, 'aim', {
    click(screenPoint: ScreenPoint): void {
      if (grip === undefined) place(chosenTool(), screenPoint);
    },
    drag(points: ScreenPoint[]): void {
      const { clientX, clientY } = points[points.length - 1];
      if (grip) place('crate', { clientX: clientX + grip.x, clientY: clientY + grip.y });
    },
  });

  element('#agent').addEventListener('input', (): void => {
    labelSliders();
    rebake();
  });
  levelSelect.addEventListener('change', openChosen);
  fileInput.addEventListener('change', (): void => {
    if (fileInput.files?.[0]) open(fileInput.files[0]);
    // Or the same file could not be chosen again.
    fileInput.value = '';
  });
  document.addEventListener('dragover', (event: DragEvent): void => event.preventDefault());
  document.addEventListener('drop', (event: DragEvent): void => {
    event.preventDefault();
    if (event.dataTransfer?.files[0]) open(event.dataTransfer.files[0]);
  });
  const record: () => void = keepHistory('bake', {
    capture: (): State => [levelSelect.value, chosenSettings(), [...edits]],
    restore,
  });
  if (!reader.isBusy) openChosen();
}

labelSliders();
pickToolsByDigit();
const viewer: Viewer | null = Viewer.open(element('canvas'));
if (viewer !== null) connect(viewer);

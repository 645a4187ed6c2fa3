// Connects the page's controls to the baker, the crates and the route.

import type { BakeOptions } from '@cranberry-forge/wayfinder/bake';
import type { Explanation, Path, Point } from '@cranberry-forge/wayfinder/navmesh';
import type { ScreenPoint } from '../shared/cursor.js';
import { describeFailure } from '../shared/failures.js';
import { onGesture } from '../shared/gestures.js';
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
import { Stage } from './stage.js';
import type { Baked, Level } from './worker.js';
import { World } from './world.js';

const levelSelect: HTMLSelectElement = element('#level');
const fileInput: HTMLInputElement = element('[type=file]');
const progressBar: HTMLProgressElement = element('progress');
const ownLevel: HTMLOptionElement = new Option();

function control(name: string): HTMLInputElement {
  return element(`[name=${name}]`);
}

function chosenOptions(): BakeOptions & { agentRadius: number } {
  return {
    agentRadius: control('agentRadius').valueAsNumber,
    agentHeight: control('agentHeight').valueAsNumber,
    maxClimb: control('maxClimb').valueAsNumber,
    maxSlope: control('maxSlope').valueAsNumber,
    ...(control('links').checked && { links: { maxDrop: 3, maxJump: 2.5, spacing: 2 } }),
  };
}

function labelSliders(): void {
  for (const slider of document.querySelectorAll<HTMLInputElement>('[type=range]')) {
    (slider.previousElementSibling as Element).textContent = slider.value + slider.dataset.unit;
  }
}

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
  let world: World | undefined;
  let bakeTime: string = '';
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
    if (world === undefined || level === undefined) return;
    const figures: string[] = [
      counted(level.geometry.areas.length, 'triangle'),
      counted(stage.showMesh(world), 'polygon'),
      counted(world.mesh.links().length, 'link'),
      bakeTime,
    ];
    write('#figures', figures.join(' · '));
    showTrip();
  }

  function dropWorld(explanation: string): void {
    world?.mesh.dispose();
    world = undefined;
    stage.hideMesh();
    write('#explanation', explanation);
    write('#figures', '');
  }

  function rebake(): void {
    if (level === undefined) return;
    const [baked, options] = [level, chosenOptions()];
    baker.run(
      { geometry: baked.geometry, options },
      {
        progress: showProgress,
        done({ bytes, milliseconds }: Baked): void {
          world?.mesh.dispose();
          world = new World(bytes, options.agentRadius, baked.places);
          baked.places = world.places;
          bakeTime = `baked in ${Math.ceil(milliseconds)} ms`;
          showWorld();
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
          if (typeof source === 'string') ownLevel.remove();
          else levelSelect.add(Object.assign(ownLevel, { text: name, value: name }));
          [level, levelName, levelSelect.value, heldCrate] = [read, name, name, 0];
          baker.cancel();
          stage.setLevel(read.geometry);
          dropWorld('Baking…');
          rebake();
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

  function place(tool: string, screenPoint: ScreenPoint): void {
    const point: Point | undefined = world?.firstBesideMesh(stage.groundUnder(screenPoint));
    if (world === undefined || point === undefined) return;
    if (tool === 'crate') world.moveCrate(heldCrate, point);
    else world.places[tool === 'start' ? 'start' : 'goal'] = point;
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
  levelSelect.addEventListener('change', (): void => {
    if (!ownLevel.selected) open(levelSelect.value);
  });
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
  open(levelName);
}

labelSliders();
pickToolsByDigit();
const viewer: Viewer | null = Viewer.open(element('canvas'));
if (viewer !== null) connect(viewer);

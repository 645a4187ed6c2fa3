// Connects the page's controls to the agent.

import type {
  Explanation,
  NavFilter,
  NavMesh,
  Path,
  Point,
} from '@cranberry-forge/wayfinder/navmesh';
import type { ScreenPoint } from '../shared/cursor.js';
import { onGesture } from '../shared/gestures.js';
import { element, reducedMotion } from '../shared/page.js';
import { Viewer } from '../shared/viewer.js';
import { Agent } from './agent.js';
import { MUD_AREA, OPENING_GOAL, OPENING_START, RAMP_AREA } from './layout.js';
import { makeMesh } from './mesh.js';
import { People } from './people.js';
import { Stage } from './stage.js';
import { showStatus } from './status.js';
import { trace } from './trace.js';

interface Trip {
  start: Point;
  goal: Point;
  path: Path;
  failure: Explanation | null;
}

/** After a stall or a spell in another tab, the agent goes on from where it was. */
const LONGEST_FRAME_SECONDS: number = 0.1;

const mudSelect: HTMLSelectElement = element('#mud');
const jumpingSelect: HTMLSelectElement = element('#jumping');
const rampSelect: HTMLSelectElement = element('#ramp');
const crowdSelect: HTMLSelectElement = element('#crowd');

function chosenFilter(): NavFilter {
  const filter: NavFilter = jumpingSelect.value === 'allowed' ? {} : { linkKinds: [] };
  const exclude: number[] = rampSelect.value === 'open' ? [] : [RAMP_AREA];
  if (mudSelect.value === 'wall') return { ...filter, exclude: [...exclude, MUD_AREA] };
  return { ...filter, exclude, costs: { [MUD_AREA]: Number(mudSelect.value) } };
}

function connect(viewer: Viewer): void {
  const mesh: NavMesh = makeMesh();
  const stage: Stage = new Stage(viewer, mesh);
  let agent: Agent;
  let trip: Trip;
  let people: People | undefined;
  let frame: number = 0;

  function animate(seconds: number): void {
    if (reducedMotion.matches) agent.finish();
    else agent.advance(seconds);
    people?.advance(seconds);
    stage.setPeople(people?.positions ?? []);
    stage.setAgent(agent.position);
    showStatus(trip.path, trip.failure, agent);
    cancelAnimationFrame(frame);
    if (agent.activity === 'standing' && people === undefined) return;
    const before: number = performance.now();
    frame = requestAnimationFrame((): void => {
      animate(Math.min((performance.now() - before) / 1000, LONGEST_FRAME_SECONDS));
    });
  }

  function walkTo(goal: Point): void {
    const filter: NavFilter = chosenFilter();
    const path: Path = mesh.findPath(agent.footing, goal, { filter });
    trip = {
      start: agent.footing,
      goal,
      path,
      failure: mesh.explain(agent.footing, goal, { filter }),
    };
    agent.follow(path.status === 'found' ? mesh.corridor(path, { filter }) : null);
    if (crowdSelect.value === 'follows') people?.gather(goal);
    stage.setPath(trace(mesh, path), path.points.at(-1) ?? goal);
    animate(0);
  }

  function setOut(start: Point, goal: Point): void {
    agent = new Agent(start);
    people = crowdSelect.value === 'none' ? undefined : new People(mesh, chosenFilter());
    walkTo(goal);
  }

  onGesture(viewer.canvas, 'aim', {
    click: (screenPoint: ScreenPoint): void => {
      const goal: Point | undefined = stage.pointUnder(screenPoint);
      if (goal !== undefined) walkTo(goal);
    },
  });
  element('.settings').addEventListener('change', (): void => setOut(trip.start, trip.goal));
  element('#reset').addEventListener('click', (): void => {
    stage.resetView();
    setOut(OPENING_START, OPENING_GOAL);
  });
  setOut(OPENING_START, OPENING_GOAL);
}

const viewer: Viewer | null = Viewer.open(element('canvas'));
if (viewer !== null) connect(viewer);

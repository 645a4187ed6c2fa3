// A valid call of everything public.
//
// A subject is an entry, a class or a kind of object. Its `scene(side)` makes a fresh `target` on a
// map of about that size, with ways to read its `state`, to `edit` it and to `dispose` of it. Its
// `calls` give, for each member, one or more functions from the scene to arguments. Such a function
// has a `status` if its search is meant to end with another than 'found'.

import { BAKE_SUBJECTS } from './bake.js';
import { GRAPH_SUBJECTS } from './graph.js';
import { GRID_SUBJECTS } from './grid.js';
import { HEX_SUBJECTS } from './hex.js';
import { NAVMESH_SUBJECTS } from './navmesh.js';
import { PLANET_SUBJECTS } from './planet.js';
import { TILEMAP_SUBJECTS } from './tilemap.js';

export const SUBJECTS = {
  ...GRID_SUBJECTS,
  ...TILEMAP_SUBJECTS,
  ...PLANET_SUBJECTS,
  ...HEX_SUBJECTS,
  ...GRAPH_SUBJECTS,
  ...NAVMESH_SUBJECTS,
  ...BAKE_SUBJECTS,
};

const SMALL_SIDE = 8;
const nothing = () => undefined;

export function openScene(subject, side = SMALL_SIDE) {
  const scene = subject.scene(side);
  const withTarget = (action) => action(scene.target);
  return { side, withTarget, state: nothing, edit: nothing, dispose: nothing, ...scene };
}

function row(title, subject, invoke, parameters = () => []) {
  return {
    title,
    invoke,
    parameters,
    status: parameters.status ?? 'found',
    open: (side) => openScene(subject, side),
    run: (scene, values = parameters(scene)) =>
      scene.withTarget((target) => invoke(target, values)),
  };
}

function invoker(member) {
  if (!member.startsWith('new ')) return (target, values) => target[member](...values);
  return (target, values) => new target[member.slice('new '.length)](...values);
}

/** One row for each call and each property of these subjects. */
export function rowsOf(subjects) {
  const rows = [];
  for (const [name, subject] of Object.entries(subjects)) {
    for (const [member, variants] of Object.entries(subject.calls)) {
      for (const [index, parameters] of [variants].flat().entries()) {
        const title = `${member} of ${name}${index === 0 ? '' : `, variant ${index + 1}`}`;
        rows.push(row(title, subject, invoker(member), parameters));
      }
    }
    for (const property of subject.properties ?? []) {
      rows.push(row(`${property} of ${name}`, subject, (target) => target[property]));
    }
    if ('dispose' in subject.calls && Symbol.dispose !== undefined) {
      rows.push(row(`Symbol.dispose of ${name}`, subject, (target) => target[Symbol.dispose]()));
    }
  }
  return rows;
}

export const ROWS = rowsOf(SUBJECTS);

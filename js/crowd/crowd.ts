// A crowd on any kind of map, in the order of src/wasm/crowd.rs.

import {
  ArgWriter,
  FILTER_KEYS,
  numbersWriter,
  type ResultReader,
  readPoint,
  variantWriter,
  writeAreaCosts,
  writeBoolean,
  writeBytes,
  writeNumber,
} from '../runtime/codec.js';
import { allocate } from '../runtime/errors.js';
import {
  type Core,
  companions,
  Disposer,
  type Evict,
  Handle,
  type Reload,
} from '../runtime/lifetime.js';
import type { Instance } from '../runtime/loader.js';
import { type Fields, number, numberField, object, record } from '../runtime/validate.js';
import type {
  Crowd,
  CrowdAgent,
  CrowdAgentOptions,
  CrowdAgentState,
  CrowdEvent,
  CrowdEventType,
  CrowdLink,
  CrowdPoint,
} from './types.js';

interface MapCore<World> extends Core {
  crowd(args: number): CrowdCore<World>;
}

interface CrowdCore<World> extends Core {
  add(map: World, args: number): number;
  remove(id: number): void;
  configure(map: World, id: number, args: number): void;
  teleport(map: World, id: number, args: number): void;
  setTarget(args: number): void;
  setVelocity(id: number, args: number): void;
  stop(id: number): void;
  finishLink(map: World, id: number): void;
  update(map: World, seconds: number): number;
  positions(): number;
  velocities(): number;
  count(): number;
  agent(id: number): number;
  toBytes(map: World): number;
  evict(): number;
  takeOver(generation: number): void;
}

/** One entry point's binary, its constants, and whether its points need a `y`. */
export interface CrowdHost {
  readonly instance: Instance;
  readonly constants: {
    readonly crowdLinkModes: readonly string[];
    readonly crowdStates: readonly CrowdAgentState[];
    readonly crowdEvents: readonly CrowdEventType[];
  };
  readonly hasHeights: boolean;
}

const NUMBER_KEYS: readonly string[] = [
  'radius',
  'height',
  'maxSpeed',
  'maxAcceleration',
  'priority',
];
const AGENT_KEYS: readonly string[] = [...NUMBER_KEYS, 'pushable', 'stopWithin', 'links', 'filter'];

function writeFilter(args: ArgWriter, name: string, value: unknown): void {
  const { costs, exclude, linkKinds } = record(name, value, FILTER_KEYS);
  args
    .optional('filter.costs', costs, writeAreaCosts)
    .optional('filter.exclude', exclude, numbersWriter('area'))
    .optional('filter.linkKinds', linkKinds, numbersWriter('kind'));
}

function pushPoint(args: ArgWriter, name: string, value: unknown, hasHeight: boolean): ArgWriter {
  const { x, y, z } = object(
    name,
    value,
    hasHeight ? 'an object with x, y and z' : 'an object with x and z',
  );
  return args
    .push(numberField(name, 'x', x))
    .push(hasHeight ? numberField(name, 'y', y) : 0)
    .push(numberField(name, 'z', z));
}

function readLink(result: ResultReader): CrowdLink {
  return {
    id: result.number(),
    kind: result.integer(),
    from: readPoint(result),
    to: readPoint(result),
  };
}

/** These functions must hold no map, or an abandoned crowd would keep that alive. */
function evictor<World extends MapCore<World>>(instance: Instance): Evict<CrowdCore<World>, World> {
  return (evicted: CrowdCore<World>): Reload<CrowdCore<World>, World> => {
    const result: ResultReader = instance.result(evicted.evict());
    const bytes: Uint8Array = result.typedArray();
    const generation: number = result.number();
    return (map: World): CrowdCore<World> => {
      const core: CrowdCore<World> = map.crowd(
        instance.send(new ArgWriter().push(0).push(1).typedArray(bytes)),
      );
      core.takeOver(generation);
      return core;
    };
  };
}

/** A copy of the positions or the velocities, made when it is first read after a change. */
interface Copy {
  numbers: Float64Array;
  isStale: boolean;
}

/** Each call takes the map and then the crowd, and only then sends its arguments. */
export class MapCrowd<World extends MapCore<World>> extends Disposer implements Crowd {
  readonly #host: CrowdHost;
  readonly #map: Handle<World>;
  readonly #handle: Handle<CrowdCore<World>, World>;
  readonly #positions: Copy = { numbers: new Float64Array(0), isStale: true };
  readonly #velocities: Copy = { numbers: new Float64Array(0), isStale: true };

  constructor(host: CrowdHost, map: Handle<World>, options: unknown = {}) {
    super();
    const { maxPlans, bytes } = record('options', options, ['maxPlans', 'bytes']);
    const args: ArgWriter = new ArgWriter()
      .optional('maxPlans', maxPlans, writeNumber)
      .optional('bytes', bytes, writeBytes);
    this.#host = host;
    this.#map = map;
    this.#handle = new Handle(
      map.use().crowd(host.instance.send(args)),
      evictor(host.instance),
      companions,
    );
  }

  get positions(): Float64Array {
    return this.#read(this.#positions, 'positions');
  }

  get velocities(): Float64Array {
    return this.#read(this.#velocities, 'velocities');
  }

  get count(): number {
    return this.#core().count();
  }

  add(position: CrowdPoint, agent: CrowdAgentOptions = {}): number {
    const args: ArgWriter = this.#pushAgent(this.#pointArgs('position', position), agent);
    return this.#change().add(this.#map.use(), this.#send(args));
  }

  remove(id: number): void {
    this.#change().remove(number('id', id));
  }

  configure(id: number, agent: CrowdAgentOptions): void {
    const args: ArgWriter = this.#pushAgent(new ArgWriter(), agent);
    this.#change().configure(this.#map.use(), number('id', id), this.#send(args));
  }

  teleport(id: number, position: CrowdPoint): void {
    const args: ArgWriter = this.#pointArgs('position', position);
    this.#change().teleport(this.#map.use(), number('id', id), this.#send(args));
  }

  setTarget(ids: number | ArrayLike<number>, point: CrowdPoint): void {
    const args: ArgWriter = new ArgWriter();
    if (typeof ids === 'object') args.add('ids', ids, numbersWriter('id'));
    else args.push(1).push(number('id', ids));
    pushPoint(args, 'target', point, this.#host.hasHeights);
    this.#core().setTarget(this.#send(args));
  }

  setVelocity(id: number, velocity: CrowdPoint): void {
    const args: ArgWriter = pushPoint(new ArgWriter(), 'velocity', velocity, false);
    this.#core().setVelocity(number('id', id), this.#send(args));
  }

  stop(id: number): void {
    this.#core().stop(number('id', id));
  }

  finishLink(id: number): void {
    this.#change().finishLink(this.#map.use(), number('id', id));
  }

  update(seconds: number): CrowdEvent[] {
    const { instance, constants } = this.#host;
    const result: ResultReader = instance.result(
      this.#change().update(this.#map.use(), number('seconds', seconds)),
    );
    return result.list(
      (): CrowdEvent => ({ id: result.integer(), type: result.variant(constants.crowdEvents) }),
    );
  }

  agent(id: number): CrowdAgent {
    const result: ResultReader = this.#host.instance.result(this.#core().agent(number('id', id)));
    return {
      position: readPoint(result),
      velocity: readPoint(result),
      state: result.variant(this.#host.constants.crowdStates),
      target: result.optional(readPoint),
      corners: result.list(readPoint),
      link: result.optional(readLink),
    };
  }

  toBytes(): Uint8Array {
    return this.#host.instance.result(this.#core().toBytes(this.#map.use())).typedArray();
  }

  dispose(): void {
    this.#handle.dispose();
  }

  #core(): CrowdCore<World> {
    this.#handle.checkAlive();
    return this.#handle.use(this.#map.use());
  }

  #change(): CrowdCore<World> {
    const core: CrowdCore<World> = this.#core();
    this.#positions.isStale = true;
    this.#velocities.isStale = true;
    return core;
  }

  #send(args: ArgWriter): number {
    return this.#host.instance.send(args);
  }

  #pointArgs(name: string, value: unknown): ArgWriter {
    return pushPoint(new ArgWriter(), name, value, this.#host.hasHeights);
  }

  #pushAgent(args: ArgWriter, value: unknown): ArgWriter {
    const fields: Fields = record('agent', value, AGENT_KEYS);
    for (const key of NUMBER_KEYS) args.optional(key, fields[key], writeNumber);
    return args
      .optional('pushable', fields.pushable, writeBoolean)
      .optional('stopWithin', fields.stopWithin, writeNumber)
      .optional('links', fields.links, variantWriter(this.#host.constants.crowdLinkModes))
      .optional('filter', fields.filter, writeFilter);
  }

  #read(copy: Copy, list: 'positions' | 'velocities'): Float64Array {
    this.#handle.checkAlive();
    // One that was transferred away is empty.
    if (copy.isStale || copy.numbers.length === 0) {
      const result: ResultReader = this.#host.instance.result(this.#core()[list]());
      const length: number = 3 * result.integer();
      const [memory, first] = result.run(length);
      if (copy.numbers.length !== length || length === 0)
        copy.numbers = allocate((): Float64Array => new Float64Array(length));
      copy.numbers.set(memory.subarray(first, first + length));
      copy.isStale = false;
    }
    return copy.numbers;
  }
}

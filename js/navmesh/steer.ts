import { type Fields, object, record } from '../runtime/checks.js';
import { type Parcel, packBoolean, packNumber } from '../runtime/parcel.js';
import { packCorners } from './arguments.js';
import { type Corners, instance, type Steering, type SteerOptions, steerCore } from './core.js';
import { open, steeringFrom } from './results.js';

const STEER_KEYS: readonly string[] = ['speed', 'slowWithin', 'arriveWithin', 'anticipate'];

/** The velocity that takes an agent from `corners.points[0]` along the rest. It keeps no state. */
export function steer(corners: Corners, options: SteerOptions = {}): Steering {
  const parcel: Parcel = packCorners(
    'corners',
    object('corners', corners, 'what corners() returned'),
  );
  const fields: Fields = record('options', options, STEER_KEYS);
  parcel.optional('speed', fields.speed, packNumber);
  parcel.optional('slowWithin', fields.slowWithin, packNumber);
  parcel.optional('arriveWithin', fields.arriveWithin, packNumber);
  parcel.optional('anticipate', fields.anticipate, packBoolean);
  instance.start();
  return steeringFrom(open(steerCore(parcel.finish())));
}

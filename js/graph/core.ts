// The one module through which the graph's generated code is reached.

import binary from '../generated/graph/binary.js';
import { connect, initSync, reserveArgs } from '../generated/graph/core.js';
import { Instance } from '../runtime/loader.js';

export { constants } from '../generated/graph/constants.js';
export type * from '../generated/graph/core.js';
export { WaypointCore, WaypointDraftCore } from '../generated/graph/core.js';

export const instance: Instance = new Instance(binary, { connect, initSync, reserveArgs });

// The one module through which the grid's generated code is reached.

import binary from '../generated/grid/binary.js';
import { initSync, setErrorFactory } from '../generated/grid/core.js';
import { Instance } from '../runtime/instance.js';

export { constants } from '../generated/grid/constants.js';
export type * from '../generated/grid/core.js';
export { GridCore, SearchCore } from '../generated/grid/core.js';

export const instance: Instance = new Instance(binary, { initSync, setErrorFactory });

// The one module through which the hex board's generated code is reached.

import binary from '../generated/hex/binary.js';
import { connect, initSync, reserveArgs } from '../generated/hex/core.js';
import { Instance } from '../runtime/loader.js';

export { constants } from '../generated/hex/constants.js';
export type * from '../generated/hex/core.js';
export { HexCore } from '../generated/hex/core.js';

export const instance: Instance = new Instance(binary, { connect, initSync, reserveArgs });

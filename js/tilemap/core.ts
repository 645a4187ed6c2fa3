// The one module through which the tilemap's generated code is reached.

import binary from '../generated/tilemap/binary.js';
import { connect, initSync, reserveArgs } from '../generated/tilemap/core.js';
import { Instance } from '../runtime/loader.js';

export { constants } from '../generated/tilemap/constants.js';
export type * from '../generated/tilemap/core.js';
export {
  cellToPixel,
  parseTiled,
  pixelToCell,
  placeTileShapes,
  rasterise,
} from '../generated/tilemap/core.js';

export const instance: Instance = /* @__PURE__ */ new Instance(binary, {
  connect,
  initSync,
  reserveArgs,
});

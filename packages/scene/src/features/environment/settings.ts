import { RowStruct } from '../row-struct.js';

/** The atlas's `tileRows` follow it. */
export const ENVIRONMENT_SETTINGS: RowStruct<'turn' | 'intensity' | 'skyBlur'> = /* @__PURE__ */ new RowStruct(
  'EnvironmentSettings',
  // The turn is the cosine and the sine of its rotation.
  { turn: 'vec2f', intensity: 'f32', skyBlur: 'f32' },
);

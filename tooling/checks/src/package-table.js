// Which package may import which. A new package needs a row here before it passes the check.

/**
 * @typedef {'static' | 'dynamic' | 'type'} ImportKind
 * @typedef {object} Row
 * @property {string[]} imports May be imported in any way, and so may what they import.
 * @property {Record<string, ImportKind>} [only] May be imported in just this way.
 * @property {boolean} [publicOnly] May not use siblings' `/internal` entries, as a user's own package could not.
 */

/** @type {Row} */
const FEATURE = { imports: ['diagnostics', 'render', 'physics', 'physics-2d', 'assets'], publicOnly: true };

/** @type {Record<string, Row>} */
const ENGINE = {
  core: { imports: [] },
  lifetime: { imports: ['core'] },
  diagnostics: { imports: ['lifetime'] },
  scene: { imports: ['lifetime'] },
  render: { imports: ['scene'] },
  'render-webgl2': { imports: ['render'] },
  'render-webgpu': { imports: ['render'] },
  compute: { imports: ['render'] },
  'physics-core': { imports: ['scene'] },
  physics: { imports: ['physics-core'] },
  'physics-2d': { imports: ['physics-core'] },
  animation: { imports: ['scene'] },
  assets: { imports: ['scene', 'animation'] },
  input: FEATURE,
  levels: FEATURE,
  audio: FEATURE,
  sprites: FEATURE,
  particles: FEATURE,
  replay: FEATURE,
  'scene-files': { imports: ['assets', 'audio', 'sprites', 'particles'], publicOnly: true },
  app: {
    imports: ['diagnostics', 'scene'],
    only: { render: 'type', 'render-webgl2': 'dynamic', 'render-webgpu': 'dynamic' },
  },
};

/** The rows by folder name. @type {Map<string, Row>} */
export const PACKAGE_TABLE = new Map(Object.entries({ ...ENGINE, headless: { imports: Object.keys(ENGINE) } }));

/**
 * The siblings that a package may import in any way.
 * @param {string} name
 * @returns {Set<string>}
 */
export function freelyImportable(name) {
  const found = new Set(PACKAGE_TABLE.get(name)?.imports);
  for (const sibling of found) for (const next of PACKAGE_TABLE.get(sibling).imports) found.add(next);
  return found;
}

// The rewrites that engine code needs, in the package build and in Vite.
import { shrinkWgsl } from './shrink-wgsl.js';

// Bundlers replace process.env.NODE_ENV and drop the pure call; without a bundler the call says whether `process`
// exists. An imported constant would be simpler, but esbuild does not fold one across modules.
const DEV_TEST = '(/* @__PURE__ */ canReadNodeEnv() && process.env.NODE_ENV !== "production")';
const NODE_ENV_PROBE =
  'function canReadNodeEnv() { try { return process.env.NODE_ENV !== null; } catch { return false; } }';

/**
 * Expands `__DEV__` without moving any line.
 * @param {string} code
 * @returns {string}
 */
export function expandDevFlag(code) {
  return code.includes('__DEV__') ? `${code.replaceAll('__DEV__', DEV_TEST)}\n${NODE_ENV_PROBE}\n` : code;
}

/**
 * Gives back its name to a class that refers to itself, which esbuild writes as `var Texture = class _Texture`. Errors
 * and leak reports show that name. No column moves, so the source map stays right.
 * @param {string} code
 * @returns {string}
 */
export function restoreClassNames(code) {
  let restored = code;
  for (const [, name] of code.matchAll(/^var (\w+) = class _\1\b/gm)) {
    // With two classes of one name in a chunk, the inner name could hide the other class.
    if (code.match(new RegExp(`class _${name}\\b`, 'g'))?.length > 1) continue;
    restored = restored.replace(new RegExp(`(?<![\\w$])_${name}(?![\\w$])`, 'g'), `${name} `);
  }
  return restored;
}

/**
 * Turns a WGSL file into a module that exports its shrunk text.
 * @param {string} wgsl
 * @returns {string}
 */
export function wgslToModule(wgsl) {
  return `export default ${JSON.stringify(shrinkWgsl(wgsl))};`;
}

// The two rewrites that engine sources need, shared by the package build and by Vite.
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
 * Turns a WGSL file into a module that exports its shrunk text.
 * @param {string} wgsl
 * @returns {string}
 */
export function wgslToModule(wgsl) {
  return `export default ${JSON.stringify(shrinkWgsl(wgsl))};`;
}

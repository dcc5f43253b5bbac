// The two rewrites that engine sources need, shared by the package build and by Vite.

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
 * Turns a WGSL file into a module that exports its text, less comments and spacing. Line numbers are kept for errors.
 * @param {string} wgsl
 * @returns {string}
 */
export function wgslToModule(wgsl) {
  const lines = wgsl.split('\n').map((line) =>
    line
      .replace(/\/\/.*/, '')
      .trim()
      .replace(/ *([,:;{}()]) */g, '$1')
      // A space stays between two operators, which could join into another or open a comment.
      .replace(/(?<=[\w\]]) (?=[-+*/%=<>!&|^])|(?<=[-+*/%=<>!&|^]) (?=\w)/g, ''),
  );
  return `export default ${JSON.stringify(lines.join('\n'))};`;
}

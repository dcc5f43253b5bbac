// Writes decoders/draco.js and decoders/basis.js. Their makers ship each as a script that looks for a .wasm file on a
// disk or a server, which no bundler follows. As modules that carry their WebAssembly, they work anywhere unconfigured.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { withoutEval } from './without-eval.js';

const DECODERS = {
  draco: {
    notice: 'Draco. Copyright The Draco Authors. Apache License 2.0. https://github.com/google/draco',
    script: 'draco3d/draco_decoder_nodejs.js',
    wasm: 'draco3d/draco_decoder.wasm',
    factory: 'DracoDecoderModule',
  },
  // Binomial publishes no transcoder package. This is its own build, as three.js passes it on.
  basis: {
    notice:
      'Basis Universal. Copyright Binomial LLC. Apache License 2.0. Changed to need no eval. https://github.com/BinomialLLC/basis_universal',
    script: 'three/examples/jsm/libs/basis/basis_transcoder.js',
    wasm: 'three/examples/jsm/libs/basis/basis_transcoder.wasm',
    factory: 'BASIS',
    rewrite: withoutEval,
  },
};

/** As parameters that get no value, these keep a script from finding Node, and a bundler from following it there. */
const HIDDEN = 'process, require, module, exports, define, __dirname, __filename';

const read = (specifier) => readFileSync(fileURLToPath(import.meta.resolve(specifier)));

for (const [name, { notice, script, wasm, factory, rewrite = (code) => code }] of Object.entries(DECODERS)) {
  // Base64 of plain WebAssembly would travel a third larger, however the server compresses it.
  const code = `/*! ${notice} */
export const packedWasm = '${gzipSync(read(wasm), { level: 9 }).toString('base64')}';
export function start(settings, ${HIDDEN}) {
${rewrite(read(script).toString()).replaceAll('globalThis.process', 'process')}
return ${factory}(settings);
}
`;
  const file = new URL(`../decoders/${name}.js`, import.meta.url);
  // Rewriting it would restart whatever is watching.
  if (!existsSync(file) || readFileSync(file, 'utf8') !== code) writeFileSync(file, code);
}

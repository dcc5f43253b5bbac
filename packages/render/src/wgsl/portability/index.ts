// Rules that translation does not depend on, and that only keep a shader from working on one backend alone. They are
// checked in development, on both backends, and are left out of production bundles.
import type { Program } from '../program.js';
import type { Token } from '../syntax/lexer.js';
import { checkEntryPoints } from './entry-points.js';
import { refuseReservedWords } from './reserved-words.js';
import { checkSideEffects } from './side-effects.js';
import { checkUniformity } from './uniformity.js';

export function checkPortability(tokens: readonly Token[], program: Program): void {
  refuseReservedWords(tokens);
  checkEntryPoints(program);
  checkSideEffects(program);
  checkUniformity(program.fragment);
}

import { TickworkError } from '@tickwork/core';
import type { ShaderChunk } from '../device/descriptors.js';
import { checkModule } from './check/module.js';
import { joinChunks, locateLine } from './chunks.js';
import { ShaderFault } from './fault.js';
import { checkPortability } from './portability/index.js';
import type { Program } from './program.js';
import { tokenize } from './syntax/lexer.js';
import { parseModule } from './syntax/parse-module.js';

const MAX_QUOTED_LENGTH = 200;

/** Parses and type-checks a shader, and returns what its two entry points do. Throws as {@link checkShader} does. */
export function analyzeShader(chunks: readonly ShaderChunk[]): Program {
  const source = joinChunks(chunks);
  try {
    const tokens = tokenize(source);
    const program = checkModule(parseModule(tokens));
    if (__DEV__) checkPortability(tokens, program);
    return program;
  } catch (fault) {
    if (!(fault instanceof ShaderFault)) throw fault;
    const linesSoFar = source.slice(0, fault.at).split('\n');
    const lineIndex = linesSoFar.length - 1;
    const { name, line } = locateLine(chunks, lineIndex + 1);
    const column = linesSoFar[lineIndex].length + 1;
    const quoted = source.split('\n')[lineIndex].trim().slice(0, MAX_QUOTED_LENGTH);
    throw new TickworkError(
      'SHADER_INVALID',
      `${name}:${line}:${column}: ${fault.message.slice(0, MAX_QUOTED_LENGTH * 2)}\n  ${quoted}`,
    );
  }
}

/** Throws `SHADER_INVALID`, with chunk, line, column and cause, if a shader is wrong or outside the WGSL subset. */
export function checkShader(chunks: readonly ShaderChunk[]): void {
  analyzeShader(chunks);
}

import type { ShaderChunk } from '../device/descriptors.js';

/** The text of the one module that the chunks make. */
export function joinChunks(chunks: readonly ShaderChunk[]): string {
  return chunks.map((chunk) => chunk.code).join('\n');
}

/** Finds the chunk that a line of the joined text came from. Lines count from 1; the last chunk takes any excess. */
export function locateLine(chunks: readonly ShaderChunk[], lineOfJoinedText: number): { name: string; line: number } {
  let place = { name: 'shader', line: lineOfJoinedText };
  let line = lineOfJoinedText;
  for (const { name, code } of chunks) {
    place = { name, line };
    line -= code.split('\n').length;
    if (line < 1) break;
  }
  return place;
}

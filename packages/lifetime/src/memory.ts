import { requireAtLeast, TickworkError } from '@tickwork/core';

/** What bytes are held for: textures and render targets, or geometry and other buffers. */
export type MemoryKind = 'texture' | 'buffer';

const liveBytes: Record<MemoryKind, number> = { texture: 0, buffer: 0 };

function bytesOf(call: string, kind: MemoryKind): number {
  if (kind === 'texture') return liveBytes.texture;
  if (kind === 'buffer') return liveBytes.buffer;
  throw new TickworkError('INVALID_ARGUMENT', `${call}: kind is ${kind}. Pass "texture" or "buffer".`);
}

/** Accounts for bytes that a resource takes (positive) or gives back (negative). The total cannot go below 0. */
export function trackMemory(kind: MemoryKind, deltaBytes: number): void {
  const bytes = bytesOf('trackMemory', kind);
  liveBytes[kind] = bytes + requireAtLeast('trackMemory', 'deltaBytes', deltaBytes, -bytes);
}

/** The bytes held by all live resources of one kind in this process. */
export function liveMemory(kind: MemoryKind): number {
  return bytesOf('liveMemory', kind);
}

// Small things about WGSL text that buffers, kernels and shaders share.
import { refuseArgument } from '@tickwork/core';
import type { ShaderSource } from '@tickwork/scene';

export function requireIdentifier(call: string, what: string, name: unknown): string {
  if (typeof name === 'string' && /^[A-Za-z]\w*$/.test(name)) return name;
  return refuseArgument(call, what, name, 'a name for WGSL: a letter, and then letters, digits or underscores');
}

export function toSource(call: string, what: string, code: string | ShaderSource, name: string): ShaderSource {
  if (typeof code === 'string') return { name, code };
  if (typeof code?.name === 'string' && typeof code.code === 'string') return { name: code.name, code: code.code };
  return refuseArgument(call, what, code, 'WGSL as a string, or { name, code }');
}

export function capitalize(name: string): string {
  return name[0].toUpperCase() + name.slice(1);
}

/** Where WGSL puts a member of `size` four-byte words, if the one before it ends at `end`. */
export function alignMember(end: number, size: number): number {
  const alignment = size === 3 ? 4 : size;
  return Math.ceil(end / alignment) * alignment;
}

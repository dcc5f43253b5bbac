// Types and constant values.
import type { wgsl } from '@tickwork/render/internal';
import { define, defineNamed, glslName, type Stage } from './stage.js';

const SCALAR_NAMES: Readonly<Record<string, string>> = { bool: 'bool', i32: 'int', u32: 'uint', f32: 'float' };

/** A vector type, or for a count of 1 a scalar. */
export function vectorName(count: number, scalar = 'f32'): string {
  return count === 1 ? SCALAR_NAMES[scalar] : `${typePrefix(scalar)}vec${count}`;
}

/** What GLSL puts before `vec` and `sampler`. */
export function typePrefix(scalar = 'f32'): string {
  return scalar === 'f32' ? '' : scalar[0];
}

export function writeType(stage: Stage, type: wgsl.Type): string {
  switch (type.kind) {
    case 'void':
      return 'void';
    case 'matrix':
      return `mat${type.count}x${type.element.count}`;
    case 'array':
      return `${writeType(stage, type.element)}[${type.count}]`;
    case 'pointer':
      return `inout ${writeType(stage, type.element)}`;
    case 'struct':
      return defineNamed(stage, glslName(type), () => {
        const members = type.members.map((member) => `${writeDeclaration(stage, member)};\n`);
        return `struct ${glslName(type)} {\n${members.join('')}};`;
      });
    default:
      return vectorName(type.count, type.scalar);
  }
}

/** Puts an array's size after the name, the form that drivers get right most often. */
export function writeDeclaration(stage: Stage, field: wgsl.Field, name = glslName(field)): string {
  const { type } = field;
  if (type.kind === 'array') return `${writeType(stage, type.element)} ${name}[${type.count}]`;
  return `${writeType(stage, type)} ${name}`;
}

export function writeConstant(stage: Stage, constant: wgsl.Expression, value: wgsl.Value): string {
  const text = writeValue(stage, constant.type, value);
  if (constant.type.kind !== 'array') return text;
  // A lookup table is written once, and never rebuilt where it is indexed.
  return define(stage, text, 'values', (name) => `const ${writeDeclaration(stage, constant, name)} = ${text};`);
}

function writeValue(stage: Stage, type: wgsl.Type, value: wgsl.Value): string {
  if (typeof value !== 'number') {
    const parts = value.map((part, index) => {
      const partType = type.kind === 'struct' ? type.members[index].type : (type as wgsl.ContainerType).element;
      return writeValue(stage, partType, part);
    });
    return writeCall(writeType(stage, type), parts);
  }
  if (type.scalar === 'bool') return `${value !== 0}`;
  if (type.scalar === 'u32') return `${value}u`;
  return type.scalar === 'f32' && !/[.e]/.test(`${value}`) ? `${value}.0` : `${value}`;
}

export function writeCall(name: string, args: readonly string[]): string {
  return `${name}(${args.join(', ')})`;
}

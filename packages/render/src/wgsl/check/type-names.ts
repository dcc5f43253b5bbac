// WGSL's own types, by name.
import { fail, failOutsideSubset } from '../fault.js';
import type { Scalar, Type } from '../program.js';
import type { ExpressionSyntax, Site } from '../syntax/tree.js';
import { samplerType } from './textures.js';
import { arrayType, matrixType, pointerType, requireStorable, scalarType, VOID, vectorType } from './types.js';

/** A template list, whose entries are read as whatever the type wants there. */
export interface TemplateReader {
  readonly entries: readonly ExpressionSyntax[];
  type(entry: ExpressionSyntax): Type;
  integer(entry: ExpressionSyntax): number;
  word(entry: ExpressionSyntax): string;
}

/** Undefined if WGSL has no type of this name. */
export function findPredeclaredType(site: Site, template: TemplateReader): Type | undefined {
  const { text } = site;
  const { entries } = template;
  const expectEntries = (count: number): void => {
    if (entries.length !== count) fail(site, `'${text}' takes ${count} template arguments, not ${entries.length}`);
  };
  const readScalar = (suffix: string | undefined, allowed: RegExp): Scalar => {
    expectEntries(suffix ? 0 : 1);
    const name = suffix ? `${suffix}32` : template.type(entries[0]).name;
    if (__DEV__ && !allowed.test(name)) fail(site, `'${text}' cannot be made of ${name}`);
    return name as Scalar;
  };

  if (/^(bool|[iuf]32|sampler(_comparison)?)$/.test(text)) {
    expectEntries(0);
    return text.startsWith('sampler') ? samplerType(text) : scalarType(text as Scalar);
  }
  const vector = /^vec([2-4])([iuf]?)$/.exec(text);
  if (vector) return vectorType(Number(vector[1]), readScalar(vector[2], /^(bool|[iuf]32)$/));
  const matrix = /^mat([2-4])x([2-4])(f?)$/.exec(text);
  if (matrix) return matrixType(Number(matrix[1]), Number(matrix[2]), readScalar(matrix[3], /^f32$/));
  const [isTexture, isDepth, dimension] = /^texture_(depth_(?!3))?(2d|2d_array|3d|cube)$/.exec(text) ?? [];
  if (isTexture) {
    const scalar = readScalar(isDepth && 'f', /^[iuf]32$/);
    const name = isDepth ? text : `${text}<${scalar}>`;
    return { ...VOID, kind: 'texture', name, dimension, texel: vectorType(isDepth ? 1 : 4, scalar) };
  }
  if (text === 'array' && entries.length === 1) {
    const element = template.type(entries[0]);
    if (element.name !== 'vec4<f32>') failOutsideSubset(site, 'an array without a size, other than array<vec4f>,');
    return { ...VOID, kind: 'table', name: 'array<vec4f>', count: Infinity, element };
  }
  if (text === 'array') {
    expectEntries(2);
    return arrayType(site, template.type(entries[0]), template.integer(entries[1]));
  }
  if (text === 'ptr') {
    if (__DEV__ && !/^(function|private)$/.test(entries[0]?.text)) failOutsideSubset(site, 'this kind of pointer');
    expectEntries(2);
    return pointerType(template.word(entries[0]), requireStorable(site, template.type(entries[1])));
  }
  return undefined;
}

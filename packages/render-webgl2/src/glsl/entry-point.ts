// Wraps an entry point in a `main` that connects it to GLSL's inputs and outputs.
import type { wgsl } from '@tickwork/render/internal';
import { DISCARD_FLAG, defineFunction } from './functions.js';
import { clipUniform, finishSizeFunctions, type GlslResources } from './resources.js';
import { glslName, type Stage } from './stage.js';
import { writeCall, writeDeclaration, writeType } from './types.js';

const HEADER = '#version 300 es\nprecision highp float;\nprecision highp int;';

/** Writes one stage, and adds what it reaches to `resources`. */
export function writeStage(entry: wgsl.ShaderFunction, resources: GlslResources): string {
  const stage: Stage = { resources, definitions: [HEADER], namesByKey: new Map(), setup: [], sizeFunctions: new Map() };
  const isVertex = entry.stage === 'vertex';
  const inputs = entry.parameters.map((parameter) => readInput(stage, parameter, isVertex));
  const call = writeCall(defineFunction(stage, entry), inputs);
  const hasResult = entry.result.type.kind !== 'void';
  const main = [
    ...stage.setup,
    hasResult ? `${writeDeclaration(stage, entry.result, 'result')} = ${call};` : `${call};`,
    stage.namesByKey.has(DISCARD_FLAG) ? `if (${DISCARD_FLAG}) discard;` : '',
    hasResult ? writeOutput(stage, entry.result, 'result', isVertex) : '',
  ];
  finishSizeFunctions(stage);
  return `${stage.definitions.join('\n')}\nvoid main() {\n${main.join('\n')}\n}\n`;
}

function readInput(stage: Stage, field: wgsl.Field, isVertex: boolean): string {
  const { type, builtin } = field;
  if (type.kind === 'struct') {
    const members = type.members.map((member) => readInput(stage, member, isVertex));
    return writeCall(writeType(stage, type), members);
  }
  if (!builtin) return declareLocation(stage, field, 'in', !isVertex);
  if (builtin === 'vertex_index') return 'uint(gl_VertexID)';
  if (builtin === 'front_facing') return 'gl_FrontFacing';
  const clip = clipUniform(stage);
  return `vec4(gl_FragCoord.x, ${clip}.w - ${clip}.x * gl_FragCoord.y, gl_FragCoord.zw)`;
}

function writeOutput(stage: Stage, field: wgsl.Field, value: string, isVertex: boolean): string {
  const { type, builtin } = field;
  if (type.kind === 'struct') {
    return type.members
      .map((member) => writeOutput(stage, member, `${value}.${glslName(member)}`, isVertex))
      .join('\n');
  }
  if (!builtin) return `${declareLocation(stage, field, 'out', isVertex)} = ${value};`;
  if (builtin === 'frag_depth') return `gl_FragDepth = ${value};`;
  if (field.isInvariant) stage.definitions.push('invariant gl_Position;');
  const clip = clipUniform(stage);
  return `gl_Position = ${value};
gl_Position.y *= ${clip}.x;
gl_Position.z = gl_Position.z * ${clip}.y + gl_Position.w * ${clip}.z;
gl_PointSize = 1.0;`;
}

/** GLSL ES matches what passes between the stages by name, and the rest by location. */
function declareLocation(stage: Stage, field: wgsl.Field, direction: 'in' | 'out', isBetweenStages: boolean): string {
  const { location, interpolation = 'smooth' } = field;
  const name = `${isBetweenStages ? 'varying' : direction}${location}`;
  const qualifier = isBetweenStages ? interpolation : `layout(location = ${location})`;
  stage.definitions.push(`${qualifier} ${direction} ${writeDeclaration(stage, field, name)};`);
  return name;
}

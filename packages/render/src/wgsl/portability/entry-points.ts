import { isFloat, isScalarOrVector, VOID } from '../check/types.js';
import { fail, failOutsideSubset } from '../fault.js';
import type { Field, Program, ShaderFunction } from '../program.js';

/** The type of each built-in value, by where it is allowed. */
const BUILTIN_VALUES: Readonly<Record<string, string | undefined>> = {
  'vertex input vertex_index': 'u32',
  'vertex output position': 'vec4<f32>',
  'fragment input position': 'vec4<f32>',
  'fragment input front_facing': 'bool',
  'fragment output frag_depth': 'f32',
};

/** An entry point's inputs or outputs, by `@location(n)` or `@builtin(name)`. */
type Ports = Map<string, Field>;

/** Checks each stage's inputs, outputs and resources, and that the two stages fit. */
export function checkEntryPoints({ vertex, fragment }: Program): void {
  const { fragmentOnly } = vertex;
  if (fragmentOnly) fail(fragmentOnly, `'${fragmentOnly.text}' is for fragment shaders, but vertexMain reaches it`);
  checkBindings(vertex);
  checkBindings(fragment);
  collectPorts(vertex.parameters, 'vertex input');
  collectPorts([fragment.result], 'fragment output');
  const outputs = collectPorts([vertex.result], 'vertex output');
  if (!outputs.has('@builtin(position)')) fail(vertex, 'vertexMain must return @builtin(position)');
  for (const [key, input] of collectPorts(fragment.parameters, 'fragment input')) {
    const output = outputs.get(key);
    if (!input.builtin && (output?.type.name !== input.type.name || output.interpolation !== input.interpolation)) {
      fail(input, `vertexMain returns no ${key} of the same type and interpolation`);
    }
  }
}

function collectPorts(fields: readonly Field[], role: string): Ports {
  const ports: Ports = new Map();
  const isPlain = ({ builtin, location }: Field): boolean => !builtin && location === undefined;
  const flattened = fields.flatMap((field) =>
    field.type.kind === 'struct' && isPlain(field) ? field.type.members : field,
  );
  for (const port of flattened) {
    const { type, builtin, name } = port;
    if (type === VOID) continue;
    if (isPlain(port)) fail(port, `'${name}' needs @location or @builtin`);
    const key = builtin ? `@builtin(${builtin})` : `@location(${port.location})`;
    if (ports.has(key)) fail(port, `${key} is given twice`);
    ports.set(key, port);
    const isAllowed = builtin
      ? type.name === (BUILTIN_VALUES[`${role} ${builtin}`] ?? failOutsideSubset(port, `${key} as a ${role}`))
      : isScalarOrVector(type) && type.scalar !== 'bool';
    if (!isAllowed) fail(port, `${key} cannot be ${type.name}`);
    const isBetweenStages = !builtin && (role === 'vertex output' || role === 'fragment input');
    if (isBetweenStages && !isFloat(type) && port.interpolation !== 'flat') {
      fail(port, `the integer '${name}' needs @interpolate(flat)`);
    }
  }
  return ports;
}

function checkBindings({ resources }: ShaderFunction): void {
  const names = new Map<string, string>();
  for (const resource of resources) {
    const key = JSON.stringify(resource.bindingPoint);
    if (names.has(key)) fail(resource, `'${resource.name}' has the same binding as '${names.get(key)}'`);
    names.set(key, resource.name);
  }
}

// The attributes and varyings of a material's own. They are private variables, so that no struct of the engine's depends
// on them, and a material without any has no trace of them.
import type { MaterialDefinition, VertexValues } from '@tickwork/scene';
import { ATTRIBUTE_NAMES } from '@tickwork/scene/internal';

/** The engine's varyings have the locations before it. */
const FIRST_OWN_VARYING = 11;

/** Pieces of WGSL. Each field and value ends in a comma. */
export type OwnValues = Record<
  'variables' | 'inputFields' | 'readInputs' | 'varyingFields' | 'varyingValues' | 'readVaryings',
  string
>;

/** The engine's attributes have fixed locations, and a primitive's own follow them. */
export function locationOf(name: string, names: readonly string[]): number {
  return [...new Set([...ATTRIBUTE_NAMES, ...names])].indexOf(name);
}

/** @param names The primitive's attributes. */
export function declareOwnValues(
  { attributes = {}, varyings = {} }: MaterialDefinition,
  names: readonly string[],
): OwnValues {
  const own = {
    variables: '',
    inputFields: '',
    readInputs: '',
    varyingFields: '',
    varyingValues: '',
    readVaryings: '',
  };
  const declare = (variable: string, values: VertexValues): void => {
    const fields = Object.entries(values).map((field) => field.join(':'));
    if (fields.length > 0)
      own.variables += `struct Own_${variable} { ${fields} } var<private> ${variable}: Own_${variable};`;
  };
  declare('attributes', attributes);
  declare('varyings', varyings);
  // For velocity a vertex is read and placed twice.
  if (Object.keys(varyings).length > 0) own.readInputs = 'varyings = Own_varyings();';
  for (const [name, type] of Object.entries(attributes)) {
    if (!names.includes(name)) continue;
    own.inputFields += `@location(${locationOf(name, names)}) own_${name}: ${type},`;
    own.readInputs += `attributes.${name} = input.own_${name};`;
    if (Object.hasOwn(varyings, name)) own.readInputs += `varyings.${name} = input.own_${name};`;
  }
  for (const [index, [name, type]] of Object.entries(varyings).entries()) {
    own.varyingFields += `@location(${FIRST_OWN_VARYING + index}) own_${name}: ${type},`;
    own.varyingValues += `varyings.${name},`;
    own.readVaryings += `varyings.${name} = input.own_${name};`;
  }
  return own;
}

import type { ViewFeature } from '../features/view-planner.js';
import { placeOf, type ShaderHookName } from './shader-hooks.js';

/** A piece of WGSL, under the name that errors in it are reported with. */
export interface ShaderSource {
  /** Such as a file name. */
  readonly name: string;
  /** Declarations in the supported subset of WGSL. */
  readonly code: string;
  /** What it takes the place of: one of the engine's hooks, or the source with which a plugin's material declares its own. */
  readonly hook?: ShaderHookName | ShaderSource;
}

/** Names, and their types in WGSL. */
export type VertexValues = Readonly<Record<string, 'f32' | 'vec2f' | 'vec3f' | 'vec4f'>>;

/**
 * A kind of material, as plain data: the renderer knows none by name. Make one for each kind, not for each material.
 * The shader declares `fn shade(fragment: Fragment, material: Material) -> vec4f`, which returns linear light and alpha.
 */
export interface MaterialDefinition {
  /** For messages and GPU debuggers. */
  readonly name: string;
  /** The fields of the shader's `Material` struct, with their defaults: an `f32`, or a vector of two to four numbers. */
  readonly parameters: Readonly<Record<string, number | readonly number[]>>;
  /**
   * The textures that it can have, and how their bytes are read. For `colorMap` the shader gets `hasColorMap`,
   * `uvOfColorMap(fragment)` and `sampleColorMap(fragment)`, which is white without a texture.
   */
  readonly maps: Readonly<Record<string, 'srgb' | 'linear'>>;
  /**
   * The maps whose alpha says where their colour is. While the material is blended or masked, they are filtered so that
   * invisible texels leave no rim and a mask keeps its cover with distance. Default: `colorMap`.
   */
  readonly cutoutMaps?: readonly string[];
  /**
   * The code, in any order. A source replaces an earlier one of the same name; one with the hook `displace` declares
   * `fn displace(model: Model, material: Material) -> Vertex`, which moves vertices in the mesh's own space.
   */
  readonly shader: readonly ShaderSource[];
  /** What an orthographic view that shows it blends in by default. That is sRGB only if none is `linear`, the default. */
  readonly blending?: 'linear' | 'srgb' | 'either';
  /** Attributes of your own. For `sway`, vertex code reads `attributes.sway`, which is zero in a primitive without it. */
  readonly attributes?: VertexValues;
  /**
   * Up to four values that vertex code assigns, as `varyings.height`, and fragment code reads there. One with the name of
   * an attribute starts as that.
   */
  readonly varyings?: VertexValues;
  /** Passes that a view runs when it sees such a material, as glass needs a picture of what is behind it. */
  readonly viewFeature?: ViewFeature;
}

/** Where a material's numbers lie in its rows of four. */
export interface MaterialLayout {
  readonly parameters: ReadonlyMap<string, { offset: number; size: number }>;
  /** The offset of each map's two rows, which take (u, v, 1) to its u and its v. */
  readonly maps: ReadonlyMap<string, number>;
  readonly defaults: Float64Array;
}

// Every material's first row starts with these.
export const ALPHA_CUTOFF_OFFSET = 0;
export const TONE_MAPPED_OFFSET = 1;

/** WebGL2 promises 15 vectors between the stages, and the engine may need the others. */
const MOST_VARYINGS = 4;

const layouts = /* @__PURE__ */ new WeakMap<MaterialDefinition, MaterialLayout>();

export function layoutOf(definition: MaterialDefinition): MaterialLayout {
  let layout = layouts.get(definition);
  if (layout === undefined) {
    definition.shader.forEach(placeOf);
    layout = createLayout(definition);
    layouts.set(definition, layout);
  }
  return layout;
}

/** Gives a definition a layout that has at least its parameters and maps, so a material can switch to it. */
export function shareLayout(definition: MaterialDefinition, layout: MaterialLayout): MaterialDefinition {
  layouts.set(definition, layout);
  return definition;
}

/** @param base Its rows come first, and stay as they are. */
export function createLayout(definition: Omit<MaterialDefinition, 'shader'>, base?: MaterialLayout): MaterialLayout {
  const varyings = Object.keys(definition.varyings ?? {});
  if (varyings.length > MOST_VARYINGS) {
    throw new RangeError(
      `Material "${definition.name}" has the varyings ${varyings}. Pack them into ${MOST_VARYINGS} vectors.`,
    );
  }
  const rows = base ? [] : [[0.5, 1]];
  for (let at = 0; base && at < base.defaults.length; at += 4) rows.push([...base.defaults.subarray(at, at + 4)]);
  const parameters = new Map(base?.parameters);
  for (const [name, value] of Object.entries(definition.parameters)) {
    const numbers = [value].flat();
    if (numbers.length < 1 || numbers.length > 4 || !numbers.every(Number.isFinite)) {
      throw new RangeError(`Material "${definition.name}": "${name}" defaults to [${numbers}]. Give 1 to 4 numbers.`);
    }
    // A shader fetches whole rows, so a value goes in the first one that has room.
    let row = rows.findIndex((filled) => filled.length + numbers.length <= 4);
    if (row < 0) row = rows.push([]) - 1;
    parameters.set(name, { offset: row * 4 + rows[row].length, size: numbers.length });
    rows[row].push(...numbers);
  }
  const maps = new Map(base?.maps);
  for (const name of Object.keys(definition.maps)) {
    maps.set(name, rows.length * 4);
    rows.push([1, 0, 0], [0, 1, 0]);
  }
  const defaults = new Float64Array(rows.length * 4);
  for (const [index, row] of rows.entries()) defaults.set(row, index * 4);
  return { parameters, maps, defaults };
}

import type { wgsl } from '@tickwork/render/internal';
import type { GlslResources } from './resources.js';

/** One stage's text. A thing is written when first needed, after what it needs, so nothing unreached appears. */
export interface Stage {
  readonly resources: GlslResources;
  readonly definitions: string[];
  readonly namesByKey: Map<string, string>;
  /** Gives globals their first values at the start of `main`: GLSL allows no helper call in their declarations. */
  readonly setup: string[];
  /** The textures whose size is asked for, each with the head of the function that tells it. */
  readonly sizeFunctions: Map<wgsl.Variable, string>;
}

/** Where a statement or expression is being written. */
export interface Context {
  readonly stage: Stage;
  /** The global behind each texture or sampler parameter. A function is written once for each set of them. */
  readonly handles: ReadonlyMap<wgsl.Variable, wgsl.Variable>;
  /** What runs before a `continue`. */
  readonly continuing?: string;
  /** Whether this is part of an index. */
  readonly isInIndex?: boolean;
  /** Whether a later operand of an enclosing expression calls a function. */
  readonly isBeforeCall?: boolean;
}

/**
 * Returns the name of what `key` identifies, and writes it if this is its first use.
 * @param hint Goes into a new name, to make drivers' messages readable.
 */
export function define(stage: Stage, key: string, hint: string, write: (name: string) => string): string {
  let name = stage.namesByKey.get(key);
  if (!name) {
    name = `g${stage.namesByKey.size}_${plainLetters(hint)}`;
    stage.namesByKey.set(key, name);
    stage.definitions.push(write(name));
  }
  return name;
}

/** As {@link define}, for a thing whose name is already settled. */
export function defineNamed(stage: Stage, name: string, write: () => string): string {
  define(stage, name, '', write);
  return name;
}

/** The offset makes a name unique, the same in both stages, and unlike all that GLSL reserves. */
export function glslName({ at, name }: { at: number; name: string }): string {
  return `w${at}_${plainLetters(name)}`;
}

function plainLetters(name: string): string {
  return name.replace(/[^a-z\d]/gi, '').slice(0, 40);
}

import type { AnimationPlayer, AnimationSet } from '@tickwork/animation';
import { describe, TickworkError } from '@tickwork/core';
import { defineSchema, property, requireAlive, SceneNode, type SceneNodeOptions, type Schema } from '@tickwork/scene';
import { quote } from './asset-error.js';

/** The root of what {@link Model.instantiate} makes. For a model with an animation, a skin or a morph target, it is an `AnimatedNode`. */
export interface ModelInstance extends SceneNode {
  /** Plays the model's clips on this instance alone. Throws `NOT_ANIMATED` unless it is an `AnimatedNode`. */
  readonly animation: AnimationPlayer;
  /** The model's clips, as a set that all its instances share. Throws like {@link animation}. */
  readonly clips: AnimationSet;
  /** The names of the model's material variants. */
  readonly variants: readonly string[];
  /** The variant that this instance shows, or null for the default materials. Setting it swaps the meshes' materials. */
  variant: string | null;
}

/** Makes the instances of one model. */
export interface InstanceMaker {
  createRoot(): ModelInstance;
  /** Gives the root clones of `originals` as its children. */
  fill(root: ModelInstance, originals: readonly SceneNode[]): void;
}

export const $showVariant: unique symbol = /* @__PURE__ */ Symbol('showVariant');

/** A mesh whose material depends on the variant. It goes by shape, so that a plain model carries no such class. */
export interface VariantNode {
  /** @internal Does nothing unless `variants` is the very list of its own model, as it is not for a model that was attached. */
  [$showVariant](variants: readonly string[], name: string | null): void;
}

type Variants = Pick<ModelInstance, 'variants' | 'variant'>;

/** The subclass of a root that adds variants. */
export function withVariants<Root extends SceneNode, Options extends SceneNodeOptions>(
  Base: new (options?: Options) => Root,
): new (
  options?: Options,
) => Root & Variants {
  class ModelInstance extends (Base as new (options?: Options) => SceneNode) implements Variants {
    static readonly schema: Schema = defineSchema(this, 'ModelInstance', { variant: property.string(null) });

    variants: readonly string[] = [];
    #variant: string | null = null;

    get variant(): string | null {
      return this.#variant;
    }
    set variant(name: string | null) {
      requireAlive('instance.variant', this);
      const { variants } = this;
      if (name !== null && !variants.includes(name)) {
        const choices = ['null', ...variants.map(quote)].join(' or ');
        const problem = `${describe(this)} has no variant ${quote(name)}`;
        throw new TickworkError('UNKNOWN_VARIANT', `instance.variant: ${problem}. Pass ${choices}.`);
      }
      this.#variant = name;
      this.traverse((node) => (node as Partial<VariantNode>)[$showVariant]?.(variants, name));
    }

    protected override createCopy(): SceneNode {
      return Object.assign(super.createCopy(), { variants: this.variants });
    }
  }
  return ModelInstance as unknown as new (
    options?: Options,
  ) => Root & Variants;
}

/** The root of a model for which the animation package was not loaded. */
class StillNode extends SceneNode {
  get animation(): AnimationPlayer {
    return this.#refuse('animation');
  }

  get clips(): AnimationSet {
    return this.#refuse('clips');
  }

  #refuse(member: string): never {
    throw new TickworkError(
      'NOT_ANIMATED',
      `instance.${member}: the model of ${describe(this)} has no animation, skin or morph target. Check model.clips first, or use new AnimationPlayer(instance, { clips }).`,
    );
  }
}

const StillInstance = /* @__PURE__ */ withVariants(StillNode);

export const STILL_INSTANCE_MAKER: InstanceMaker = {
  createRoot: () => new StillInstance(),
  fill(root, originals): void {
    for (const original of originals) root.add(original.clone());
  },
};

import type { SceneNode } from './scene-node.js';

/** The descendants that copies' constructors have made. Each stands for its like in the original, which would else be doubled. */
export class BuiltCopies {
  readonly spare: Set<SceneNode> = new Set();
  readonly #byOriginal = new Map<unknown, SceneNode>();

  /** A field that holds a child says which it is, whatever it is called now. */
  note(original: SceneNode, copy: SceneNode): void {
    for (const node of copy.findAll((each) => each !== copy)) this.spare.add(node);
    for (const [name, node] of Object.entries(copy)) {
      if (this.spare.has(node)) this.#byOriginal.set(Reflect.get(original, name), node);
    }
  }

  take(original: SceneNode, parent: SceneNode | undefined): SceneNode | undefined {
    const fits = (node?: SceneNode): boolean => node?.constructor === original.constructor && this.spare.has(node);
    const named = this.#byOriginal.get(original);
    let twin = fits(named) ? named : undefined;
    for (let child = parent?.firstChild; child && !twin; child = child.nextSibling) {
      if (fits(child) && child.name === original.name) twin = child;
    }
    this.spare.delete(twin as SceneNode);
    return twin;
  }
}

import type { SceneNode } from '@tickwork/scene';
import { type Contents, readContents } from './contents.js';
import type { Place } from './placement.js';
import type { PartCapture, StatePart } from './state-part.js';

/** One part at one moment. */
export interface PartImage {
  readonly name: string;
  readonly part: StatePart;
  readonly saved: unknown;
  /** If the part has one, it stands in for `saved`. */
  readonly capture?: PartCapture;
}

/** A simulation's state in memory. It refers to the live objects, and says what each held. */
export class Image {
  readonly parts: PartImage[] = [];
  /** Objects that get their contents back in place. */
  readonly kept: Contents[] = [];
  /** Data that only parts' `save` gave, of which each restore makes a new copy. */
  readonly copied: Map<object, Contents> = new Map();
  /** Objects that are state without a part's mentioning them: what was defined, and the pools of nodes. */
  readonly extras: object[] = [];
  /** What a snapshot keeps alive beside its nodes and resources. */
  readonly held: object[] = [];
  /** What properties refer to and no snapshot looks into, such as a font. It is kept alive too. */
  readonly assets: object[] = [];
  readonly places: Place[] = [];
  /** Ten numbers for each place. */
  transforms: Float64Array = new Float64Array(0);
  /** The count of arrivals in scenes so far. */
  arrivals = 0;
  /** Names a class in it whose private fields it lacks. */
  unsaved: string | null = null;

  #byTarget: Map<object, Contents> | null = null;
  #byNode: Map<SceneNode, number> | null = null;

  /** What an object held, if the image has it. */
  find(target: object): Contents | undefined {
    this.#byTarget ??= new Map(this.kept.map((contents) => [contents.target, contents]));
    return this.#byTarget.get(target) ?? this.copied.get(target);
  }

  /** Like {@link find}, but reads data that the image lacks: it is constant, or was just made by a capture's `save`. */
  contentsOf(target: object): Contents {
    return this.find(target) ?? readContents(target);
  }

  /** A node's index among the places, or -1. */
  indexOf(node: SceneNode): number {
    this.#byNode ??= new Map(this.places.map((place, index) => [place.node, index]));
    return this.#byNode.get(node) ?? -1;
  }

  placeOf(node: SceneNode): Place | undefined {
    return this.places[this.indexOf(node)];
  }
}

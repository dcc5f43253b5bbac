// What the state was when set-up ended, which every process builds alike. Its objects are known by the way to them from
// a part. Its nodes may be made in another order, or be joined by others, so a file lists what tells them apart.
import { Scene, type SceneNode, stableIdOf } from '@tickwork/scene';
import { Checksum } from '../data/checksum.js';
import { type Contents, isObject } from '../state/contents.js';
import type { Image } from '../state/image.js';
import { TRANSFORM_LENGTH } from '../state/placement.js';
import { ObjectPart } from '../state/state-part.js';
import { type Item, listImage, pathTo } from './listing.js';
import { type Membership, memberOf } from './members.js';
import type { SetUpMatch, SetUpNode, SnapshotData } from './save.js';
import { WeakImage } from './weak-image.js';

/** The key under which a node's body is found. */
const BODY_KEY = '#body';

export class SetUp {
  readonly image: Image;
  readonly nodes: readonly SceneNode[];
  /** As they were then. */
  readonly names: ReadonlyMap<SceneNode, string>;
  readonly #numbers = new Map<SceneNode, number>();
  readonly #roles = new Map<SceneNode, string>();
  readonly #bodies = new Map<object, object>();
  readonly #memberships = new WeakMap<object, Membership>();
  /** A save may want an enemy back that has died since, so the game's own objects are kept alive. */
  readonly #gameObjects = new Set<object>();

  /** @param draws Stands for the random numbers that set-up drew; 0 for none. */
  constructor(
    image: Image,
    readonly draws: number,
  ) {
    this.image = new WeakImage(image);
    this.nodes = image.places.map(({ node }) => node);
    this.names = new Map(this.nodes.map((node) => [node, node.name]));
    for (const { part } of image.parts) if (part instanceof ObjectPart) this.#gameObjects.add(part.target);
    for (const item of listImage(image).items.values()) {
      const { target, kind, owner } = item;
      if (kind === 'node' || this.#gameObjects.has((owner as Item | null)?.target as object))
        this.#gameObjects.add(target);
      if (kind === 'node') this.#noteNode(item);
      else if (!item.isCopied) this.#noteMember(item);
    }
  }

  #noteNode({ target, owner, key }: Item): void {
    const node = target as SceneNode;
    if (!this.names.has(node) || node instanceof Scene) return;
    this.#numbers.set(node, this.#numbers.size);
    if (typeof owner === 'string') this.#roles.set(node, owner);
    else if (owner?.kind === 'object' && typeof owner.owner === 'string')
      this.#roles.set(node, `${owner.owner}.${key}`);
  }

  #noteMember(item: Item): void {
    const { target, kind } = item;
    const node = kind === 'opaque' ? (target as { node?: SceneNode }).node : undefined;
    const isBody = node !== undefined && this.names.has(node) && !this.#bodies.has(node);
    if (isBody) this.#bodies.set(node, target);
    const [owner, path] = pathTo(item, ({ isCopied }) => !isCopied);
    if (isBody) this.#memberships.set(target, { owner: node, path: [BODY_KEY] });
    else if (owner !== null && isObject(target)) {
      this.#memberships.set(target, { owner: typeof owner === 'string' ? owner : owner.target, path });
    }
  }

  numberOf(node: SceneNode): number | undefined {
    return this.#numbers.get(node);
  }

  /** What held an object that is no node. */
  membershipOf(target: object): Membership | undefined {
    return this.#memberships.get(target);
  }

  rootOf(part: string): unknown {
    return this.image.parts.find(({ name }) => name === part)?.saved;
  }

  /** What an object held under a key then, or else what `otherwise` says that it holds. */
  memberOf(owner: object, key: string, otherwise: (owner: object) => Contents | undefined): object | undefined {
    if (key === BODY_KEY) return this.#bodies.get(owner);
    const contents = this.image.find(owner) ?? otherwise(owner);
    return contents && memberOf(contents, key);
  }

  describe(): SnapshotData['setUp'] {
    const marks = this.#marks();
    const nodes = [...this.#numbers.keys()].map(
      (node): SetUpNode => ({
        name: this.names.get(node) as string,
        id: stableIdOf(node) ?? undefined,
        role: this.#roles.get(node),
        mark: marks.get(node) as number,
      }),
    );
    return { draws: this.draws, nodes };
  }

  /** Pairs a file's nodes with these. Where that would be a guess, a node stays unpaired. */
  match(theirs: SnapshotData['setUp']): SetUpMatch {
    const [roster, numbers] = [[...this.#numbers.keys()], this.#numbers];
    const ours = this.describe().nodes;
    const partners = new Map<number, number>();
    const known = new Set<number>();
    const pair = (their: number, our: number): void => {
      partners.set(their, our);
      known.add(our);
    };
    /** Groups both sides' unpaired nodes by a key. */
    const groupBy = (keyOf: (node: SetUpNode) => string | undefined): [number[], number[]][] => {
      const groups = new Map<string, [number[], number[]]>();
      [theirs.nodes, ours].forEach((nodes, side) => {
        nodes.forEach((node, index) => {
          const key = (side === 0 ? partners : known).has(index) ? undefined : keyOf(node);
          if (key === undefined) return;
          if (!groups.has(key)) groups.set(key, [[], []]);
          groups.get(key)?.[side].push(index);
        });
      });
      return [...groups.values()];
    };
    const pairAlike = (groups: [number[], number[]][], most: number): void => {
      for (const [their, our] of groups) {
        if (their.length === our.length && our.length <= most)
          for (const [at, index] of their.entries()) pair(index, our[at]);
      }
    };
    pairAlike(
      groupBy(({ id }) => id),
      1,
    );
    // Two nodes with different ids are different, whatever else they share.
    const ids = [new Set(theirs.nodes.map(({ id }) => id)), new Set(ours.map(({ id }) => id))];
    const haveIds = ids.every((side) => side.size > Number(side.has(undefined)));
    const nameOf = ({ name, id }: SetUpNode): string => (haveIds && id !== undefined ? `#${id}` : `"${name}`);
    pairAlike(
      groupBy((node) => (node.name === '' ? undefined : nameOf(node))),
      1,
    );
    pairAlike(
      groupBy((node) => node.role && `${node.role} ${nameOf(node)}`),
      1,
    );

    const namesakes = groupBy(nameOf);
    // After other random numbers, places say nothing: a shuffle gives the same ones to other nodes.
    if (theirs.draws !== this.draws) pairAlike(namesakes, Infinity);
    pairAlike(
      groupBy((node) => `${node.mark} ${nameOf(node)}`),
      Infinity,
    );
    for (const [their, our] of namesakes) {
      // Those that have moved go by their order, if the rest show that to be the same.
      const isInOrder =
        their.length === our.length && their.every((index, at) => (partners.get(index) ?? our[at]) === our[at]);
      if (isInOrder) pairAlike([[their, our]], Infinity);
      // What is left here may be what is left there, so it does not count as new.
      else if (their.some((index) => !partners.has(index))) for (const index of our) known.add(index);
    }
    return {
      find: (index) => roster[partners.get(index) ?? -1] ?? null,
      knows: (node) => known.has(numbers.get(node) ?? -1),
    };
  }

  #marks(): Map<SceneNode | null, number> {
    const { image } = this;
    const marks = new Map<SceneNode | null, number>([[null, 0]]);
    const checksum = new Checksum();
    for (const first of this.nodes) {
      const chain: SceneNode[] = [];
      for (let node: SceneNode | null = first; node && !marks.has(node); node = image.placeOf(node)?.parent ?? null)
        chain.push(node);
      for (const node of chain.reverse()) {
        const at = image.indexOf(node) * TRANSFORM_LENGTH;
        checksum.reset();
        checksum.add([
          marks.get(image.placeOf(node)?.parent ?? null),
          this.names.get(node),
          image.transforms.subarray(at, at + 3),
        ]);
        marks.set(node, checksum.value);
      }
    }
    return marks;
  }
}

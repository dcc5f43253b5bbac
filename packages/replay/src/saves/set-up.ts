// What the state was when set-up ended, which every process builds alike. A level swap marks a new start in the middle of
// a game, which no other process has. So what outlasts a level keeps the ids that it was first given.
import { nodeState, Scene, type SceneNode, stableIdOf } from '@tickwork/scene';
import { Checksum } from '../data/checksum.js';
import { type Contents, hasFields } from '../state/contents.js';
import type { Image } from '../state/image.js';
import { type Place, TRANSFORM_LENGTH } from '../state/placement.js';
import { ObjectPart } from '../state/state-part.js';
import { Holdings } from './holdings.js';
import { type Item, listImage } from './listing.js';
import { FIRST_KEY, type Membership, nodeOfBody } from './members.js';
import { type PairingOptions, pairNodes } from './roster.js';
import type { SetUpMatch, SetUpNode, SnapshotData } from './save.js';
import { WeakImage } from './weak-image.js';

interface Entry extends Omit<SetUpNode, 'id' | 'parent'> {
  readonly parent: SceneNode | null;
  /** Whether every process has it from the game's own set-up, so that its removal must be told too. */
  readonly isFirst: boolean;
  /** Whether it began in the scene. Another process need not hear that any other has been freed. */
  readonly wasInScene: boolean;
}

/** What a set-up takes over from the one before a level swap. */
export interface Legacy {
  readonly entries: ReadonlyMap<SceneNode, Entry>;
  readonly first: Holdings;
  /** All that was state before the swap. */
  readonly played: WeakSet<object>;
  /** Whether play made a node, in a way that a file can repeat. */
  isRemade(node: SceneNode): boolean;
}

const LONGEST_ROLE = 8;

export class SetUp {
  readonly image: WeakImage;
  readonly nodes: readonly SceneNode[];
  /** As they were then. */
  readonly names: ReadonlyMap<SceneNode, string>;
  readonly latest: Holdings;
  /** Those from before any level swap. */
  readonly first: Holdings;
  readonly #played: WeakSet<object> | undefined;
  readonly #entries: Map<SceneNode, Entry>;
  readonly #numbers: ReadonlyMap<SceneNode, number>;
  /** Nodes that waited outside the scene with a body and no pool, as those of a preloaded level do. */
  readonly #waiting = new Set<SceneNode | null>();

  /** @param luck Stands for the state from which set-up drew random numbers; 0 if it drew none. */
  constructor(image: Image, luck: number, legacy?: Legacy) {
    const { items } = listImage(image);
    this.image = new WeakImage(image);
    this.latest = Holdings.of(image, this.image, items.values());
    this.first =
      legacy?.first.outlast(
        new Set(image.parts.map(({ part }) => part)),
        (node) => node.inScene || legacy.entries.has(node),
      ) ?? this.latest;
    this.#played = legacy?.played;
    this.#entries = new Map(legacy?.entries);
    const [roles, marks] = [findRoles(image, items.values()), markPlaces(image)];
    for (const { target, kind } of items.values()) {
      const node = target as SceneNode;
      const place = kind === 'node' ? image.placeOf(node) : undefined;
      if (!place || node instanceof Scene || this.#entries.has(node) || legacy?.isRemade(node)) continue;
      // A snapshot may still hold an earlier level.
      if (legacy && place.isWeak && !node.inScene && nodeState.arrivalOf(node) > 0) continue;
      const { name, parent } = node;
      const entry = {
        name,
        parent,
        role: roles.get(node),
        luck: luck || undefined,
        isFirst: !legacy,
        wasInScene: node.inScene,
      };
      this.#entries.set(node, { ...entry, ...(marks.get(node) as Marks) });
      if (parent === null && place.isWeak && !place.pool) this.#waiting.add(node);
    }
    this.#numbers = new Map([...this.#entries.keys()].map((node, index) => [node, index]));
    this.nodes = [...new Set([...image.places.map(({ node }) => node), ...this.#entries.keys()])];
    this.names = new Map(this.nodes.map((node) => [node, node.name]));
  }

  /** Comes just before a level swap. Returns a function that gives, afterwards, the entries of what has outlasted it. */
  prepareSwap(): () => Legacy['entries'] {
    const present = [...this.#entries.keys()].filter((node) => node.inScene);
    return () => {
      const ended = new Set([...this.#waiting, ...present.filter((node) => !node.inScene)]);
      const hasEnded = (first: SceneNode): boolean => {
        for (let node: SceneNode | null | undefined = first; node; node = this.#entries.get(node)?.parent)
          if (ended.has(node)) return true;
        return false;
      };
      const lasting = new Map(
        [...this.#entries].filter(
          ([node, { isFirst, wasInScene }]) =>
            node.inScene || (isFirst && (wasInScene || !node.disposed) && !hasEnded(node)),
        ),
      );
      for (const [node, entry] of lasting)
        if (!lasting.has(entry.parent as SceneNode)) lasting.set(node, { ...entry, parent: null });
      return lasting;
    };
  }

  numberOf(node: SceneNode): number | undefined {
    return this.#numbers.get(node);
  }

  /** Whether a node was first numbered at a level swap. In another process it may still be scenery. */
  isLate(node: SceneNode): boolean {
    return this.#entries.get(node)?.isFirst === false;
  }

  /** What held an object that is no node: at the first start, and at the latest. */
  membershipsOf(target: object): Membership[] {
    const first = this.first === this.latest ? [] : this.first.membershipsOf(target);
    return [
      ...first.map(({ owner, path }) => ({ owner, path: [FIRST_KEY, ...path] })),
      ...this.latest.membershipsOf(target),
    ];
  }

  /** What an object held when a start was first marked with it. */
  birthOf(target: object): Contents | undefined {
    return this.first.image.find(target) ?? this.image.find(target);
  }

  /** Like {@link birthOf}, but what play has made of an object is no default for a file's. */
  defaultsOf(target: object): Contents | undefined {
    return this.#played?.has(target) ? this.first.image.find(target) : this.birthOf(target);
  }

  describe(): SnapshotData['setUp'] {
    const nodes = [...this.#entries].map(
      ([node, { isFirst, wasInScene, parent, ...entry }]): SetUpNode => ({
        ...entry,
        id: stableIdOf(node) ?? undefined,
        parent: this.#numbers.get(parent as SceneNode),
      }),
    );
    return { nodes, isLater: this.first !== this.latest || undefined };
  }

  match(theirs: SnapshotData['setUp'], options: PairingOptions): SetUpMatch {
    const [roster, numbers] = [[...this.#numbers.keys()], this.#numbers];
    const { partners, known } = pairNodes(theirs.nodes, this.describe().nodes, options);
    return {
      find: (index) => roster[partners.get(index) ?? -1] ?? null,
      knows: (node) => !numbers.has(node) || known.has(numbers.get(node) as number),
    };
  }
}

/** The fields that lead from a part to a node or its body. A place in a list is none, since lists change their order. */
function findRoles(image: Image, items: Iterable<Item>): Map<SceneNode, string> {
  const objectParts = new Set(image.parts.filter(({ part }) => part instanceof ObjectPart).map(({ name }) => name));
  const roles = new Map<SceneNode, string>();
  for (const item of items) {
    const node = item.kind === 'node' ? (item.target as SceneNode) : nodeOfBody(item);
    if (!node || roles.has(node)) continue;
    const path: string[] = [];
    let { owner, key } = item;
    for (; typeof owner === 'object' && owner !== null && path.length < LONGEST_ROLE; { owner, key } = owner) {
      if (owner.kind === 'node' || !(hasFields(owner.kind) || key.startsWith('='))) break;
      path.unshift(key);
    }
    if (typeof owner === 'string' && (path.length < 2 || objectParts.has(owner)))
      roles.set(node, [owner, ...path].join('.'));
  }
  return roles;
}

type Marks = Required<Pick<SetUpNode, 'mark' | 'place'>>;

function markPlaces(image: Image): Map<SceneNode | null, Marks> {
  const marks = new Map<SceneNode | null, Marks>([[null, { mark: 0, place: 0 }]]);
  const checksum = new Checksum();
  const hash = (value: unknown): number => {
    checksum.reset();
    checksum.add(value);
    return checksum.value;
  };
  for (const first of image.places) {
    const chain: Place[] = [];
    for (let at: Place | undefined = first; at && !marks.has(at.node); at = image.placeOf(at.parent as SceneNode))
      chain.push(at);
    for (const { node, parent } of chain.reverse()) {
      const at = image.indexOf(node) * TRANSFORM_LENGTH;
      const position = image.transforms.subarray(at, at + 3);
      marks.set(node, { mark: hash([marks.get(parent)?.mark, node.name, position]), place: hash(position) });
    }
  }
  return marks;
}

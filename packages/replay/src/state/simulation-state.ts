import { DestroyScope, log, TickworkError, type TimeState } from '@tickwork/core';
import { hold, referenceCount, release, retain } from '@tickwork/lifetime';
import { type PoseStore, Scene, SceneNode } from '@tickwork/scene';
import { describe, register, requireFunction } from '../checks.js';
import { byName, Checksum, combineHashes } from '../data/checksum.js';
import { createUnpacker, type Json, Packer } from '../data/packing.js';
import { Directory, labelOf } from './directory.js';
import { type PlacedNode, type Placement, placeNodes, TRANSFORM_LENGTH } from './placement.js';
import { Snapshot, type SnapshotData } from './snapshot.js';
import type { StatePart } from './state-part.js';

const isNode = (target: unknown): target is SceneNode => target instanceof SceneNode;

/** The registered parts of a simulation: their checksums, and taking and restoring snapshots of them. */
export class SimulationState {
  readonly parts: Map<string, StatePart> = new Map();
  readonly directory: Directory = new Directory();
  poses: PoseStore | null = null;

  /** Holds the live snapshots, and nodes that nothing else counts. */
  readonly #scope = new DestroyScope();
  readonly #checksum = new Checksum();
  #lastBystanders: WeakRef<ReadonlySet<SceneNode>> | null = null;

  add(call: string, name: string, part: StatePart): () => void {
    requireFunction(call, "the part's save", part?.save);
    requireFunction(call, "the part's load", part.load);
    return register(call, this.parts, name, part);
  }

  /** Never 0, which in a recording stands for a part that was not there. */
  hashPart(part: StatePart): number {
    if (part.isEmpty) return 0;
    this.#checksum.reset();
    if (part.hash) part.hash(this.#checksum);
    else this.#checksum.add(part.save());
    return this.#checksum.value || 1;
  }

  checksum(): string {
    return combineHashes([...this.parts].map(([name, part]) => [name, this.hashPart(part)]));
  }

  markStart(call: string): void {
    const references = [...this.#collect(call, []).packer.references];
    const those = (areRequired: boolean): object[] =>
      references.filter(([, { isRequired }]) => isRequired === areRequired).map(([target]) => target);
    this.directory.markStart(those(true), those(false));
  }

  capture(call: string, time: TimeState): Snapshot {
    if (this.directory.startSignature === null) this.markStart(call);
    const checksum = this.checksum();
    const { packer, parts } = this.#collect(call, this.directory.startNodes());
    const objects = [...packer.references.keys()];
    const { locators, spawns } = this.directory.locate(objects, packer);
    const { placements, transforms } = measureNodes(packer);
    const data: SnapshotData = {
      step: time.simulationStep,
      fixedTimeStep: time.fixedDeltaTime,
      checksum,
      startSignature: this.directory.startSignature as number,
      parts,
      spawns,
      references: [...packer.references].map(([target, { index, isRequired }]) => {
        const isDead = isNode(target) && target.disposed;
        const [locator, placement] = isDead
          ? [{ isDisposed: true as const }]
          : [locators[index], placements.get(target)];
        return { label: labelOf(target), isRequired: isRequired && !isDead, locator, placement };
      }),
      transforms: packer.arrays.push(transforms) - 1,
    };

    const held: SceneNode[] = [];
    data.references.forEach(({ isRequired, placement }, index) => {
      const node = objects[index] as SceneNode;
      if (placement?.isUnheld) hold(this.#scope, node);
      else if (placement && isRequired && !(node instanceof Scene)) held.push(retain(node));
    });
    const snapshot: Snapshot = new Snapshot(data, packer.arrays, {
      owner: this,
      objects,
      bystanders: this.#findBystanders(packer),
      release: () => {
        this.#scope.untrack(snapshot);
        for (const node of held) release(node);
      },
    });
    return this.#scope.track(snapshot);
  }

  /**
   * Checks that a snapshot suits this simulation, and returns a function that restores it.
   * @param mayMatchByOrder Accept objects that cannot be found, if the state now refers to a like list of them.
   */
  prepareRestore(call: string, snapshot: Snapshot, time: TimeState, mayMatchByOrder: boolean): () => void {
    const { data } = snapshot;
    this.#requireSameParts(call, data, time);
    if (this.directory.startSignature === null) this.markStart(call);
    const originals = snapshot.originals?.owner === this ? snapshot.originals : null;
    let found: (object | null)[];
    try {
      found = this.directory.findExisting(call, data, originals?.objects ?? null);
    } catch (error) {
      if (!mayMatchByOrder || originals) throw error;
      found = [...this.#collect(call, this.directory.startNodes()).packer.references.keys()];
      const isAlike = (target: object | null, index: number): boolean =>
        labelOf(target as object) === data.references[index].label;
      if (found.length !== data.references.length || !found.every(isAlike)) throw error;
    }
    const nodes = found.filter((target, index) => isNode(target) && data.references[index].isRequired);
    if (new Set(nodes).size < nodes.length) {
      throw new TickworkError(
        'DAMAGED_FILE',
        `${call}: /references in the file lists one node twice. Get an intact copy.`,
      );
    }
    return () => this.#restore(call, snapshot, found, originals?.bystanders ?? this.directory.scenery, time);
  }

  destroy(): void {
    this.#scope.destroy();
  }

  #restore(
    call: string,
    { data, arrays, originals }: Snapshot,
    found: (object | null)[],
    bystanders: { has(node: SceneNode): boolean },
    time: TimeState,
  ): void {
    this.directory.spawnMissing(call, data, arrays, found);
    // Half a restore is worse than either state, so it runs to its end whatever a listener or a part throws.
    const failures: unknown[] = [];
    const attempt = (work: () => void): void => {
      try {
        work();
      } catch (error) {
        if (failures.push(error) > 1) log.error(`${call}: another error in the same restore.`, error);
      }
    };
    const placed: PlacedNode[] = data.references.flatMap(({ placement }, index) => {
      const node = found[index];
      if (!placement || !isNode(node)) return [];
      if (placement.isUnheld && referenceCount(node) === Number(node.parent !== null)) hold(this.#scope, node);
      return [{ node, placement, parent: placement.parent === null ? null : (found[placement.parent] as SceneNode) }];
    });
    for (const { name } of data.parts) attempt(() => this.parts.get(name)?.unload?.());
    placeNodes(placed, arrays[data.transforms] as Float64Array, attempt);
    attempt(() => {
      const wanted = new Set(found);
      const isNewer = (node: SceneNode): boolean => node.inScene && !wanted.has(node) && !bystanders.has(node);
      const current = [...this.#collect(call, this.directory.startNodes()).packer.references.keys()];
      // Only the tops, so that what was spawned stays in one piece.
      const tops = current
        .filter(isNode)
        .filter((node) => isNewer(node) && node.parent && !(node.parent.parent && isNewer(node.parent)));
      for (const node of tops) attempt(() => node.removeFromParent());
    });

    time.simulationStep = data.step;
    time.simulationTime = data.step * time.fixedDeltaTime;
    const unpack = createUnpacker(arrays, found);
    // Physics goes first, so that the game's own parts may ask it for bodies.
    const savedParts = new Map(data.parts.map(({ name, saved }) => [name, saved]));
    const inOrder = [...this.parts].sort(
      ([one], [another]) => Number(another === 'physics') - Number(one === 'physics'),
    );
    for (const [name, part] of inOrder)
      if (savedParts.has(name))
        attempt(() => loadPart(call, name, part, unpack(savedParts.get(name) as Json), !originals));
    for (const { node } of placed) this.poses?.teleport(node);
    if (failures.length > 0) throw failures[0];
  }

  #requireSameParts(call: string, data: SnapshotData, time: TimeState): void {
    const mismatch = (problem: string): TickworkError => new TickworkError('SNAPSHOT_MISMATCH', `${call}: ${problem}`);
    if (data.fixedTimeStep !== time.fixedDeltaTime) {
      throw mismatch(`it has steps of ${data.fixedTimeStep} s, not ${time.fixedDeltaTime} s. Set that fixedTimeStep.`);
    }
    for (const { name, version } of data.parts) {
      const part = this.parts.get(name);
      if (!part) throw mismatch(`it has the state "${name}", which is not registered here. Register it first.`);
      if (version === (part.version ?? null)) continue;
      throw new TickworkError(
        'VERSION_MISMATCH',
        `${call}: its "${name}" was saved by ${describe(version)}, and this is ${describe(part.version ?? null)}. ` +
          "Use that version. A recording's inputs can still be read and played alone.",
      );
    }
    const extra = [...this.parts.keys()].find(
      (name) => name !== 'services' && !data.parts.some((part) => part.name === name),
    );
    if (extra) throw mismatch(`it lacks the state "${extra}", which is registered here. Remove that first.`);
  }

  /** Saves every part. The references are then all that they mention, `extraNodes`, and the ancestors of those. */
  #collect(call: string, extraNodes: SceneNode[]): { packer: Packer; parts: SnapshotData['parts'] } {
    const packer = new Packer(call, true);
    // By name, so that the order of registering makes no difference.
    const parts = [...this.parts].sort(byName).map(([name, part]) => {
      const saved = packer.pack(part.save());
      return { name, version: part.version ?? null, saved };
    });
    for (const node of extraNodes) packer.refer(node, true);
    // Each ancestor is passed at most twice, so a deep hierarchy costs no more than a wide one.
    const passed = [new Set<SceneNode>(), new Set<SceneNode>()];
    for (const [target, { isRequired }] of [...packer.references]) {
      if (!isNode(target)) continue;
      const seen = passed[Number(isRequired)];
      for (let ancestor = target.parent; ancestor !== null && !seen.has(ancestor); ancestor = ancestor.parent) {
        seen.add(ancestor);
        packer.refer(ancestor, isRequired);
      }
    }
    return { packer, parts };
  }

  /** Scenery seldom changes, so snapshots share one set of it while they can. */
  #findBystanders(packer: Packer): ReadonlySet<SceneNode> {
    const scenes = [...packer.references.keys(), this.directory.scene].filter((target) => target instanceof Scene);
    const nodes = [...new Set(scenes)].flatMap((scene) => scene.findAll((node) => !packer.references.has(node)));
    const last = this.#lastBystanders?.deref();
    const bystanders = last?.size === nodes.length && nodes.every((node) => last.has(node)) ? last : new Set(nodes);
    this.#lastBystanders = new WeakRef(bystanders);
    return bystanders;
  }
}

/** A part trusts what it saved, so one that trips over what a file gave it is reported as that file's fault. */
function loadPart(call: string, name: string, part: StatePart, saved: unknown, isFromFile: boolean): void {
  try {
    part.load(saved, { isNew: () => false });
  } catch (cause) {
    if (!isFromFile) throw cause;
    const reason = cause instanceof Error ? cause.message : String(cause);
    throw new TickworkError('DAMAGED_FILE', `${call}: the state "${name}" in the file cannot be loaded: ${reason}`, {
      cause,
    });
  }
}

function measureNodes({ references }: Packer): {
  placements: Map<object, Placement>;
  transforms: Float64Array<ArrayBuffer>;
} {
  const nodes = [...references.keys()].filter(isNode).filter((node) => !node.disposed);
  const transforms = new Float64Array(nodes.length * TRANSFORM_LENGTH);
  const orders = new Map<SceneNode, number>();
  const placements = new Map<object, Placement>();
  nodes.forEach((node, index) => {
    const { parent, visible } = node;
    if (!orders.has(node)) for (const [order, sibling] of parent?.children.entries() ?? []) orders.set(sibling, order);
    transforms.set([...node.getPosition(), ...node.getRotation(), ...node.getScale()], index * TRANSFORM_LENGTH);
    placements.set(node, {
      parent: parent && (references.get(parent)?.index as number),
      order: orders.get(node) ?? 0,
      transform: index * TRANSFORM_LENGTH,
      visible,
      isUnheld: referenceCount(node) === 0 && !(node instanceof Scene),
    });
  });
  return { placements, transforms };
}

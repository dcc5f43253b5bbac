// Random edits are made both to real nodes and to a naive model that works everything out from the start each time.

import { DRef, flushPendingDisposals, referenceCount } from '@tickwork/lifetime';
import { createBox, Mesh, PoseStore, Scene, UnlitMaterial } from '@tickwork/scene';
import { hasBit } from '@tickwork/scene/internal';
import fc from 'fast-check';
import { Object3D } from 'three';
import { expect, test } from 'vitest';
import { $slot, $transforms } from '../src/keys.js';
import {
  captureLog,
  createTexture,
  errorWith,
  expectClose,
  fixedStep,
  place,
  placements,
  placeTwin,
  resolvedMatrix,
  SEEDED,
  settledMemory,
} from './support.js';

/** A renderer in miniature: it knows only what its feed has told it. */
class Consumer {
  nodes = new Map();
  matrices = new Map();

  constructor(readonly scene) {
    this.feed = scene[$transforms].openFeed();
  }

  catchUp(poses) {
    const store = this.scene[$transforms];
    store.resolve(poses);
    for (let slot = 0; slot < store.page.end; slot++) {
      const node = store.nodes[slot];
      if (hasBit(this.feed.changed, slot)) this.nodes.set(slot, node?.shown ? node : null);
      if (node && hasBit(this.feed.moved, slot)) this.matrices.set(slot, resolvedMatrix(node));
    }
    this.feed.changed.fill(0);
    this.feed.moved.fill(0);
    return new Map([...this.nodes].filter(([, node]) => node).map(([slot, node]) => [node, this.matrices.get(slot)]));
  }
}

class World {
  entries = [];
  poses = Object.assign(new PoseStore(), { alpha: 1 });
  primitive = createBox();
  material = new UnlitMaterial({ colorMap: createTexture() });
  resources = [new DRef(this.primitive), new DRef(this.material)];
  scenes = [this.register(new Scene()), this.register(new Scene())];
  consumers = [0, 0, 1].map((index) => new Consumer(this.scenes[index].node));

  register(node) {
    const entry = { node, twin: new Object3D(), ref: null, disposed: false, announced: node.scene, faults: 0 };
    entry.twin.userData.entry = entry;
    node.onEnter.add(() => {
      entry.faults += Number(entry.announced !== null);
      entry.announced = node.scene;
    });
    node.onExit.add(() => {
      entry.faults += Number(entry.announced === null);
      entry.announced = null;
    });
    this.entries.push(entry);
    return entry;
  }

  lineOf({ twin }) {
    const line = [twin];
    twin.traverseAncestors((ancestor) => line.push(ancestor));
    return line;
  }

  sceneOf(entry) {
    return this.scenes.find(({ twin }) => twin === this.lineOf(entry).at(-1))?.node ?? null;
  }

  isShown(entry) {
    return this.sceneOf(entry) !== null && this.lineOf(entry).every((twin) => twin.visible);
  }

  matrixOf({ twin }) {
    twin.updateWorldMatrix(true, false);
    return twin.matrixWorld.elements;
  }

  get living() {
    return this.entries.filter((entry) => !entry.disposed);
  }

  bury(entry) {
    entry.disposed = true;
    entry.twin.removeFromParent().clear();
  }

  flush() {
    flushPendingDisposals();
    const isLoose = (entry) => !entry.twin.parent && !entry.ref && !this.scenes.includes(entry);
    for (let entry = this.living.find(isLoose); entry; entry = this.living.find(isLoose)) this.bury(entry);
  }

  edit({ kind, subject, other, placement }) {
    const entry = this.living[subject % this.living.length];
    const parent = this.living[other % this.living.length];
    const { node, twin } = entry;
    const isScene = this.scenes.includes(entry);
    if (kind === 'spawn') {
      // Enough at once for stores to grow while feeds are open.
      for (let count = other % 23 === 0 ? 70 : 1; count > 0; count--) {
        const child = this.register(node.add(place(new Mesh(this.primitive, this.material), placement)));
        twin.add(placeTwin(child.twin, placement));
      }
    } else if (kind === 'reparent' && (isScene || this.lineOf(parent).includes(twin))) {
      expect(() => parent.node.add(node)).toThrow(errorWith('INVALID_HIERARCHY'));
    } else if (kind === 'reparent') {
      parent.node.add(node);
      parent.twin.add(twin);
    } else if (kind === 'remove') {
      node.removeFromParent();
      twin.removeFromParent();
    } else if (kind === 'place') {
      place(node, placement);
      placeTwin(twin, placement);
    } else if (kind === 'step') {
      this.poses.track(node);
      fixedStep(this.poses, () => place(node, placement));
      placeTwin(twin, placement);
    } else if (kind === 'toggle') {
      node.visible = twin.visible = !twin.visible;
    } else if (kind === 'hold' && !isScene) {
      entry.ref?.dispose();
      entry.ref = entry.ref ? null : new DRef(node);
    } else if (kind === 'dispose' && !isScene) {
      node.dispose();
      this.bury(entry);
    } else if (kind === 'flush') {
      this.flush();
    } else if (kind === 'draw') {
      this.checkConsumer(this.consumers[other % 3]);
    }
  }

  checkConsumer(consumer) {
    const seen = consumer.catchUp(this.poses);
    const shown = this.living.filter((entry) => this.isShown(entry) && this.sceneOf(entry) === consumer.scene);
    expect(seen.size).toBe(shown.length);
    for (const entry of shown) expectClose(seen.get(entry.node), this.matrixOf(entry), 1e-4);
  }

  checkNodes() {
    const wrong = this.entries.filter((entry) => {
      const { node, twin } = entry;
      const children = twin.children.map((child) => child.userData.entry.node);
      const scene = this.sceneOf(entry);
      return (
        node.disposed !== entry.disposed ||
        node.parent !== (twin.parent?.userData.entry.node ?? null) ||
        node.children.length !== children.length ||
        node.children.some((child, index) => child !== children[index]) ||
        node.scene !== scene ||
        entry.announced !== scene ||
        entry.faults > 0 ||
        node.shown !== this.isShown(entry)
      );
    });
    expect(wrong.map((entry) => this.entries.indexOf(entry))).toEqual([]);
    expect(referenceCount(this.material)).toBe(1 + this.living.length - this.scenes.length);
  }
}

const KINDS = 'spawn spawn spawn reparent reparent remove place place step toggle hold dispose flush draw draw';
const edits = fc.record({
  kind: fc.noBias(fc.constantFrom(...KINDS.split(' '))),
  subject: fc.nat(),
  other: fc.noBias(fc.nat()),
  placement: placements,
});

test('random edits keep links, matrices, feeds, signals and counts as a naive model has them', () => {
  captureLog();
  const property = fc.property(fc.array(edits, { maxLength: 80, size: 'max' }), (list) => {
    const before = settledMemory();
    const world = new World();
    for (const edit of list) {
      world.edit(edit);
      world.checkNodes();
    }
    for (const consumer of world.consumers) world.checkConsumer(consumer);
    for (const entry of world.living) expectClose(entry.node.getWorldMatrix(), world.matrixOf(entry));

    for (const { ref } of world.entries) ref?.dispose();
    for (const owned of [...world.resources, ...world.scenes.map(({ node }) => node)]) owned.dispose();
    expect(settledMemory()).toEqual(before);
    expect(world.entries.every(({ node, announced }) => node.disposed && announced === null)).toBe(true);
    expect(world.poses.size).toBe(0);
  });
  fc.assert(property, SEEDED);
});

test('a resolve reports only what moved, and a closed feed hears nothing', () => {
  const world = new World();
  const scene = new Scene();
  const [parent, still] = [0, 1].map(() => scene.add(new Mesh(world.primitive, world.material)));
  const child = parent.add(still.clone());
  const [open, closed] = [new Consumer(scene), new Consumer(scene)];
  for (const consumer of [open, closed]) consumer.catchUp(null);
  scene[$transforms].closeFeed(closed.feed);
  parent.x = 1;
  scene[$transforms].resolve(null);
  const movedIn = ({ feed }) => [scene, parent, child, still].map((node) => hasBit(feed.moved, node[$slot]));
  expect([movedIn(open), movedIn(closed)]).toEqual([[false, true, true, false], Array(4).fill(false)]);
});

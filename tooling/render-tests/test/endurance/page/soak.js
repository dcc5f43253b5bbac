// Does to one application, at random, all that a long session does.
import { AssetError } from '@tickwork/assets';
import { setLogSink } from '@tickwork/core';
import { liveMemory } from '@tickwork/lifetime';
import { ParticleEmitter } from '@tickwork/particles';
import {
  Bloom,
  createBox,
  createSphere,
  DirectionalLight,
  Fog,
  FrameBuffer,
  Mesh,
  PbrMaterial,
  PointLight,
  SceneNode,
  Shadows,
  Texture,
  UnlitMaterial,
} from '@tickwork/scene';
import { addCanvas, openWorld, SHEETS, SIZE } from './world.js';

const MOST_NODES = 150;
/** More than the renderer needs before it takes its shortcuts for large batches. */
const CROWD = 5000;
const PLANNED = new Error('A callback threw on purpose.');

function seededRandom(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

function throwPlanned() {
  throw PLANNED;
}

/** By name: how often each is done, and what it does. */
const ACTIONS = {
  addMesh: [12, (soak) => soak.place(new Mesh(soak.pick([createBox, createSphere])(), soak.createMaterial()))],
  addLight: [2, (soak) => soak.place(new PointLight({ intensity: 5 }))],
  addParticles: [1, (soak) => soak.place(new ParticleEmitter({ rate: 100 }))],
  addBody: [
    5,
    (soak) => {
      const mesh = soak.stage.add(new Mesh(createBox(), soak.createMaterial())).setPosition(soak.random(), 1, 0);
      soak.app.physics
        .addBody(mesh)
        .onContactBegin.once(soak.random() < 0.3 ? throwPlanned : () => mesh.removeFromParent());
    },
  ],
  addCrowd: [
    0.3,
    (soak) => {
      const [crowd, box, material] = [new SceneNode(), createBox({ width: 0.02 }), new UnlitMaterial()];
      for (let index = 0; index < CROWD; index++) crowd.add(new Mesh(box, material)).x = index - CROWD / 2;
      soak.crowd?.removeFromParent();
      soak.crowd = soak.app.scene.add(crowd);
    },
  ],
  remove: [10, (soak) => soak.anyNode()?.removeFromParent()],
  move: [10, (soak) => soak.anyNode()?.setPosition(soak.random() * 4 - 2, soak.random() * 4 - 2, 0)],
  hide: [3, (soak) => Object.assign(soak.anyNode() ?? {}, { visible: soak.random() < 0.7 })],
  reparent: [
    4,
    (soak) => {
      const [node, parent] = [soak.pick(soak.stage.children), soak.pick(soak.stage.children)];
      if (node !== parent) parent.add(node);
    },
  ],
  swapMaterial: [
    4,
    (soak) => {
      const node = soak.anyNode();
      if (node?.constructor === Mesh) node.material = soak.createMaterial();
    },
  ],
  updateTexture: [3, (soak) => soak.texture.update(soak.createPixels())],
  load: [6, (soak) => soak.load(`${soak.pick([...SHEETS, 'rich'])}.glb?${Math.floor(soak.random() * 3)}`)],
  loadDamaged: [1, (soak) => soak.load('cut.glb')],
  abort: [4, (soak) => soak.pick([...soak.loads])?.abort(PLANNED)],
  resize: [3, (soak) => soak.app.resize(soak.pick([0, 1, 33, 90]), soak.pick([17, 48]), soak.pick([0.5, 1, 1.25]))],
  pause: [2, ({ app }) => (app.paused ? app.resume() : app.pause())],
  throwInListener: [2, (soak) => soak.app.once(soak.pick(['fixedUpdate', 'update', 'render']), throwPlanned)],
  throwInSystem: [
    1,
    ({ app, ...soak }) => {
      const system = app.systems.add({
        [soak.pick(['preFrame', 'update', 'draw'])]() {
          app.systems.remove(system);
          throwPlanned();
        },
      });
    },
  ],
  toggleShadows: [0.2, ({ app: { scene } }) => (scene.shadows = scene.shadows ? null : new Shadows({ mapSize: 64 }))],
  toggleFog: [0.2, ({ app: { scene } }) => (scene.fog = scene.fog ? null : new Fog())],
  toggleBloom: [0.2, ({ view }) => (view.effects = view.effects?.length ? [] : [new Bloom()])],
  toggleMirror: [1, ({ app, mirror }) => (app.views.length > 1 ? app.views.shift() : app.views.unshift(mirror))],
  prepare: [0.2, (soak) => soak.track(soak.app.renderer.prepare(soak.app.scene, soak.app.views))],
  readBack: [1, (soak) => soak.track(soak.app.renderer.readPixels())],
  loseGpu: [0.15, (soak) => soak.track(gpuProbe.loseGpu())],
};
const TOTAL_WEIGHT = Object.values(ACTIONS).reduce((sum, [weight]) => sum + weight, 0);

export class Soak {
  /** How often each action was done, and each outcome seen. */
  counts = { frames: 0 };
  problems = [];
  loads = new Set();
  #waits = new Set();

  static async open(backend, seed) {
    const soak = new Soak();
    const app = await openWorld(addCanvas(), backend, { driver: 'manual', autoResize: false });
    const { scene, renderer } = app;
    Object.assign(soak, { app, view: app.views[0], random: seededRandom(seed), stage: scene.add(new SceneNode()) });
    soak.texture = scene.keep(new Texture(soak.createPixels()));
    soak.mirror = { ...soak.view, target: scene.keep(new FrameBuffer({ width: 8, height: 8 })) };
    scene.add(new DirectionalLight({ intensity: 3 })).lookAt(-1, -2, -3);
    const floor = scene.add(new Mesh(createBox({ width: 8, height: 1 }), new PbrMaterial())).setPosition(0, -1.5, 0);
    app.physics.addBody(floor, { type: 'fixed' });
    renderer.onRestored.add(() => soak.#count('restored'));
    setLogSink((_, message, error) => {
      if (error !== PLANNED && !message.startsWith('The GPU was lost')) soak.problems.push(message);
    });
    return soak;
  }

  pick = (items) => items[Math.floor(this.random() * items.length)];

  anyNode() {
    return this.pick(this.#listNodes());
  }

  place(node) {
    const parent = this.random() < 0.7 ? this.stage : (this.anyNode() ?? this.stage);
    parent.add(node).setPosition(this.random() * 4 - 2, this.random() * 2 - 1, 0);
  }

  createPixels() {
    const size = this.pick([1, 5, 16]);
    return { width: size, height: size, data: new Uint8Array(size * size * 4).fill(this.random() * 256) };
  }

  createMaterial() {
    const colorMap = this.pick([
      () => this.texture,
      () => this.mirror.target.texture,
      () => new Texture(this.createPixels()),
    ]);
    const Material = this.random() < 0.8 ? UnlitMaterial : PbrMaterial;
    return new Material({ colorMap: colorMap(), color: [this.random(), 0.5, 0.5], opacity: this.pick([1, 1, 0.5]) });
  }

  load(url) {
    const abort = new AbortController();
    const show = (model) => {
      this.#count('loaded');
      this.stage.add(model.instantiate());
      model.dispose();
    };
    const refuse = (error) => {
      if (error !== PLANNED && !(url === 'cut.glb' && error instanceof AssetError)) throw error;
      this.#count(error === PLANNED ? 'aborted' : 'refused');
    };
    const loading = this.app.assets.fetchModel(url, { signal: abort.signal }).then(show, refuse);
    // A damaged file is always left to fail, so that even a short run sees one refused.
    if (url !== 'cut.glb') this.loads.add(abort);
    this.track(loading.finally(() => this.loads.delete(abort)));
  }

  /** Every promise must settle by the end of the round, and none may reject. */
  track(promise) {
    const wait = promise.catch((error) => this.problems.push(error.stack)).then(() => this.#waits.delete(wait));
    this.#waits.add(wait);
    return wait;
  }

  /** Runs frames with random actions between them, of which the first frames go through every kind. */
  async run(frames) {
    const { app } = this;
    const untried = Object.keys(ACTIONS).filter((name) => !this.counts[name]);
    for (let frame = 0; frame < frames; frame++) {
      for (const name of [this.#pickAction(), this.#pickAction(), untried.shift() ?? this.#pickAction()]) {
        this.#count(name);
        ACTIONS[name][1](this);
      }
      while (this.#listNodes().length > MOST_NODES) this.stage.children[0].removeFromParent();
      const [frameBefore, elapsed] = [app.time.frame, this.pick([0, 1 / 144, 1 / 60, 1 / 30, 600])];
      if (this.#step(elapsed) && app.time.frame !== frameBefore + 1) this.problems.push('A frame did not run.');
      await app.renderer.finish();
      await new Promise((resolve) => setTimeout(resolve));
    }
  }

  /** Undoes all that was done, and describes what is left. */
  async rest() {
    const { app } = this;
    const { scene, renderer } = app;
    await Promise.all(this.#waits);
    this.stage.removeChildren();
    this.crowd?.removeFromParent();
    this.crowd = scene.shadows = scene.fog = null;
    this.view.effects = [];
    this.texture.update({ width: 1, height: 1, data: new Uint8Array(4) });
    app.views.splice(0, app.views.length, this.view);
    app.resume();
    app.resize(SIZE, SIZE, 1);
    while (!this.#step(1 / 60));
    this.#step(1 / 60);
    const pixels = [...(await renderer.readPixels())];
    return { pixels, bytes: liveMemory('texture') + liveMemory('buffer'), problems: this.problems.splice(0) };
  }

  #listNodes() {
    return this.stage.findAll((node) => node !== this.stage);
  }

  #pickAction() {
    let left = this.random() * TOTAL_WEIGHT;
    for (const [name, [weight]] of Object.entries(ACTIONS)) {
      left -= weight;
      if (left < 0) return name;
    }
  }

  /** Returns whether the frame ran to its end. */
  #step(elapsed) {
    this.counts.frames++;
    try {
      this.app.step(elapsed);
      return true;
    } catch (error) {
      if (error !== PLANNED) throw error;
      this.#count('threw');
      return false;
    }
  }

  #count(name) {
    this.counts[name] = (this.counts[name] ?? 0) + 1;
  }
}

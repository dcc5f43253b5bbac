import { AudioClip, SoundSource } from '@tickwork/audio';
import { ParticleEmitter } from '@tickwork/particles';
import { Random } from '@tickwork/replay';
import * as engine from '@tickwork/scene';
import { Behaviour } from '@tickwork/scene-files';
import { placeOf, varyProperties } from './looking.js';

const { defineService, NodePool, SceneNode } = engine;

/** Any graph as a tree, in which an object that is met again is its number. So sharing shows. */
function unfold(value, met = new Map()) {
  if (typeof value !== 'object' || value === null) return String(value);
  if (met.has(value)) return met.get(value);
  met.set(value, met.size);
  if (value instanceof Date) return [value.getTime()];
  const items = value[Symbol.iterator] ? [...value] : Object.entries(value);
  return [value.constructor.name, ...items.map((item) => unfold(item, met))];
}

export function plainObjects({ replay, random }) {
  const first = { count: 0 };
  const root = { all: [first], first, map: new Map(), set: new Set(), bytes: new Uint8Array(4), when: new Date(0) };
  replay.addObject('graph', root);
  const any = () => random.pick(root.all);
  const key = () => random.pick(['a', 'b', 'c']);
  return {
    moves: [
      () => root.all.push({ count: 0, link: any() }),
      () => root.all.length > 1 && root.all.splice(random.integer(0, root.all.length - 1), 1),
      () => Object.assign(any(), { [key()]: random.pick([any(), root, root.all, Number.NaN, undefined, 1n]) }),
      () => delete any()[key()],
      () => any().count++,
      () => root.map.set(random.pick([key(), any()]), any()),
      () => root.set.delete(any()) || root.set.add(any()),
      () => root.bytes[random.integer(0, 3)]++,
      () => root.when.setTime(random.integer(0, 1e6)),
    ],
    // It starts from a reference that is held outside.
    look: () => unfold([root.first === first, root]),
  };
}

export function instances({ replay, random }) {
  class Purse {
    #coins = 0;
    earn = (coins) => (this.#coins += coins);
    saveState = () => this.#coins;
    loadState = (coins) => (this.#coins = coins);
  }
  class Ledger {
    #lines = [];
    note(line) {
      this.#lines.push(line);
    }
    saveState() {
      return this.#lines;
    }
    loadState(lines) {
      this.#lines = lines;
    }
  }
  class Unit {
    constructor(health, friend) {
      Object.assign(this, { health, friend, ledger: new Ledger(), dice: new Random(health) });
    }
  }
  for (const type of [Unit, Ledger, Random]) replay.define(type.name, type);
  const army = { units: [new Unit(5, null)], purse: new Purse() };
  replay.addObject('army', army);
  const any = () => random.pick(army.units);
  return {
    moves: [
      () => army.units.push(new Unit(random.integer(1, 9), any())),
      () => army.units.length > 1 && army.units.shift(),
      () => Object.assign(any(), { friend: any(), health: any().dice.next() }),
      () => any().ledger.note(random.next()),
      () => army.purse.earn(1),
    ],
    look: () =>
      unfold([
        army.purse.saveState(),
        army.units,
        army.units.map(({ ledger, dice }) => [ledger.saveState(), dice.save()]),
      ]),
  };
}

export function timersAndBehaviours({ replay, random }) {
  const log = { rung: 0, timers: [], running: [] };
  class Counter {
    ticks = 0;
    order = random.integer(-5, 5);
    fixedUpdate() {
      log.rung = (log.rung * 3 + ++this.ticks) % 9973;
    }
  }
  const plain = { ticks: 0, fixedUpdate: () => (log.rung += ++plain.ticks) };
  const ring = ({ by }) => (log.rung = (log.rung * 7 + by) % 9973);
  for (const [name, target] of Object.entries({ Counter, plain, ring })) replay.define(name, target);
  replay.addObject('log', log);
  const { steps } = replay;
  const setTimer = (how) => log.timers.push(steps[how](random.range(0, 0.3), ring, { by: random.integer(1, 9) }));
  return {
    moves: [
      () => setTimer('after'),
      () => setTimer('every'),
      () => log.timers.length > 0 && steps.cancel(log.timers.shift()),
      () => steps.start(log.running[log.running.push(new Counter()) - 1]),
      () => log.running.length > 0 && steps.stop(log.running.shift()),
      () => steps.stop(plain) || steps.start(plain),
    ],
    look: () => [log, plain.ticks],
  };
}

export function nodes({ replay, random, scene }) {
  class Crate extends SceneNode {
    dents = 0;
  }
  const yard = scene.add(new SceneNode({ name: 'yard' }));
  const spawn = replay.createSpawner('crate', (name) => new Crate({ name }));
  const pools = [replay.createPool('saved', () => new Crate()), new NodePool(() => new Crate())].map((pool) =>
    scene.keep(pool),
  );
  const state = { yard, crates: [yard.add(new Crate({ name: 'first' }))], lent: [[], []], pools };
  replay.addObject('crates', state);
  const any = () => random.pick(state.crates);
  const withPool = (work) => () => {
    const index = random.integer(0, 1);
    work(pools[index], state.lent[index]);
  };
  return {
    moves: [
      () => state.crates.push(yard.add(spawn(`crate ${replay.step}`))),
      () => {
        if (state.crates.length < 2) return;
        const crate = state.crates.shift();
        for (const child of [...crate.children]) yard.add(child);
        crate.removeFromParent();
      },
      () => {
        const [child, parent] = [any(), any()];
        if (child.firstChild === null && child !== parent) parent.add(child);
      },
      () => {
        const crate = any();
        if (crate !== yard.firstChild) yard.insertBefore(crate, yard.firstChild);
      },
      () => any().setPosition(random.next(), 0, 1).setEuler(0, random.next(), 0),
      () => Object.assign(any(), { dents: random.next(), visible: random.chance(0.5) }),
      () => Object.assign(any().userData, { mark: random.next() }),
      withPool((pool, lent) => lent.push(Object.assign(yard.add(pool.acquire()), { dents: random.next() }))),
      withPool((pool, lent) => lent.length > 0 && pool.release(lent.shift())),
    ],
    look: () => yard.findAll(() => true).map((node) => [placeOf(node), node.dents, node.userData]),
    uses: [yard, scene, scene.poses, ...pools],
  };
}

export function behaviourNodes({ replay, random, scene }) {
  const wake = { order: 0 };
  class Drift extends Behaviour {
    age = 0;
    fixedUpdate() {
      this.parent.setPosition(++this.age, 0, 0);
      wake.order = (wake.order * 31 + this.age) % 9973;
    }
  }
  const build = () => new SceneNode().add(new Drift()).parent;
  const spawn = replay.createSpawner('raft', build);
  const river = scene.add(new SceneNode({ name: 'river' }));
  const first = river.add(build()).firstChild;
  replay.addObject('wake', wake);
  // No state refers to them.
  return {
    moves: [
      () => river.insertBefore(spawn(), river.firstChild),
      () => river.children.length > 2 && random.pick(river.children).removeFromParent(),
      () => river.add(random.pick(river.children).removeFromParent()),
    ],
    look: () => [wake, river.children.map((raft) => [raft.firstChild.age, placeOf(raft)])],
    uses: [first],
  };
}

export function shaderInputs({ replay, random, scene }) {
  const textures = [0, 1].map(() => scene.keep(new engine.Texture({ data: new Uint8Array(8), width: 2, height: 1 })));
  for (const [index, texture] of textures.entries()) replay.define(`texture ${index}`, texture);
  const inputs = { parameters: { heat: 0, wind: [1, 0], glow: '#f80' }, textures: { noise: textures[0] } };
  const shaded = [
    new engine.ShaderMaterial({
      ...inputs,
      surface: 'fn surface(fragment: Fragment, material: Material) -> Surface {}',
    }),
    new engine.PostEffect({ ...inputs, effect: 'fn effect(pixel: Pixel, parameters: Parameters) -> vec4f {}' }),
  ].map((each) => scene.keep(each));
  const sky = scene.keep(new engine.Environment(textures[0]));
  const varied = varyProperties('shaded', { replay, random }, [...shaded, sky]);
  const set = (values) => Object.assign(random.pick(shaded).parameters, values);
  return {
    moves: [
      ...varied.moves,
      () => set({ heat: random.next() }),
      () => set({ wind: [random.next(), 2], glow: [1, random.next(), 0] }),
      () => Object.assign(random.pick(shaded).textures, { noise: random.pick(textures) }),
    ],
    look: () => [varied.look(), shaded.map((each) => [{ ...each.parameters }, textures.indexOf(each.textures.noise)])],
    uses: varied.uses,
  };
}

export function soundSources({ replay, random, scene }) {
  const clips = [0, 1].map(() => scene.keep(new AudioClip({ channels: [new Float32Array(8)], sampleRate: 8000 })));
  for (const [index, clip] of clips.entries()) replay.define(`clip ${index}`, clip);
  const source = scene.add(new SoundSource({ clip: clips[0] }));
  const varied = varyProperties('sound', { replay, random }, [source]);
  return {
    moves: [
      ...varied.moves,
      () => Object.assign(source, { clip: random.pick(clips), bus: random.pick(['music', 'effects']) }),
    ],
    look: () => [varied.look(), clips.indexOf(source.clip), source.bus],
    uses: [source],
  };
}

export function looks(game) {
  const classes = { ...engine };
  const make = (names) => names.split(' ').map((name) => new classes[name]());
  const materials = make('UnlitMaterial PbrMaterial PhysicalMaterial SpecularGlossinessMaterial');
  const shown = [
    ...make('AmbientLight DirectionalLight PointLight SpotLight PerspectiveCamera OrthographicCamera ScreenCamera'),
    new engine.Mesh(engine.createBox(), materials[0]),
    new ParticleEmitter(),
  ];
  const features = make(
    'Fog Shadows Bloom AmbientOcclusion Fxaa TemporalAntialiasing OrderIndependentTransparency ScreenSpaceReflections',
  );
  for (const resource of [...materials, ...features]) if (resource.dispose) game.scene.keep(resource);
  return varyProperties('looks', game, [...materials, ...features, ...shown.map((node) => game.scene.add(node))]);
}

const TIDE = defineService('tide', () => {
  const tide = { level: 0, fixedUpdate: () => tide.level > 0 && tide.level-- };
  const state = {
    get isEmpty() {
      return tide.level === 0;
    },
    save: () => tide.level,
    load: (level) => (tide.level = level ?? 0),
  };
  return Object.assign(tide, { state });
});

export function customState({ replay, random, scene }) {
  let stock = [];
  replay.addState('stock', { save: () => stock, load: (saved) => (stock = saved) });
  const marker = scene.add(new SceneNode());
  replay.addNode('marker', marker);
  return {
    moves: [
      () => stock.push({ price: random.next() }),
      () => stock.shift(),
      () => marker.setPosition(random.next(), 0, 0),
      () => (TIDE.of(scene).level += 5),
    ],
    look: () => [stock, placeOf(marker), TIDE.find(scene)?.level ?? 0],
  };
}

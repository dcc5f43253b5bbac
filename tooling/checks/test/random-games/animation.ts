import {
  AnimatedNode,
  AnimationClip,
  AnimationPlayer,
  MeshDeformer,
  MorphWeights,
  stopTweens,
  tween,
} from '@tickwork/animation';
import { createBox, Mesh, SceneNode, UnlitMaterial } from '@tickwork/scene';
import { placeOf } from './looking.js';

export function tweens({ replay, random, scene }) {
  const door = scene.add(new SceneNode({ name: 'door' }));
  const dial = { value: 0, pair: [0, 0], arrivals: 0 };
  const [paint, face] = [scene.keep(new UnlitMaterial()), new MorphWeights(['smile'])];
  const onFinished = () => dial.arrivals++;
  replay.addObject('dial', dial);
  for (const [name, target] of Object.entries({ onFinished, paint, face })) replay.define(name, target);
  const start = (target, to, options) =>
    tween(target, to, {
      clock: 'fixed',
      owner: door,
      duration: random.range(0.02, 0.3),
      delay: random.pick([0, 0.05]),
      easing: random.pick(['linear', 'out-back', 'in-out-sine']),
      ...options,
    });
  const endless = start(door, { scale: 2 }, { loop: 'ping-pong' });
  return {
    moves: [
      () => start(door, { x: random.next() }, { onFinished }),
      () => start(door, { position: [random.next(), 1, 2] }, { loop: true, repetitions: 2 }),
      () => start(dial, { value: random.next(), pair: [1, random.next()] }),
      () => start(paint, { opacity: random.next() }),
      () => start(face, { smile: random.next() }),
      () => stopTweens(random.pick([dial, paint])),
      () => Object.assign(endless, { paused: !endless.paused }),
    ],
    look: () => [placeOf(door), dial, paint.opacity, face.get('smile'), endless.progress],
    uses: [endless, face],
  };
}

export function players({ replay, random, scene }) {
  const clips = ['walk', 'jump'].map(
    (name, index) =>
      new AnimationClip({
        name,
        tracks: [{ node: 'arm', property: 'position', times: [0, 0.2], values: [0, 0, 0, 1, index + 1, 0] }],
        events: [{ name: 'hit', time: 0.1 }],
      }),
  );
  const tally = { hits: 0, ends: 0, extras: [] };
  const onFinished = () => tally.ends++;
  replay.addObject('tally', tally);
  replay.define('onClipFinished', onFinished);
  const build = () => {
    const node = new AnimatedNode({ clips });
    node.add(new SceneNode({ name: 'arm' })).setPosition(0, 0, 5);
    node.animation.clock = 'fixed';
    node.animation.onEvent.add(() => tally.hits++);
    node.animation.play('walk');
    return node;
  };
  const spawn = replay.createSpawner('actor', build);
  const hero = scene.add(build());
  const chest = scene.add(new SceneNode({ name: 'chest' }));
  chest.add(new SceneNode({ name: 'arm' }));
  const lid = new AnimationPlayer(chest, { clips, clock: 'fixed' });
  lid.onLoop.add(() => tally.hits++);
  const playback = lid.play('jump');
  const any = () =>
    random.pick([lid.disposed ? hero.animation : lid, ...[hero, ...tally.extras].map((node) => node.animation)]);
  const clip = () => random.pick(['walk', 'jump']);
  return {
    moves: [
      () => any().play(clip(), { fadeIn: 0.1, loop: random.pick([true, false, 'clamp']) }),
      () => any().blend(clip(), { weight: 0.5, onFinished, loop: 'ping-pong', repetitions: 2 }),
      () =>
        any()
          .addLayer({ additive: random.chance(0.5) })
          .fadeTo(0.3, 0.2)
          .play(clip()),
      () => {
        const player = any();
        player.removeLayer(player.layers.at(-1));
      },
      () => any().stop(random.pick([0, 0.1])),
      () => Object.assign(any(), { speed: random.range(-1, 2), paused: random.chance(0.2) }),
      () => tally.extras.push(scene.add(spawn())),
      () => tally.extras.shift()?.removeFromParent(),
      () => random.chance(0.3) && lid.dispose(),
    ],
    look: () => [
      [tally.hits, tally.ends, lid.disposed],
      [chest, hero, ...tally.extras].map((node) => [placeOf(node.firstChild), node.animation?.current?.time]),
    ],
    uses: [hero, lid, lid.layers[0], playback],
  };
}

export function manualClocks({ replay, random, scene }) {
  const [drawer, gauge] = [scene.add(new SceneNode({ name: 'drawer' })), { level: 0 }];
  replay.addObject('gauge', gauge);
  const options = { clock: 'manual', duration: 0.5 };
  const first = [tween(drawer, { x: 3 }, options), tween(gauge, { level: 8 }, options)];
  const tracks = [{ node: 'winch', property: 'position', times: [0, 1], values: [0, 0, 0, 1, 2, 3] }];
  const winch = scene.add(new SceneNode({ name: 'winch' }));
  const player = new AnimationPlayer(winch, { clips: [new AnimationClip({ name: 'wind', tracks })], clock: 'manual' });
  player.play('wind');
  return {
    moves: [
      () => random.pick(first).advance(random.range(0, 0.2)),
      () => random.chance(0.1) && random.pick(first).stop(),
      () => player.advance(random.range(0, 0.2)),
      () => player.play('wind', { restart: true, fadeIn: 0.2 }),
    ],
    look: () => [placeOf(drawer), gauge, first.map((each) => [each.progress, each.playing]), placeOf(winch)],
  };
}

export function morphs({ random, scene }) {
  const face = scene.add(new Mesh(createBox(), new UnlitMaterial(), { name: 'face' }));
  const weights = new MorphWeights(2, [0.1, 0.2]);
  face.deformer = new MeshDeformer(null, weights);
  const tracks = [{ node: 'face', property: 'weights', times: [0, 0.7], values: [0, 1, 1, 0] }];
  const player = new AnimationPlayer(face, { clips: [new AnimationClip({ name: 'grin', tracks })], clock: 'fixed' });
  player.play('grin');
  return { moves: [() => random.chance(0.06) && player.dispose()], look: () => [[...weights.values], player.disposed] };
}

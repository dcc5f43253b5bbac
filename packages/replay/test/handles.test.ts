// Games keep the bodies, joints, tweens and playbacks that they make in play, running or ended.
import { AnimatedNode, AnimationClip, AnimationPlayer, tween } from '@tickwork/animation';
import { SceneNode } from '@tickwork/scene';
import { expect, test } from 'vitest';
import { CUBE, startGame } from './support/game.js';
import { expectRepeats } from './support/repeats.js';

const PHYSICS = { solver: 'deterministic' };

test('a save finds a body and a joint that play has made', () =>
  expectRepeats(({ replay, scene, world, box }) => {
    const [anchor, rock] = [box(0, 9), scene.add(new SceneNode()).setPosition(3, 9, 0)];
    const game = { rock, body: null, rope: null };
    replay.addObject('game', game);
    return {
      step(step) {
        if (step === 2) game.body = world.addBody(rock, { collider: CUBE });
        if (step === 5) game.rope = world.addJoint(game.body, anchor, { type: 'rope', length: 3 });
        if (step === 8) game.rope.setLength(1);
        if (step === 9) game.body.applyImpulse(0, 0, 4);
        if (step === 10) game.rope.dispose();
        if (step === 14) game.body.dispose();
      },
      look: () => [rock.getPosition(), game.body?.simulated, game.rope?.disposed, game.rope?.body === game.body],
    };
  }, PHYSICS));

test("a save finds a spawn's body, with its listeners, and one whose node is gone", () =>
  expectRepeats(({ replay, scene, world }) => {
    const game = { hits: 0, last: null };
    replay.addObject('game', game);
    const spawn = replay.createSpawner('crate', () => {
      const node = new SceneNode().setPosition(0, 0.56, 0);
      game.last = world.addBody(node, { collider: CUBE });
      game.last.onContactBegin.add(() => game.hits++);
      return node;
    });
    return {
      step(step) {
        if (step === 2) scene.add(spawn());
        if (step === 12) game.last.node.removeFromParent();
      },
      look: () => [game.hits, game.last?.simulated],
    };
  }, PHYSICS));

test('a save finds a tween that play has made', () =>
  expectRepeats(({ replay, scene }) => {
    class Meter {
      constructor(value) {
        this.value = value;
      }
    }
    const game = { meter: null, tween: null, ends: 0 };
    const onFinished = () => game.ends++;
    replay.addObject('game', game);
    replay.define('Meter', Meter);
    replay.define('onFinished', onFinished);
    return {
      step(step) {
        if (step === 1) game.meter = new Meter(1);
        if (step === 2)
          game.tween = tween(game.meter, { value: 5 }, { owner: scene, clock: 'fixed', duration: 0.15, onFinished });
        if (step === 5 || step === 8) game.tween.paused = step === 5;
      },
      look: () => [game.meter?.value, game.ends, game.tween?.playing, game.tween?.progress],
    };
  }));

test.each(['its own', 'a separate'])("a save finds the playbacks and layers of a spawn's player, %s", (kind) =>
  expectRepeats(({ replay, scene }) => {
    const tracks = [{ node: 'arm', property: 'position', times: [0, 1], values: [0, 0, 0, 1, 2, 0] }];
    const game = { node: null, player: null, layer: null, run: null };
    replay.addObject('game', game);
    const spawn = replay.createSpawner('knight', () => {
      const clips = [new AnimationClip({ name: 'wave', tracks })];
      const node = kind === 'its own' ? new AnimatedNode({ clips }) : new SceneNode();
      node.add(new SceneNode({ name: 'arm' }));
      game.player = node.animation ?? new AnimationPlayer(node, { clips });
      game.player.clock = 'fixed';
      return node;
    });
    return {
      step(step) {
        if (step === 1) game.node = scene.add(spawn());
        if (step === 2) game.run = game.player.play('wave');
        if (step === 5) game.run.speed = 3;
        if (step === 6) game.layer = game.player.addLayer({ additive: true });
        if (step === 8) game.layer.fadeTo(0.5, 0.1).play('wave');
        if (step === 10) game.run.stop();
        if (step === 13) game.player.speed = 2;
      },
      look: () => [game.node?.firstChild.y, game.run?.playing, game.run?.time, game.layer?.weight],
    };
  }),
);

test('a restore puts back scenery that a body has picked up, or used up', async () => {
  const { app, replay, scene, box, run } = await startGame(PHYSICS);
  const hero = box(0, 2).node;
  const [sword] = ['sword', 'rock'].map((name) => scene.add(new SceneNode({ name })).setPosition(3, 1, 0));
  app.on('fixedUpdate', ({ simulationStep: step }) => {
    if (step === 2) hero.attach(sword);
    if (step === 6) sword.removeFromParent();
  });
  const look = () => scene.findAll(() => true).map((node) => [node.name, node.parent === hero, ...node.getPosition()]);
  const moments = [0, 4].map((steps) => [run(steps), replay.snapshot(), look()]);
  for (const [index, steps] of [
    [0, 4],
    [0, 0],
    [1, 5],
    [0, 8],
    [0, 0],
  ]) {
    replay.restore(moments[index][1]);
    expect(look()).toEqual(moments[index][2]);
    run(steps);
  }
});

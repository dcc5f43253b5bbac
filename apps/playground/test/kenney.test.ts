// Other people's game art, used as a game would use it.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Application } from '@tickwork/app';
import { AssetManager } from '@tickwork/assets';
import { Input, WASD } from '@tickwork/input';
import { Levels } from '@tickwork/levels';
import { liveMemory } from '@tickwork/lifetime';
import { PhysicsWorld } from '@tickwork/physics';
import { samplesFolder } from '@tickwork/testing/samples';
import { expect, onTestFinished, test } from 'vitest';

test.skipIf(!samplesFolder)(
  "Kenney's character walks and jumps over the platforms to a coin, and all is freed",
  async () => {
    const folder = join(samplesFolder, 'kenney/models');
    const assets = new AssetManager();
    const input = new Input({ buttons: { jump: ['Space'] }, vectors: { move: [WASD] } });
    const nodes = {};
    const legPoses = { idle: new Set(), walk: new Set(), jump: new Set() };
    let hero = null;

    async function build(level) {
      for (const file of readdirSync(folder).filter((name) => name.endsWith('.glb'))) {
        const model = await assets.fetchModel(join(folder, file), { scope: level.scope });
        nodes[file.slice(0, -'.glb'.length)] = level.add(model.instantiate()).setPosition(0, 0, -20);
      }
      const { character, coin } = nodes;
      app.physics.addBody(nodes['platform-large'].setPosition(0, 0, 0), { type: 'fixed' });
      app.physics.addBody(nodes['platform-grass-large-round'].setPosition(6, 0, 0), { type: 'fixed' });
      const sensor = app.physics.addBody(coin.setPosition(6.5, 0.7, 0), { type: 'fixed', sensor: true });
      sensor.onTriggerEnter.add(() => coin.removeFromParent());
      hero = app.physics.addCharacter(character.setPosition(0, 0.6, 0));
      level.addSystem({
        fixedUpdate() {
          hero.walk(input.step.move.x * 4, 0);
          if (input.step.jump.pressed) hero.jump(4);
        },
        update() {
          const clip = hero.grounded ? (input.step.move.x ? 'walk' : 'idle') : 'jump';
          character.animation.play(clip);
          legPoses[clip].add(
            `${character.findAll((node) => /^(leg|arm)/.test(node.name)).map((node) => node.getRotation())}`,
          );
        },
      });
    }
    const levels = new Levels({ build, empty() {} });
    const app = new Application({ physics: () => new PhysicsWorld(), plugins: [input, levels] });
    onTestFinished(() => app.disposeAll());
    await app.initialize();
    await levels.open('build');
    app.start();
    const runWhile = (goesOn) => {
      for (let frame = 0; frame < 120 && goesOn(); frame++) app.step(1 / 60);
    };

    runWhile(() => true);
    input.setControl('KeyD', 1);
    runWhile(() => hero.node.x < 2);
    input.setControl('Space', 1);
    runWhile(() => nodes.coin.inScene);
    expect([Object.keys(nodes).length, nodes.coin.inScene]).toEqual([15, false]);
    expect(hero.ground.node).toBe(nodes['platform-grass-large-round']);
    for (const poses of Object.values(legPoses)) expect(poses.size).toBeGreaterThan(5);

    await levels.open('empty');
    app.step(0);
    expect([liveMemory('buffer'), liveMemory('texture')]).toEqual([0, 0]);
  },
);

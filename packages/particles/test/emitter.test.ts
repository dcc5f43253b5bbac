import { Application } from '@tickwork/app';
import { bytesAllocatedPerCall } from '@tickwork/checks/allocation';
import { flushPendingDisposals, liveMemory } from '@tickwork/lifetime';
import { ParticleEmitter, particlesPlugin } from '@tickwork/particles';
import { createBox, Mesh, raycast, Texture, UnlitMaterial } from '@tickwork/scene';
import { expect, onTestFinished, test } from 'vitest';
import { sphereOf } from './support.js';

async function startApp(options = {}) {
  const app = new Application({ plugins: [particlesPlugin()], ...options });
  await app.initialize();
  app.start();
  onTestFinished(() => app.disposeAll());
  return app;
}

function run(app, seconds, rate = 60) {
  for (let frame = 0; frame < Math.round(seconds * rate); frame++) app.step(1 / rate);
}

test.each([30, 60, 144, 0.5])('rates, bursts and loops give the same births at %d Hz', async (rate) => {
  const app = await startApp();
  const bursts = [{ count: 5, time: 0.25 }, { count: 100 }];
  const looping = app.scene.add(new ParticleEmitter({ rate: 10, bursts, duration: 0.75, loop: true, lifetime: 9 }));
  const once = app.scene.add(new ParticleEmitter({ rate: 10, bursts, duration: 0.75, lifetime: 9 }));
  run(app, 2, rate);
  expect(looping.particleCount).toBe(20 + 3 * 105);
  expect(once.particleCount).toBe(7 + 105);
  expect([looping.playing, once.playing]).toEqual([true, false]);
});

test('particles go after their longest lifetime, and the oldest make way at the limit', () => {
  const steady = new ParticleEmitter({ rate: 100, lifetime: [0.1, 0.5] }).advance(3.001);
  const full = new ParticleEmitter({ maxParticles: 10, seed: 1 })
    .burst(8)
    .advance(0.6)
    .burst(2 ** 31);
  expect([steady.particleCount, full.particleCount]).toEqual([50, 10]);
  expect(full.advance(0.6).particleCount).toBe(10);
  expect(steady.advance(1e6).particleCount).toBe(50);
  for (const emitter of [steady, full]) emitter.dispose();
});

test('pause and time scale apply to the scaled clock alone', async () => {
  const app = await startApp();
  const emitters = ['scaled', 'real', 'manual'].map((clock) =>
    app.scene.add(new ParticleEmitter({ rate: 60, lifetime: 9, clock })),
  );
  app.pause();
  run(app, 1);
  app.resume();
  app.scheduler.timeScale = 0.5;
  run(app, 1);
  expect(emitters.map((emitter) => emitter.particleCount)).toEqual([30, 120, 0]);
});

test('under reduced motion only essential particles are born, and effects still finish', async () => {
  const app = await startApp({ reducedMotion: true });
  const decoration = app.scene.add(new ParticleEmitter({ rate: 60 }).burst(5)).burst(5);
  const essential = app.scene.add(new ParticleEmitter({ rate: 60, reducedMotion: false }));
  const blast = app.scene.add(new ParticleEmitter({ bursts: [{ count: 9 }], removeWhenFinished: true }));
  run(app, 0.5);
  expect([decoration.particleCount, essential.particleCount, blast.disposed]).toEqual([0, 30, true]);
});

test('a trail has births by distance, and a teleport or a new scene leaves none', async () => {
  const app = await startApp();
  const trail = app.scene.keep(app.scene.add(new ParticleEmitter({ ratePerDistance: 4, lifetime: 9 })));
  app.step(0.1);
  trail.x = 2.5;
  app.step(0.1);
  expect(trail.particleCount).toBe(10);
  trail.setPosition(100, 0, 0).teleport();
  app.step(0.1);
  expect(trail.particleCount).toBe(10);
  app.scene.add(trail.removeFromParent().setPosition(500, 0, 0));
  app.step(0.1);
  expect(trail.particleCount).toBe(0);
});

test('prewarm starts in the steady state', async () => {
  const app = await startApp();
  const snow = app.scene.add(new ParticleEmitter({ rate: 10, lifetime: 5, prewarm: true }));
  app.step(0.01);
  expect(snow.particleCount).toBe(50);
});

test('a finished emitter says so once, and is freed with all that it held', async () => {
  const app = await startApp();
  const before = [liveMemory('buffer'), liveMemory('texture')];
  const colorMap = new Texture({ data: new Uint8Array(4), width: 1, height: 1 });
  const blast = app.scene.add(new ParticleEmitter({ colorMap, lifetime: 0.5, removeWhenFinished: true }));
  let finishes = 0;
  blast.onFinished.add(() => finishes++);
  run(app, 1);
  blast.burst(1000);
  run(app, 0.4);
  expect([finishes, blast.inScene]).toEqual([0, true]);
  run(app, 0.2);
  expect([finishes, blast.disposed, colorMap.disposed]).toEqual([1, true, true]);
  expect([liveMemory('buffer'), liveMemory('texture')]).toEqual(before);
  expect(() => blast.burst(1)).toThrow(expect.objectContaining({ code: 'DISPOSED' }));
});

test('an emitter that a listener starts again is not removed', async () => {
  const app = await startApp();
  const blast = app.scene.add(new ParticleEmitter({ lifetime: 0.5, removeWhenFinished: true })).burst(1);
  blast.onFinished.once(() => blast.burst(1));
  run(app, 0.75);
  expect(blast.inScene).toBe(true);
  run(app, 0.5);
  expect(blast.inScene).toBe(false);
});

test('a listener that throws or removes others leaves the remaining emitters running', async () => {
  const app = await startApp();
  const [first, second, third] = [0, 60, 60].map((rate) => app.scene.add(new ParticleEmitter({ rate, lifetime: 0.1 })));
  first.burst(1).onFinished.add(() => {
    second.removeFromParent();
    throw new Error('from a listener');
  });
  third.set({ lifetime: 9 });
  expect(() => app.step(0.2)).toThrow('from a listener');
  app.step(0.2);
  expect(third.particleCount).toBe(24);
});

test('a clone has the settings and the material, and particles of its own', () => {
  const original = new ParticleEmitter({ name: 'torch', lifetime: 3, space: 'local' }).set({ size: 2 }).burst(4);
  original.rate = 7;
  const copy = original.clone();
  expect(copy.settings).toEqual(original.settings);
  expect(copy.material).toBe(original.material);
  original.dispose();
  flushPendingDisposals();
  expect([copy.name, copy.advance(1).particleCount]).toEqual(['torch', 7]);
  copy.dispose();
});

test("the bounds follow a moving emitter's particles and let go of its past", () => {
  const rocket = new ParticleEmitter({ rate: 60, speed: 0 });
  for (let frame = 0; frame < 600; frame++) rocket.setPosition(frame, 0, 0).advance(1 / 60);
  const [x, , , radius] = sphereOf(rocket);
  expect(x - radius).toBeLessThan(540);
  expect(x + radius).toBeGreaterThan(599);
  expect(radius).toBeLessThan(62);
  rocket.dispose();
});

test('picking and world bounds pass particles by', async () => {
  const app = await startApp();
  const crate = app.scene.add(new Mesh(createBox(), new UnlitMaterial()));
  crate
    .add(new ParticleEmitter({ size: 5, speed: 0 }))
    .setPosition(0, 0, 2)
    .burst(10);
  app.step(0.1);
  expect(raycast(app.scene, { origin: [0, 0, 9], direction: [0, 0, -1] }).node).toBe(crate);
  expect([...crate.getWorldBounds().max]).toEqual([0.5, 0.5, 0.5]);
});

test.each([
  [{ lifespan: 1 }, /"lifespan".*lifetime/],
  [{ lifetime: [2, 1] }, /lifetime is \[2, 1\]/],
  [{ lifetime: 0 }, /lifetime is 0/],
  [{ rate: -1 }, /rate is -1/],
  [{ speed: Number.NaN }, /speed is NaN/],
  [{ spread: 30 }, /spread is 30/],
  [{ shape: { type: 'cone' } }, /shape.type is "cone"/],
  [{ shape: { type: 'sphere', radius: 1, innerRadius: 2 } }, /innerRadius is 2/],
  [{ direction: [0, 0, 1], flat: true }, /direction/],
  [{ gravity: -9.8 }, /gravity is -9.8/],
  [{ sizeOverLife: [] }, /sizeOverLife/],
  [{ opacityOverLife: [1, 0.5].map((at) => ({ at, value: 1 })) }, /key 1 of opacityOverLife/],
  [{ colorOverLife: ['reddish'] }, /"reddish" is not a colour/],
  [{ flipBook: { columns: 2, frameCount: 3 } }, /frameCount is 3/],
  [{ bursts: [{ count: 1, time: 2 }], duration: 1 }, /time is 2/],
  [{ loop: true, duration: 0 }, /duration is 0/],
  [{ blendMode: 'add' }, /"add"/],
  [{ colorMap: 'spark.png' }, /colorMap/],
])('%j is refused by name, and changes and leaks nothing', (options, message) => {
  const emitter = new ParticleEmitter();
  const [{ settings }, before] = [emitter, liveMemory('buffer')];
  expect(() => new ParticleEmitter(options)).toThrow(message);
  expect(() => emitter.set(options)).toThrow();
  expect([emitter.settings, liveMemory('buffer')]).toEqual([settings, before]);
  emitter.dispose();
});

test('a node in place of a position is refused in a few words', () => {
  const emitter = new ParticleEmitter();
  emitter.userData.self = emitter;
  expect(() => emitter.burst(1, emitter)).toThrow(/position of burst\(\) is an instance of ParticleEmitter\. Pass/);
  emitter.dispose();
});

test('a steady frame allocates nothing', async () => {
  const app = await startApp();
  const options = {
    rate: 500,
    ratePerDistance: 3,
    inheritVelocity: 0.5,
    bursts: [{ count: 9 }],
    duration: 0.3,
    loop: true,
  };
  const emitters = ['world', 'local'].map((space) => app.scene.add(new ParticleEmitter({ ...options, space })));
  const rows = { data: new Float32Array(12), append: () => 0 };
  const frame = { rows, anchor: new Float64Array(3), sphere: new Float32Array(4) };
  run(app, 3, 61);
  let step = 0;
  const bytes = bytesAllocatedPerCall(() => {
    emitters[0].x = step++ & 1;
    app.scene.systems.run('draw', app.time);
    for (let index = 0; index < 2; index++) emitters[index].deformer.update(emitters[index], frame);
  });
  expect(bytes).toBe(0);
  expect(emitters[0].particleCount).toBeGreaterThan(700);
});

import { DestroyScope } from '@tickwork/core';
import { createFullscreenViewport, FrameBuffer, PerspectiveCamera, SceneNode, ScreenCamera } from '@tickwork/scene';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { clock, openStudio, RATE, steady } from './support/studio.js';

describe('a sound', () => {
  test('is multiplied by its own volume and that of each bus above it', async () => {
    const { audio, at, render } = await openStudio();
    const steps = audio.createBus('steps', { parent: audio.effects, volume: 0.5 });
    audio.master.volume = 0.8;
    audio.effects.volume = 0.5;
    audio.play(steady(), { bus: steps, volume: 0.5 });
    at(0.4, () => (audio.effects.muted = true));
    at(0.6, () => (audio.effects.muted = false));
    const { left, right } = await render();
    for (const level of [left(0), right(0.2), left(0.8)]) expect(level).toBeCloseTo(0.1, 5);
    expect(left(0.5)).toBe(0);
  });

  test('keeps to its delay, start, speed and loop points, and knows its time', async () => {
    const { audio, at, render } = await openStudio();
    const sound = audio.play(clock(), { delay: 0.1, time: 0.2, speed: 2, loop: true, loopStart: 0.4, loopEnd: 0.8 });
    at(0.48, () => expect(sound.time).toBeCloseTo(0.56, 2));
    at(0.6, () => (sound.time = 0.1));
    at(0.8, () => (sound.speed = 1));
    const { left } = await render();
    expect(left(0.05)).toBe(0);
    for (const [time, place] of [
      [0.2, 0.4],
      [0.48, 0.56],
      [0.7, 0.3],
      [0.9, 0.6],
    ])
      expect(left(time)).toBeCloseTo(place, 2);
  });

  test('fades from wherever the last fade had got to, and stops when it has faded out', async () => {
    const { audio, at, render } = await openStudio();
    const sound = audio.play(steady(), { fadeIn: 0.8 });
    at(0.4, () => sound.stop(0.4));
    at(0.6, () => expect(sound.state).toBe('playing'));
    const { left } = await render();
    for (const [time, level] of [
      [0.2, 0.25],
      [0.39, 0.4875],
      [0.6, 0.25],
      [0.9, 0],
    ])
      expect(left(time)).toBeCloseTo(level, 2);
    expect(await sound.finished).toBe(false);
    expect(audio.voiceCount).toBe(0);
  });

  test('holds a fade while it is paused, and so does not skip it', async () => {
    const { audio, at, render } = await openStudio();
    const sound = audio.play(steady()).fadeTo(0, 0.4);
    at(0.2, () => (sound.paused = true));
    at(0.6, () => (sound.paused = false));
    const levels = [0.1, 0.4, 0.7, 0.9].map((await render()).left);
    expect(levels).toEqual([0.75, 0, 0.25, 0].map((level) => expect.closeTo(level, 2)));
  });

  test('does not click when it pauses, resumes, changes volume or stops', async () => {
    const { audio, at, render } = await openStudio();
    const sound = audio.play(steady());
    at(0.2, () => (sound.paused = true));
    at(0.4, () => (sound.paused = false));
    at(0.6, () => (sound.volume = 0.3));
    at(0.8, () => sound.stop());
    const { buffer, left } = await render();
    const samples = buffer.getChannelData(0);
    const largestJump = samples.reduce(
      (most, value, index) => Math.max(most, Math.abs(value - (samples[index - 1] ?? 1))),
      0,
    );
    expect(largestJump).toBeLessThan(1 / (0.007 * RATE));
    expect([left(0.3), left(0.5), left(0.9)]).toEqual([0, 1, 0]);
  });

  test('ends by itself, with its scope, and with its clip', async () => {
    const { audio, at, render } = await openStudio();
    const scope = new DestroyScope();
    const clip = steady(0.25);
    const short = audio.play(steady(0.125, 0.2), { scope });
    audio.play(steady(0.5), { scope, loop: true });
    audio.play(clip, { loop: true });
    at(0.4, async () => {
      expect(await short.finished).toBe(true);
      expect(scope.size).toBe(1);
      scope.destroy();
    });
    at(0.6, () => clip.dispose());
    const { left } = await render();
    expect([0.1, 0.3, 0.5, 0.7].map(left)).toEqual([0.875, 0.75, 0.25, 0]);
    expect(audio.voiceCount).toBe(0);
  });

  test('that runs out is not faded, since its last samples may still be on their way', async () => {
    const { audio, render } = await openStudio();
    const sound = audio.play(steady(1, 0.25));
    const ramp = vi.spyOn(AudioParam.prototype, 'linearRampToValueAtTime');
    onTestFinished(() => ramp.mockRestore());
    await Promise.all([render(), sound.finished]);
    expect(ramp).not.toHaveBeenCalled();
  });

  test('holds its delay while it is paused, and drops it when it jumps', async () => {
    const { audio, at, render } = await openStudio();
    const [held, jumping] = [0.5, 0.25].map((level) => audio.play(steady(level), { delay: 0.4 }));
    at(0.1, () => (jumping.time = 1));
    at(0.2, () => (held.paused = true));
    at(0.5, () => (held.paused = false));
    expect([0.05, 0.15, 0.65, 0.75].map((await render()).left)).toEqual([0, 0.25, 0.25, 0.75]);
  });

  test('keeps its time across a change of speed, a pause and its end', async () => {
    const { audio, at, render } = await openStudio();
    const sound = audio.play(clock());
    at(0.2, () => (sound.speed = 2));
    at(0.4, () => (sound.paused = true));
    at(0.5, () => expect([sound.time, sound.speed]).toEqual([expect.closeTo(0.6, 2), 2]));
    at(0.6, () => (sound.paused = false));
    expect((await render()).left(0.7)).toBeCloseTo(0.8, 2);
    expect([await sound.finished, sound.time]).toEqual([true, 1]);
  });

  test('is at the end of its clip when it has finished, even if the audio clock lags', async () => {
    const { audio } = await openStudio();
    const start = vi.spyOn(AudioBufferSourceNode.prototype, 'start');
    const sound = audio.play(clock());
    const [source] = start.mock.contexts;
    start.mockRestore();
    source.dispatchEvent(new Event('ended'));
    expect([await sound.finished, sound.time]).toEqual([true, 1]);
  });

  test('that is fading out can be stopped sooner, but not later, louder or elsewhere', async () => {
    const { audio, at, render } = await openStudio();
    const sound = audio.play(steady());
    sound.stop(0.8);
    at(0.2, () => Object.assign(sound, { volume: 1, time: 0 }).stop(5));
    at(0.4, () => sound.stop(0.2));
    const levels = [0.3, 0.5, 0.7].map((await render()).left);
    expect(levels).toEqual([0.625, 0.25, 0].map((level) => expect.closeTo(level, 2)));
  });

  test('that is paused as it fades out does not come back', async () => {
    const { audio } = await openStudio();
    const sound = audio.play(steady());
    sound.stop(0.8);
    sound.paused = true;
    expect(sound.state).toBe('stopped');
  });

  test('starts from its own volume when a fade is set before it can play', async () => {
    const { audio, at, render } = await openStudio();
    audio.effects.paused = true;
    audio.play(steady(), { loop: true, volume: 0.5 }).fadeTo(1, 0.4);
    at(0.2, () => (audio.effects.paused = false));
    const levels = [0.1, 0.4, 0.8].map((await render()).left);
    expect(levels).toEqual([0, 0.75, 1].map((level) => expect.closeTo(level, 2)));
  });

  test('that began in the middle can be panned, and keeps that pan through a pause', async () => {
    const { audio, at, render } = await openStudio();
    const sound = audio.play(steady(0.25));
    at(0.2, () => (sound.pan = 1));
    at(0.5, () => (sound.paused = true));
    at(0.6, () => (sound.paused = false));
    const { left, right } = await render();
    for (const time of [0.4, 0.8]) {
      expect([left(time), right(time)]).toEqual([expect.closeTo(0, 3), expect.closeTo(0.25 * Math.SQRT2, 3)]);
    }
  });

  test('pans, and is as loud in the middle as without a pan', async () => {
    const { audio, at, render } = await openStudio();
    const sound = audio.play(steady(0.25), { pan: -1 });
    at(0.4, () => (sound.pan = 0));
    const { left, right } = await render();
    expect(right(0.2)).toBeCloseTo(0, 5);
    expect(left(0.2)).toBeGreaterThan(0.25);
    expect(right(0.9)).toBeCloseTo(0.25, 3);
  });
});

describe('buses', () => {
  test('keep a volume that is set while they are muted', async () => {
    const { audio, at, render } = await openStudio();
    audio.play(steady());
    at(0.2, () => Object.assign(audio.effects, { muted: true, volume: 0.5 }));
    at(0.6, () => (audio.effects.muted = false));
    expect([0.1, 0.4, 0.8].map((await render()).left)).toEqual([1, 0, 0.5]);
  });

  test('hold their sounds at once, without waiting for a frame', async () => {
    const { app, audio } = await openStudio();
    const early = audio.play(steady(), { bus: audio.ui });
    audio.ui.paused = true;
    app.pause();
    expect([early.state, audio.play(steady()).state]).toEqual(['waiting', 'waiting']);
  });

  test("take in a user's own nodes, and let go of a lent context with the application", async () => {
    const { app, audio, context, at, render } = await openStudio();
    const hum = new ConstantSourceNode(context, { offset: 0.5 });
    hum.connect(audio.createBus('synth', { volume: 0.5 }).input);
    hum.start();
    audio.play(steady(0.125));
    at(0.4, () => app.dispose());
    expect([0.2, 0.6].map((await render()).left)).toEqual([0.375, 0]);
    expect(audio.effects.input).toBeNull();
  });

  test('pause with the application and go on from the same place, but for the menus', async () => {
    const { app, audio, at, render } = await openStudio();
    audio.play(clock());
    at(0.2, () => app.pause());
    at(0.3, () => audio.play(steady(0.5, 0.1), { bus: audio.ui }));
    at(0.6, () => app.resume());
    const { left } = await render();
    expect([left(0.25), left(0.35), left(0.5)]).toEqual([0, 0.5, 0]);
    expect(left(0.8)).toBeCloseTo(0.4, 2);
  });

  test('pause and stop the buses that play into them, and no others', async () => {
    const { audio, at, render } = await openStudio();
    audio.play(steady(0.5), { bus: audio.createBus('steps', { parent: audio.effects }) });
    audio.play(steady(0.25), { bus: audio.ui });
    at(0.2, () => (audio.effects.paused = true));
    at(0.4, () => (audio.effects.paused = false));
    at(0.6, () => audio.effects.stop());
    expect([0.1, 0.3, 0.5, 0.7].map((await render()).left)).toEqual([0.75, 0.25, 0.75, 0.25]);
  });

  test('fade in a straight line', async () => {
    const { audio, at, render } = await openStudio();
    audio.play(steady());
    at(0.2, () => audio.effects.fadeTo(0.5, 0.4));
    const levels = [0.1, 0.4, 0.9].map((await render()).left);
    expect(levels).toEqual([1, 0.75, 0.5].map((level) => expect.closeTo(level, 2)));
  });

  test('send their sound through filters', async () => {
    const { audio, context, at, render } = await openStudio();
    audio.effects.filters = [new GainNode(context, { gain: 0.5 }), new GainNode(context, { gain: 0.5 })];
    audio.play(steady());
    at(0.4, () => (audio.effects.filters = []));
    const { left } = await render();
    expect([left(0.2), left(0.6)]).toEqual([0.25, 1]);
  });

  test('let go of a filter that its owner has disconnected, and refuse a node that cannot filter', async () => {
    const { app, audio, context, at, render } = await openStudio();
    const [first, second] = [0.5, 0.25].map((gain) => new GainNode(context, { gain }));
    audio.effects.filters = [first];
    expect(() => (audio.effects.filters = [new OscillatorNode(context)])).toThrow('an input and an output');
    audio.play(steady());
    at(0.4, () => {
      first.disconnect();
      audio.effects.filters = [second];
    });
    expect([0.2, 0.6].map((await render()).left)).toEqual([0.5, 0.25]);
    second.disconnect();
    app.dispose();
  });

  test('crossfade music, and leave alone the piece that is on', async () => {
    const { audio, at, render } = await openStudio();
    const first = steady(1);
    const sound = audio.playMusic(first);
    at(0.1, () => expect(audio.playMusic(first)).toBe(sound));
    at(0.2, () => audio.playMusic(steady(-1), { fadeIn: 0.4 }));
    const { left } = await render();
    for (const [time, level] of [
      [0.15, 1],
      [0.3, 0.5],
      [0.5, -0.5],
      [0.8, -1],
    ])
      expect(left(time)).toBeCloseTo(level, 2);
  });
});

test('at the voice limit the least important gives way, and among equals the oldest', async () => {
  const { audio, render } = await openStudio(1, { maxVoices: 3 });
  audio.play(steady(1 / 2), { loop: true });
  audio.play(steady(1 / 4), { priority: 1 });
  audio.play(steady(1 / 8));
  audio.play(steady(1 / 16));
  expect(audio.play(steady(1 / 32), { priority: -1 }).state).toBe('stopped');
  expect((await render()).left(0.5)).toBe(1 / 2 + 1 / 4 + 1 / 16);
});

test('at the voice limit a sound that is fading out gives way first, whatever its priority', async () => {
  const { audio } = await openStudio(1, { maxVoices: 2 });
  const [plain, fading] = [0, 9].map((priority) => audio.play(steady(), { priority }));
  fading.stop(1);
  const next = audio.play(steady());
  expect([plain, fading, next].map((sound) => sound.state)).toEqual(['playing', 'stopped', 'playing']);
});

test('a clip plays no more often at once than maxInstances', async () => {
  const { audio, render } = await openStudio();
  const clip = steady(0.125);
  for (let count = 0; count < 6; count++) audio.play(clip, { maxInstances: 2 });
  expect((await render()).left(0.5)).toBe(0.25);
});

describe('a sound at a node', () => {
  test('follows the node and the camera, and falls off with distance', async () => {
    const { app, audio, at, render } = await openStudio();
    const camera = app.scene.add(new PerspectiveCamera()).setPosition(10, 0, 0);
    app.views.push(createFullscreenViewport(camera));
    const node = app.scene.add(new SceneNode()).setPosition(12, 0, 0);
    audio.play(steady(), { node });
    at(0.3, () => node.setPosition(6, 0, 0));
    at(0.6, () => camera.setEuler(0, Math.PI, 0));
    const { left, right } = await render();
    for (const [time, levels] of [
      [0.01, [0, 0.5]],
      [0.55, [0.25, 0]],
      [0.9, [0, 0.25]],
    ]) {
      expect([left(time), right(time)]).toEqual(levels.map((level) => expect.closeTo(level, 3)));
    }
  });

  test('is heard from the first view on the canvas, not from one that draws into a texture', async () => {
    const { app, audio, render } = await openStudio();
    const target = app.scene.keep(new FrameBuffer({ width: 1, height: 1 }));
    const [mirror, player] = [4, 0].map((x) => app.scene.add(new PerspectiveCamera()).setPosition(x, 0, 0));
    app.views.push(createFullscreenViewport(mirror, { target }), createFullscreenViewport(player));
    audio.play(steady(), { node: app.scene.add(new SceneNode()).setPosition(2, 0, 0) });
    const { left, right } = await render();
    expect([left(0.5), right(0.5)]).toEqual([expect.closeTo(0, 3), expect.closeTo(0.5, 3)]);
  });

  test('is at full volume up to the inner angle of its cone, which is measured from the axis', async () => {
    const { app, audio, at, render } = await openStudio();
    const node = app.scene
      .add(new SceneNode())
      .setPosition(1, 0, 0)
      .setEuler(0, Math.PI / 2 + 0.45, 0);
    audio.play(steady(), { node, spatial: { cone: { innerAngle: 0.5, outerAngle: 1, outerVolume: 0 } } });
    at(0.4, () => node.setEuler(0, Math.PI / 2 + 0.75, 0));
    const { right } = await render();
    expect([right(0.2), right(0.9)]).toEqual([expect.closeTo(1, 3), expect.closeTo(0.5, 3)]);
  });

  test("is heard from the mixer's listener, with the mixer's settings under its own", async () => {
    const { app, audio, render } = await openStudio(1, { spatial: { falloff: 'linear', maxDistance: 99 } });
    app.views.push(createFullscreenViewport(app.scene.add(new PerspectiveCamera())));
    audio.listener = app.scene.add(new SceneNode()).setPosition(6, 0, 0);
    audio.play(steady(), { node: app.scene.add(new SceneNode()).setPosition(4, 0, 0), spatial: { maxDistance: 5 } });
    const { left, right } = await render();
    expect([left(0.5), right(0.5)]).toEqual([expect.closeTo(0.75, 3), expect.closeTo(0, 3)]);
  });

  test('is heard from the camera again when the listener is gone', async () => {
    const { app, audio, at, render } = await openStudio();
    app.views.push(createFullscreenViewport(app.scene.add(new PerspectiveCamera())));
    audio.listener = app.scene.add(new SceneNode()).setPosition(2, 0, 0);
    audio.play(steady(), { node: app.scene.add(new SceneNode()).setPosition(1, 0, 0) });
    at(0.3, () => audio.listener.removeFromParent());
    const { left, right } = await render();
    expect([left(0.2), right(0.9), audio.listener]).toEqual([expect.closeTo(1, 3), expect.closeTo(1, 3), null]);
  });

  test.for([
    ['a mirrored node', () => new SceneNode().setScale(-1, 1, 1)],
    ['a mirrored camera', () => new PerspectiveCamera().setScale(-1, 1, 1)],
    ['a node that is scaled to nothing', () => new SceneNode().setScale(0, 0, 0)],
  ])('is heard on the same side, and as far away, from %s', async ([, create]) => {
    const { app, audio, render } = await openStudio();
    audio.listener = app.scene.add(create());
    audio.play(steady(), { node: app.scene.add(new SceneNode()).setPosition(2, 0, 0) });
    const { left, right } = await render();
    expect([left(0.5), right(0.5)]).toEqual([expect.closeTo(0, 3), expect.closeTo(0.5, 3)]);
  });

  test.for([SceneNode, PerspectiveCamera])(
    'is as far from a slanted listener under a stretched parent',
    async (Kind) => {
      const { app, audio, render } = await openStudio();
      const parent = app.scene.add(new SceneNode()).setScale(5, 1, 1);
      audio.listener = parent.add(new Kind()).setEuler(0.3, 0.8, 0.5);
      audio.play(steady(), { node: app.scene.add(new SceneNode()).setPosition(2, 1, 2) });
      const { left, right } = await render();
      expect(Math.hypot(left(0.5), right(0.5))).toBeCloseTo(1 / 3, 3);
    },
  );

  test("is heard from the middle of a ScreenCamera's view, not from its corner", async () => {
    const { app, audio, render } = await openStudio(1, { spatial: { referenceDistance: 50 } });
    app.views.push(createFullscreenViewport(new ScreenCamera().setPosition(1000, 500, 0)));
    app.resize(320, 180);
    audio.play(steady(), { node: app.scene.add(new SceneNode()).setPosition(1060, 590, 0) });
    const { left, right } = await render();
    expect([left(0.5), right(0.5)]).toEqual([expect.closeTo(0.5, 3), expect.closeTo(0, 3)]);
  });

  test('is heard between the steps, where its node and the first living camera are drawn', async () => {
    const { app, audio, render } = await openStudio();
    const [gone, camera, node] = [new PerspectiveCamera(), new PerspectiveCamera(), new SceneNode()];
    app.views.push(createFullscreenViewport(gone), createFullscreenViewport(camera));
    gone.dispose();
    for (const each of [camera, node]) app.poses.track(app.scene.add(each));
    app.poses.beginStep();
    camera.x = -4;
    node.x = 4;
    app.poses.capture();
    app.poses.alpha = 0.5;
    audio.play(steady(), { node });
    expect((await render()).right(0.5)).toBeCloseTo(0.25, 3);
  });

  test('follows its node as it fades out', async () => {
    const { app, audio, at, render } = await openStudio();
    const node = app.scene.add(new SceneNode()).setPosition(1, 0, 0);
    audio.play(steady(), { node }).stop(1);
    at(0.2, () => node.setPosition(-1, 0, 0));
    const { left, right } = await render();
    expect([left(0.5), right(0.5)]).toEqual([expect.closeTo(0.5, 3), expect.closeTo(0, 3)]);
  });

  test('comes from where its node was, when that is disposed already', async () => {
    const { app, audio, render } = await openStudio();
    const node = app.scene.add(new SceneNode()).setPosition(4, 0, 0);
    node.onDisposed.add(() => audio.play(steady(), { node }));
    node.removeFromParent();
    app.step(0);
    const { left, right } = await render();
    expect([left(0.5), right(0.5)]).toEqual([expect.closeTo(0, 3), expect.closeTo(0.25, 3)]);
  });

  test('comes back to where it began', async () => {
    const { app, audio, at, render } = await openStudio();
    const node = app.scene.add(new SceneNode()).setPosition(2, 0, 0);
    audio.play(steady(), { node });
    at(0.2, () => node.setPosition(-2, 0, 0));
    at(0.5, () => node.setPosition(2, 0, 0));
    const { left, right } = await render();
    expect([left(0.45), right(0.9)]).toEqual([expect.closeTo(0.5, 3), expect.closeTo(0.5, 3)]);
  });

  test('is quieter behind its cone', async () => {
    const { app, audio, at, render } = await openStudio();
    const node = app.scene.add(new SceneNode()).setPosition(1, 0, 0).lookAt(0, 0, 0);
    audio.play(steady(), { node, spatial: { cone: { innerAngle: 0.5, outerAngle: 1, outerVolume: 0.25 } } });
    at(0.4, () => node.lookAt(2, 0, 0));
    const { right } = await render();
    expect([right(0.2), right(0.9)]).toEqual([expect.closeTo(1, 3), expect.closeTo(0.25, 3)]);
  });

  test('rings out when the node goes, while a loop waits for the node and ends with it', async () => {
    const { app, audio, at, render } = await openStudio();
    const level = new SceneNode().setPosition(1, 0, 0);
    const node = level.add(new SceneNode());
    const loop = audio.play(steady(0.5), { node, loop: true });
    at(0.2, () => app.scene.add(level) && audio.play(steady(0.25), { node }));
    at(0.6, () => level.removeFromParent());
    const { right } = await render();
    expect([0.1, 0.4, 0.8].map(right)).toEqual([0, 0.75, 0.25].map((level) => expect.closeTo(level, 3)));
    expect(loop.state).toBe('stopped');
  });
});

// Replay
// Click to set off blasts while it records. Then scrub, and watch it end on the same checksum.
import { Application, prefersReducedMotion } from '@tickwork/app';
import { PhysicsWorld } from '@tickwork/physics';
import { type Recording, Replay, StrictMath } from '@tickwork/replay';
import {
  createBox,
  createCylinder,
  createFullscreenViewport,
  createSphere,
  createStudioEnvironment,
  DirectionalLight,
  getPointerPosition,
  Mesh,
  PbrMaterial,
  PerspectiveCamera,
  pick,
  Shadows,
} from '@tickwork/scene';
import type { Page } from '../kit/index.js';

const COLORS = ['#2f6f85', '#4f9d9a', '#9cc9a8', '#f3dfb8', '#f0b05a', '#e07a4a', '#c8553d'];
const MOST_STEPS = 360;

export default async function recordAndReplay({ canvas, backend, ui, scope, attach }: Page): Promise<void> {
  const replay = new Replay({ seed: 7, keyframeInterval: 30 });
  const app = new Application({
    canvas,
    renderer: backend,
    physics: ({ poses }) => new PhysicsWorld({ poses }),
    plugins: [replay],
    stats: true,
    reducedMotionSource: prefersReducedMotion,
  });
  await attach(app).initialize();
  const { scene, physics } = app;

  const camera = scene.add(new PerspectiveCamera({ fov: 0.7 })).setPosition(7, 7.5, 15);
  const view = createFullscreenViewport(camera.lookAt(0, 1.6, 0), { clearColor: '#141824' });
  app.views.push(view);
  scene.environment = createStudioEnvironment({ intensity: 0.45 });
  scene.shadows = new Shadows({ mapSize: 1024, cascades: 1, distance: 30 });
  scene.add(new DirectionalLight({ color: '#fff0dc', intensity: 2.6 })).lookAt(1.3, -1.7, -0.9);

  const floor = new Mesh(createCylinder({ radius: 8, segments: 64 }), new PbrMaterial({ color: '#4a5468' }));
  physics.addBody(scene.add(floor).setPosition(0, -0.5, 0), { type: 'fixed' });
  const cube = createBox({ width: 0.8 });
  for (const [level, color] of COLORS.entries()) {
    const paint = new PbrMaterial({ color, roughness: 0.6 });
    const count = COLORS.length - level;
    for (let place = 0; place < count * 2; place++) {
      const crate = scene.add(new Mesh(cube, paint));
      crate.setPosition(((place >> 1) - (count - 1) / 2) * 0.9, 0.4 + level * 0.8, (place % 2) * 0.9 - 0.45);
      physics.addBody(crate, { mass: 1 });
    }
  }

  // The simulation keeps to the replay's timers, random numbers and maths, and the user reaches it only by commands.
  const sphere = scene.keep(createSphere({ radius: 0.35, segments: 20 }));
  const steel = scene.keep(new PbrMaterial({ color: '#dde', metallic: 1, roughness: 0.2 }));
  const spawnBall = replay.createSpawner('ball', () => physics.addBody(new Mesh(sphere, steel), { mass: 4 }).node);
  replay.steps.every(0.3, () => {
    scene.add(spawnBall()).setPosition(replay.random.range(-3, 3), 10, replay.random.range(-1, 1));
  });
  const blast = replay.addCommand('blast', (centre: number[]) => {
    for (const body of physics.overlapShape({ type: 'sphere', radius: 2 }, centre)) {
      const [x, y, z] = [body.node.x - centre[0], body.node.y - centre[1] + 1, body.node.z - centre[2]];
      const strength = 7 / (StrictMath.hypot(x, y, z) + 0.1);
      body.applyImpulse(x * strength, y * strength, z * strength);
    }
  });
  canvas.addEventListener('click', (event) => {
    const { x, y } = getPointerPosition(event, canvas);
    const hit = pick(view, x, y, app);
    if (hit && replay.recording) blast(hit.point);
  });

  const start = scope.track(replay.snapshot());
  let recording: Recording | null = null;
  scope.track(() => recording?.dispose());

  function record(): void {
    finishRecording();
    replay.restore(start);
    replay.record();
    app.resume();
  }

  function finishRecording(): void {
    if (!replay.recording) return;
    recording?.dispose();
    recording = replay.stopRecording();
    replay.play(recording);
  }

  function play(): void {
    finishRecording();
    if (!replay.playing) replay.seek(0);
    app.resume();
  }

  function scrub(percent: number): void {
    finishRecording();
    if (!recording) return;
    app.pause();
    replay.seek(Math.round((recording.lastStep * percent) / 100));
  }

  app.on('update', () => {
    if (replay.recording && replay.step >= MOST_STEPS) finishRecording();
    if (replay.recording || !recording) {
      ui.status(`Recording step ${replay.step}`);
      ui.progress(replay.step / MOST_STEPS);
      return;
    }
    const { lastStep, checksum } = recording;
    if (!replay.playing) app.pause();
    // A slow frame runs several steps, and so may pass the end.
    if (replay.step > lastStep) replay.seek(lastStep);
    const now = replay.checksum();
    const verdict = now === checksum && !replay.divergence ? 'matches the recording' : `differs from ${checksum}`;
    ui.status(replay.playing ? `${now} at step ${replay.step} of ${lastStep}` : `${now} ${verdict}`);
    ui.progress(replay.playing ? replay.step / lastStep : 1);
  });

  ui.button('Record', record);
  ui.button('Play', play);
  ui.slider('Scrub', { min: 0, max: 100, step: 0.5, value: 0 }, scrub);
  record();
  if (app.reducedMotion) app.pause();
  app.start();
}

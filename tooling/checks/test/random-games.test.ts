// Whatever a game is made of, rolling it back and loading it in another process give the run that was never broken.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { engineSources, repositoryRoot } from '@tickwork/config/vite';
import { Random } from '@tickwork/replay';
import { byLength } from '@tickwork/testing/long';
import { build } from 'vite';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { describeUnsaved } from '../../../packages/replay/src/state/private-fields.js';
import { createGame, featuresOf, STEPS, SWAP_STEP } from './random-games/game.js';
import { STATELESS } from './random-games/stateless.js';

const SEEDS = Array.from({ length: byLength(2, 100) }, (_, seed) => seed);
const outDir = mkdtempSync(join(tmpdir(), 'tickwork-games-'));
let secondProcess;

beforeAll(async () => {
  const entry = `${repositoryRoot}tooling/checks/test/random-games/second-process.ts`;
  await build({
    configFile: false,
    logLevel: 'error',
    plugins: [engineSources()],
    ssr: { noExternal: true },
    build: { ssr: entry, outDir, rollupOptions: { output: { entryFileNames: 'main.mjs' } } },
  });
  secondProcess = fork(join(outDir, 'main.mjs'), { serialization: 'advanced', execArgv: [] });
});

afterAll(() => {
  secondProcess?.kill();
  rmSync(outDir, { recursive: true });
});

async function start(seed) {
  const game = await createGame(seed);
  onTestFinished(() => game.app.disposeAll());
  return game;
}

async function runUnbroken(seed) {
  const { app, replay, levels, step, look } = await start(seed);
  const [seen, inputs] = [[look()], [null]];
  while (replay.step < STEPS) {
    if (replay.step === SWAP_STEP) await levels.open('second');
    step();
    seen.push(look());
    inputs.push(replay.readInputs());
  }
  app.disposeAll();
  return { seen, inputs };
}

test.each(SEEDS)('game %i is the same after rollbacks, and in a second process', async (seed) => {
  const { seen, inputs } = await runUnbroken(seed);
  const expectStep = (actual, step, how) => expect(actual, `step ${step}, ${how}`).toEqual(seen[step]);
  for (const name of featuresOf(seed)) expect(seen[STEPS][name], `${name} has changed`).not.toBe(seen[0][name]);

  const { replay, levels, step, look } = await start(seed);
  const dice = new Random(`rollbacks ${seed}`);
  const saves = [];
  const saveSteps = [dice.integer(1, 30), dice.integer(31, SWAP_STEP - 1), dice.integer(SWAP_STEP + 1, STEPS)];
  const snapshots = [replay.snapshot()];
  replay.onStep.add((now) => {
    snapshots[now]?.dispose();
    snapshots[now] = replay.snapshot();
    snapshots[now - 13]?.dispose();
  });
  const isRecorded = seed % 2 === 0;
  if (isRecorded) replay.record();
  while (replay.step < STEPS) {
    if (replay.step === SWAP_STEP) await levels.open('second');
    step();
    const now = replay.step;
    expectStep(look(), now, 'live');
    const earlier = Math.max(now - dice.integer(1, 12), now > SWAP_STEP ? SWAP_STEP + 1 : 0);
    if (dice.chance(0.2)) {
      const from = snapshots[earlier];
      replay.resimulate({ from, inputs: () => ({ noise: 3 }) });
      replay.resimulate({ from, to: earlier });
      expectStep(look(), earlier, `back from a wrong step ${now}`);
      replay.resimulate({ to: now, inputs: (each) => inputs[each] });
      expectStep(look(), now, `run again from ${earlier}`);
    } else if (!isRecorded && dice.next() < 0.2) {
      for (const target of [earlier, now]) {
        replay.restore(snapshots[target]);
        expectStep(look(), target, `restored between ${earlier} and ${now}`);
      }
    }
    if (saveSteps.includes(now)) saves.push(snapshots[now].toBytes());
  }

  secondProcess.send({ seed, saves, inputs, recording: isRecorded ? replay.stopRecording().toBytes() : null });
  const [{ error, loaded, divergence }] = await once(secondProcess, 'message');
  expect([error, divergence, loaded?.length]).toEqual([undefined, null, isRecorded ? 10 : 8]);
  for (const [index, [at, actual]] of loaded.entries()) expectStep(actual, at, `look ${index} of the second process`);
});

/** The classes that a module gives, itself or through the modules that it exports from. */
function listClasses(path) {
  const source = readFileSync(path, 'utf8');
  const own = [...source.matchAll(/^export (?:abstract )?class (\w+)/gm)].map(([, name]) => name);
  const others = [...source.matchAll(/(@internal \*\/\n)?^export (?:type )?(\*|\{[^}]*\}) from '(\..*)\.js'/gm)];
  return own.concat(
    others.flatMap(([, isInternal, names, from]) =>
      listClasses(join(dirname(path), `${from}.ts`)).filter(
        (name) => !isInternal && (names === '*' || names.split(/\W+/).includes(name)),
      ),
    ),
  );
}

test('every public class is in those games, or is listed as having no state of the simulation', async () => {
  const played = new Set();
  for (const object of (await start(0)).uses) {
    for (let type = object.constructor; type.name; type = Object.getPrototypeOf(type)) played.add(type.name);
  }
  const packages = `${repositoryRoot}packages`;
  const classes = readdirSync(packages).flatMap((name) => listClasses(`${packages}/${name}/src/index.ts`));
  const stateless = Object.values(STATELESS).flatMap((names) => names.split(' '));
  const undecided = classes.filter((name) => !played.has(name) && !stateless.includes(name));
  expect(undecided, 'Give each a feature in random-games/, or list it in stateless.ts').toEqual([]);
  expect(stateless.filter((name) => played.has(name) || !classes.includes(name))).toEqual([]);
});

test("no node or described resource of the engine's is refused for its private fields", async () => {
  const names = [
    'scene',
    'animation',
    'sprites',
    'audio',
    'particles',
    'levels',
    'physics',
    'physics-2d',
    'scene-files',
  ];
  const modules = await Promise.all(names.map((name) => import(`../../../packages/${name}/src/index.ts`)));
  const classes = modules.flatMap(Object.values).filter((type) => type?.schema && !type.stateless);
  expect(classes.length).toBeGreaterThan(30);
  expect(classes.map(({ prototype }) => describeUnsaved(Object.create(prototype))).filter(Boolean)).toEqual([]);
});

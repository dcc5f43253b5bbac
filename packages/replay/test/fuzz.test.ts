import { crc32 } from 'node:zlib';
import { flushPendingDisposals } from '@tickwork/lifetime';
import { Recording, Snapshot } from '@tickwork/replay';
import { SceneNode } from '@tickwork/scene';
import { anyOf, fuzz, mutatedBytes, mutatedJson, withValue } from '@tickwork/testing/fuzz';
import { expect, test } from 'vitest';
import { captureLog, startGame, withCode } from './support/game.js';

const word = (value) => new Uint8Array(Uint32Array.of(value).buffer);

/** Each section's name, JSON and array bytes. */
function split(file) {
  const bytes = Buffer.from(file);
  const sections = [];
  for (let at = 8; at < bytes.length; at += 12 + bytes.readUInt32LE(at + 4)) {
    const payload = bytes.subarray(at + 12, at + 12 + bytes.readUInt32LE(at + 4));
    const end = 4 + payload.readUInt32LE(0);
    const json = JSON.parse(payload.toString('utf8', 4, end));
    sections.push({ name: bytes.toString('ascii', at, at + 4), json, data: payload.subarray(end) });
  }
  return sections;
}

/** A file with one section changed, and with the right CRC for it. */
function rewrite(file, index, changes) {
  const sections = split(file).map((section, at) => {
    const { name, json, text = JSON.stringify(json), data } = { ...section, ...(at === index && changes) };
    const payload = Buffer.concat([word(Buffer.byteLength(text)), Buffer.from(text), data]);
    return Buffer.concat([Buffer.from(name), word(payload.length), word(crc32(payload)), payload]);
  });
  return Buffer.concat([file.subarray(0, 8), ...sections]);
}

/** A game with every kind of state and input, and a recording of it. */
async function recordGame() {
  const game = await startGame();
  const { replay, scene, run } = game;
  const state = { big: 1n, odd: [Number.NaN, undefined], map: new Map([[1, new Set([2])]]), bytes: new Uint8Array(3) };
  class Purse {
    coins = [1];
  }
  replay.define('Purse', Purse);
  Object.assign(state, { self: state, day: new Date(0) });
  replay.addObject('state', state);
  replay.addNode('hero', scene.add(new SceneNode({ name: 'hero' })));
  replay.addInput('stick', () => [replay.step, { x: 1 }]);
  const jump = replay.addCommand('jump', () => {});
  const [tick, wind] = [() => replay.random.next(), { fixedUpdate() {} }];
  replay.define('tick', tick);
  replay.define('wind', wind);
  const shelf = scene.add(new SceneNode({ name: 'shelf' }));
  const spawn = replay.createSpawner('crate', (_size) => new SceneNode());
  run(1);
  state.crate = shelf.add(spawn(2));
  state.purse = new Purse();
  replay.steps.every(0.02, tick);
  replay.steps.start(wind);
  replay.record();
  jump({ height: 2 });
  run(4);
  const recording = replay.stopRecording();
  const file = recording.toBytes();
  recording.dispose();
  const play = (bytes) => {
    flushPendingDisposals();
    const loaded = Recording.fromBytes(bytes);
    replay.play(loaded);
    replay.seek(loaded.lastStep);
  };
  return { ...game, file, play };
}

const place = /^(Recording\.fromBytes|replay\.\w+): /;

test('a recording with mutated contents plays, or is refused with its place', async () => {
  const logged = captureLog();
  const { file, play, replay } = await recordGame();
  const values = [
    'array',
    'map',
    'typed',
    'weak',
    'identity',
    'bigint',
    ['typed', 0],
    ['reference', 0],
    ['bigint', '1'],
  ];
  const changes = split(file).flatMap(({ json, data }, index) => [
    mutatedJson(json, { values }).map((mutated) => rewrite(file, index, { json: mutated })),
    ...(data.length > 0 ? [mutatedBytes(data).map((mutated) => rewrite(file, index, { data: mutated }))] : []),
  ]);
  await fuzz(anyOf(...changes, mutatedBytes(file)), { load: play, place, afterEach: () => logged.splice(0) });
  play(file);
  expect(replay.divergence).toBeNull();
});

test('a fault is named by its section and place', async () => {
  const { file, play } = await recordGame();
  const { json } = split(file)[2];
  const node = json.value.references.findIndex(({ name }) => name === 'shelf');
  const cycle = withValue(json, `/value/references/${node}/placement/parent`, node);
  expect(() => play(rewrite(file, 2, { json: cycle }))).toThrow(`SNAP section is malformed: /references/${node} `);
  const huge = withValue(json, '/arrays/0/1', 2 ** 40);
  expect(() => play(rewrite(file, 2, { json: huge }))).toThrow('/arrays/0/1 should be');
  const text = `{"arrays":[],"value":${'{"a":'.repeat(100_000)}0${'}'.repeat(100_000)}}`;
  expect(() => play(rewrite(file, 0, { text }))).toThrow('nested at most 200 deep');
});

test('a node that is listed again as its own child is refused', async () => {
  const { file, play } = await recordGame();
  const { json } = split(file)[2];
  const hero = json.value.references.findIndex(({ name }) => name === 'hero');
  json.value.references.push(withValue(json.value.references[hero], '/placement/parent', hero));
  expect(() => play(rewrite(file, 2, { json }))).toThrow('lists one node twice');
});

test('a timer that would run for ever within one step is refused', async () => {
  const { file, play } = await recordGame();
  const text = JSON.stringify(split(file)[2].json).replace(/"interval":\d+/, '"interval":1e-320');
  expect(() => play(rewrite(file, 2, { text }))).toThrow(withCode('DAMAGED_FILE'));
});

test('a recording that went through a text editor is refused as that', async () => {
  const { file, play } = await recordGame();
  const text = Buffer.from(file).toString();
  for (const bytes of [Buffer.from(text), Buffer.from(`\ufeff${text}`), Buffer.from(`\ufeff${text}`, 'utf16le')]) {
    expect(() => play(bytes)).toThrow(/as text/);
  }
});

test('a node 100,000 deep in scenery is found again from a file', async () => {
  const { replay, scene, run } = await startGame();
  const state = { node: null };
  replay.addObject('state', state);
  let deepest = scene;
  for (let depth = 0; depth < 100_000; depth++) deepest = deepest.add(new SceneNode({ name: 'link' }));
  run(1);
  state.node = deepest.setPosition(1, 2, 3);
  const bytes = replay.snapshot().toBytes();
  state.node = null;
  deepest.x = 9;
  replay.restore(Snapshot.fromBytes(bytes));
  expect([state.node === deepest, deepest.x]).toEqual([true, 1]);
});

test('solver bytes that make Rapier panic are reported, and another world goes on', async () => {
  captureLog();
  const [damaged, other] = [await startGame({ solver: 'deterministic' }), await startGame({ solver: 'deterministic' })];
  const falling = other.box(0, 9);
  damaged.box(0, 1);
  damaged.box(0, 2.2);
  damaged.run(30);
  const file = damaged.replay.snapshot().toBytes();
  const [{ data }] = split(file);
  let state = 1;
  const below = (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  const stepDamagedCopies = () => {
    for (let attempt = 0; attempt < 1000; attempt++) {
      const changed = new Uint8Array(data).with(below(data.length), below(256));
      try {
        damaged.replay.restore(Snapshot.fromBytes(rewrite(file, 0, { data: changed })));
      } catch (error) {
        if (error.code !== 'DAMAGED_FILE') throw error;
      }
      damaged.run(2);
    }
  };
  expect(stepDamagedCopies).toThrow(withCode('SOLVER_FAILED'));
  expect(() => damaged.run(1)).toThrow(withCode('SOLVER_FAILED'));
  damaged.app.disposeAll();
  other.run(60);
  expect(falling.node.y).toBeCloseTo(4.1, 1);
});

import { crc32 } from 'node:zlib';
import { RecordedInputs, Recording, Snapshot } from '@tickwork/replay';
import { expect, test, vi } from 'vitest';
import { startGame, withCode } from './support/game.js';

const word = (value) => Buffer.from(Uint32Array.of(value).buffer);

function fileOf(magic, name, json, data = Buffer.alloc(0)) {
  const payload = Buffer.concat([word(Buffer.byteLength(json)), Buffer.from(json), data]);
  return Buffer.concat([
    Buffer.from(magic),
    word(1),
    Buffer.from(name),
    word(payload.length),
    word(crc32(payload)),
    payload,
  ]);
}

function inputsOf(items, arrays = '', data = undefined) {
  const tracks = `["map",["array","a",{"steps":["array",1],"values":["array",["array",${items}0]]}]]`;
  const value = `{"firstStep":0,"lastStep":1,"fixedTimeStep":1,"tracks":${tracks}}`;
  return fileOf('TWRP', 'INPT', `{"arrays":[${arrays}],"value":${value}}`, data);
}

function expectRefusedUnparsed(read, limit) {
  using parse = vi.spyOn(JSON, 'parse');
  expect(read).toThrow(expect.objectContaining({ code: 'LIMIT_EXCEEDED', message: expect.stringContaining(limit) }));
  expect(parse).not.toHaveBeenCalled();
}

test('by default, a small file that would fill the heap is refused before it is parsed', () => {
  const items = '{},'.repeat(2e6);
  expectRefusedUnparsed(() => Recording.fromBytes(inputsOf(items)), 'decodedBytes');
  const snapshot = fileOf('TWSN', 'SNAP', `{"arrays":[],"value":{"parts":[{"saved":["array",${items}0]}]}}`);
  expectRefusedUnparsed(() => Snapshot.fromBytes(snapshot), 'decodedBytes');
});

test.each([
  ['objects', () => '{},'],
  ['sets', () => '["set"],'],
  ['maps with an escaped tag', () => '["m\\u0061p"],'],
  ['keys that all differ', (index) => `{"k${index}":0},`],
  ['keys that are indices', () => '{"30":0},'],
  ['fractions among other values', () => '0.5,null,'],
  ['typed arrays', () => '', () => '["Int8Array",0]'],
])('%s take no more memory than decodedBytes allows', (_, item, array) => {
  const many = (make) => Array.from({ length: 10_000 }, (_, index) => make(index));
  const value = `{"firstStep":0,"lastStep":1,"fixedTimeStep":1,"tracks":["map",["array","a",{"steps":["array"],"values":["array"],"x":0}]]}`;
  const arrays = array ? many(array).join() : '';
  const file = fileOf(
    'TWRP',
    'INPT',
    `{"arrays":[${arrays}],"value":${value.replace('"x":0', `"x":["array",${many(array ? (index) => `["typed",${index}],` : item).join('')}0]`)}}`,
  );
  gc();
  const before = process.memoryUsage().heapUsed;
  const inputs = RecordedInputs.fromBytes(file);
  gc();
  const decodedBytes = process.memoryUsage().heapUsed - before;
  expect(inputs.tracks.size).toBe(1);
  expectRefusedUnparsed(() => RecordedInputs.fromBytes(file, { limits: { decodedBytes } }), 'decodedBytes');
});

test('too many steps or nodes are refused before anything is parsed', () => {
  const long = fileOf('TWRP', 'INPT', '{"arrays":[],"value":{"firstStep":0,"lastStep":10000001,"tracks":0}}');
  expectRefusedUnparsed(() => Recording.fromBytes(long), 'limits.steps');
  for (const list of ['references', 'spawns']) {
    const crowded = fileOf('TWSN', 'SNAP', `{"arrays":[],"value":{"${list}":[${'{},'.repeat(500_000)}{}]}}`);
    expectRefusedUnparsed(() => Snapshot.fromBytes(crowded), 'limits.nodes');
  }
});

test('an array counts each time that it is mentioned', () => {
  const file = inputsOf('["typed",0],'.repeat(5000), '["Uint8Array",100000]', Buffer.alloc(100_000));
  expect(() => RecordedInputs.fromBytes(file)).toThrow(withCode('LIMIT_EXCEEDED'));
});

test.each([
  ['a stick', (random) => ({ x: random, y: -random })],
  ['keys', (_, step) => ({ x: step % 3, y: step % 2 })],
  ['buttons', (_, step) => [step % 2, 0, 1, 0]],
  ['a typed array', (random) => Float32Array.of(random, random, 0, 0)],
])(
  'a recording of %s that changes in every step needs under 8 times its size, so any length opens',
  async (_, sample) => {
    const { app, replay, run } = await startGame();
    app.time.simulationStep = 1e6;
    replay.addInput('pad', () => sample(Math.sin(replay.step), replay.step));
    replay.record();
    run(600);
    const recording = replay.stopRecording();
    const bytes = recording.toBytes();
    const { inputs } = Recording.fromBytes(bytes, { limits: { decodedBytes: bytes.length * 8 } });
    expect(inputs.get('pad', 1e6 + 77)).toEqual(recording.inputs.get('pad', 1e6 + 77));
  },
);

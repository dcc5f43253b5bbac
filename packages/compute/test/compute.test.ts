import { bytesAllocatedPerCall } from '@tickwork/checks/allocation';
import { ComputeBuffer, ComputeShader, Kernel } from '@tickwork/compute';
import { flushPendingDisposals, liveMemory } from '@tickwork/lifetime';
import { createPlane, Mesh, Scene, UnlitMaterial } from '@tickwork/scene';
import { saveScene } from '@tickwork/scene-files';
import { afterEach, expect, onTestFinished, test } from 'vitest';
import { runningNow } from '../../core/src/loop/running.js';
import { RecordingDevice, RecordingRenderer } from '../../render/test/support/recording-device.js';

const SHAPE = { struct: 'Cell', fields: { x: 'f32' }, count: 2 };
const code = 'fn update(cell: Cell, index: u32) -> Cell { return cell; }';

let scene = new Scene();
afterEach(() => {
  scene.dispose();
  flushPendingDisposals();
  scene = new Scene();
  expect(liveMemory('buffer')).toBe(0);
});

/** A renderer on a device that counts the kernel passes of either kind. */
async function openRenderer(abilities) {
  const device = new RecordingDevice();
  const count = () => device.passes++;
  const { createBuffer } = device;
  Object.assign(device, {
    passes: 0,
    isDecoding: false,
    supports: (ability) => abilities.includes(ability),
    createComputePipeline: device.createPipelineAsync,
    createBuffer: (descriptor) => Object.assign(createBuffer.call(device, descriptor), { tableWidth: 2 }),
    beginComputePass() {},
    dispatch: count,
    copyTexture: count,
  });
  const { renderer } = await RecordingRenderer.open(device);
  onTestFinished(() => renderer.dispose());
  return { renderer, device };
}

test('fields lie where WGSL puts them', () => {
  const fields = { age: 'f32', position: 'vec3f', id: 'u32', uv: 'vec2f' };
  const values = { position: new Float32Array([1, 2, 3, 4, 5, 6]), id: [7, 2 ** 32 - 1] };
  const buffer = scene.keep(new ComputeBuffer(null, { struct: 'Thing', fields, count: 2, values }));
  expect([buffer.offsets, buffer.stride]).toEqual([{ age: 0, position: 4, id: 7, uv: 8 }, 12]);
  expect(buffer.get(1)).toEqual({ age: 0, position: [4, 5, 6], id: 2 ** 32 - 1, uv: [0, 0] });
});

test('without a renderer, code is checked, dispatches do nothing and a read says why', async () => {
  const output = new ComputeBuffer(null, SHAPE);
  const kernel = scene.keep(new Kernel({ output, code }));
  kernel.dispatch();
  await Promise.all([kernel.prepare(), output.save()]);
  await expect(output.read()).rejects.toMatchObject({ code: 'NO_RENDERER' });
  const wrong = (text) => () => new Kernel({ output, code: { name: 'mine.wgsl', code: text } });
  expect(wrong(code.replace('return cell', '\n\nreturn cell * 2.0'))).toThrow(/^mine.wgsl:3:/);
  expect(wrong(`\n${code.slice(0, -1)}`)).toThrow(/^mine.wgsl:2:/);
  expect(wrong('fn main() {}')).toThrow('must declare "fn update(element: Cell, index: u32) -> Cell"');
  expect(wrong(code.replace(', index: u32', ''))).toThrow(
    '"fn update(element: Cell, index: u32) -> Cell" in mine.wgsl',
  );
});

test('bad input is refused by name, and changes nothing', async () => {
  const { renderer } = await openRenderer([]);
  const make = (options, on = null) => scene.keep(new ComputeBuffer(on, { ...SHAPE, ...options }));
  const output = make({ values: { x: [1, 2] } });
  const kernel = scene.keep(new Kernel({ output, code, parameters: { speed: 1, wind: [1, 2], turn: { u32: 0 } } }));
  const withInput = (other) => new Kernel({ output, code, inputs: { other } });
  const refusals = {
    'renderer is undefined': () => new ComputeBuffer(undefined, SHAPE),
    'count is 0': () => make({ count: 0 }),
    'takes at most 4194304': () => make({ count: 5e6 }, renderer),
    'fields.x is "f64"': () => make({ fields: { x: 'f64' } }),
    'Pass 2 numbers': () => make({ values: { x: [1] } }),
    'a Float32Array of 8': () => make({ values: new Float32Array(2) }),
    "Cell's seed:1:": () => make({ seed: 'fn seed(index: u32) -> Cell { return 1; }' }),
    'a field is "y"': () => output.set(0, { x: 5, y: 1 }),
    'not whole rows': () => output.write([5]),
    'has integers': () => withInput(make({ struct: 'Bin', fields: { total: 'u32' } })),
    'with different fields': () => withInput(make({ fields: { y: 'f32' } })),
    'two renderers': () => withInput(make({}, renderer)),
    'neither compute nor draw': () => new Kernel({ output: make({}, renderer), code }),
    'is two outputs': () => new ComputeShader({ outputs: { one: output, two: output }, code }),
    'Pass 2 finite numbers': () => Object.assign(kernel.parameters, { wind: [5, 'east'] }),
    'turn is -1': () => Object.assign(kernel.parameters, { turn: -1 }),
    sped: () => Object.assign(kernel.parameters, { sped: 2 }),
    'count is 2': () => kernel.dispatch(1, 2),
  };
  for (const [message, refused] of Object.entries(refusals)) expect(refused, message).toThrow(message);
  expect([output.get(0), kernel.parameters.speed, [...kernel.parameters.wind]]).toEqual([{ x: 1 }, 1, [1, 2]]);
  kernel.parameters.speed = undefined;
  expect(() => kernel.dispatch()).toThrow('parameters.speed is NaN');
});

test('steps that are run again dispatch nothing, and the queue is bounded if nothing is drawn', async () => {
  const { renderer, device } = await openRenderer(['compute']);
  const kernel = scene.keep(new Kernel({ output: new ComputeBuffer(renderer, SHAPE), code }));
  await kernel.prepare();
  runningNow.resimulating = true;
  kernel.dispatch();
  runningNow.resimulating = false;
  kernel.dispatch();
  renderer.render(scene, []);
  expect(device.passes).toBe(1);
  for (let step = 0; step < 1000; step++) kernel.dispatch();
  expect(device.passes).toBeGreaterThan(850);
});

test('a scene file has what the GPU computed', async () => {
  const { renderer, device } = await openRenderer(['compute']);
  device.readBuffer = async () => new Float32Array(8).fill(4321 * device.passes).buffer;
  const output = new ComputeBuffer(renderer, SHAPE);
  scene.add(new Mesh(createPlane().set({ vertexTable: output }), new UnlitMaterial()));
  scene.keep(new Kernel({ output, code })).dispatch();
  expect(await saveScene(scene, { physics: null })).toMatch(/"vertexTable".*4321/s);
});

test.each(['compute', 'float32-targets'])('a steady frame allocates nothing, with %s', async (ability) => {
  const { renderer, device } = await openRenderer([ability]);
  const output = new ComputeBuffer(renderer, SHAPE);
  const kernel = scene.keep(new Kernel({ output, code, parameters: { time: 0, wind: [0, 0] } }));
  await kernel.prepare();
  const [views, wind, row] = [[], [0.5, 1.5], new Float32Array(4)];
  const frame = () => {
    output.write(row, 4);
    kernel.parameters.time += 0.25;
    kernel.dispatch();
    kernel.parameters.wind = wind;
    kernel.dispatch(1, 1);
    renderer.render(scene, views);
  };
  frame();
  expect(device.passes).toBe(2);
  expect(bytesAllocatedPerCall(frame)).toBe(0);
});

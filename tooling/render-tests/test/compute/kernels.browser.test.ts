import { ComputeBuffer, ComputeShader, Kernel } from '@tickwork/compute';
import { byLength, IS_LONG } from '@tickwork/testing/long';
import { expect, test } from 'vitest';
import * as attractor from '../../../../apps/playground/src/examples/attractor.js';
import { onEachBackend } from '../support/stage.js';
import { createCells, createKernel, readCells } from './kit.js';

function random(number) {
  let bits = (Math.imul(number, 747796405) + 2891336453) >>> 0;
  bits = Math.imul((bits >>> ((bits >>> 28) + 4)) ^ bits, 277803737);
  return (((bits >>> 22) ^ bits) >>> 8) / 2 ** 24;
}

/** The example's particle after some steps, in doubles. Its age is a float, since that decides the step of a rebirth. */
function simulate(index, steps, swirl) {
  const home = [0, 0.6, 0].map((centre, axis) => centre + random(index * 4 + axis) * 2 - 1);
  let [position, velocity, age] = [home, [0, 0, 0], random(index * 4 + 3)];
  for (const step of steps) {
    if (age >= 1) {
      [position, velocity, age] = [home, [0, 0, 0], 0];
      continue;
    }
    const [x, y, z] = position;
    const rise = 0.6 + 0.95 * y - y ** 3 / 3 - (x * x + z * z) * (1 + 0.25 * y) + 0.1 * y * x ** 3;
    const flow = [(y - 0.7) * x - swirl * z, rise, (y - 0.7) * z + swirl * x];
    velocity = velocity.map((part, axis) => part * 0.1 + flow[axis] * 0.9);
    position = position.map((part, axis) => part + velocity[axis] * step);
    age = Math.fround(age + step / 20);
  }
  return [...position, age, ...velocity, 0];
}

onEachBackend('kernels', (rig) => {
  test("the example's particles match a run on the CPU", async () => {
    const { scene, renderer } = rig.stage;
    const { fields, seed, code } = attractor;
    // More than one line of a table's texels, and no whole number of workgroups.
    const count = byLength(2500, 250_000);
    const particles = new ComputeBuffer(renderer, { struct: 'Particle', fields, count, seed });
    const flow = scene.keep(new Kernel({ output: particles, parameters: { step: 0, swirl: 3.5 }, code }));
    const steps = Array.from({ length: 20 }, (_, index) => (20 * (1 + (index % 3))) / 4096);
    for (const step of steps) {
      flow.parameters.step = step;
      flow.dispatch();
    }
    const floats = await particles.read();
    let worst = 0;
    for (let index = 0; index < count; index++) {
      simulate(index, steps, 3.5).forEach((value, at) => {
        worst = Math.max(worst, Math.abs(value - floats[index * 8 + at]));
      });
    }
    expect(worst).toBeLessThan(2e-5);
  });

  test('dispatches, writes and reads keep their order, while it compiles and after', async () => {
    const cells = createCells(rig.stage, [1, 2, 3]);
    const kernel = createKernel(rig.stage, cells, 'cell.x * 10.0 + parameters.digit', { parameters: { digit: 0 } });
    for (let round = 0; round < 2; round++) {
      kernel.parameters.digit = 4;
      kernel.dispatch();
      const early = readCells(cells);
      cells.set(1, { x: 7 });
      kernel.parameters.digit = 5;
      kernel.dispatch(1, 1);
      kernel.parameters.digit = 6;
      kernel.dispatch(1);
      expect([await early, await readCells(cells)]).toEqual([
        [14, 24, 34],
        [14, 756, 346],
      ]);
      cells.reset();
    }
    expect([...(await cells.read(2, 1))]).toEqual([3, 0, 0, 0]);
  });

  test('more dispatches than one submission takes all run, each with its own values', async () => {
    const cells = createCells(rig.stage, [0]);
    const kernel = createKernel(rig.stage, cells, 'cell.x + f32(parameters.term)', {
      parameters: { term: { u32: 0 } },
    });
    for (let term = 1; term <= 150; term++) {
      kernel.parameters.term = term;
      kernel.dispatch();
    }
    expect(await readCells(cells)).toEqual([(150 * 151) / 2]);
  });

  test('inputs are read as they were before the dispatch, and past their end give the last element', async () => {
    const start = Array.from({ length: 300 }, (_, index) => index);
    const cells = createCells(rig.stage, start);
    const extras = createCells(rig.stage, [0, 1000]);
    const expression = 'readOthers(othersCount - 1u - index).x + readExtras(index).x';
    createKernel(rig.stage, cells, expression, { inputs: { others: cells, extras } }).dispatch();
    expect(await readCells(cells)).toEqual(start.map((index) => 299 - index + (index > 0 ? 1000 : 0)));
  });

  test.runIf(IS_LONG)('more elements than one line of workgroups has are all reached', async () => {
    const seed = 'fn seed(index: u32) -> Cell { return Cell(f32(index)); }';
    const cells = createCells(rig.stage, [], { count: 2_100_000, seed, values: undefined });
    expect((await readCells(cells)).findIndex((value, index) => value !== index)).toBe(-1);
  });

  test('every type of field and parameter arrives where WGSL lays it', async () => {
    const { scene, renderer } = rig.stage;
    const fields = { one: 'f32', two: 'vec2f', three: 'vec3f', last: 'f32', four: 'vec4f' };
    const things = new ComputeBuffer(renderer, { struct: 'Thing', fields, count: 700 });
    things.set(699, { one: 1e-30, two: [2, 3], three: [4, 5, 6], last: 7, four: [8, 9, 10, 1e30] });
    const parameters = { signed: { i32: -2 }, three: [10, 20, 30], one: 0.5, two: [40, 50], four: [1, 2, 3, 4] };
    const code = `fn update(old: Thing, index: u32) -> Thing {
      return Thing(old.one * f32(parameters.signed), old.two + parameters.two, old.three + parameters.three,
        old.last + parameters.one, old.four * parameters.four);
    }`;
    const kernel = scene.keep(new Kernel({ output: things, parameters, code }));
    kernel.parameters.two[1] = 60;
    kernel.dispatch();
    expect(things.get(699, await things.read())).toEqual({
      one: Math.fround(-2e-30),
      two: [42, 63],
      three: [14, 25, 36],
      last: 7.5,
      four: [8, 18, 30, Math.fround(4e30)],
    });
  });

  test('a compute shader scatters with atomics, or says that it needs WebGPU', async () => {
    const { stage } = rig;
    const cells = createCells(stage, [0, 2, 2, 1, 2]);
    const shape = { struct: 'Bin', fields: { total: 'atomic<u32>', last: 'i32' }, count: 3 };
    const bins = stage.scene.keep(new ComputeBuffer(stage.renderer, { ...shape, values: { last: [-1, -2, -3] } }));
    const code = `@compute @workgroup_size(4)
      fn main(@builtin(global_invocation_id) id: vec3u) {
        if (id.x < arrayLength(&cells)) { atomicAdd(&bins[u32(cells[id.x].x)].total, parameters.weight); }
      }`;
    const options = { outputs: { bins }, inputs: { cells }, parameters: { weight: { u32: 10 } }, code };
    const computes = rig.backend === 'webgpu';
    expect([Kernel, ComputeShader].map((type) => type.isSupported(stage.renderer))).toEqual([true, computes]);
    if (!computes)
      return expect(() => new ComputeShader(options)).toThrow(/needs a GPU that can compute.*Use a Kernel/);

    stage.scene.keep(new ComputeShader(options)).dispatch(2);
    const floats = await bins.read();
    expect([0, 1, 2].map((index) => bins.get(index, floats))).toEqual([
      { total: 10, last: -1 },
      { total: 10, last: -2 },
      { total: 30, last: -3 },
    ]);

    const wrong = { name: 'bins.wgsl', code: code.replace('.weight', '.wait') };
    const broken = stage.scene.keep(new ComputeShader({ ...options, code: wrong }));
    broken.dispatch(2);
    createKernel(stage, cells, '5.0').dispatch(0, 1);
    await expect(broken.prepare()).rejects.toThrow('bins.wgsl:3:');
    await expect(bins.read()).rejects.toThrow('bins.wgsl:3:');
    expect(await readCells(cells)).toEqual([5, 2, 2, 1, 2]);
    expect(rig.logs.splice(0)).toEqual([expect.stringContaining('bins.wgsl:3:')]);
    expect(await rig.probe.takeErrors()).not.toEqual([]);
    bins.reset();
    expect(bins.get(2, await bins.read())).toEqual({ total: 0, last: -3 });
  });
});

import { expect, it } from 'vitest';
import { CommandList } from '../../../../packages/render/src/device/command-list.js';
import { OnDemandList } from '../../../../packages/render/src/device/on-demand.js';
import { CLEAR, describeBackend, describeBothBackends, GREEN, RED, rectangle, SOLID, toPicture } from './rig.js';

const COUNTING = `
  @group(0) @binding(0) var<storage, read_write> numbers: array<u32>;
  @compute @workgroup_size(1) fn count(@builtin(global_invocation_id) id: vec3u) { numbers[id.x] += 3u; }`;

function createKernel(rig, overrides = {}) {
  const shader = [{ name: 'count.wgsl', code: overrides.code ?? COUNTING }];
  return rig.device.createComputePipeline({
    label: 'count',
    shader,
    entryPoint: 'count',
    bindGroupLayouts: [['storage']],
    ...overrides,
  });
}

function compute(commands, pipeline, group, dispatch) {
  commands.beginComputePass();
  commands.setPipeline(pipeline);
  commands.setBindGroup(0, group);
  dispatch();
  commands.endPass();
}

const readNumbers = async (rig, buffer, count) => [
  ...new Uint32Array(await rig.device.readBuffer(buffer, 0, 4 * count)),
];

describeBackend('webgpu', 'compute', (rig) => {
  it('writes the numbers of a later dispatch and a later draw in the same frame', async () => {
    const { device } = rig;
    expect(device.supports('compute')).toBe(true);
    const kernel = await createKernel(rig);
    const workgroups = rig.buffer('storage', Uint32Array.of(0, 1, 1));
    const numbers = rig.buffer('storage', Uint32Array.of(3, 0, 3, 0, 0));
    const color = rig.texture(3, 1);
    const geometry = rig.geometry([-1, -1 / 3, 1 / 3].flatMap((left) => rectangle(left, -1, left + 2 / 3, 1)));
    const [pipeline, paint] = [rig.pipeline(SOLID), rig.paint(RED)];
    device.beginFrame(true);
    compute(device, kernel, rig.group(['storage'], workgroups), () => device.dispatch(1, 1, 1));
    compute(device, kernel, rig.group(['storage'], numbers), () => device.dispatchIndirect(workgroups, 0));
    rig.pass(rig.target(color), () => {
      rig.draw(pipeline, { groups: [paint], geometry, count: 0 });
      device.drawIndirect(numbers, 0);
    });
    device.endFrame();
    expect(await readNumbers(rig, numbers, 5)).toEqual([6, 3, 6, 0, 0]);
    expect(toPicture(await rig.read(color), 3)).toEqual(['.R.']);
  });

  it('names the line of a mistake', async () => {
    await expect(createKernel(rig, { code: COUNTING.replace('3u', 'three') })).rejects.toThrow(/count.wgsl:3: .*three/);
    await rig.probe.takeErrors();
  });

  it.each([
    [false, 6],
    [true, 2],
  ])('that is idempotent (%s) runs on demand in %i of 6 equal frames', async (idempotent, frames) => {
    const kernel = await createKernel(rig, { idempotent });
    const numbers = rig.buffer('storage', Uint32Array.of(0));
    const group = rig.group(['storage'], numbers);
    const list = new OnDemandList();
    for (let frame = 0; frame < 6; frame++) {
      list.begin();
      compute(list, kernel, group, () => list.dispatch(1, 1, 1));
      list.submit(rig.device, false);
    }
    expect(await readNumbers(rig, numbers, 1)).toEqual([3 * frames]);
  });
});

describeBackend('webgl2', 'compute', (rig) => {
  it('is refused by name', async () => {
    expect(rig.device.supports('compute')).toBe(false);
    await expect(createKernel(rig)).rejects.toMatchObject({
      code: 'GPU_UNSUPPORTED',
      message: expect.stringContaining('WebGPU'),
    });
  });
});

describeBothBackends('a command list', (rig) => {
  it('draws what was last recorded, after repeats and after a frame that was abandoned', async () => {
    const color = rig.texture(3, 1);
    const target = rig.target(color);
    const [pipeline, geometry] = [rig.pipeline(SOLID), rig.geometry(rectangle(-1, -1, 1, 1))];
    const [red, green] = [rig.paint(RED), rig.paint(GREEN)];
    const clearColor = Float32Array.of(0, 0, 0, 1);
    const list = new CommandList();
    const record = (...paints) => {
      list.begin();
      list.beginPass(target, CLEAR, clearColor);
      for (const [x, paint] of paints.entries()) {
        list.setScissor(x, 0, 1, 1);
        list.setPipeline(pipeline);
        list.setBindGroup(0, paint);
        list.setGeometry(geometry);
        list.draw(0, 6, 0, 1);
      }
      list.endPass();
    };
    const picture = async (frames, ...paints) => {
      for (let frame = 0; frame < frames; frame++) {
        record(...paints);
        list.submit(rig.device, false);
      }
      return toPicture(await rig.read(color), 3)[0];
    };
    expect(await picture(7, red, green)).toBe('RG.');
    expect(await picture(1, red, red)).toBe('RR.');
    expect(await picture(7, red, red)).toBe('RR.');
    clearColor[2] = 1;
    expect(await picture(7, red)).toBe('RBB');
    record(green);
    expect(await picture(7, green)).toBe('GBB');
  });
});

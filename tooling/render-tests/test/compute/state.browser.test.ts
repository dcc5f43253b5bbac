// What becomes of computed state where it meets the rest of the engine.
import { ComputeBuffer, Kernel } from '@tickwork/compute';
import { flushPendingDisposals } from '@tickwork/lifetime';
import { expect, test, vi } from 'vitest';
import { BACKENDS, BLUE, GREEN, OWN_GPU, onEachBackend, RED, RENDERERS, Stage } from '../support/stage.js';
import { createCells, createKernel, readCells, showFirstCell } from './kit.js';

const shown = async (stage) => (await stage.shoot()).at();

onEachBackend(
  'computed state',
  (rig) => {
    test('a mesh shows it with no read-back, and drawing on demand follows it', async () => {
      const { stage } = rig;
      const cells = createCells(stage, [0]);
      const kernel = createKernel(stage, cells, 'cell.x + 1.0');
      showFirstCell(stage, cells);
      expect(await shown(stage)).toEqual(RED);
      for (const [change, color] of [
        [() => kernel.dispatch(), GREEN],
        [() => kernel.dispatch(), BLUE],
        [() => cells.set(0, { x: 0 }), RED],
        [() => kernel.dispatch(), GREEN],
      ]) {
        expect([0, 1, 2].map(() => stage.frame().drawCalls).at(-1)).toBe(0);
        change();
        expect(stage.frame().drawCalls).toBe(1);
        expect(await shown(stage)).toEqual(color);
      }
      expect(cells.data[0]).toBe(0);
    });

    test('a save keeps what is written while it is under way, and a clone takes what was computed', async () => {
      const cells = createCells(rig.stage, [1, 2]);
      createKernel(rig.stage, cells, 'cell.x + 1.0').dispatch();
      const copy = rig.stage.scene.keep(cells.clone());
      const saving = cells.save();
      cells.set(1, { x: 9 });
      await saving;
      expect([cells.get(0).x, cells.get(1).x]).toEqual([2, 9]);
      expect(await readCells(copy)).toEqual([2, 3]);
    });

    test('a second renderer shows it, and a loss goes back to the save or the seed', OWN_GPU, async () => {
      const { stage } = rig;
      const seed = 'fn seed(index: u32) -> Cell { return Cell(f32(index)); }';
      const [seeded, saved] = [0, 1].map(() => createCells(stage, [0, 0], { seed, values: undefined }));
      const given = createCells(stage, [5, 6]);
      const kernels = [seeded, saved, given].map((cells) => createKernel(stage, cells, 'cell.x + 1.0'));
      showFirstCell(stage, seeded);
      for (const kernel of kernels) kernel.dispatch();
      await saved.save();
      for (const kernel of kernels) kernel.dispatch();
      expect(await shown(stage)).toEqual(BLUE);

      let duringLoss;
      stage.renderer.onLost.once(() => {
        kernels[0].dispatch();
        duringLoss = seeded.read().catch(({ code }) => code);
      });
      given.onReset.add(() => kernels[2].dispatch(1));
      await Promise.all([new Promise((resolve) => seeded.onReset.once(resolve)), rig.probe.loseGpu()]);
      expect(await duringLoss).toBe('DEVICE_LOST');
      expect(await shown(stage)).toEqual(RED);
      expect((await Promise.all([seeded, saved, given].map(readCells))).join(' ')).toBe('0,1 1,2 5,7');
      expect(rig.logs.splice(0)).toEqual([expect.stringContaining('The GPU was lost')]);

      kernels[0].dispatch();
      const other = new RENDERERS[BACKENDS.find((backend) => backend !== rig.backend)]({ antialias: false });
      await other.initialize();
      other.resize(4, 4);
      const shownByOther = async () => {
        other.render(stage.scene, stage.views);
        return [...(await other.readPixels()).subarray(0, 3)];
      };
      await vi.waitFor(async () => expect(await shownByOther()).toEqual(GREEN), 20_000);
      kernels[0].dispatch();
      await vi.waitFor(async () => expect(await shownByOther()).toEqual(BLUE), 20_000);
      other.dispose();
    });

    test('work that was asked for outlives disposal, and nothing is left behind', OWN_GPU, async () => {
      const { stage } = rig;
      const live = () =>
        Object.entries(rig.probe.liveObjects()).filter(([kind, count]) => count && /^(buffer|texture)s$/.test(kind));
      const before = live();
      const shape = { struct: 'Cell', fields: { x: 'f32' }, count: 1 };
      const code = 'fn update(cell: Cell, index: u32) -> Cell { return Cell(readOthers(0u).x + 3.0); }';
      const cells = new ComputeBuffer(stage.renderer, shape);
      const kernel = new Kernel({ output: cells, inputs: { others: cells }, code });
      kernel.dispatch();
      const reading = readCells(cells);
      kernel.dispose();
      flushPendingDisposals();
      expect(cells.disposed).toBe(true);
      expect(await reading).toEqual([3]);
      expect(() => kernel.dispatch()).toThrow('is disposed');
      expect(live()).toEqual(before);

      const second = await Stage.open(rig.backend);
      const late = createCells(second, [1]);
      const lateKernel = createKernel(second, late, '2.0');
      lateKernel.dispatch();
      const waiting = late.read();
      second.renderer.dispose();
      lateKernel.dispatch();
      for (const read of [waiting, late.read()]) await expect(read).rejects.toMatchObject({ code: 'DISPOSED' });
      second.close();
    });
  },
  { drawOnDemand: true },
);

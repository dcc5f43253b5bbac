import { FrameBuffer, UnlitMaterial } from '@tickwork/scene';
import { expect, test } from 'vitest';
import { expectColor, onEachBackend } from '../support/stage.js';

onEachBackend('reading a frame buffer', (rig) => {
  /** Draws a pane over the top half of a new frame buffer of 1 x 2. */
  function draw(options, material) {
    const { stage } = rig;
    const target = stage.scene.keep(new FrameBuffer({ width: 1, height: 2, ...options }));
    stage.addPane(new UnlitMaterial(material)).y = 1;
    Object.assign(stage.view, { target, clearColor: [0, 0, 0, 0] });
    stage.frame();
    return target;
  }

  test('gives sRGB bytes with straight alpha from the top, long after it was drawn and after a resize', async () => {
    const { stage } = rig;
    const target = draw({ antialias: true }, { color: '#ff8000', opacity: 0.6, alphaMode: 'blend' });
    stage.views = [];
    stage.frame();
    expectColor([...(await stage.renderer.readFrameBuffer(target))], [255, 128, 0, 153, 0, 0, 0, 0]);
    target.resize(3, 1);
    expect(await stage.renderer.readFrameBuffer(target)).toEqual(new Uint8Array(12));
  });

  test('gives floats of an hdr one, also across a loss', async () => {
    const target = draw({ hdr: true }, { color: [4, 0.5, 0] });
    const expected = Float32Array.of(4, 0.5, 0, 1, 0, 0, 0, 0);
    expect(await rig.stage.renderer.readFrameBuffer(target)).toEqual(expected);
    const [pixels] = await Promise.all([rig.stage.renderer.readFrameBuffer(target), rig.probe.loseGpu()]);
    expect(pixels).toEqual(expected);
    expect(await rig.stage.renderer.readFrameBuffer(target)).toEqual(expected);
    expect(rig.logs.splice(0)).toEqual([expect.stringContaining('lost')]);
  });

  test('refuses what is no frame buffer, or a disposed one', async () => {
    const { renderer } = rig.stage;
    const gone = new FrameBuffer({ width: 1, height: 1 });
    gone.dispose();
    await expect(renderer.readFrameBuffer(null)).rejects.toThrow(/readFrameBuffer: null is not a FrameBuffer/);
    await expect(renderer.readFrameBuffer(gone)).rejects.toMatchObject({ code: 'DISPOSED' });
  });
});

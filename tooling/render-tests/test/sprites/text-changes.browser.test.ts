import { AssetManager } from '@tickwork/assets';
import { flushPendingDisposals } from '@tickwork/lifetime';
import { Texture } from '@tickwork/scene';
import { FONT, Text } from '@tickwork/sprites';
import { afterEach, beforeEach, describe, expect, inject, onTestFinished, test, vi } from 'vitest';
import { expectAlike, Stage, watchGpu } from '../support/stage.js';
import { lookAtScreen } from './support.js';

const MONOSPACE = 'local("DejaVu Sans Mono"), local("Liberation Mono"), local("Courier New")';

function addFace(face) {
  document.fonts.add(face);
  return () => document.fonts.delete(face);
}

/** Each brings a font to the page, and returns what takes it away. */
const ROUTES = {
  'added and then loaded': async (family) => {
    const face = new FontFace(family, MONOSPACE);
    const remove = addFace(face);
    await face.load();
    return remove;
  },
  'loaded and then added': async (family) => addFace(await new FontFace(family, MONOSPACE).load()),
  'only added': async (family) => addFace(new FontFace(family, MONOSPACE)),
  'in a style sheet': async (family) => {
    const style = document.head.appendChild(document.createElement('style'));
    style.textContent = `@font-face { font-family: "${family}"; src: ${MONOSPACE} }`;
    return () => style.remove();
  },
};

/** The textures that texts make or fill from now on. */
function watchTextures() {
  const update = vi.spyOn(Texture.prototype, 'update');
  onTestFinished(() => update.mockRestore());
  return update.mock;
}

// The images are the browser's, so one backend is enough.
describe('Text', () => {
  const rig = watchGpu();
  beforeEach(async () => {
    rig.stage = await Stage.open('webgl2', { size: 64 });
  });
  afterEach(() => rig.stage.close());
  const shoot = async () => (await rig.stage.shoot()).bytes.join();

  test.each(Object.keys(ROUTES))('follows a font that is %s, and its removal', async (route) => {
    lookAtScreen(rig.stage);
    const family = `Late ${route}`;
    const text = rig.stage.add(new Text('illi', { font: `"${family.toUpperCase()}", serif`, fontSize: 24 }));
    const [before, narrow] = [await shoot(), text.width];
    const remove = await ROUTES[route](family);
    onTestFinished(remove);
    await expect.poll(async () => (await shoot()) === before, { timeout: 20_000 }).toBe(false);
    expect(text.width).toBeCloseTo(4 * 24 * 0.6, 0);
    remove();
    expect([(await shoot()) === before, text.width]).toEqual([true, narrow]);
  });

  test.each(['Press Start 2P', 'Serif Gone, Press Start 2P , serif', `"a, b", 'Press Start 2P'`, 'Gone, monospace'])(
    'finds a family in the list %s',
    async (font) => {
      onTestFinished(await ROUTES['loaded and then added']('Press Start 2P'));
      const widthIn = (family) => rig.stage.add(new Text('illi', { font: family, fontSize: 24 })).width;
      expect(widthIn(font)).toBeCloseTo(4 * 24 * 0.6, 0);
    },
  );

  test('takes the weights of CSS', () => {
    const widthOf = (fontWeight) => rig.stage.add(new Text('little', { fontWeight })).width;
    expect(widthOf('bold')).toBeGreaterThan(widthOf('normal'));
    expect([700, '700', 'bolder'].map(widthOf)).toEqual(Array(3).fill(widthOf('bold')));
  });

  test('is not drawn again for a font that it does not use', async () => {
    lookAtScreen(rig.stage);
    rig.stage.add(new Text('illi'));
    rig.stage.frame();
    const { calls } = watchTextures();
    onTestFinished(await ROUTES['loaded and then added']('Other'));
    rig.stage.frame();
    expect(calls).toEqual([]);
  });

  test.runIf(inject('hasSamples'))('emboldens and slants a font that has one face', async () => {
    lookAtScreen(rig.stage);
    const font = await new AssetManager().fetch(FONT, '/samples/kenney/fonts/lilita_one_regular.ttf');
    const text = rig.stage.add(new Text('Hi', { font, fontSize: 40 }));
    const ink = async () => (await rig.stage.shoot()).bytes.filter((byte, at) => at % 4 === 0 && byte > 127).length;
    const [upright, normal] = [await shoot(), await ink()];
    text.fontWeight = 'bold';
    expect(await ink()).toBeGreaterThan(normal * 1.05);
    Object.assign(text, { fontWeight: 500, fontStyle: 'italic' });
    expect((await shoot()) === upright).toBe(false);
    text.fontStyle = 'normal';
    expect((await shoot()) === upright).toBe(true);
  });

  test('lets go of its texture when it says nothing', async () => {
    lookAtScreen(rig.stage);
    const text = rig.stage.add(new Text('A'));
    const first = await shoot();
    const { contexts } = watchTextures();
    for (const words of ['B', '']) {
      text.text = words;
      rig.stage.frame();
    }
    flushPendingDisposals();
    expect(contexts.map((texture) => texture.disposed)).toEqual([true]);
    text.text = 'A';
    expect((await shoot()) === first).toBe(true);
  });

  test('is as sharp when it is very long, and holds only what is near the view', async () => {
    lookAtScreen(rig.stage);
    const linesFrom = (first, count) => Array.from({ length: count }, (_, line) => `No. ${first + line}`).join('\n');
    const style = { fontSize: 16, lineHeight: 1.25 };
    const short = rig.stage.add(new Text(linesFrom(1500, 20), style));
    const wanted = await rig.stage.shoot();
    short.removeFromParent();
    const long = rig.stage.add(new Text(linesFrom(0, 2000), { ...style, pivot: [0, 0.5], y: 50_000 }));
    const { calls } = watchTextures();
    for (const y of [50_000, 0, -9980, -9990, -10_000]) {
      long.y = y;
      rig.stage.frame();
    }
    expectAlike(await rig.stage.shoot(), wanted, { share: 1, tolerance: 1 });
    expect(calls.map(([image]) => image.height < 3 * rig.stage.renderer.pixelWidth)).toEqual([true]);
  });
});

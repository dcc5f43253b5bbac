import { PostEffect, UnlitMaterial } from '@tickwork/scene';
import { expect, test } from 'vitest';
import { toSrgbByte } from '../support/picture.js';
import { BLACK, expectColor, GREEN, onEachBackend, RED } from '../support/stage.js';

const source = (code) => [{ name: 'test.wgsl', code }];
const SHOW = {
  name: 'show',
  shader: source('fn filterPixel(pixel: Pixel) -> vec4f { return textureLoad(shown, vec2i(pixel.position), 0); }'),
  inputs: { shown: 'linear' },
};

onEachBackend(
  'custom passes',
  (rig) => {
    test('depth and an output come with the one drawing of the scene, also multisampled', async () => {
      const { stage } = rig;
      stage.addPane(new UnlitMaterial({ color: '#f00' }), 1).z = 2;
      const effect = `fn effect(pixel: Pixel, parameters: Parameters) -> vec4f {
        return vec4f(readColor(pixel.uv).rg, readDepth(pixel.uv) / 32.0, 1.0);
      }`;
      const swapped = {
        name: 'swapped',
        format: 'linear',
        shader: source('fn swappedOutput(fragment: Fragment, color: vec4f) -> vec4f { return color.grba; }'),
      };
      const show = {
        plan(planner) {
          planner.obtainOutput(swapped);
          planner.insert('display', show);
        },
        draw: (planner) => planner.filter(SHOW, 0, [planner.obtainOutput(swapped)]),
      };
      stage.view.effects = [show, stage.scene.keep(new PostEffect({ effect, depth: true }))];
      const picture = await stage.shoot();
      expectColor(picture.at(), [0, 255, toSrgbByte(8 / 32)]);
      expectColor(picture.at(0.1, 0.1), [0, 0, toSrgbByte(20 / 32)]);
      expect(stage.frame().drawCalls).toBe(1);
    });

    test("a phase's shaders know this frame's jitter, also after a screen pass in `plan`", async () => {
      const { stage } = rig;
      const early = {
        name: 'early',
        inputs: {},
        shader: source('fn paint(pixel: Pixel) -> vec4f { return vec4f(0.0); }'),
      };
      const show = {
        name: 'show jitter',
        shader: source('fn filterPixel(pixel: Pixel) -> vec4f { return vec4f(view.jitter, 0.0, 1.0); }'),
      };
      const feature = {
        plan(planner) {
          planner.drawScreen(early, planner.createImage({ name: 'early', format: 'linear' }), 0, []);
          planner.jitter[0] = planner.age === 0 ? 0.125 : 0.25;
          planner.insert('display', feature);
        },
        draw: (planner) => planner.filter(show),
      };
      stage.view.effects = [feature];
      expectColor((await stage.shoot()).at(), [toSrgbByte(0.25), 0, 0]);
    });

    test('a history holds the last frame, and jitter shifts the scene', async () => {
      const { stage } = rig;
      const pane = stage.addPane(new UnlitMaterial({ color: '#f00' }), 1);
      const HISTORY = { name: 'last frame', format: 'srgb' };
      const KEEP = {
        name: 'keep',
        shader: source('fn paint(pixel: Pixel) -> vec4f { return textureLoad(now, vec2i(pixel.position), 0); }'),
        inputs: { now: 'linear' },
      };
      const lag = {
        plan(planner) {
          planner.jitter.set([4, 2]);
          planner.insert('resolve', lag);
        },
        draw(planner) {
          const { picture } = planner;
          const history = planner.obtainHistory(HISTORY);
          planner.filter(SHOW, 0, [history]);
          planner.drawScreen(KEEP, history, 0, [picture]);
        },
      };
      stage.view.effects = [lag];
      stage.frame();
      pane.material.color = '#0f0';
      // Reading draws the frame again.
      stage.renderer.render(stage.scene, stage.views);
      pane.material.color = '#00f';
      const bytes = await stage.renderer.readPixels();
      const at = (x, y) => [...bytes.subarray((y * 32 + x) * 4, (y * 32 + x) * 4 + 3)];
      expect([at(12, 10), at(27, 25), at(11, 10), at(12, 9)]).toEqual([GREEN, GREEN, BLACK, BLACK]);
    });

    test('blended meshes can be drawn into images of a pass, behind nothing opaque', async () => {
      const { stage } = rig;
      stage.addPane(new UnlitMaterial({ color: '#f00' }), 0.5).z = 1;
      for (const z of [0, -1]) stage.addPane(new UnlitMaterial({ opacity: 0.5 })).z = z;
      const counted = {
        outputs: [
          {
            name: 'count',
            format: 'hdr',
            shader: source(
              'fn countOutput(fragment: Fragment, color: vec4f) -> vec4f { return vec4f(0, 0.25, 0, 0); }',
            ),
          },
        ],
        blend: { color: ['one', 'one'], alpha: ['one', 'one'] },
      };
      const ADD = {
        name: 'add',
        shader: source('fn paint(pixel: Pixel) -> vec4f { return textureLoad(count, vec2i(pixel.position), 0); }'),
        inputs: { count: 'linear' },
        blend: 'additive',
      };
      const counter = {
        plan: (planner) => planner.insert('blended', counter),
        draw(planner) {
          const images = [];
          planner.drawBlended(counted, images);
          planner.drawScreen(ADD, planner.picture, 0, images);
        },
      };
      stage.view.effects = [counter];
      const picture = await stage.shoot();
      expectColor(picture.at(), RED);
      expectColor(picture.at(0.1, 0.1), [0, toSrgbByte(0.5), 0]);
    });
  },
  { antialias: true },
);

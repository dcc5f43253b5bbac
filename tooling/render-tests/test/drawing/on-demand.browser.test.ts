import { ParticleEmitter } from '@tickwork/particles';
import { createFullscreenViewport, FrameBuffer, PointLight, Texture, UnlitMaterial } from '@tickwork/scene';
import { Sprite, Text } from '@tickwork/sprites';
import { expect, test } from 'vitest';
import { BLUE, expectColor, GREEN, onEachBackend, RED } from '../support/stage.js';

/** How many of the next frames draw, before all are left out. */
function countDrawnFrames(stage) {
  const drawn = Array.from({ length: 6 }, () => stage.frame().drawCalls > 0);
  expect(drawn.at(-1)).toBe(false);
  return drawn.filter(Boolean).length;
}

function readCanvas({ canvas }) {
  const context = new OffscreenCanvas(1, 1).getContext('2d');
  context.drawImage(canvas, 16, 16, 1, 1, 0, 0, 1, 1);
  return [...context.getImageData(0, 0, 1, 1).data.subarray(0, 3)];
}

onEachBackend(
  'drawing on demand',
  (rig) => {
    test('a still scene is left out, and every kind of change is drawn', async () => {
      const { stage } = rig;
      const texture = new Texture({ width: 1, height: 1, data: Uint8Array.of(255, 255, 255, 255) });
      const pane = stage.addPane(new UnlitMaterial({ color: '#f00', colorMap: texture }));
      const other = stage.addPane(new UnlitMaterial(), 0.1);
      other.x = 0.8;
      expect(countDrawnFrames(stage)).toBe(2);
      expect(countDrawnFrames(stage)).toBe(0);

      const changes = {
        transform: () => pane.setScale(0.9),
        camera: () => stage.camera.setPosition(0.1, 0, 10),
        visibility: () => Object.assign(other, { visible: false }),
        texture: () => texture.update({ width: 1, height: 1, data: Uint8Array.of(0, 255, 0, 255) }),
        material: () => pane.material.setColor('color', '#fff'),
        clearColor: () => Object.assign(stage.view, { clearColor: '#00f' }),
        range: () => pane.primitive.setDrawRange(3, 3),
        size: () => stage.renderer.resize(40, 40),
      };
      for (const [name, change] of Object.entries(changes)) {
        change();
        expect(countDrawnFrames(stage), name).toBe(2);
      }
      pane.primitive.setDrawRange(0);
      stage.frame();
      expectColor(readCanvas(stage), GREEN);
      countDrawnFrames(stage);
      const picture = await stage.shoot();
      expectColor(picture.at(), GREEN);
      expectColor(picture.at(0.99, 0.01), BLUE);
    });

    test('a value that is written unchanged draws nothing', () => {
      const { stage } = rig;
      const texture = new Texture({ width: 1, height: 1, data: Uint8Array.of(255, 255, 255, 255) });
      const pane = stage.addPane(new UnlitMaterial({ colorMap: texture }));
      const sprite = stage.add(new Sprite(texture, { clipRectangle: { x: 0, y: 0, width: 1, height: 1 } }));
      const emitter = stage.add(new ParticleEmitter({ clock: 'manual' }));
      const objects = [
        pane,
        pane.material,
        sprite,
        stage.add(new Text('a')),
        stage.add(new PointLight()),
        emitter,
        stage.camera,
        stage.scene,
      ];
      const rewrite = (object) => {
        for (let kind = object; kind !== Object.prototype; kind = Object.getPrototypeOf(kind)) {
          for (const [name, { set }] of Object.entries(Object.getOwnPropertyDescriptors(kind))) {
            if (!set) continue;
            set.call(object, object[name]);
            expect(stage.frame().drawCalls, `${object.constructor.name}.${name}`).toBe(0);
          }
        }
      };
      pane.tint = '#fff';
      emitter.burst(1).advance(60);
      countDrawnFrames(stage);
      for (const object of objects) rewrite(object);
      texture.setSampling({ wrapU: 'repeat' });
      pane.primitive.update('uv', pane.primitive.getAttribute('uv').buffer.data.slice(0, 2));
      emitter.set({ drag: emitter.settings.drag }).advance(1);
      expect(countDrawnFrames(stage)).toBe(0);
    });

    test('a frame buffer that is drawn after it is shown gets to show', () => {
      const { stage } = rig;
      const feed = stage.scene.keep(new FrameBuffer({ width: 4, height: 4 }));
      stage.addPane(new UnlitMaterial({ colorMap: feed.texture }));
      const source = createFullscreenViewport(stage.camera, { target: feed, layers: 2, clearColor: '#00f' });
      stage.views.push(source);
      countDrawnFrames(stage);
      source.clearColor = '#f00';
      stage.frame();
      stage.frame();
      expectColor(readCanvas(stage), RED);
    });
  },
  { drawOnDemand: true },
);

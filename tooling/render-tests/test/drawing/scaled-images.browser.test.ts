import { Texture, UnlitMaterial } from '@tickwork/scene';
import { expect, onTestFinished, test } from 'vitest';
import { GREEN, onEachBackend, RED } from '../support/stage.js';

function redBesideGreen() {
  const canvas = Object.assign(document.createElement('canvas'), { width: 16, height: 16 });
  const context = canvas.getContext('2d');
  for (const [half, color] of ['#f00', '#0f0'].entries()) {
    context.fillStyle = color;
    context.fillRect(half * 8, 0, 8, 16);
  }
  return canvas;
}

async function denseImage() {
  const image = Object.assign(new Image(), { srcset: `${redBesideGreen().toDataURL()} 2x` });
  await image.decode();
  return image;
}

async function drawingWithoutSize() {
  const halves = '<path d="M0 0h1v2H0" fill="red"/><path d="M1 0h1v2H1" fill="lime"/>';
  const drawing = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2">${halves}</svg>`;
  const image = Object.assign(new Image(8, 8), { src: `data:image/svg+xml,${encodeURIComponent(drawing)}` });
  await image.decode();
  return image;
}

function videoFrame(displayWidth) {
  const frame = new VideoFrame(redBesideGreen(), { timestamp: 0, displayWidth, displayHeight: 16 });
  onTestFinished(() => frame.close());
  return frame;
}

onEachBackend('an image that is shown at another size than it is stored at', (rig) => {
  test.for([
    ['a srcset of twice the density', denseImage],
    ['an SVG without a size', drawingWithoutSize],
    ['a narrowed video frame', () => videoFrame(8)],
    ['a widened video frame', () => videoFrame(32)],
  ])('is drawn whole: %s', async ([, createSource]) => {
    rig.stage.addPane(new UnlitMaterial({ colorMap: new Texture(await createSource()) }));
    const picture = await rig.stage.shoot();
    expect([picture.at(0.25, 0.5), picture.at(0.75, 0.5)]).toEqual([RED, GREEN]);
  });
});

import { createBox, createFullscreenViewport, Mesh, PerspectiveCamera, UnlitMaterial } from '@tickwork/scene';
import { installGpuProbe } from '@tickwork/testing/gpu-probe';
import { afterAll, afterEach, expect, onTestFinished } from 'vitest';

export const BACKENDS = ['webgpu', 'webgl2'];
export const RED = [255, 0, 0, 255];
export const BLUE = [0, 0, 255, 255];

/** Watches the browser's GPU calls for this file, and fails a test that causes a GPU error. */
export function watchGpu() {
  const probe = installGpuProbe();
  afterEach(async () => expect(await probe.takeErrors()).toEqual([]));
  afterAll(() => probe.uninstall());
  return probe;
}

/** A canvas in a parent of its own, on the page until the test ends. */
export function mountCanvas(canvasStyle = '', parentStyle = '') {
  const parent = document.body.appendChild(document.createElement('div'));
  const canvas = parent.appendChild(document.createElement('canvas'));
  parent.style.cssText = parentStyle;
  canvas.style.cssText = canvasStyle;
  onTestFinished(() => parent.remove());
  return { canvas, parent };
}

export async function frames(count) {
  for (let frame = 0; frame < count; frame++) await new Promise(requestAnimationFrame);
}

/** Shows a red box on blue, and returns the camera. */
export function showBox(app) {
  app.scene.add(new Mesh(createBox(), new UnlitMaterial({ color: '#f00' })));
  const camera = app.scene.add(new PerspectiveCamera());
  camera.setPosition(0, 0, 4);
  app.views.push(createFullscreenViewport(camera, { clearColor: '#00f', toneMapping: 'none' }));
  return camera;
}

/** What the canvas itself holds right now: two colours, and the size of the red box in pixels. */
export function lookAt(canvas) {
  const { width, height } = canvas;
  const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
  context.drawImage(canvas, 0, 0);
  const read = (...rectangle) => [...context.getImageData(...rectangle).data];
  const countRed = (bytes) => bytes.filter((value, index) => index % 4 === 0 && value > 187).length;
  return {
    middle: read(width >> 1, height >> 1, 1, 1),
    corner: read(0, 0, 1, 1),
    boxWidth: countRed(read(0, height >> 1, width, 1)),
    boxHeight: countRed(read(width >> 1, 0, 1, height)),
  };
}

/** Expects the picture of {@link showBox}, not stretched. */
export function expectSquareBox({ middle, corner, boxWidth, boxHeight }) {
  expect([middle, corner]).toEqual([RED, BLUE]);
  expect(Math.abs(boxWidth - boxHeight)).toBeLessThanOrEqual(1);
}

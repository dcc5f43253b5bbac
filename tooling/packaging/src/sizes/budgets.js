// The programs whose gzipped size is watched, in bytes. The check fails above `ceiling`, so none can grow unnoticed.

/**
 * @typedef {object} Budget
 * @property {string} name
 * @property {string} program
 * @property {string} [backend] The package that the page imports on demand.
 * @property {number} [target] What the project aims for. Missing it is stated, and fails nothing.
 * @property {number} ceiling
 */

/**
 * A page that draws a cube.
 * @param {{ renderer: string, lit: boolean }} options
 * @returns {string}
 */
export function cubeProgram({ renderer, lit }) {
  return `
    import { Application } from '@tickwork/app';
    import { createBox, createFullscreenViewport, Mesh, PerspectiveCamera } from '@tickwork/scene';
    import { ${lit ? 'DirectionalLight, PbrMaterial' : 'UnlitMaterial'} } from '@tickwork/scene';

    const app = new Application({ canvas: document.querySelector('canvas'), renderer: '${renderer}' });
    await app.initialize();
    app.views.push(createFullscreenViewport(app.scene.add(new PerspectiveCamera()).setPosition(0, 0, 4)));
    ${lit ? 'app.scene.add(new DirectionalLight());' : ''}
    app.scene.add(new Mesh(createBox(), new ${lit ? 'PbrMaterial' : 'UnlitMaterial'}()));
    app.start();
    globalThis.app = app;`;
}

/**
 * A 2D page: a sprite and a text.
 * @param {string} renderer
 * @returns {string}
 */
export function spriteProgram(renderer) {
  return `
    import { Application } from '@tickwork/app';
    import { createFullscreenViewport, ScreenCamera, Texture } from '@tickwork/scene';
    import { Sprite, Text } from '@tickwork/sprites';

    const app = new Application({ canvas: document.querySelector('canvas'), renderer: '${renderer}' });
    await app.initialize();
    app.views.push(createFullscreenViewport(new ScreenCamera()));
    app.scene.add(new Sprite(new Texture(new ImageData(new Uint8ClampedArray(4).fill(255), 1)), { x: 60, y: 80, width: 50, height: 50 }));
    app.scene.add(new Text('Hello'));
    app.start();
    globalThis.app = app;`;
}

/** @type {Budget[]} */
export const BUDGETS = [
  { name: 'core', program: `export * from '@tickwork/core';`, target: 5_000, ceiling: 6_100 },
  { name: 'lifetime', program: `export * from '@tickwork/lifetime';`, target: 2_000, ceiling: 2_000 },
  {
    name: 'lit cube, WebGPU',
    program: cubeProgram({ renderer: 'webgpu', lit: true }),
    backend: 'render-webgpu',
    ceiling: 86_500,
  },
  {
    name: 'lit cube, WebGL2',
    program: cubeProgram({ renderer: 'webgl2', lit: true }),
    backend: 'render-webgl2',
    ceiling: 105_500,
  },
  {
    name: 'sprite and text, WebGPU',
    program: spriteProgram('webgpu'),
    backend: 'render-webgpu',
    ceiling: 98_700,
  },
  {
    name: 'sprite and text, WebGL2',
    program: spriteProgram('webgl2'),
    backend: 'render-webgl2',
    ceiling: 117_700,
  },
];

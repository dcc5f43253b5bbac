import { Application } from '@tickwork/app';
import { Texture } from '@tickwork/scene';
import { onTestFinished } from 'vitest';

/** A running application without a renderer, which ends with the test. */
export async function startApp() {
  const app = new Application();
  await app.initialize();
  app.start();
  onTestFinished(() => app.disposeAll());
  return app;
}

export function blankTexture(width, height) {
  return new Texture({ data: new Uint8Array(4 * width * height), width, height });
}

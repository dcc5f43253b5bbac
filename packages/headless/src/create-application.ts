import { randomUUID } from 'node:crypto';
import { Application, type ApplicationOptions, type ApplicationWorld, rendererRegistry } from '@tickwork/app';
import { AssetManager } from '@tickwork/assets';
import type { RendererOptions } from '@tickwork/render';
import { HeadlessRenderer } from './gpu/headless-renderer.js';
import { decodeImage } from './images/decode-image.js';

/** An application's options without those about a page, and its renderer's. */
export interface HeadlessApplicationOptions<World extends ApplicationWorld | null = ApplicationWorld | null>
  extends Omit<ApplicationOptions<World, AssetManager>, 'renderer' | 'onRendererFallback' | 'canvas' | 'autoResize'>,
    RendererOptions {
  /** The picture's width. Default 512. */
  width?: number;
  /** The picture's height. Default 512. */
  height?: number;
  /** Default: a manager that decodes images with {@link decodeImage}. */
  assets?: AssetManager;
}

/**
 * Makes and initializes an Application that renders through Dawn and loads images. Its `disposeAll()` frees the
 * renderer too. Call `start()`, then `step()` it, or give it a `driver`.
 */
export async function createHeadlessApplication<World extends ApplicationWorld | null = ApplicationWorld | null>(
  options: HeadlessApplicationOptions<World> = {},
): Promise<Application<World, AssetManager>> {
  const {
    width = 512,
    height = 512,
    assets = new AssetManager({ decodeImage }),
    powerPreference,
    compileInBackground,
    ...rest
  } = options;
  // An application owns only a renderer that it chose by name.
  const renderer = `headless-${randomUUID()}`;
  const app = new Application<World, AssetManager>({ ...rest, width, height, assets, renderer });
  const unregister = rendererRegistry.register(
    renderer,
    (given) => new HeadlessRenderer({ ...given, powerPreference, compileInBackground }),
  );
  try {
    await app.initialize();
  } catch (error) {
    app.disposeAll();
    throw error;
  } finally {
    unregister();
  }
  return app;
}

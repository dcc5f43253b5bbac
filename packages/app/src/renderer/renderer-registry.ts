import { refuseArgument, TickworkError } from '@tickwork/core';
import type { Renderer, RendererOptions } from '@tickwork/render';
import { loadWebGL2, loadWebGPU } from './backend-loaders.js';

/**
 * Makes a new renderer, usually after a dynamic import; the application initializes it. `signal` aborts if the
 * application is disposed before it is initialized.
 */
export type RendererLoader = (options: RendererOptions, signal: AbortSignal) => Renderer | Promise<Renderer>;

/** The names that the `renderer` option accepts. */
export interface RendererRegistry {
  /**
   * Gives a name to a loader, and returns a function that undoes this. The latest registration of a name counts, so
   * `webgpu` and `webgl2` can be replaced, for `auto` too.
   */
  register(name: string, loader: RendererLoader): () => void;
  /** Whether a name has a loader. */
  has(name: string): boolean;
}

let registrations: readonly { name: string; loader: RendererLoader }[] = [
  { name: 'webgpu', loader: loadWebGPU },
  { name: 'webgl2', loader: loadWebGL2 },
];

/** The renderers that can be chosen by name, in every application. */
export const rendererRegistry: RendererRegistry = {
  register(name: string, loader: RendererLoader): () => void {
    const call = 'rendererRegistry.register';
    if (!name || typeof name !== 'string' || name === 'auto') refuseArgument(call, 'name', name, 'a name of your own');
    if (typeof loader !== 'function') refuseArgument(call, 'loader', loader, 'a function that makes a renderer');
    const registration = { name, loader };
    registrations = [registration, ...registrations];
    return () => {
      registrations = registrations.filter((other) => other !== registration);
    };
  },
  has(name: string): boolean {
    return registrations.some((registration) => registration.name === name);
  },
};

/** The loader of a name. Throws `UNKNOWN_RENDERER` if there is none. */
export function requireLoader(name: string): RendererLoader {
  const found = registrations.find((registration) => registration.name === name);
  if (found) return found.loader;
  const names = [...new Set(registrations.map((registration) => registration.name))].join(', ');
  throw new TickworkError(
    'UNKNOWN_RENDERER',
    `Application.initialize: no renderer is named "${name}". Use one of auto, ${names}, or add it to rendererRegistry.`,
  );
}

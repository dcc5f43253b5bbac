import {
  defineCapability,
  ERRORS,
  EVENTS,
  type PluginHost,
  REDUCED_MOTION,
  SCHEDULER,
  SURFACE,
  type Surface,
  SYSTEMS,
} from '@tickwork/core';
import type { Renderer } from '@tickwork/render';
import { POSES, SCENE, VIEWS } from '@tickwork/scene';
import type { Application } from './application.js';

/** Offers the parts of an application to its plugins. */
export function provideCapabilities(
  host: PluginHost,
  app: Application,
  surface: Surface,
  renderer: Renderer | null,
): void {
  host.provide(SYSTEMS, app.systems);
  host.provide(SCHEDULER, app.scheduler);
  host.provide(EVENTS, app);
  host.provide(ERRORS, app.onError);
  host.provide(SURFACE, surface);
  host.provide(REDUCED_MOTION, () => app.reducedMotion);
  host.provide(defineCapability('running'), () => app.running);
  host.provide(SCENE, app.scene);
  host.provide(VIEWS, app.views);
  host.provide(POSES, app.poses);
  // Tokens compare by name, so these match RENDERER, PHYSICS and ASSETS without importing their packages.
  if (renderer) host.provide(defineCapability('renderer'), renderer);
  if (app.physics) host.provide(defineCapability('physics'), app.physics);
  if (app.assets) host.provide(defineCapability('assets'), app.assets);
}

import { ASSETS } from '@tickwork/assets';
import type { Plugin, PluginContext } from '@tickwork/core';
import { WIND } from 'tickwork-plugin-wind';
import type { GrassMaterial } from './grass-material.js';
import { loadMeadow, MEADOW } from './load-meadow.js';

/** Teaches the application's asset manager to load a {@link MEADOW}, and bends each one in the wind. */
export class Meadows implements Plugin {
  /** Names it as a plugin. */
  readonly name = 'meadows';
  /** What other plugins' ranges are checked against. */
  readonly version = '1.0.0';
  /** The wind installs first, wherever it is listed. */
  readonly dependencies = [{ name: 'wind', range: '^1.0.0' }];

  /** Adds the loader and the system that passes the wind on. */
  install(context: PluginContext): void {
    const wind = context.require(WIND);
    // Not counted references: a meadow is freed when the game removes it, and then leaves this list.
    const grasses: GrassMaterial[] = [];

    const removeLoader = context.require(ASSETS).registerLoader(MEADOW, async (load) => {
      const { meadow, grass } = await loadMeadow(load);
      grasses.push(grass);
      meadow.scope.track(() => grasses.splice(grasses.indexOf(grass), 1));
      return meadow;
    });
    context.scope.track(removeLoader);

    context.addSystem({
      name: 'meadows',
      update: () => {
        for (const grass of grasses) grass.setWind(wind.x, wind.z);
      },
    });
  }
}

import { type AssetType, defineAssetType } from '@tickwork/assets';
import { release, retain } from '@tickwork/lifetime';
import { Resource } from '@tickwork/scene';
import type { Tileset } from '../../tiles/tileset.js';
import type { Template } from './objects.js';
import { loadTilesets, type TilesetOptions } from './tilesets.js';
import { readTiledFile } from './xml.js';

/** A template, which holds its tileset. */
export class TemplateFile extends Resource {
  constructor(
    readonly template: Template,
    readonly tilesets: readonly Tileset[],
  ) {
    super();
    for (const tileset of tilesets) retain(tileset);
  }

  protected override onDispose(): void {
    for (const tileset of this.tilesets) release(tileset);
    super.onDispose();
  }
}

/** An object that Tiled keeps in a file of its own, for other objects to start from. */
export const TEMPLATE: AssetType<TemplateFile, TilesetOptions> = /* @__PURE__ */ defineAssetType(
  'tiled-template',
  async (context, options) => {
    const json = await readTiledFile(context);
    const entries = json.get('tileset').exists ? [json.get('tileset')] : [];
    const { tilesets, findTile } = await loadTilesets(context, entries, options as TilesetOptions);
    return new TemplateFile({ object: json.get('object'), findTile }, tilesets);
  },
);

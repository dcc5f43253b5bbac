import type { Downloader } from '../files/downloader.js';
import type { GltfExtension } from '../gltf/extension.js';
import type { ImageDecoder } from '../images/load-image.js';
import type { AssetLimits } from '../limits.js';
import type { SharedResources } from './shared-resources.js';
import type { WarnOnce } from './warn-once.js';

/** What all the loads of one manager have in common. */
export interface Services {
  readonly limits: Readonly<AssetLimits>;
  readonly shared: SharedResources;
  readonly downloader: Downloader;
  readonly decodeImage: ImageDecoder | null;
  readonly allowUri: ((url: URL) => boolean) | undefined;
  readonly extensions: readonly GltfExtension[];
  readonly warnOnce: WarnOnce;
}

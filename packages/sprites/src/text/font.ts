import { AssetError, type AssetType, defineAssetType, type LoadContext } from '@tickwork/assets';
import { release, retain } from '@tickwork/lifetime';
import { Resource } from '@tickwork/scene';
import { isVariableFont } from './font-tables.js';
import { platformFonts } from './page-fonts.js';

/** For `assets.fetch`: a TrueType, OpenType, WOFF or WOFF2 file. */
export const FONT: AssetType<Font> = /* @__PURE__ */ defineAssetType('font', loadFont);

/** A font file, which the browser knows for as long as this lives. Each text that uses it holds it. */
export class Font extends Resource {
  /** Snapshots keep it by identity, and do not look into its fields. */
  static readonly stateless = true;

  /** The name that it has in CSS, which no other font shares. */
  readonly family: string;

  readonly #unload: () => void;

  /** @internal */
  constructor(family: string, unload: () => void) {
    super();
    this.family = family;
    this.#unload = unload;
  }

  protected override onDispose(): void {
    this.#unload();
    super.onDispose();
  }
}

let fontCount = 0;

async function loadFont(context: LoadContext): Promise<Font> {
  const shared = retain(await context.share(readFont));
  const font = new Font(shared.family, () => release(shared));
  font.name = context.url;
  return font;
}

async function readFont(context: LoadContext): Promise<Font> {
  const bytes = await context.readBytes();
  const signature = String.fromCharCode(...bytes.subarray(0, 4));
  const refuse = (cause?: unknown): never => {
    throw new AssetError('INVALID_FILE', context.url, 'this is no whole TrueType, OpenType, WOFF or WOFF2 font.', {
      cause,
    });
  };
  if (!['\0\x01\0\0', 'OTTO', 'true', 'ttcf', 'wOFF', 'wOF2'].includes(signature)) refuse();
  const family = `tickwork-font-${++fontCount}`;
  const fonts = platformFonts();
  // A variable font has its own weights. The browser emboldens any other only if it does not claim to have them.
  const descriptors = isVariableFont(bytes) ? { weight: '1 1000' } : {};
  const face = fonts && (await new FontFace(family, bytes, descriptors).load().catch(refuse));
  if (face) fonts.add(face);
  return context.own(new Font(family, () => face && fonts.delete(face)));
}

import { AssetError, type AssetLoader, type AssetType, defineAssetType, type LoadContext } from '@tickwork/assets';
import { AudioClip } from './audio-clip.js';
import { $shareClip } from './keys.js';

/** For `assets.fetch`: a sound file in any format that the browser decodes. Installing an `AudioMixer` adds its loader. */
export const AUDIO_CLIP: AssetType<AudioClip> = /* @__PURE__ */ defineAssetType('audio-clip');

/** The loader knows only a sample rate, so it outlives the mixer that made it. With null it decodes nothing. */
export function createClipLoader(sampleRate: number | null): AssetLoader<AudioClip> {
  return async (context) => (await context.share((shared) => readClip(shared, sampleRate)))[$shareClip]();
}

async function readClip(context: LoadContext, sampleRate: number | null): Promise<AudioClip> {
  const bytes = await context.readBytes();
  const clip = new AudioClip(sampleRate === null ? null : await decode(context.url, bytes, sampleRate));
  clip.name = context.url;
  return context.own(clip);
}

async function decode(url: string, bytes: Uint8Array<ArrayBuffer>, sampleRate: number): Promise<AudioBuffer> {
  try {
    return await new OfflineAudioContext(1, 1, sampleRate).decodeAudioData(bytes.buffer);
  } catch (cause) {
    const problem = 'this browser cannot decode it as sound. WAV, MP3 and FLAC work in every browser.';
    throw new AssetError('INVALID_FILE', url, problem, { cause });
  }
}

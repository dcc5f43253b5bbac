import type { AssetManager } from '@tickwork/assets';
import { AUDIO_CLIP, type AudioClip, type AudioMixer } from '@tickwork/audio';
import { soundUrl } from '../files.js';
import type { Happening, Run } from '../run.js';

/** For each happening, its file and how fast that is played. */
const SOUNDS: Record<Happening, [file: string, speed: number]> = {
  footfall: ['step', 1],
  jump: ['jump', 1],
  doubleJump: ['jump', 1.35],
  land: ['land', 1],
  spring: ['spring', 1],
  cog: ['coin', 1],
  crumble: ['stomp', 0.6],
  hurt: ['hurt', 1],
  fall: ['fall', 1],
  checkpoint: ['checkpoint', 1],
  win: ['win', 1],
};

export async function addSounds(
  { level, events, course }: Run,
  assets: AssetManager,
  audio: AudioMixer,
): Promise<void> {
  const { scope } = level;
  const load = (name: string): Promise<AudioClip> => assets.fetch(AUDIO_CLIP, soundUrl(name), { scope });
  const effects = Object.entries(SOUNDS).map(async ([happening, [file, speed]]) => {
    const clip = await load(file);
    events.on(happening as Happening, () => audio.play(clip, { speed }));
  });
  const [music] = await Promise.all([load(course.music), ...effects]);
  level.onEnter.add(() => {
    const playing = audio.playMusic(music, { volume: 0.55, scope });
    events.on('win', () => playing.fadeTo(0.2, 0.4));
  });
}

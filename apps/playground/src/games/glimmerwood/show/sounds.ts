import type { AssetManager } from '@tickwork/assets';
import { AUDIO_CLIP, type AudioClip, type AudioMixer } from '@tickwork/audio';
import type { DestroyScope } from '@tickwork/core';
import type { Cue, Trip } from '../trip.js';

const FILES: Record<Cue, string> = {
  jump: 'jump',
  land: 'land',
  bounce: 'spring',
  gem: 'coin',
  stomp: 'stomp',
  hurt: 'hurt',
  splash: 'fall',
  lantern: 'checkpoint',
  home: 'win',
};

export function fetchSound(assets: AssetManager, name: string, scope: DestroyScope): Promise<AudioClip> {
  return assets.fetch(AUDIO_CLIP, new URL(`../../../../generated/sounds/${name}.wav`, import.meta.url), { scope });
}

export async function loadSounds(trip: Trip, assets: AssetManager, audio: AudioMixer): Promise<void> {
  const { scope, onEnter } = trip.level;
  const names = [trip.settings.music, ...Object.values(FILES)];
  const [music, ...clips] = await Promise.all(names.map((name) => fetchSound(assets, name, scope)));
  for (const [index, cue] of Object.keys(FILES).entries()) trip.cues.on(cue as Cue, () => audio.play(clips[index]));
  onEnter.add(() => audio.playMusic(music, { volume: 0.5, scope }));
}

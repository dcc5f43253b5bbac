import { EFFECTS } from './effects.js';
import { MUSIC } from './music.js';
import { writeWav } from './toolkit/write-wav.js';

/** Every sound, by its file's name. */
export default function makeSounds(): Record<string, Uint8Array> {
  const sounds = Object.entries({ ...EFFECTS, ...MUSIC });
  return Object.fromEntries(sounds.map(([name, synthesise]) => [`${name}.wav`, writeWav(synthesise())]));
}

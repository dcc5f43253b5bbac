export type { AudioBus, AudioBusOptions } from './audio-bus.js';
export { AudioClip, type AudioSamples } from './audio-clip.js';
export { AUDIO, AudioMixer, type AudioMixerOptions } from './audio-mixer.js';
export { AUDIO_CLIP } from './load-clip.js';
export type { MusicOptions, SoundOptions, SpatialOptions, StreamOptions } from './options.js';
export type { AudioOutputState } from './output.js';
export type { Sound, SoundState } from './sound.js';

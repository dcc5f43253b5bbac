export type { AudioBus, AudioBusOptions } from './audio-bus.js';
export { AudioClip, type AudioSamples } from './audio-clip.js';
export { AUDIO, AudioMixer, type AudioMixerOptions } from './audio-mixer.js';
export { AUDIO_CLIP } from './load-clip.js';
export type { AudioOutputState } from './mixing/output.js';
export type { MusicOptions, SoundOptions, StreamOptions } from './options.js';
export type { Sound, SoundState } from './sound.js';
export { SoundSource, type SoundSourceOptions } from './sound-source.js';
export type { SpatialOptions } from './spatial/spatial-options.js';

export { AudioBus, type AudioBusOptions } from './audio-bus.js';
export { AudioClip, type AudioSamples } from './audio-clip.js';
export { AUDIO, AudioMixer, type AudioMixerOptions } from './audio-mixer.js';
export { AUDIO_CLIP } from './load-clip.js';
export type { MusicOptions, PlayOptions, SoundOptions, SpatialOptions } from './options.js';
export type { AudioOutputState } from './output.js';
export { Sound, type SoundState } from './sound.js';

import type { Scene } from '@tickwork/scene';
import type { AudioMixer } from './audio-mixer.js';

/** The mixer of each application's scene, for the sound sources in it. */
export const mixersByScene: WeakMap<Scene, AudioMixer> = /* @__PURE__ */ new WeakMap();

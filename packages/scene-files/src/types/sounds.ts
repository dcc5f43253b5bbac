export { AUDIO_CLIP, SoundSource } from '@tickwork/audio';

// A small synthesiser: tones with a pitch glide, an envelope and a low-pass filter, mixed into arrays of samples.

export const SAMPLE_RATE = 22_050;

export type Wave = 'sine' | 'triangle' | 'square' | 'pulse' | 'saw' | 'bell' | 'noise';

export interface Tone {
  wave: Wave;
  /** Hertz, or a note such as `C#4`. For noise, how often it takes a new value. */
  pitch: number | string;
  /** The pitch that it has reached at its end. */
  glideTo?: number | string;
  /** Seconds. */
  duration: number;
  /** The second that it starts at. */
  at?: number;
  volume?: number;
  /** The seconds that it takes to rise. */
  attack?: number;
  /** How fast it dies away: 0 holds its level, 3 is plucked, 8 is a hit. */
  decay?: number;
  /** The depth of its vibrato, in semitones. */
  vibrato?: number;
  /** The low-pass filter's frequency in hertz. */
  cutoff?: number;
}

const SEMITONES_FROM_A: Record<string, number> = { C: -9, D: -7, E: -5, F: -4, G: -2, A: 0, B: 2 };
const RELEASE_TIME = 0.015;
const VIBRATO_RATE = 5.5;
const TURN = 2 * Math.PI;

export function toHertz(pitch: number | string): number {
  if (typeof pitch === 'number') return pitch;
  const [, letter, accidental, octave] = /^([A-G])([#b]?)(\d)$/.exec(pitch) ?? [];
  if (!letter) throw new Error(`"${pitch}" is not a note. Write one like C4, F#3 or Bb5.`);
  const shift = accidental === '' ? 0 : accidental === '#' ? 1 : -1;
  return 440 * 2 ** ((SEMITONES_FROM_A[letter] + shift) / 12 + Number(octave) - 4);
}

/** Rounds off a wave's jump at phase 0, which would otherwise alias into a whine. */
function smoothJump(phase: number, step: number): number {
  if (phase < step) return -((1 - phase / step) ** 2);
  return phase > 1 - step ? (1 + (phase - 1) / step) ** 2 : 0;
}

function pulse(phase: number, step: number, width: number): number {
  const level = (phase < width ? 1 : -1) - (2 * width - 1);
  return level + smoothJump(phase, step) - smoothJump((phase + 1 - width) % 1, step);
}

/** The same numbers from -1 to 1 in every build. */
function noiseAt(index: number): number {
  const mixed = Math.imul(index ^ (index >>> 15) ^ 0x51ed27, 0x2c1b3c6d);
  return Math.imul(mixed ^ (mixed >>> 13), 0x297a2d39) / 2 ** 31;
}

const WAVES: Record<Wave, (cycles: number, step: number, time: number) => number> = {
  sine: (cycles) => Math.sin(TURN * cycles),
  triangle: (cycles) => 1 - 4 * Math.abs(((cycles + 0.25) % 1) - 0.5),
  square: (cycles, step) => 0.6 * pulse(cycles % 1, step, 0.5),
  pulse: (cycles, step) => 0.6 * pulse(cycles % 1, step, 0.25),
  saw: (cycles, step) => 0.7 * (2 * (cycles % 1) - 1 - smoothJump(cycles % 1, step)),
  bell: (cycles, _step, time) => Math.sin(TURN * cycles + 1.6 * Math.exp(-9 * time) * Math.sin(TURN * 3 * cycles)),
  noise: (cycles) => noiseAt(Math.floor(cycles)),
};

/** Adds a tone to `samples`. What runs past their end wraps round to their start, so that a loop has no seam. */
export function addTone(samples: Float32Array, tone: Tone): void {
  const { wave, duration, at = 0, volume = 1, attack = 0.003, decay = 3, vibrato = 0, cutoff } = tone;
  const pitch = toHertz(tone.pitch);
  const glide = toHertz(tone.glideTo ?? pitch) / pitch;
  const smoothing = cutoff === undefined ? 1 : 1 - Math.exp((-TURN * cutoff) / SAMPLE_RATE);
  const first = Math.round(at * SAMPLE_RATE);
  let cycles = 0;
  let filtered = 0;
  for (let index = 0; index < duration * SAMPLE_RATE; index++) {
    const time = index / SAMPLE_RATE;
    const wobble = 2 ** ((vibrato * Math.sin(TURN * VIBRATO_RATE * time)) / 12);
    const step = (pitch * glide ** (time / duration) * wobble) / SAMPLE_RATE;
    const envelope =
      Math.min(1, time / attack, (duration - time) / RELEASE_TIME) * Math.exp((-decay * time) / duration);
    filtered += smoothing * (WAVES[wave](cycles, step, time) - filtered);
    samples[(first + index) % samples.length] += volume * envelope * filtered;
    cycles += step;
  }
}

/** Scales samples so that the loudest is `peak`. */
export function normalize(samples: Float32Array, peak: number): Float32Array {
  const loudest = samples.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  return samples.map((value) => (value * peak) / (loudest || 1));
}

/** A sound effect: tones played together, as loud as `peak` at most. */
export function effect(tones: Tone[], peak = 0.5): Float32Array {
  const duration = Math.max(...tones.map(({ at = 0, duration }) => at + duration));
  const samples = new Float32Array(Math.ceil(duration * SAMPLE_RATE) + 1);
  for (const tone of tones) addTone(samples, tone);
  return normalize(samples, peak);
}

/** The same tone at each of some notes, `interval` seconds apart. */
export function arpeggio(notes: string, interval: number, tone: Omit<Tone, 'pitch'>): Tone[] {
  return notes.split(' ').map((pitch, index) => ({ ...tone, pitch, at: (tone.at ?? 0) + index * interval }));
}

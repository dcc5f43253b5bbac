// A step sequencer for music that loops without a seam.
import { addTone, normalize, SAMPLE_RATE, type Tone } from './synth.js';

export interface Part {
  /**
   * One word for each step: a note, notes joined by `+`, `x` for the instrument's own pitch, `-` to hold, `.` to rest.
   * `|` is only for the eye. A part shorter than the song repeats.
   */
  steps: string;
  /** Without a `duration`, a note lasts for its steps. */
  instrument: Pick<Tone, 'wave'> & Partial<Tone>;
  /** How loud each repeat is, three steps later, compared with the last. */
  echo?: number;
}

export const KICK: Part['instrument'] = { wave: 'sine', pitch: 150, glideTo: 42, duration: 0.14, volume: 0.9 };
export const SNARE: Part['instrument'] = { wave: 'noise', pitch: 7000, duration: 0.12, decay: 5, volume: 0.25 };
export const HAT: Part['instrument'] = { wave: 'noise', pitch: 20_000, duration: 0.04, decay: 6, volume: 0.1 };

const ECHO_STEPS = 3;
const ECHOES = 3;

export function song(stepsPerMinute: number, parts: Part[], peak = 0.5): Float32Array {
  const stepTime = 60 / stepsPerMinute;
  const scores = parts.map(({ steps }) => steps.split(/[\s|]+/).filter(Boolean));
  const length = Math.max(...scores.map((words) => words.length));
  const samples = new Float32Array(Math.round(length * stepTime * SAMPLE_RATE));
  for (const [index, { instrument, echo = 0 }] of parts.entries()) {
    const words = scores[index];
    if (length % words.length !== 0)
      throw new Error(`Part ${index} has ${words.length} steps, in a song of ${length}.`);
    for (let step = 0; step < length; step++) {
      const word = words[step % words.length];
      if (word === '.' || word === '-') continue;
      let held = 1;
      while (words[(step + held) % words.length] === '-') held++;
      for (const note of word.split('+')) {
        for (let repeat = 0; repeat <= (echo > 0 ? ECHOES : 0); repeat++) {
          addTone(samples, {
            duration: held * stepTime,
            ...instrument,
            pitch: note === 'x' ? (instrument.pitch ?? 'A4') : note,
            at: (step + repeat * ECHO_STEPS) * stepTime,
            volume: (instrument.volume ?? 1) * echo ** repeat,
          });
        }
      }
    }
  }
  return normalize(samples, peak);
}

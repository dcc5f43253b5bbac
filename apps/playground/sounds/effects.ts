// The games' sound effects.
import { arpeggio, effect } from './toolkit/synth.js';

export const EFFECTS: Record<string, () => Float32Array> = {
  jump: () => effect([{ wave: 'pulse', pitch: 260, glideTo: 700, duration: 0.16, decay: 2, cutoff: 3000 }], 0.3),
  land: () =>
    effect(
      [
        { wave: 'sine', pitch: 130, glideTo: 50, duration: 0.1 },
        { wave: 'noise', pitch: 3000, duration: 0.07, decay: 5, volume: 0.5, cutoff: 900 },
      ],
      0.35,
    ),
  step: () => effect([{ wave: 'noise', pitch: 2400, duration: 0.05, decay: 5, cutoff: 1100 }], 0.12),
  coin: () =>
    effect(
      [
        { wave: 'bell', pitch: 'E6', duration: 0.08, decay: 1 },
        { wave: 'bell', pitch: 'A6', at: 0.06, duration: 0.35, decay: 5 },
      ],
      0.3,
    ),
  spring: () => effect([{ wave: 'triangle', pitch: 150, glideTo: 900, duration: 0.38, decay: 2, vibrato: 3 }]),
  stomp: () =>
    effect([
      { wave: 'square', pitch: 420, glideTo: 90, duration: 0.14, cutoff: 2000 },
      { wave: 'noise', pitch: 5000, duration: 0.08, decay: 6, volume: 0.5 },
    ]),
  hurt: () =>
    effect([
      { wave: 'saw', pitch: 480, glideTo: 70, duration: 0.45, vibrato: 1.5, cutoff: 2400 },
      { wave: 'noise', pitch: 4000, glideTo: 600, duration: 0.2, decay: 4, volume: 0.6 },
    ]),
  fall: () => effect([{ wave: 'triangle', pitch: 900, glideTo: 110, duration: 0.7, decay: 1.5, vibrato: 0.6 }], 0.4),
  checkpoint: () => effect(arpeggio('G5 C6 E6 G6', 0.07, { wave: 'bell', duration: 0.5, decay: 5 }), 0.4),
  select: () => effect(arpeggio('A5 D6', 0.05, { wave: 'square', duration: 0.07, cutoff: 3500 }), 0.2),
  win: () =>
    effect([
      ...arpeggio('C5 E5 G5 C6 G5', 0.11, { wave: 'pulse', duration: 0.16, decay: 1.5, cutoff: 4000 }),
      ...arpeggio('E5 G5 C6 E6', 0.02, { wave: 'bell', at: 0.58, duration: 1.3, decay: 4, volume: 0.5 }),
      ...arpeggio('C3 G3 C3', 0.29, { wave: 'triangle', duration: 0.5, decay: 2 }),
    ]),
};

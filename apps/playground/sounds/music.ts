// The games' music. A step is an eighth note.
import { HAT, KICK, SNARE, song } from './toolkit/song.js';

/** Bright and bouncing, in C major. */
function daylight(): Float32Array {
  return song(232, [
    {
      instrument: { wave: 'bell', decay: 2.5, volume: 0.42 },
      echo: 0.25,
      steps: `E5 - G5 E5 C6 - G5 - | A5 - E5 - C5 D5 E5 - | F5 - A5 F5 C6 - A5 G5 | G5 - D5 - B4 C5 D5 - |
              E5 - G5 E5 C6 - D6 E6 | C6 - A5 - E5 G5 A5 - | F5 A5 C6 A5 G5 - D5 E5 | C5 - - - . G4 C5 D5`,
    },
    {
      instrument: { wave: 'pulse', duration: 0.14, volume: 0.11, cutoff: 1800 },
      steps: `. E4+G4 . E4+G4 . E4+G4 . E4+G4 | . E4+A4 . E4+A4 . E4+A4 . E4+A4 |
              . F4+A4 . F4+A4 . F4+A4 . F4+A4 | . D4+G4 . D4+G4 . D4+G4 . F4+B4`,
    },
    {
      instrument: { wave: 'triangle', decay: 1.5, volume: 0.55 },
      steps: 'C3 - G2 - C3 . G2 B2 | A2 - E2 - A2 . E2 G2 | F2 - C3 - F2 . C3 A2 | G2 - D3 - G2 . A2 B2',
    },
    { instrument: { ...KICK, volume: 0.6 }, steps: 'x . . . x . . x' },
    { instrument: { ...SNARE, volume: 0.14 }, steps: '. . x . . . x .' },
    { instrument: HAT, steps: '. x' },
  ]);
}

/** A quiet chip tune, in A minor. */
function dusk(): Float32Array {
  return song(208, [
    {
      instrument: { wave: 'pulse', decay: 1.4, attack: 0.01, vibrato: 0.12, volume: 0.36, cutoff: 2400 },
      echo: 0.3,
      steps: `E5 - - A5 G5 - E5 - | C5 - - D5 E5 - A4 - | G4 - C5 - E5 - G5 E5 | D5 - - - . B4 C5 D5 |
              E5 - - A5 B5 - C6 - | A5 - - G5 F5 - C5 - | D5 - F5 - A5 - G5 F5 | E5 - - - G#4 - B4 -`,
    },
    {
      instrument: { wave: 'bell', duration: 0.4, decay: 4, volume: 0.13 },
      steps: `A3 E4 A4 C5 A4 E4 A4 E4 | F3 C4 F4 A4 F4 C4 F4 C4 | C4 E4 G4 C5 G4 E4 G4 E4 | G3 D4 G4 B4 G4 D4 G4 D4 |
              A3 E4 A4 C5 A4 E4 A4 E4 | F3 C4 F4 A4 F4 C4 F4 C4 | D4 F4 A4 D5 A4 F4 A4 F4 | E3 B3 E4 G#4 E4 B3 E4 B3`,
    },
    {
      instrument: { wave: 'triangle', decay: 1, volume: 0.5 },
      steps: `A2 - - A2 . A2 E2 - | F2 - - F2 . F2 C3 - | C3 - - C3 . C3 G2 - | G2 - - G2 . G2 B2 - |
              A2 - - A2 . A2 E2 - | F2 - - F2 . F2 C3 - | D3 - - D3 . D3 A2 - | E2 - - E2 . E2 G#2 -`,
    },
    { instrument: { ...KICK, volume: 0.5 }, steps: 'x . . x . . . .' },
    { instrument: { ...SNARE, volume: 0.1 }, steps: '. . . . x . . .' },
    { instrument: { ...HAT, volume: 0.05 }, steps: '. x x .' },
  ]);
}

export const MUSIC: Record<string, () => Float32Array> = { 'music-daylight': daylight, 'music-dusk': dusk };

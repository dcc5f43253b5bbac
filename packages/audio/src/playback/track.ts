/** What makes a sound's samples: a clip or a stream. It can be halted and started again, and keeps its place. */
export interface Track {
  /** Seconds from the start of the clip or file. */
  readonly time: number;
  /** The seconds left before it makes a sound. */
  readonly delay: number;
  /** How alike its left and right are, from 0 to 1. */
  readonly correlation: number;
  /** Called when it has played to its end, or failed. */
  onEnded: (hasFailed: boolean) => void;
  /** Whether it can play in this context at all. */
  suits(context: BaseAudioContext): boolean;
  start(into: AudioNode): void;
  /** Keeps its present place for the next start, falls silent at `time` on the audio clock, and calls `onHalted` then. */
  halt(time: number, onHalted: () => void): void;
  /** Like {@link halt}, but its place moves on until `time`. A later call of either can bring that forward. */
  endAt(time: number, onHalted: () => void): void;
  setSpeed(speed: number): void;
  seek(time: number): void;
  /** Tries again what the browser refused for want of a gesture. */
  retry(): void;
  /** Lets go of what it plays from. */
  free(): void;
}

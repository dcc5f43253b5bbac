import type { Sink } from './binding.js';
import { Mixer } from './mixer.js';
import type { Playback } from './playback.js';
import type { Pose } from './pose.js';

/**
 * A player's mixers. Playbacks that move the same node share one, and the others are posed apart, so starting or
 * stopping a clip costs what that clip touches, however many more there are.
 */
export class Mixers {
  readonly #bySink = new Map<Sink, Mixer>();
  readonly #mixers = new Set<Mixer>();
  #snapshot: readonly Mixer[] | null = null;

  get size(): number {
    return this.#mixers.size;
  }

  /** It is a snapshot. */
  get all(): readonly Mixer[] {
    this.#snapshot ??= [...this.#mixers];
    return this.#snapshot;
  }

  /** Puts a playback with all those that move what it does. */
  add(playback: Playback): void {
    const { sinks } = playback.binding;
    let home: Mixer | null = null;
    for (let index = 0; index < sinks.length; index++) {
      const mixer = this.#bySink.get(sinks[index] as Sink);
      if (mixer && mixer !== home) home = home === null ? mixer : this.#merge(home, mixer);
    }
    if (home === null) {
      home = new Mixer();
      this.#mixers.add(home);
      this.#snapshot = null;
    }
    for (let index = 0; index < sinks.length; index++) if (sinks[index]) this.#claim(sinks[index] as Sink, home);
    home.add(playback);
  }

  /** Follows a change in a mixer's playbacks. What no clip moves any more goes back to how it was. */
  rearrange(mixer: Mixer): void {
    const formerPoses = mixer.rearrange();
    if (formerPoses.length > 0 || mixer.pose === null) this.#release(mixer, formerPoses);
  }

  /** The nodes stay as they are. */
  clear(): void {
    for (const mixer of this.#mixers) mixer.empty();
    this.#mixers.clear();
    this.#bySink.clear();
    this.#snapshot = null;
  }

  #merge(one: Mixer, other: Mixer): Mixer {
    if (one.sinks.size < other.sinks.size) return this.#merge(other, one);
    for (const sink of other.sinks) this.#claim(sink, one);
    one.absorb(other);
    this.#remove(other);
    return one;
  }

  #release(mixer: Mixer, formerPoses: readonly Pose[]): void {
    for (const sink of mixer.sinks) {
      if (mixer.pose?.has(sink)) continue;
      mixer.sinks.delete(sink);
      this.#bySink.delete(sink);
    }
    if (mixer.pose === null) this.#remove(mixer);
    // Last, since the nodes' listeners may play and stop.
    for (const pose of formerPoses) pose.restore();
  }

  #claim(sink: Sink, mixer: Mixer): void {
    this.#bySink.set(sink, mixer);
    mixer.sinks.add(sink);
  }

  #remove(mixer: Mixer): void {
    this.#mixers.delete(mixer);
    this.#snapshot = null;
  }
}

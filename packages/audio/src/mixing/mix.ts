import type { AudioClip } from '../audio-clip.js';
import type { Sound } from '../sound.js';
import { Listener } from '../spatial/listener.js';
import { Output } from './output.js';

/** What a mixer's buses and sounds share: the sounds that have not ended, and all that can hold them up. */
export class Mix {
  readonly output: Output = new Output();
  readonly listener: Listener = new Listener();
  /** Oldest first. */
  readonly sounds: Sound[] = [];
  maxVoices = 32;
  pauseWhenHidden = true;
  /** Whether the application is paused. */
  isPaused = false;

  get isHeld(): boolean {
    return this.pauseWhenHidden && this.output.isHidden;
  }

  /** Starts, holds, moves and drops sounds as things now stand. */
  refresh(): void {
    // Backwards, since a sound that ends takes itself out.
    for (let index = this.sounds.length - 1; index >= 0; index--) this.sounds[index].refresh();
  }

  /** Lists `sound` if there is room or another gives way, and says whether it did. */
  admit(sound: Sound, clip: AudioClip | null, maxInstances: number): boolean {
    const twins = clip === null ? [] : this.sounds.filter((other) => other.clip === clip);
    if (!makeRoom(twins, maxInstances, sound) || !makeRoom([...this.sounds], this.maxVoices, sound)) return false;
    this.sounds.push(sound);
    return true;
  }

  remove(sound: Sound): void {
    const index = this.sounds.indexOf(sound);
    if (index >= 0) this.sounds.splice(index, 1);
  }
}

function makeRoom(sounds: Sound[], limit: number, newcomer: Sound): boolean {
  if (sounds.length < limit) return true;
  // The sort is stable, so among equals the oldest comes first, after the loops of a level that has just gone.
  sounds.sort((one, other) => compareWorth(one, other) || Number(other.waitsForNode) - Number(one.waitsForNode));
  const losers = sounds.slice(0, sounds.length - limit + 1);
  if (losers.some((loser) => compareWorth(loser, newcomer) > 0)) return false;
  for (const loser of losers) loser.stop();
  return true;
}

function compareWorth(one: Sound, other: Sound): number {
  return (
    Number(other.isFadingOut) - Number(one.isFadingOut) ||
    one.priority - other.priority ||
    Number(one.isLasting) - Number(other.isLasting)
  );
}

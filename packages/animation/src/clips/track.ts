/** What a track changes: a part of a node's transform, or all the morph weights of a mesh. */
export type TrackProperty = 'position' | 'rotation' | 'scale' | 'weights';

/** How a track gets from one key to the next. Linear rotations take the shorter arc at a steady rate. */
export type Interpolation = 'step' | 'linear' | 'cubic';

/**
 * Stands for one node where names may be missing or repeated. It is looked up by identity in an animated node's
 * `targets`; then, if it is a node below the player's root, it is that node; failing both, its name is used.
 */
export interface TrackTarget {
  /** The name of the node to use where the target itself is not known, as on another character. */
  readonly name: string;
}

/** One property's keys. The layout is glTF's. */
export interface Track {
  /** The node to change: its name, the node itself, or a {@link TrackTarget}. */
  readonly node: string | TrackTarget;
  /** What to change. */
  readonly property: TrackProperty;
  /** The keys' times in seconds, in rising order. Before the first and after the last, the track holds still. */
  readonly times: ArrayLike<number>;
  /**
   * For each key 3 numbers, or 4 for a rotation, or one for each morph target. A cubic key has three such values: the
   * tangent that leads in, the value, and the tangent that leads out.
   */
  readonly values: ArrayLike<number>;
  /** Default `linear`. */
  readonly interpolation?: Interpolation;
}

/** Files store times in 32 bits, so their 0.7 s is a little less than that, and their 0.1 s a little more. */
export function isSameTime(first: number, second: number): boolean {
  return Math.fround(first) === Math.fround(second);
}

/** Returns `limit` for a time that only rounding has put past it. */
export function snapDown(time: number, limit: number): number {
  return time > limit && isSameTime(time, limit) ? limit : time;
}

/** The name by which a track's node is known. */
export function nodeNameOf(node: Track['node']): string {
  return typeof node === 'string' ? node : node.name;
}

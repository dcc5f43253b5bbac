/** Numbers in [0, 1) that depend only on the seed, so that every engine is given the same scene. */
export function createRandom(seed: number): () => number {
  let state = seed;
  return () => {
    // A counter through an integer hash, since a plain congruential generator would put points on planes.
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}

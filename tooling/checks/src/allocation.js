import { GCProfiler, getHeapStatistics } from 'node:v8';

const CALLS_PER_ROUND = 20_000;
const MOST_ROUNDS = 200;

/**
 * The bytes that one call of `work` allocates once the engine has optimised it, rounded. The smallest object takes
 * 12 bytes, so 0 means none. Optimising happens on another thread, so rounds go on until one is clean or many were not.
 * @param {() => void} work
 * @returns {number}
 */
export function bytesAllocatedPerCall(work) {
  let least = Number.POSITIVE_INFINITY;
  for (let round = 0; round < MOST_ROUNDS && least > 0; round++) {
    const profiler = new GCProfiler();
    profiler.start();
    const before = getHeapStatistics().used_heap_size;
    for (let call = 0; call < CALLS_PER_ROUND; call++) work();
    let bytes = getHeapStatistics().used_heap_size - before;
    // What a collection freed during the round was allocated too.
    for (const { beforeGC, afterGC } of profiler.stop().statistics) {
      bytes += beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize;
    }
    if (bytes >= 0) least = Math.min(least, Math.round(bytes / CALLS_PER_ROUND));
  }
  return least;
}

export { hold, referenceCount, release, retain } from './counting.js';
export { Disposable, type IDisposable } from './disposable.js';
export { flushPendingDisposals } from './flush.js';
export { liveMemory, type MemoryKind, trackMemory } from './memory.js';
export { DRef, DWeakRef } from './references.js';

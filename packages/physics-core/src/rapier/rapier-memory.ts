// The way into Rapier's memory, for what its bindings leave out. Whoever writes there first checks what it finds.

import { TickworkError } from '@tickwork/core';
import type { RapierModule, RapierWorld } from './rapier-api.js';

/** Finding the memory changes a prototype, which makes V8 drop optimised code. So all worlds share the result. */
const views = /* @__PURE__ */ new WeakMap<RapierModule, DataView>();

export const wrongBuild = (call: string): TickworkError =>
  new TickworkError('SOLVER_UNAVAILABLE', `${call}: this Rapier is not the pinned one. Install that version.`);

export function addressOf(raw: object): number {
  const address = (raw as { __wbg_ptr?: number }).__wbg_ptr;
  if (address === undefined) throw wrongBuild('initialize');
  return address;
}

/** Valid until the next call into Rapier, which may make the memory grow. */
export function viewMemory(rapier: RapierModule, world: RapierWorld): DataView {
  let view = views.get(rapier);
  if (!view?.buffer.byteLength) {
    view = new DataView(findMemory(world));
    views.set(rapier, view);
  }
  return view;
}

/**
 * The bindings export neither their memory nor a view of it, and hand none to a caller's object. But they copy bytes into
 * it with `set`. So `set` is shadowed for one synchronous call, in which no other code runs, and then left as it was.
 */
function findMemory(world: RapierWorld): ArrayBufferLike {
  const { prototype } = Uint8Array;
  const before = Object.getOwnPropertyDescriptor(prototype, 'set');
  const buffers: ArrayBufferLike[] = [];
  function note(this: Uint8Array): void {
    buffers.push(this.buffer);
  }
  if (!Reflect.defineProperty(prototype, 'set', { value: note, configurable: before?.configurable ?? true })) {
    throw new TickworkError(
      'SOLVER_UNAVAILABLE',
      'initialize: Uint8Array.prototype is frozen, so Rapier cannot be set up. Leave that prototype unfrozen.',
    );
  }
  try {
    world.serializationPipeline.raw.deserializeAll(new Uint8Array(0));
  } finally {
    if (before) Object.defineProperty(prototype, 'set', before);
    else Reflect.deleteProperty(prototype, 'set');
  }
  if (buffers.length !== 1) throw wrongBuild('initialize');
  // That call may itself have made the memory grow.
  return buffers[0].byteLength > 0 ? buffers[0] : findMemory(world);
}

// The clock sits on the world's own method, not around a call of ours: a user may add the world to any registry as
// well, and whichever reaches it first does the work. Only development builds with statistics come here.
import type { System, TimeState } from '@tickwork/core';
import type { FrameStatsRecorder } from '@tickwork/diagnostics/internal';

interface Clock {
  /** One for each application that shares the system. */
  readonly recorders: FrameStatsRecorder[];
  remove(): void;
}

const clocks = /* @__PURE__ */ new WeakMap<System, Clock>();

function installClock(system: System): Clock {
  const recorders: FrameStatsRecorder[] = [];
  const ownProperty = Object.getOwnPropertyDescriptor(system, 'fixedUpdate');
  const { fixedUpdate } = system;
  const timed = (time: TimeState): void => {
    for (let index = 0; index < recorders.length; index++) recorders[index].beginPhysicsStep();
    fixedUpdate?.call(system, time);
    for (let index = 0; index < recorders.length; index++) recorders[index].endPhysicsStep();
  };
  Object.defineProperty(system, 'fixedUpdate', { value: timed, configurable: true, writable: true });
  return {
    recorders,
    remove(): void {
      clocks.delete(system);
      if (ownProperty) Object.defineProperty(system, 'fixedUpdate', ownProperty);
      else delete system.fixedUpdate;
    },
  };
}

/** Counts the time inside a system's `fixedUpdate` as physics. Returns a function, to call once, that ends this. */
export function timeAsPhysics(system: System, recorder: FrameStatsRecorder): () => void {
  const clock = clocks.get(system) ?? installClock(system);
  clocks.set(system, clock);
  clock.recorders.push(recorder);
  return () => {
    clock.recorders.splice(clock.recorders.indexOf(recorder), 1);
    if (!clock.recorders.length) clock.remove();
  };
}

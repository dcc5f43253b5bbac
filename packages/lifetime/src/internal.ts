export { disown, revive } from './counting.js';
export {
  enterFrame,
  flushUnlessApplicationAlive,
  leaveFrame,
  liveApplicationCount,
  registerApplication,
  unregisterApplication,
} from './flush.js';
export { type LifetimeObserver, setLifetimeObserver } from './observer.js';

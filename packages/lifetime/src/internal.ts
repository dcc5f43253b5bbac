export {
  enterFrame,
  flushUnlessApplicationAlive,
  leaveFrame,
  liveApplicationCount,
  registerApplication,
  unregisterApplication,
} from './flush.js';

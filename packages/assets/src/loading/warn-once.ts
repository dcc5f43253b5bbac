import { log } from '@tickwork/core';

/** Logs `message`, unless one on the same `topic` has been logged. */
export type WarnOnce = (topic: string, message: string) => void;

export function createWarnOnce(): WarnOnce {
  const warned = new Set<string>();
  return (topic, message) => {
    if (!warned.has(topic)) log.warn(message);
    warned.add(topic);
  };
}

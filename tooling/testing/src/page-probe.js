/**
 * @typedef {object} PageProbe
 * @property {() => number} pendingTimers Timeouts, intervals and animation frames that are still to fire.
 * @property {() => number} wasmBytes The memory of every WebAssembly instance made so far.
 * @property {(listener: object) => boolean} isFromPage Whether a script of the page added it, and not the test's driver.
 */

/**
 * Counts what a page keeps outside its heap. Like the GPU probe, it refers to nothing outside itself.
 * @returns {PageProbe}
 */
export function installPageProbe() {
  const [timers, frames] = [new Set(), new Set()];
  for (const [start, stop, pending] of [
    ['setTimeout', 'clearTimeout', timers],
    ['setInterval', 'clearInterval', timers],
    ['requestAnimationFrame', 'cancelAnimationFrame', frames],
  ]) {
    const [startOriginal, stopOriginal] = [globalThis[start], globalThis[stop]];
    globalThis[start] = (callback, ...rest) => {
      const fire = (...parameters) => {
        if (start !== 'setInterval') pending.delete(id);
        callback(...parameters);
      };
      const id = startOriginal(fire, ...rest);
      pending.add(id);
      return id;
    };
    globalThis[stop] = (id) => {
      pending.delete(id);
      stopOriginal(id);
    };
  }

  const memories = [];
  for (const name of ['instantiate', 'instantiateStreaming']) {
    const original = WebAssembly[name];
    WebAssembly[name] = async (...parameters) => {
      const result = await original(...parameters);
      const { exports } = result.instance ?? result;
      memories.push(...Object.values(exports).filter((value) => value instanceof WebAssembly.Memory));
      return result;
    };
  }

  const pagesListeners = new WeakSet();
  const { addEventListener } = EventTarget.prototype;
  EventTarget.prototype.addEventListener = function (type, listener, options) {
    if (listener && new Error().stack.includes('http')) pagesListeners.add(listener);
    addEventListener.call(this, type, listener, options);
  };

  return {
    isFromPage: (listener) => pagesListeners.has(listener),
    pendingTimers: () => timers.size + frames.size,
    wasmBytes: () => memories.reduce((sum, { buffer }) => sum + buffer.byteLength, 0),
  };
}

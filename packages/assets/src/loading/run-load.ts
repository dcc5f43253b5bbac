import { Signal } from '@tickwork/core';
import { hold } from '@tickwork/lifetime';
import type { LoadOptions } from '../options.js';
import { abortError, isDisposable, type LoadTask, type Work } from './load-task.js';
import { ProgressReporter } from './progress.js';

const abortWatchers = /* @__PURE__ */ new WeakMap<EventTarget, Signal<[]>>();

function notifyWatchers(this: EventTarget): void {
  abortWatchers.get(this)?.dispatch();
}

/** All loads on one signal share one listener, since Node warns of a leak at eleven. */
function watchAbort(signal: AbortSignal, onAbort: () => void): () => void {
  const watchers = abortWatchers.get(signal) ?? new Signal<[]>();
  abortWatchers.set(signal, watchers);
  if (watchers.count === 0) signal.addEventListener('abort', notifyWatchers);
  watchers.add(onAbort);
  return () => {
    watchers.remove(onAbort);
    if (watchers.count === 0) signal.removeEventListener('abort', notifyWatchers);
  };
}

/** Runs a caller's load in `task`, under that caller's signal, scope and progress listener. */
export function runLoad<Result>(task: LoadTask, options: LoadOptions, work: Work<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const { signal, scope, onProgress } = options;
    const progress = onProgress && new ProgressReporter(onProgress);
    const start: Work<Result> = () => {
      if (progress) task.onTransfer.add((transfer) => progress.update(transfer));
      if (signal) {
        signal.throwIfAborted();
        task.onEnd.add(watchAbort(signal, () => task.fail(signal.reason)));
      }
      if (scope) {
        const abort = (): void => task.fail(abortError('The scope of the load was destroyed.'));
        task.onEnd.add(() => scope.untrack(abort));
        scope.track(abort);
      }
      task.signal.throwIfAborted();
      return work(task);
    };
    const deliver = (result: Result): void => {
      progress?.finish();
      // The listener may have aborted.
      task.signal.throwIfAborted();
      resolve(scope && isDisposable(result) ? hold(scope, result) : result);
    };
    task.run(start, deliver, reject);
  });
}

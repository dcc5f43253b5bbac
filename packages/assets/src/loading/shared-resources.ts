import { Signal } from '@tickwork/core';
import type { Resource } from '@tickwork/scene';
import { LoadTask, type Work } from './load-task.js';

interface Production {
  readonly task: LoadTask;
  /** Has one listener for each task that waits. */
  readonly onSettled: Signal<[resource: Resource | null, error?: unknown]>;
}

/**
 * Makes the resource of each key once, for as long as it lives. It holds no count, so it is no reason for anything to
 * stay in memory, and it remembers no failure.
 */
export class SharedResources {
  readonly #live = new Map<string, Resource>();
  readonly #productions = new Map<string, Production>();

  /** The living resource of `key`, if any, which `task` then holds. */
  find<Shared extends Resource>(task: LoadTask, key: string): Shared | undefined {
    const resource = this.#live.get(key) as Shared | undefined;
    return resource && !resource.disposed ? task.hold(resource) : undefined;
  }

  /** Like {@link find}, but has the resource made if need be. That work is aborted when no task waits for it any more. */
  obtain<Shared extends Resource>(task: LoadTask, key: string, produce: Work<Shared>): Promise<Shared> {
    return new Promise((resolve, reject) => {
      task.signal.throwIfAborted();
      const live = this.find<Shared>(task, key);
      if (live) return resolve(live);

      const running = this.#productions.get(key);
      const production: Production = running ?? { task: new LoadTask(), onSettled: new Signal() };
      const stopWaiting = production.onSettled.add((resource, error) => {
        if (resource) resolve(task.hold(resource as Shared));
        else reject(error);
      });
      task.onEnd.add((reason) => {
        stopWaiting();
        reject(reason);
        if (production.onSettled.count === 0) production.task.fail(reason);
      });
      if (!running) this.#start(key, production, produce);
      task.follow(production.task);
    });
  }

  #start(key: string, production: Production, produce: Work<Resource>): void {
    const settle = (resource: Resource | null, error?: unknown): void => {
      this.#productions.delete(key);
      production.onSettled.dispatch(resource, error);
    };
    const publish = (resource: Resource): void => {
      resource.onDisposed.add(() => this.#live.get(key) === resource && this.#live.delete(key));
      this.#live.set(key, resource);
      settle(resource);
    };
    this.#productions.set(key, production);
    production.task.run(produce, publish, (error) => settle(null, error));
  }
}

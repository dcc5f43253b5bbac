import { TickworkError, type TimeState } from '@tickwork/core';
import type { HandleRecipe } from '@tickwork/scene';
import { type Keep, type Scene, type ServiceState, serviceKinds } from '@tickwork/scene';
import { byName } from '../data/checksum.js';
import { Reference } from '../data/packing.js';
import type { StatePart } from './state-part.js';

const keep: Keep = (target) => new Reference(target);

/** All of a scene's services as one part, which is there from the start, so that it covers those that are made later. */
export function createServicesPart(scene: Scene, time: TimeState): StatePart<Map<string, unknown>> {
  const list = (): [string, ServiceState][] => {
    const states: [string, ServiceState][] = [];
    for (const [name, kind] of serviceKinds) {
      const state = kind.find(scene)?.state;
      if (state) states.push([name, state]);
    }
    return states.sort(byName);
  };
  /** Those that the last file names, some of which may not be in the scene yet. */
  let checked: (ServiceState | undefined)[] = [];
  return {
    get isEmpty(): boolean {
      return list().every(([, state]) => state.isEmpty);
    },
    save: () =>
      new Map(
        list()
          .map(([name, state]): [string, unknown] => [name, state.save(keep)])
          .filter(([, saved]) => saved !== null),
      ),
    handles: {
      describe(target, isLive): HandleRecipe | undefined {
        for (const [name, kind] of serviceKinds) {
          const recipe = kind.find(scene)?.state?.handles?.describe(target, isLive);
          if (recipe) return { ...recipe, data: [name, recipe.data] };
        }
        return undefined;
      },
      make({ owners, data }, mayTake): object {
        const [name, own] = data as [string, unknown];
        const handles = serviceKinds.get(name)?.prepare(scene).state?.handles;
        if (!handles) throw new Error(`it has the service "${name}". Import the code that defines that.`);
        return handles.make({ owners, data: own }, mayTake);
      },
    },
    held: () => list().flatMap(([, state]) => [...(state.held?.() ?? [])]),
    check(saved): void {
      checked = [];
      if (!(saved instanceof Map))
        throw new TickworkError('DAMAGED_FILE', 'its services are no map. Get an intact copy.');
      for (const [name, value] of saved) {
        const kind = serviceKinds.get(name);
        if (!kind)
          throw new TickworkError(
            'SNAPSHOT_MISMATCH',
            `it has the service "${name}". Import the code that defines that.`,
          );
        const { state } = kind.prepare(scene);
        state?.check?.(value);
        checked.push(state);
      }
    },
    unload(): void {
      for (const state of new Set([...list().map(([, each]) => each), ...checked.splice(0)])) state?.unload?.();
    },
    load(saved): void {
      for (const name of saved.keys()) serviceKinds.get(name)?.of(scene);
      const failures: unknown[] = [];
      for (const [name, state] of list()) {
        try {
          state.load(saved.get(name) ?? null, time.simulationStep);
        } catch (error) {
          failures.push(error);
        }
      }
      if (failures.length > 0) throw failures[0];
    },
    hash(checksum): void {
      for (const [name, state] of list()) {
        if (state.isEmpty) continue;
        checksum.add(name);
        if (state.hash) state.hash(checksum);
        else checksum.add(state.save(keep));
      }
    },
  };
}

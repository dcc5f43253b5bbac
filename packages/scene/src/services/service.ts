import type { System } from '@tickwork/core';
import type { Scene } from '../nodes/scene.js';
import type { StateHandles } from './handles.js';

/** Stands for an object in saved state, where the object itself would be copied. Read it with {@link keptObject}. */
export type Kept<Target extends object> = { readonly target: Target } | WeakRef<Target> | null;

/** Keeps an object by identity. A snapshot is of no use where that object cannot be found again. */
export type Keep = <Target extends object>(target: Target) => Kept<Target>;

/** What fixed steps change in a service. Snapshots and checksums cover it by themselves. */
export interface ServiceState<Saved = unknown> {
  /** Whether it has nothing for a checksum, as when the service was new. */
  readonly isEmpty?: boolean;
  /** Its state, as a part of replay would save it. Null says that there is none, so a program without the service can load it. */
  save(keep: Keep): Saved | null;
  /** Throws to refuse what a file holds, before anything is changed. It must change nothing itself. */
  check?(saved: Saved): void;
  /** Objects that a snapshot keeps alive in this process, though a file may do without them. */
  held?(): Iterable<object>;
  /** Takes over what was saved, which is null if the snapshot is from before the service was made. */
  load(saved: Saved | null, step: number): void;
  /** Comes first in a restore, before nodes are put back: the moment to undo what it has done to other objects. */
  unload?(): void;
  /** Without it, all that `save` returns is added. */
  hash?(checksum: { add(value: unknown): void }): void;
  /** Lets a save refer to the objects that it hands out in play, such as joints or tweens. */
  readonly handles?: StateHandles;
}

/** Something of which each scene has one. With phases, it is a system of that scene from the moment that it is made. */
export interface SceneService extends System {
  /** What fixed steps change in it. */
  readonly state?: ServiceState;
}

/** A kind of service, from {@link defineService}. */
export interface ServiceKind<Service extends object = SceneService> {
  /** The scene's service, which is made on first use. */
  of(scene: Scene): Service;
  /** The scene's service, if it has been made. */
  find(scene: Scene): Service | undefined;
  /** The service that {@link of} will give, without adding it to the scene, so that it can check a file first. */
  prepare(scene: Scene): Service;
}

const kinds = /* @__PURE__ */ new Map<string, ServiceKind>();

/** Every kind of service that the program has defined, by name. */
export const serviceKinds: ReadonlyMap<string, ServiceKind> = kinds;

/** Defines a service that each scene makes when it first needs it. Snapshots know it by its name. */
export function defineService<Service extends object>(
  name: string,
  create: (scene: Scene) => Service,
): ServiceKind<Service> {
  const services = new WeakMap<Scene, Service>();
  const prepared = new WeakMap<Scene, Service>();
  const kind: ServiceKind<Service> = {
    find: (scene) => services.get(scene),
    prepare(scene): Service {
      if (!prepared.has(scene)) prepared.set(scene, create(scene));
      return prepared.get(scene) as Service;
    },
    of(scene): Service {
      let service = services.get(scene);
      if (service) return service;
      service = kind.prepare(scene);
      services.set(scene, service);
      const { preFrame, fixedUpdate, update, draw } = service as System;
      // Else the step in which it first runs would depend on the frame rate.
      if (preFrame || fixedUpdate || update || draw) scene.systems.add(Object.assign(service, { entersAtOnce: true }));
      return service;
    },
  };
  kinds.set(name, kind);
  return kind;
}

/** The object that was kept; undefined for one that was kept weakly and is gone. */
export function keptObject<Target extends object>(kept: Kept<Target> | undefined): Target | undefined {
  return (kept instanceof WeakRef ? kept.deref() : kept?.target) ?? undefined;
}

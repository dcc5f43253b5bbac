// What a world knows of its bodies and joints. Users only ever get facades, so no solver handle reaches them.

import { Signal } from '@tickwork/core';
import type { SceneNode } from '@tickwork/scene';
import type { CharacterState } from '../character/character-state.js';
import type { Geometry } from '../colliders/geometry.js';
import type { JointDescription } from '../joints/joint-description.js';
import type { NodeWatch } from '../nodes/node-watch.js';
import type { Glide } from '../platforms/glides.js';
import type { BodyImage, JointImage } from '../world/world-image.js';
import type { BodySettings } from './body-settings.js';
import type { ContactPair } from './contact-tracker.js';

/** The handle of something that the solver does not hold. */
export const NO_HANDLE = -1;

/**
 * The part of a body that a snapshot copies, and compares in `isSameState`. It is plain data. Snapshots share its
 * settings, geometry and colliders, so those are replaced and never changed.
 */
export interface BodyState {
  settings: BodySettings;
  /** The colliders before scaling. */
  geometry: Geometry;
  /** The signed world scale that the solver's colliders were made for. */
  scale: number[];
  handle: number;
  colliders: number[];
  /**
   * Counts entries into the simulation, and orders events. Unlike an order of creation, it does not depend on when a
   * level finished loading or which node a pool handed out.
   */
  serial: number;
  /** Its node has left the scene, or it was disposed, and the solver will drop it when the next step begins. */
  isAway: boolean;
  /** It left and came back since the last step. That is a change of parent, unless it is also sent somewhere. */
  hasReturned: boolean;
  /** It was changed while away, so it starts afresh if it comes back. */
  mustRespawn: boolean;
  /** A descendant has got a body of its own, whose meshes no longer belong to this one. */
  mustRefit: boolean;
  /** A kinematic body that moves by its velocity instead of following its node. */
  isDriven: boolean;
  /** How a kinematic body is catching up with a node that is moved once a frame. */
  glide: Glide | null;
  /** The radius at which the solver lets a fast wheel grip, as a share of its own. */
  leverage: number;
  /** The linear and angular velocity with which it next enters. */
  launch: number[];
  /** Where it was last put by hand, and how far its colliders reach from there. */
  placedAt: number[];
  reach: number;
  /** The state of its character controller, if it has one. */
  character: CharacterState | null;
}

/** A body, or an image of one: enough to ask a solver about it. */
export type HasState = Readonly<Pick<BodyRecord, 'state'>>;

export type BodyEvent = 'contactBegin' | 'contactEnd' | 'triggerEnter' | 'triggerExit';

/** The four signals of a body or a world. Most bodies have no listeners, so each is made when first asked for. */
export class EventSignals {
  contactBegin: Signal<unknown[]> | null = null;
  contactEnd: Signal<unknown[]> | null = null;
  triggerEnter: Signal<unknown[]> | null = null;
  triggerExit: Signal<unknown[]> | null = null;

  get<Args extends unknown[]>(event: BodyEvent): Signal<Args> {
    this[event] ??= new Signal();
    return this[event] as unknown as Signal<Args>;
  }
}

export class BodyRecord {
  /** What users hold. */
  facade: object = this;
  /** A restore can undo this. */
  disposed = false;
  hasBeenInScene = false;
  /** Whether it was the world that made the pose store track the node. */
  isTracked = false;
  watch: NodeWatch | null = null;
  joints: JointRecord[] = [];
  readonly pairs: Map<BodyRecord, ContactPair> = new Map();
  readonly signals: EventSignals = new EventSignals();
  /** The node's position and rotation when it got the body, for a restore to a time before that. */
  readonly home: number[];
  unsubscribe: (() => void)[] = [];
  /** Its place among all the bodies that its world was given, from 1. */
  birth = 0;
  /** The last search for loads that came to it. */
  search = 0;
  /** How the latest snapshot or restore had it. */
  image: BodyImage | null = null;

  constructor(
    readonly node: SceneNode,
    public state: BodyState,
  ) {
    this.home = [...node.getPosition(), ...node.getRotation()];
  }

  get inSolver(): boolean {
    return this.state.handle !== NO_HANDLE;
  }

  /**
   * Whether it takes part in the simulation. Only then may a call reach the solver: a body that is away may or may not
   * have been flushed, depending on the frame rate.
   */
  get isPresent(): boolean {
    return this.state.handle !== NO_HANDLE && !this.state.isAway;
  }

  /** Whether the simulation decides where it is, rather than its node. */
  get movesItself(): boolean {
    return this.state.settings.type === 'dynamic' || this.state.isDriven || this.state.character !== null;
  }
}

export function createBodyState(settings: BodySettings, geometry: Geometry): BodyState {
  return {
    settings,
    geometry,
    scale: [1, 1, 1],
    handle: NO_HANDLE,
    colliders: [],
    serial: 0,
    isAway: false,
    hasReturned: false,
    mustRespawn: false,
    mustRefit: false,
    isDriven: false,
    glide: null,
    launch: [0, 0, 0, 0, 0, 0],
    placedAt: [0, 0, 0],
    reach: 0,
    leverage: 1,
    character: null,
  };
}

/** Makes a state that of a body which no solver holds. */
export function forgetSolver(state: BodyState): void {
  state.handle = NO_HANDLE;
  state.colliders = [];
  state.glide = null;
  state.leverage = 1;
  state.isAway = state.hasReturned = state.mustRespawn = state.isDriven = false;
}

export class JointRecord {
  facade: object = this;
  disposed = false;
  handle: number = NO_HANDLE;
  /** How the latest snapshot or restore had it. */
  image: JointImage | null = null;

  /** @param other Null joins the body to the world. */
  constructor(
    readonly body: BodyRecord,
    readonly other: BodyRecord | null,
    public description: JointDescription,
  ) {}

  get hasBothEnds(): boolean {
    return this.body.isPresent && (this.other === null || this.other.isPresent);
  }
}

/** Leads from a facade to its record, and tells facades from other objects. */
export const recordsByFacade: WeakMap<object, BodyRecord | JointRecord> = /* @__PURE__ */ new WeakMap();

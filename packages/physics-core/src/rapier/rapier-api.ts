// What Rapier's 2D and 3D packages have in common, as types. This package can import neither, or a 2D game would install
// the 3D solver. Each physics package assigns the real classes to these, so the compiler checks them.

export interface RapierVector {
  x: number;
  y: number;
}

export interface RapierRayHit {
  timeOfImpact: number;
  normal: RapierVector;
}

export interface RapierSweepHit {
  time_of_impact: number;
  witness1: RapierVector;
  normal1: RapierVector;
}

export interface RapierShape {
  intoRaw(): { free(): void };
}

type Placement = [shape: unknown, position: RapierVector, rotation: unknown];
type Path = [velocity: RapierVector, margin: number, length: number, stopsInside: boolean];
export type RapierSets = [narrowPhase: unknown, bodies: unknown, colliders: unknown];
export type RapierFilter = [flags?: number, groups?: number, collider?: number, body?: number, accepts?: Collect];
type Collect = (handle: number) => boolean;
type Found<Hit> = (Hit & { collider: RapierCollider }) | null;

export interface RapierCollider {
  readonly handle: number;
  translation(): RapierVector;
  rotation(): unknown;
  shapeType(): number;
  clearShapeCache(): void;
  containsPoint(point: RapierVector): boolean;
  projectPoint(point: RapierVector, solid: boolean): { point: RapierVector } | null;
  intersectsShape(...placement: Placement): boolean;
  castRayAndGetNormal(ray: unknown, length: number, solid: boolean): RapierRayHit | null;
  castShape(...args: [ownVelocity: RapierVector, ...Placement, ...Path]): RapierSweepHit | null;
  contactShape(
    ...args: [...Placement, margin: number]
  ): { distance: number; point1: RapierVector; normal1: RapierVector } | null;
}

export interface RapierManifold {
  normal(): RapierVector;
  numContacts(): number;
  contactDist(index: number): number;
  contactImpulse(index: number): number;
  numSolverContacts(): number;
  solverContactPoint(index: number): RapierVector | null;
}

interface RapierBody {
  readonly handle: number;
  userForce(): RapierVector;
  userTorque(): RapierVector | number;
  setLinvel(velocity: RapierVector, wakes: boolean): void;
  setAngvel(spin: unknown, wakes: boolean): void;
  addForce(force: RapierVector, wakes: boolean): void;
  addForceAtPoint(force: RapierVector, point: RapierVector, wakes: boolean): void;
  addTorque(torque: unknown, wakes: boolean): void;
  applyImpulse(impulse: RapierVector, wakes: boolean): void;
  applyImpulseAtPoint(impulse: RapierVector, point: RapierVector, wakes: boolean): void;
  applyTorqueImpulse(impulse: unknown, wakes: boolean): void;
}

type Getters<Name extends string, Value> = Record<Name, (handle: number) => Value>;
type Setters<Name extends string, Value> = Record<Name, (handle: number, value: Value) => void>;

interface RawBodies
  extends Getters<'contains' | 'rbIsSleeping' | 'rbIsEnabled', boolean>,
    Getters<'rbSleep' | 'rbWakeUp', void>,
    Setters<'rbSetEnabled' | 'rbEnableCcd' | 'rbResetForces' | 'rbResetTorques', boolean>,
    Setters<'rbSetLinearDamping' | 'rbSetAngularDamping', number> {
  rbMass(handle: number): number;
  rbWorldCom(handle: number, out: Float32Array): void;
  rbLinvel(handle: number, out: Float32Array): void;
  rbTranslation(handle: number, out: Float32Array): void;
  rbSetBodyType(handle: number, type: number, wakes: boolean): void;
  rbSetGravityScale(handle: number, scale: number, wakes: boolean): void;
  rbRecomputeMassPropertiesFromColliders(handle: number, colliders: unknown): void;
}

interface RawColliders
  extends Setters<
    | 'coSetFriction'
    | 'coSetRestitution'
    | 'coSetCollisionGroups'
    | 'coSetDensity'
    | 'coSetMass'
    | 'coSetActiveHooks'
    | 'coSetContactSkin',
    number
  > {
  contains(handle: number): boolean;
  coActiveHooks(handle: number): number;
  coContactSkin(handle: number): number;
  coVolume(handle: number): number;
  coSetShape(handle: number, shape: unknown): void;
}

interface RawJoints {
  contains(handle: number): boolean;
  jointSetContactsEnabled(handle: number, collide: boolean): void;
  jointSetLimits(handle: number, axis: number, least: number, most: number): void;
  jointConfigureMotor(
    handle: number,
    axis: number,
    position: number,
    velocity: number,
    stiffness: number,
    damping: number,
  ): void;
  jointSetMotorMaxForce(handle: number, axis: number, force: number): void;
}

interface RapierSerializer {
  readonly raw: { deserializeAll(bytes: Uint8Array): { free(): void } | undefined };
  free(): void;
}

export interface RapierWorld {
  timestep: number;
  gravity: RapierVector;
  readonly integrationParameters: {
    contact_natural_frequency: number;
    normalizedAllowedLinearError: number;
    readonly raw: object;
  };
  readonly islands: { forEachActiveRigidBodyHandle(visit: (handle: number) => void): void };
  readonly bodies: { readonly raw: RawBodies };
  readonly colliders: {
    readonly raw: RawColliders;
    createCollider(bodies: unknown, description: unknown, body: number): RapierCollider;
  };
  readonly impulseJoints: { readonly raw: RawJoints; remove(handle: number, wakes: boolean): void };
  readonly narrowPhase: {
    contactPairsWith(collider: number, visit: (other: number) => void): void;
    contactPair(
      first: number,
      second: number,
      bodies: unknown,
      visit: (manifold: RapierManifold, flipped: boolean) => void,
    ): void;
  };
  readonly broadPhase: {
    castRayAndGetNormal(
      ...args: [...RapierSets, ray: unknown, length: number, solid: boolean, ...RapierFilter]
    ): Found<RapierRayHit>;
    intersectionsWithRay(
      ...args: [
        ...RapierSets,
        ray: unknown,
        length: number,
        solid: boolean,
        collect: (hit: RapierRayHit & { collider: RapierCollider }) => boolean,
        ...RapierFilter,
      ]
    ): void;
    castShape(
      ...args: [
        ...RapierSets,
        position: RapierVector,
        rotation: unknown,
        velocity: RapierVector,
        shape: unknown,
        margin: number,
        length: number,
        stopsInside: boolean,
        ...RapierFilter,
      ]
    ): Found<RapierSweepHit>;
    intersectionsWithShape(
      ...args: [...RapierSets, position: RapierVector, rotation: unknown, shape: unknown, Collect, ...RapierFilter]
    ): void;
    collidersWithAabbIntersectingAabb(
      ...args: [...RapierSets, middle: RapierVector, halves: RapierVector, Collect]
    ): void;
    intersectionsWithPoint(...args: [...RapierSets, point: RapierVector, Collect, ...RapierFilter]): void;
  };
  readonly serializationPipeline: RapierSerializer;
  createRigidBody(description: unknown): RapierBody;
  getRigidBody(handle: number): RapierBody;
  getCollider(handle: number): RapierCollider;
  debugRender(
    flags: undefined,
    accepts: (collider: RapierCollider) => boolean,
  ): { vertices: Float32Array; colors: Float32Array };
  takeSnapshot(): Uint8Array;
  free(): void;
}

declare class Ray {
  constructor(origin: RapierVector, direction: RapierVector);
}

declare class Description {
  translation: RapierVector;
  rotation: unknown;
}

declare class BodyDescription extends Description {
  constructor(type: number);
  canSleep: boolean;
}

declare class ColliderDescription extends Description {
  constructor(shape: RapierShape);
  isSensor: boolean;
  activeEvents: number;
  activeCollisionTypes: number;
  restitutionCombineRule: number;
  setRotation(rotation: unknown): unknown;
}

export interface RapierEvents {
  drainCollisionEvents(visit: (first: number, second: number, began: boolean) => void): void;
  free(): void;
}

export interface RapierModule {
  Ray: typeof Ray;
  RigidBodyDesc: typeof BodyDescription;
  ColliderDesc: typeof ColliderDescription;
  EventQueue: new (drainsItself: boolean) => RapierEvents;
  World: { new (gravity: never): RapierWorld; fromRaw(parts: unknown): RapierWorld };
  SerializationPipeline: new () => RapierSerializer;
  VectorOps: { intoRaw(vector: RapierVector): { free(): void } };
  RigidBodyType: Record<'Dynamic' | 'Fixed' | 'KinematicPositionBased' | 'KinematicVelocityBased', number>;
  ActiveEvents: { COLLISION_EVENTS: number };
  ActiveCollisionTypes: { ALL: number; DEFAULT: number };
  CoefficientCombineRule: { Max: number };
}

import type { PoseStore, SceneNode } from '@tickwork/scene';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import { type Geometry, refitGeometry } from '../colliders/geometry.js';
import { Failures } from '../errors.js';
import { JointSet } from '../joints/joint-set.js';
import { Frame } from '../nodes/frame.js';
import { type NodeWatch, WatchTree } from '../nodes/node-watch.js';
import { Pose } from '../nodes/pose.js';
import { Glides } from '../platforms/glides.js';
import { DisplacedBodies } from '../queries/displaced-bodies.js';
import type { Space } from '../space.js';
import type { Solver } from '../world/solver.js';
import type { BodySettings } from './body-settings.js';
import { ContactTracker } from './contact-tracker.js';
import { type BodyRecord, type EventSignals, type JointRecord, recordsByFacade } from './records.js';

const solverPose = /* @__PURE__ */ new Pose();
const scale = /* @__PURE__ */ new Float64Array(3);

/** A world's bodies, and the lists that say what each still needs. */
export abstract class BodyRegistry {
  readonly stepCall: string;
  readonly failures: Failures;
  readonly contacts: ContactTracker;
  readonly joints: JointSet = new JointSet(this);
  /** Every body that is not disposed. */
  readonly byNode: Map<SceneNode, BodyRecord> = new Map();
  /** The bodies in the solver by their serials, in that order. */
  readonly inSolver: Map<number, BodyRecord> = new Map();
  readonly characters: Set<BodyRecord> = new Set();
  /** Bodies to look at when the next step begins, in the order of their first change. */
  readonly unsettled: Set<BodyRecord> = new Set();
  /** Bodies put somewhere since the last step, which the solver's search tree does not know yet. */
  readonly displaced: DisplacedBodies = new DisplacedBodies();
  readonly glides: Glides;
  /** Bodies with forces to clear after the next step. */
  readonly forced: Set<BodyRecord> = new Set();
  nextSerial = 1;
  /** Bodies from this serial on have not been through a step. */
  firstNewSerial = 1;
  /** How many bodies it has been given. No restore takes that back. */
  births = 0;

  protected readonly tree: WatchTree;
  protected readonly isPlanar: boolean;
  #poses: PoseStore | null = null;

  constructor(
    readonly space: Space,
    public solver: Solver,
    signals: EventSignals,
  ) {
    this.isPlanar = space.dimensions === 2;
    this.stepCall = `${space.worldName}.step`;
    this.failures = new Failures(this.stepCall);
    this.contacts = new ContactTracker(signals, this.failures, space.dimensions);
    this.tree = new WatchTree(this.isPlanar, (watch, reparented) => this.onNodeChange(watch, reparented));
    this.glides = new Glides(this.tree);
  }

  get poses(): PoseStore | null {
    return this.#poses;
  }
  set poses(poses: PoseStore | null) {
    for (const body of this.byNode.values()) this.untrack(body);
    this.#poses = poses;
    for (const body of this.byNode.values()) this.updateTracking(body);
  }

  /** Hears that a node with a body, or above one, has moved or has another parent. */
  protected abstract onNodeChange(watch: NodeWatch, reparented: boolean): void;
  abstract createBodyFacade(body: BodyRecord): object;
  abstract createJointFacade(joint: JointRecord): object;

  /** A body's geometry fitted again to its meshes, or as it is if it was given. Throws if it cannot suit `settings`. */
  refit(call: string, { node, state }: BodyRecord, settings: BodySettings): Geometry {
    return refitGeometry(call, this, node, state.geometry, settings);
  }

  readonly hasBody = (node: SceneNode): boolean => this.byNode.has(node);

  /** Watches and tracks a body's node as its state calls for. */
  refresh(body: BodyRecord): void {
    if (body.node.inScene || body.inSolver) this.tree.watch(body);
    else this.tree.unwatch(body);
    this.updateTracking(body);
  }

  giveFacade(body: BodyRecord): void {
    if (body.facade !== body) return;
    body.facade = this.createBodyFacade(body);
    recordsByFacade.set(body.facade, body);
  }

  updateTracking(body: BodyRecord): void {
    if (body.state.settings.type === 'fixed') {
      this.untrack(body);
    } else if (this.#poses !== null && !this.#poses.has(body.node)) {
      this.#poses.track(body.node);
      body.isTracked = true;
    }
  }

  replaceColliders(body: BodyRecord): void {
    this.contacts.separate(body);
    this.solver.replaceColliders(body);
    this.markDisplaced(body);
  }

  resizeColliders(body: BodyRecord): void {
    // The solver would keep the contact points of the old size. Contacts that it finds again go on without events.
    this.contacts.doubt(body);
    this.solver.replaceColliders(body);
    this.markDisplaced(body);
  }

  /** Where a body is, or would be if it entered now. */
  poseOf(body: BodyRecord): Pose {
    const pose = new Pose();
    const { node } = body;
    if (body.isPresent) this.solver.readTarget(body, pose);
    else if (body.state.character) node.getWorldPosition(pose.position);
    else new Frame(this.isPlanar).measure(node.parent).readPose(node, pose, scale);
    if (this.isPlanar) pose.position[2] = 0;
    return pose;
  }

  /** Notes that the solver's search tree is wrong about a body until the next step. */
  markDisplaced(body: BodyRecord): void {
    if (body.state.settings.type === 'dynamic') this.tree.revision++;
    this.solver.readPose(body, solverPose);
    vec3.copy(body.state.placedAt, solverPose.position);
    this.displaced.add(body);
  }

  protected untrack(body: BodyRecord): void {
    if (body.isTracked) this.#poses?.untrack(body.node);
    body.isTracked = false;
  }
}

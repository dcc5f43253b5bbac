// What a row may ask of an engine. Each engine answers in one adapter, with its ordinary API.

export type GraphicsApi = 'webgl2' | 'webgpu';

export interface StageSettings {
  canvas: HTMLCanvasElement;
  width: number;
  height: number;
  api: GraphicsApi;
}

export const FRAME_PARTS = ['step', 'snapshot', 'restore'] as const;
export type FramePart = (typeof FRAME_PARTS)[number];

/** What the harness needs from any engine, whatever its rows put on it. */
export interface Stage {
  /** Takes the user's code for each frame, and resolves when the next frame will be complete. */
  start(update: () => void): Promise<void>;
  /** The user's code and the engine's frame: all that counts as main-thread time. */
  frame(): void;
  /** Resolves when the GPU has finished every frame so far. */
  finish(): Promise<void>;
  /** Runs a frame and gives the GPU's milliseconds for it, or NaN. */
  timeGpu?(): Promise<number>;
  /** What it has simulated, which is checked in place of pictures. */
  readBodies?(): Bodies;
  /** The milliseconds of one of each part of the last frame. */
  readParts?(): Record<FramePart, number>;
  /** Makes a frame's worth of steps and snapshots, and keeps those until the result is called. */
  holdSnapshots?(): () => void;
}

/** The state of a simulation's moving bodies. */
export interface Bodies {
  awake: number;
  /** A position and a rotation quaternion for each, in the order of making. */
  poses: number[];
}

/** What an adapter's module exports. */
export interface Adapter {
  /** One that draws nothing gets no settings. */
  createStage(settings?: StageSettings): Promise<Stage>;
}

/** Indexed triangles, counter-clockwise from the front. */
export interface GeometryData {
  positions: Float32Array;
  normals: Float32Array;
  indices: Uint16Array;
}

/** A metallic-roughness material, blended if its opacity is below 1. */
export interface MaterialData {
  /** As `#rrggbb` in sRGB. */
  color: string;
  roughness: number;
  metallic: number;
  opacity: number;
}

/** A position, then a rotation quaternion. An array, because doubles passed to a call would be boxed into garbage. */
export type Pose = Float64Array;

/** A position, then the point that is looked at. */
export type CameraPose = Float64Array;

/** The caller may reuse it, so an adapter keeps neither it nor its pose. */
export interface MeshData<Geometry, Material, Node> {
  geometry: Geometry;
  material: Material;
  parent: Node | null;
  pose: Pose;
  scale: number;
  /** False promises that the pose is never set again, so an engine with a switch for that may use it. */
  moves: boolean;
}

/** Lit meshes under {@link LIGHTS}, seen through {@link LENS}, on black, with no tone mapping or antialiasing. */
export interface MeshStage<Geometry = unknown, Material = unknown, Node = unknown> extends Stage {
  createGeometry(data: GeometryData): Geometry;
  createMaterial(data: MaterialData): Material;
  addMesh(data: MeshData<Geometry, Material, Node>): Node;
  removeMesh(node: Node): void;
  place(node: Node, pose: Pose): void;
  placeCamera(pose: CameraPose): void;
  /**
   * Adds {@link LAMPS}, and gives the sun {@link SHADOWS} from and on every mesh that is added later. Its code is loaded
   * on demand, so that it weighs on no other row's start.
   */
  addShadowsAndLamps?(positions: readonly Position[]): Promise<void>;
}

export type Position = readonly [x: number, y: number, z: number];

/** Where a copy of a model stands, and what it plays over and over. */
export interface ActorData {
  position: Position;
  clip: string;
  /** The share of the clip that it starts at. */
  phase: number;
  speed: number;
}

/** Animated glTF models, lit and seen as the meshes of a {@link MeshStage} are. */
export interface ModelStage<Model = unknown> extends Stage, Pick<MeshStage, 'placeCamera'> {
  parseModel(bytes: ArrayBuffer): Promise<Model>;
  addActor(model: Model, data: ActorData): void;
  /** Moves every animation on, besides what each frame does. */
  skip(seconds: number): void;
}

export interface BoxData {
  type: 'dynamic' | 'fixed';
  size: readonly [width: number, height: number, depth: number];
  pose: Pose;
  canSleep: boolean;
}

/** Rigid boxes under {@link PHYSICS}. A frame is one step, and draws nothing. */
export interface PhysicsStage extends Stage {
  addBox(data: BoxData): void;
  readBodies(): Bodies;
}

export const ROLLBACK_STEPS = 8;

/** A frame is a restore, and then {@link ROLLBACK_STEPS} steps with a snapshot after each. */
export interface RollbackStage extends PhysicsStage {
  /** A node that no state refers to. A bare solver has none. */
  addScenery(x: number, z: number): void;
  step(): void;
}

/** RGBA rows from the top. */
export interface Picture {
  data: Uint8ClampedArray<ArrayBuffer>;
  width: number;
  height: number;
}

/** Square pictures in the order of adding, on black, one unit to a pixel from the top left, with no antialiasing. */
export interface SpriteStage<Sprite = unknown> extends Stage {
  /** Called once. Each is a texture of its own, unless the engine's path allows only one. */
  setPictures(pictures: readonly Picture[]): void;
  addSprite(picture: number, scale: number): Sprite;
  /** Puts its middle at an x and a y. */
  place(sprite: Sprite, point: Float64Array): void;
}

export const PHYSICS = { gravity: -9.81, iterations: 4, friction: 0.5, density: 1 } as const;

/** The field of view is vertical, in degrees. */
export const LENS = { fieldOfView: 60, near: 1, far: 220 } as const;

/** White lights, whose strengths are the share of its own colour that a facing matte surface shows. */
export const LIGHTS = { sun: 0.75, sunDirection: [-1, -2, -1.5], ambient: 0.2 } as const;

/** White point lights without shadows. The strength is as for {@link LIGHTS}, at a distance of 1. */
export const LAMPS = { strength: 6, range: 12 } as const;

/** One filtered map, which covers a ball about the origin, or the view up to a distance. */
export const SHADOWS = { mapSize: 2048, radius: 52, distance: 165 } as const;

export const FRAME_SECONDS = 1 / 60;

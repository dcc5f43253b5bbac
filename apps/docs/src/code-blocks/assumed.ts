// What a code block in the docs may use without declaring it. A name that only one page needs goes in its prelude.
import type { Application } from '@tickwork/app';
import type { AssetManager, Model } from '@tickwork/assets';
import type { PhysicsWorld } from '@tickwork/physics';
import type { Mesh, PbrMaterial, PerspectiveCamera, Scene, SceneNode, Texture, Viewport } from '@tickwork/scene';

export declare const app: Application<PhysicsWorld, AssetManager>;
export declare const assets: AssetManager;
export declare const world: PhysicsWorld;
export declare const canvas: HTMLCanvasElement;
export declare const scene: Scene;
export declare const camera: PerspectiveCamera;
export declare const view: Viewport;
export declare const model: Model;
export declare const material: PbrMaterial;
export declare const texture: Texture;
export declare const mesh: Mesh;
export declare const crate: Mesh;
export declare const node: SceneNode;
export declare const level: SceneNode;
export declare const player: SceneNode;
export declare const enemy: SceneNode;
export declare const prefab: SceneNode;
export declare const signal: AbortSignal;

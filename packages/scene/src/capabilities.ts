import { type Capability, defineCapability } from '@tickwork/core';
import type { Viewport } from './cameras/viewport.js';
import type { Scene } from './nodes/scene.js';
import type { PoseStore } from './transforms/pose-store.js';

/** For plugins: the application's scene. */
export const SCENE: Capability<Scene> = /* @__PURE__ */ defineCapability('scene');

/** For plugins: the application's viewports, the very array that is drawn. */
export const VIEWS: Capability<Viewport[]> = /* @__PURE__ */ defineCapability('views');

/** For plugins: the application's pose store. */
export const POSES: Capability<PoseStore> = /* @__PURE__ */ defineCapability('poses');

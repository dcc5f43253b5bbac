import { createStudioEnvironment } from '@tickwork/scene';
import type { Maker } from '../types.js';

export { AmbientLight, DirectionalLight, Environment, Fog, PbrMaterial, Shadows } from '@tickwork/scene';

export const STUDIO: Maker = { maker: 'createStudioEnvironment', make: createStudioEnvironment, bytes: () => 2 ** 20 };

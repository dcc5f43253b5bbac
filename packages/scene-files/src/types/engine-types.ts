import { onDemand, type SceneType } from '../types.js';

// Each group is a module of its own, so that a bundler keeps only those classes in its chunk.
/** Every class, shape and kind of asset of the engine. Each group is downloaded when a file first uses it. */
export const ENGINE_TYPES: readonly SceneType[] = /* @__PURE__ */ (() => [
  onDemand(
    [
      'Mesh',
      'UnlitMaterial',
      'PerspectiveCamera',
      'OrthographicCamera',
      'ScreenCamera',
      'createBox',
      'createPlane',
      'createSphere',
      'createCylinder',
      'createCapsule',
    ],
    () => import('./basics.js'),
  ),
  onDemand(
    ['PbrMaterial', 'AmbientLight', 'DirectionalLight', 'Fog', 'Shadows', 'Environment', 'createStudioEnvironment'],
    () => import('./lighting.js'),
  ),
  onDemand(['PointLight', 'SpotLight'], () => import('./local-lights.js')),
  onDemand(
    ['PhysicalMaterial', 'SpecularGlossinessMaterial', 'ShaderMaterial', 'MaterialHook'],
    () => import('./materials.js'),
  ),
  onDemand(
    [
      'Node2D',
      'SpriteLayer',
      'Sprite',
      'AnimatedSprite',
      'SpriteFrame',
      'FlipBook',
      'Text',
      'MapLayer',
      'TileLayer',
      'ObjectLayer',
      'ImageLayer',
      'Tile',
      'sprite-atlas',
      'tile-map',
      'font',
    ],
    () => import('./sprites.js'),
  ),
  onDemand(['ParticleEmitter'], () => import('./particles.js')),
  onDemand(['SoundSource', 'audio-clip'], () => import('./sounds.js')),
])();

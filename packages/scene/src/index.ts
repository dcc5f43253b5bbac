export { Camera, type DepthRange } from './cameras/camera.js';
export * from './cameras/frame-bounds.js';
export { OrthographicCamera, type OrthographicCameraOptions } from './cameras/orthographic-camera.js';
export { PerspectiveCamera, type PerspectiveCameraOptions } from './cameras/perspective-camera.js';
export { ScreenCamera, type ScreenCameraOptions, type SurfaceSizedCamera } from './cameras/screen-camera.js';
export * from './cameras/viewport.js';
export * from './capabilities.js';
export * from './controls/orbit-controls.js';
export type { OrbitSettings } from './controls/orbit-settings.js';
export { claimPointerEvent, type PointerClaim } from './controls/pointer-claims.js';
export { getPointerPosition } from './controls/pointer-position.js';
export * from './features/effects/index.js';
export * from './features/environment/index.js';
export * from './features/fog/index.js';
export * from './features/row-struct.js';
export * from './features/shadows/index.js';
export * from './features/transmission/index.js';
export { VELOCITY } from './features/velocity/velocity.js';
export type * from './features/view-planner.js';
export * from './geometry/compute-normals.js';
export { type BufferArray, DataBuffer, type DataBufferOptions } from './geometry/data-buffer.js';
export * from './geometry/detail-levels.js';
export type { IndexBuffer, IndexInput } from './geometry/indices.js';
export * from './geometry/primitive.js';
export type { PrimitiveShape } from './geometry/primitive-shape.js';
export * from './geometry/shapes/flat-shapes.js';
export * from './geometry/shapes/round-shapes.js';
export type { PrimitiveTopology } from './geometry/topology.js';
export {
  type AnyAttributeName,
  ATTRIBUTE_NAMES,
  type AttributeInput,
  type AttributeName,
  readAttribute,
  type VertexAttribute,
} from './geometry/vertex-attribute.js';
export * from './lights/ambient-light.js';
export * from './lights/directional-light.js';
export { Light, type LightOptions } from './lights/light.js';
export * from './lights/point-light.js';
export * from './lights/spot-light.js';
export { ColoredMaterial, type ColoredMaterialOptions } from './materials/colored-material.js';
export * from './materials/custom/index.js';
export { LIGHTING_SHADER, LitMaterial, type LitMaterialOptions } from './materials/lit-material.js';
export type { MapTransform } from './materials/map-transform.js';
export * from './materials/material.js';
export type { MaterialDefinition, ShaderSource, VertexValues } from './materials/material-definition.js';
export { PbrMaterial, type PbrMaterialOptions } from './materials/pbr-material.js';
export * from './materials/physical/index.js';
export type { ShaderHookName } from './materials/shader-hooks.js';
export * from './materials/specular-glossiness-material.js';
export * from './materials/unlit-material.js';
export { type Bounds, createBounds, isEmptyBounds } from './math/bounds.js';
export * from './math/color.js';
export type { EulerOrder } from './math/trs.js';
export type * from './math/types.js';
export type { UpcomingFrame } from './nodes/before-draw.js';
export type * from './nodes/deformer.js';
export * from './nodes/mesh.js';
export * from './nodes/node-pool.js';
/** For plugins that save and restore nodes. */
export * as nodeState from './nodes/node-state.js';
export * from './nodes/scene.js';
export * from './nodes/scene-node.js';
export * from './nodes/transform-node.js';
export * from './picking/pick.js';
export * from './picking/ray.js';
export * from './picking/raycast.js';
export { findTopmost, isDrawnOver, type StackedHit, type Stacking } from './picking/topmost.js';
export {
  getViewportRay,
  type PickSurface,
  type ViewportPoint,
  viewportContains,
  worldToViewport,
} from './picking/viewport-space.js';
export { requireAlive } from './require-alive.js';
export { Resource } from './resource.js';
export {
  ColorProperty,
  DataProperty,
  DictionaryProperty,
  ListProperty,
  type Properties,
  RecordProperty,
  VectorProperty,
} from './schema/compound-properties.js';
export { idOf, setId, stableIdOf } from './schema/identity.js';
export {
  type AssetOrigin,
  type MadeOrigin,
  type Origin,
  originOf,
  type PartOrigin,
  setOrigin,
} from './schema/origin.js';
export { type ClassOf, Property, type PropertyOptions, type ReferenceMap } from './schema/property.js';
/** Makes the properties of a {@link Schema}. */
export * as property from './schema/property-makers.js';
export {
  BooleanProperty,
  ChoiceProperty,
  NumberProperty,
  type NumberRange,
  ReferenceProperty,
  StringProperty,
} from './schema/scalar-properties.js';
export {
  assignOptions,
  createFromOptions,
  type DescribedClass,
  defineSchema,
  Schema,
  type SchemaOptions,
  schemaOf,
  type Values,
} from './schema/schema.js';
export type { HandleRecipe, StateHandles } from './services/handles.js';
export * from './services/service.js';
export { type Tickable, TickList } from './services/tick-list.js';
export * from './textures/frame-buffer.js';
export { FRAME_FILTER_SHADER } from './textures/frame-filter.js';
export * from './textures/texture.js';
export * from './textures/texture-image.js';
export type {
  CompressedFormat,
  CompressedImage,
  EncodedImage,
  PixelData,
  TextureSource,
  TranscodedImage,
} from './textures/texture-source.js';
export { type PoseBlends, restoreBlends, saveBlends } from './transforms/pose-blends.js';
export * from './transforms/pose-store.js';

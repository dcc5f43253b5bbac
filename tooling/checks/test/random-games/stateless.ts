/** Public classes that the random games leave out, by the reason why no snapshot needs to hold them. */
export const STATELESS = {
  'They run the program':
    'Application DestroyScope EventEmitter PluginHost Scheduler Signal SystemRegistry TickList DRef DWeakRef',
  'They are values or results, which no later step changes':
    'TickworkError AssetError JsonValue QueryHit QueryHit2D HitBase Checksum RecordedInputs Recording Snapshot',
  'They describe classes':
    'Schema Property VectorProperty ColorProperty ListProperty RecordProperty DictionaryProperty DataProperty ' +
    'NumberProperty BooleanProperty StringProperty ChoiceProperty ReferenceProperty',
  'They are assets, or load them':
    'AssetManager Model AnimationClip AnimationSet AudioClip FlipBook Font SpriteAtlas SpriteFrame Tile Tileset ' +
    'DataBuffer Primitive Texture TextureImage SceneFile MaterialHook',
  'They draw, sound or measure, by the frame':
    'DeviceRenderer WebGL2Renderer WebGPURenderer HeadlessRenderer ThumbnailRenderer FrameBuffer MeshDeformer Skeleton ' +
    'AudioBus AudioMixer Sound LeakFinder StatsOverlay DebugMeshBase PhysicsDebugMesh PhysicsDebugMesh2D',
  'Their state is on the GPU, and only for show': 'ComputeBuffer ComputeProgram ComputeShader Kernel RowStruct',
  'They turn devices into input, or follow them by the frame': 'NodeEvents TouchControls OrbitControls OrbitSettings',
};

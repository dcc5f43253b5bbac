import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { AnimationMixer, Texture, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

/** Feeds three.js its buffers from disk, and empty textures, since it has no way to fetch either here. */
function fromDisk(path) {
  return (parser) => {
    const loadEmbedded = parser.loadBuffer.bind(parser);
    parser.loadBuffer = async (index) => {
      const { uri } = parser.json.buffers[index];
      if (!uri) return loadEmbedded(index);
      const isData = uri.startsWith('data:');
      return new Uint8Array(isData ? Buffer.from(uri.split(',')[1], 'base64') : readFileSync(join(dirname(path), uri)))
        .buffer;
    };
    // Under this name, it also keeps three.js from warning of an extension that it has dropped.
    return { name: 'KHR_materials_pbrSpecularGlossiness', loadTexture: async () => new Texture() };
  };
}

/** What three.js makes of a file: its drawn objects in order, each with posed world-space vertices, and its clips. */
export async function readWithThree(path, { clip = -1, time = 0 } = {}) {
  const loader = new GLTFLoader().register(fromDisk(path));
  const { scene, animations } = await loader.parseAsync(new Uint8Array(readFileSync(path)).buffer, '');
  if (clip >= 0) {
    const mixer = new AnimationMixer(scene);
    mixer.clipAction(animations[clip]).play();
    mixer.setTime(time);
  }
  scene.updateMatrixWorld(true);
  const objects = [];
  scene.traverse((object) => {
    if (!object.geometry) return;
    const { position } = object.geometry.attributes;
    const positions = [];
    const vertex = new Vector3();
    for (let index = 0; index < position.count; index++) {
      if (object.isMesh) object.getVertexPosition(index, vertex);
      else vertex.fromBufferAttribute(position, index);
      positions.push(...vertex.applyMatrix4(object.matrixWorld));
    }
    objects.push({ object, positions });
  });
  return { objects, animations };
}

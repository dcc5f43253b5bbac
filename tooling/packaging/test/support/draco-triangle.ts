import { Document, NodeIO } from '@gltf-transform/core';
import { KHRDracoMeshCompression } from '@gltf-transform/extensions';
import draco from 'draco3d';

/** Writes a compressed model of one triangle, 2 wide and 3 high. */
export async function writeDracoTriangle(path) {
  const document = new Document();
  document.createBuffer();
  document.createExtension(KHRDracoMeshCompression).setRequired(true);
  const positions = new Float32Array([0, 0, 0, 2, 0, 0, 0, 3, 0]);
  const primitive = document
    .createPrimitive()
    .setAttribute('POSITION', document.createAccessor().setType('VEC3').setArray(positions))
    .setIndices(document.createAccessor().setArray(new Uint16Array([0, 1, 2])));
  document.createScene().addChild(document.createNode().setMesh(document.createMesh().addPrimitive(primitive)));
  await new NodeIO()
    .registerExtensions([KHRDracoMeshCompression])
    .registerDependencies({ 'draco3d.encoder': await draco.createEncoderModule() })
    .write(path, document);
}

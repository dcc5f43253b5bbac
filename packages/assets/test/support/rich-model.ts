import {
  EXTMeshGPUInstancing,
  KHRLightsPunctual,
  KHRMaterialsClearcoat,
  KHRMaterialsEmissiveStrength,
  KHRMaterialsPBRSpecularGlossiness,
  KHRMaterialsUnlit,
  KHRMaterialsVariants,
  KHRMaterialsVolume,
  KHRTextureTransform,
} from '@gltf-transform/extensions';
import { withValue } from '@tickwork/testing/fuzz';
import { toDataUri, triangleDocument } from './fixtures.js';

/** A model's JSON with the first bytes of an accessor replaced. */
export function withBytes(json, accessorIndex, array) {
  const { bufferView, byteOffset = 0 } = json.accessors[accessorIndex].sparse?.indices ?? json.accessors[accessorIndex];
  const bytes = Buffer.from(json.buffers[0].uri.split(',')[1], 'base64');
  bytes.set(new Uint8Array(array.buffer), json.bufferViews[bufferView].byteOffset + byteOffset);
  return withValue(json, '/buffers/0/uri', toDataUri(bytes));
}

/** A small document with every kind of object that the reader looks at. */
export function richDocument() {
  const { document, accessor, image, material, primitive, mesh, node, scene } = triangleDocument({ textured: true });
  const floats = (type, length, value) => accessor(type, new Float32Array(length).fill(value));
  const fan = primitive.clone().setMode(6);
  primitive
    .setIndices(accessor('SCALAR', new Uint16Array([0, 1, 2])))
    .setAttribute('NORMAL', floats('VEC3', 9, 0.57735))
    .setAttribute('TANGENT', floats('VEC4', 12, 1))
    .setAttribute('COLOR_0', accessor('VEC3', new Uint8Array(9).fill(200)).setNormalized(true))
    .setAttribute('JOINTS_0', accessor('VEC4', new Uint8Array(12)))
    .setAttribute('WEIGHTS_0', floats('VEC4', 12, 0.25));
  const sparse = accessor('VEC3', new Float32Array([0, 0, 0, 0, 0, 0, 0, 0, 1])).setSparse(true);
  primitive.addTarget(document.createPrimitiveTarget().setAttribute('POSITION', sparse));
  mesh.setWeights([0.5]);

  const joint = document
    .createNode('joint')
    .setTranslation([0, 1, 0])
    .setExtras({ tags: ['bone'] });
  const inverseBind = accessor('MAT4', new Float32Array([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]));
  node.setSkin(document.createSkin().addJoint(joint).setInverseBindMatrices(inverseBind));
  const light = document.createExtension(KHRLightsPunctual).createLight().setType('spot').setRange(4);
  const eye = document.createNode('eye').setCamera(document.createCamera().setType('perspective').setAspectRatio(1));
  eye.setExtension('KHR_lights_punctual', light).setRotation([0, 1, 0, 0]).setScale([2, 2, 2]);
  scene.addChild(joint.addChild(eye));
  document.getRoot().setDefaultScene(scene);

  const transform = document.createExtension(KHRTextureTransform).createTransform().setRotation(1).setScale([2, 2]);
  const strength = document.createExtension(KHRMaterialsEmissiveStrength).createEmissiveStrength();
  material.setNormalTexture(image('normal.png')).setAlphaMode('MASK').setRoughnessFactor(0.5);
  material.setExtension('KHR_materials_emissive_strength', strength.setEmissiveStrength(2));
  material.getBaseColorTextureInfo().setExtension('KHR_texture_transform', transform).setMinFilter(9728);
  const gloss = document.createExtension(KHRMaterialsPBRSpecularGlossiness).createPBRSpecularGlossiness();
  const unlit = document.createExtension(KHRMaterialsUnlit).createUnlit();
  const others = document.createMesh('others');
  others.addPrimitive(fan.setMaterial(document.createMaterial().setExtension(gloss.extensionName, gloss)));
  others.addPrimitive(
    fan.clone().setMode(2).setMaterial(document.createMaterial().setExtension(unlit.extensionName, unlit)),
  );
  scene.addChild(
    document.createNode('others').setMesh(others).setCamera(document.createCamera().setType('orthographic')),
  );

  const varnish = document.createMaterial('varnish');
  for (const layer of [
    document.createExtension(KHRMaterialsClearcoat).createClearcoat().setClearcoatFactor(1),
    document.createExtension(KHRMaterialsVolume).createVolume().setAttenuationDistance(2),
  ]) {
    varnish.setExtension(layer.extensionName, layer);
  }
  const variants = document.createExtension(KHRMaterialsVariants);
  const mapping = variants.createMapping().setMaterial(varnish).addVariant(variants.createVariant('shiny'));
  fan.setExtension(variants.extensionName, variants.createMappingList().addMapping(mapping));
  const copies = document.createExtension(EXTMeshGPUInstancing).createInstancedMesh();
  copies.setAttribute('TRANSLATION', floats('VEC3', 6, 1)).setAttribute('ROTATION', floats('VEC4', 8, 0.5));
  scene.listChildren().at(-1).setExtension(copies.extensionName, copies);

  const sampler = document
    .createAnimationSampler()
    .setInput(floats('SCALAR', 1, 2))
    .setOutput(floats('VEC3', 3, 1));
  const channel = document.createAnimationChannel().setTargetNode(joint).setTargetPath('scale').setSampler(sampler);
  document.createAnimation('grow').addSampler(sampler).addChannel(channel);
  return document;
}

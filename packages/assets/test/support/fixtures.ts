import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Document, Logger, NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import { AssetManager } from '@tickwork/assets';
import { Mesh, readAttribute } from '@tickwork/scene';
import sharp from 'sharp';
import { onTestFinished } from 'vitest';
import { keep } from './checks.js';

export const createIo = () =>
  new NodeIO().registerExtensions(ALL_EXTENSIONS).setLogger(new Logger(Logger.Verbosity.SILENT));

export const TRIANGLE = [0, 0, 0, 1, 0, 0, 0, 1, 0];

export async function makeImage(width = 4, height = 4, format = 'png', options = {}, alpha = 1) {
  const background = { r: 200, g: 100, b: 50, alpha };
  const image = sharp({ create: { width, height, channels: alpha < 1 ? 4 : 3, background } });
  return new Uint8Array(await image.toFormat(format, options).toBuffer());
}

export const PNG = await makeImage();
/** 4 x 4, 2 x 2 and 1 x 1 pixels. */
export const PNG_MEMORY = 84;

/** A document with one triangle, and the handles to change it by. */
export function triangleDocument({ textured = false } = {}) {
  const document = new Document();
  const buffer = document.createBuffer().setURI('data.bin');
  const accessor = (type, array) => document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const image = (uri, bytes = PNG) => document.createTexture().setImage(bytes).setMimeType('image/png').setURI(uri);
  const material = document.createMaterial('paint');
  const primitive = document.createPrimitive().setMaterial(material);
  primitive.setAttribute('POSITION', accessor('VEC3', new Float32Array(TRIANGLE)));
  const mesh = document.createMesh('shape').addPrimitive(primitive);
  const node = document.createNode('triangle').setMesh(mesh);
  const scene = document.createScene('main').addChild(node);
  if (textured) {
    primitive.setAttribute('TEXCOORD_0', accessor('VEC2', new Float32Array([0, 0, 1, 0, 0, 1])));
    material.setBaseColorTexture(image('color.png'));
  }
  return { document, accessor, image, material, primitive, mesh, node, scene };
}

/** The files of a document by name, the JSON as model.gltf, after `edit` has had it. */
export async function toFiles(document, edit = (_json) => {}) {
  const { json, resources } = await createIo().writeJSON(document);
  edit(json);
  return { ...resources, 'model.gltf': JSON.stringify(json) };
}

export const toDataUri = (bytes) => `data:application/octet-stream;base64,${Buffer.from(bytes).toString('base64')}`;

/** A document as JSON with every file in a data URI. */
export async function toJson(document) {
  const { json, resources } = await createIo().writeJSON(document);
  for (const item of [...(json.buffers ?? []), ...(json.images ?? [])]) item.uri = toDataUri(resources[item.uri]);
  return json;
}

export const toGlb = (document) => createIo().writeBinary(document);

export const toBlobs = (files) => Object.entries(files).map(([path, content]) => [path, new Blob([content])]);

/** Loads a document, or JSON, until the end of the test. */
export async function load(source, managerOptions = {}, options = {}) {
  const data = source instanceof Document ? await toGlb(source) : JSON.stringify(source);
  return keep(await new AssetManager(managerOptions).parseModel(data, { name: 'test.gltf', ...options }));
}

/** Writes files into a folder that lasts until the end of the test. */
export function writeFolder(files) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'tickwork-assets-')));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

export const meshesOf = (root) => root.findAll((node) => node instanceof Mesh);

/** An attribute's values as a shader sees them. */
export function valuesOf(primitive, name) {
  const attribute = primitive.getAttribute(name);
  return (
    attribute &&
    Array.from({ length: primitive.vertexCount * attribute.components }, (_, index) =>
      readAttribute(attribute, Math.floor(index / attribute.components), index % attribute.components),
    )
  );
}

export function worldPositionsOf(mesh) {
  if (mesh.deformer) return [...mesh.deformer.computeWorldPositions(mesh).subarray(0, mesh.primitive.vertexCount * 3)];
  const matrix = mesh.getWorldMatrix();
  const local = valuesOf(mesh.primitive, 'position');
  return local.map((_, index) => {
    const row = index % 3;
    const [x, y, z] = local.slice(index - row, index - row + 3);
    return matrix[row] * x + matrix[4 + row] * y + matrix[8 + row] * z + matrix[12 + row];
  });
}

// One model in every kind of compression, made by the formats' own encoders.
import { Document, Logger, NodeIO } from '@gltf-transform/core';
import {
  ALL_EXTENSIONS,
  EXTMeshoptCompression,
  KHRDracoMeshCompression,
  KHRTextureBasisu,
} from '@gltf-transform/extensions';
import draco3d from 'draco3d';
import { encodeToKTX2 } from 'ktx2-encoder';
import { MeshoptEncoder } from 'meshoptimizer/encoder';
import sharp from 'sharp';

const SIDE = 20;

await MeshoptEncoder.ready;
export const compressingIo = new NodeIO()
  .setLogger(new Logger(Logger.Verbosity.SILENT))
  .registerExtensions(ALL_EXTENSIONS)
  .registerDependencies({ 'draco3d.encoder': await draco3d.createEncoderModule(), 'meshopt.encoder': MeshoptEncoder });

/** RGBA bytes, from a function of fractions across and down. */
export function paint(width, height, colorAt) {
  const pixels = Array.from({ length: width * height }, (_, at) =>
    colorAt((at % width) / width, Math.floor(at / width) / height),
  );
  return { width, height, data: Uint8Array.from(pixels.flat()) };
}

export const toPng = ({ data, width, height }) =>
  sharp(data, { raw: { width, height, channels: 4 } })
    .png()
    .toBuffer();

export function toKtx2(pixels, { isUASTC = true, isSrgb = true, generateMipmap = true } = {}) {
  const colorSpace = { isPerceptual: isSrgb, isSetKTX2SRGBTransferFunc: isSrgb };
  const options = { isUASTC, generateMipmap, needSupercompression: isUASTC, qualityLevel: 255, ...colorSpace };
  return encodeToKTX2(new Uint8Array(), { ...options, imageDecoder: async () => pixels });
}

// Mid tones and no symmetry, so that a wrong colour space or a flip shows. The smaller levels of 48 x 40 are no whole blocks.
const quarter = (u, v) => Number(u >= 0.5) + 2 * Number(v >= 0.5);
const COLORS = paint(
  48,
  40,
  (u, v) =>
    [
      [190, 90, 60, 255],
      [70, 160, 90, 255],
      [80, 100, 190, 255],
      [170, 170, 80, 0],
    ][quarter(u, v)],
);
const NORMALS = paint(32, 32, (u) => [u < 0.25 ? 128 : 190, 128, 238, 255]);

/** A rippled sheet from -0.9 to 0.9 that faces +Z, with a masked colour map and a normal map. */
export async function sheetDocument(ktx2) {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, array) => document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const cells = [...Array(SIDE * SIDE).keys()];
  const uvs = cells.map((at) => [(at % SIDE) / (SIDE - 1), Math.floor(at / SIDE) / (SIDE - 1)]);
  const floats = (type, valueAt) => accessor(type, Float32Array.from(uvs.flatMap(([u, v]) => valueAt(u, v))));
  const corners = cells.filter((at) => at % SIDE < SIDE - 1 && at < SIDE * (SIDE - 1));
  const indices = corners.flatMap((at) => [at, at + SIDE, at + 1, at + 1, at + SIDE, at + SIDE + 1]);
  const texture = async (pixels, isSrgb) =>
    document
      .createTexture()
      .setImage(ktx2 ? await toKtx2(pixels, { ...ktx2, isSrgb }) : await toPng(pixels))
      .setMimeType(ktx2 ? 'image/ktx2' : 'image/png');
  if (ktx2) document.createExtension(KHRTextureBasisu).setRequired(true);
  const material = document.createMaterial().setMetallicFactor(0).setAlphaMode('MASK');
  material.setBaseColorTexture(await texture(COLORS, true)).setNormalTexture(await texture(NORMALS, false));
  const primitive = document
    .createPrimitive()
    .setMaterial(material)
    .setIndices(accessor('SCALAR', Uint16Array.from(indices)))
    .setAttribute(
      'POSITION',
      floats('VEC3', (u, v) => [1.8 * u - 0.9, 0.9 - 1.8 * v, 0.2 * Math.sin(6 * u)]),
    )
    .setAttribute(
      'NORMAL',
      floats('VEC3', (_u, v) => [0, Math.sin(v - 0.5), Math.cos(v - 0.5)]),
    )
    .setAttribute(
      'TEXCOORD_0',
      floats('VEC2', (u, v) => [u, v]),
    );
  document.createScene().addChild(document.createNode().setMesh(document.createMesh().addPrimitive(primitive)));
  return document;
}

export function withDraco(document) {
  const quantizationBits = { POSITION: 16, NORMAL: 12, TEX_COORD: 16 };
  document.createExtension(KHRDracoMeshCompression).setRequired(true).setEncoderOptions({ quantizationBits });
  return document;
}

/** @param method `filter` stores normals on an octahedron; `quantize` loses nothing here. */
export function withMeshopt(document, method = 'filter') {
  document.createExtension(EXTMeshoptCompression).setRequired(true).setEncoderOptions({ method });
  return document;
}

/** The GLB of each version of the sheet. */
export async function compressedSheets() {
  const documents = {
    plain: await sheetDocument(),
    draco: withDraco(await sheetDocument()),
    meshopt: withMeshopt(await sheetDocument()),
    uastc: await sheetDocument({ isUASTC: true }),
    etc1s: await sheetDocument({ isUASTC: false }),
  };
  const files = {};
  for (const [name, document] of Object.entries(documents)) files[name] = await compressingIo.writeBinary(document);
  return files;
}

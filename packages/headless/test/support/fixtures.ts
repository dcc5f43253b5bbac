import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import sharp from 'sharp';
import { onTestFinished } from 'vitest';

/** A folder of the given files, which is removed after the test. */
export function temporaryFolder(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'tickwork-headless-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [path, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), contents);
  }
  return folder;
}

/** The text of a .gltf file of a square from -1 to 1 that faces +Z. `changes` replace its top-level members. */
export function squareModel({ color = [1, 0, 0, 1], image = undefined, ...changes } = {}) {
  const positions = [-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0];
  const data = Buffer.from(new Float32Array([...positions, 0, 1, 1, 1, 0, 0, 1, 0, 0, 1.5, 0, 0, 0, 0, 1, 0]).buffer);
  const accessor = (byteOffset, type, count, more = {}) => ({
    bufferView: 0,
    componentType: 5126,
    byteOffset,
    type,
    count,
    ...more,
  });
  return JSON.stringify({
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, mode: 5, material: 0 }] }],
    materials: [
      { pbrMetallicRoughness: { baseColorFactor: color, metallicFactor: 0, baseColorTexture: image && { index: 0 } } },
    ],
    ...(image && { textures: [{ source: 0 }], images: [{ uri: image }] }),
    buffers: [{ byteLength: data.length, uri: `data:application/octet-stream;base64,${data.toString('base64')}` }],
    bufferViews: [{ buffer: 0, byteLength: data.length }],
    accessors: [
      accessor(0, 'VEC3', 4, { min: [-1, -1, 0], max: [1, 1, 0] }),
      accessor(48, 'VEC2', 4),
      accessor(80, 'SCALAR', 2, { min: [0], max: [1.5] }),
      accessor(88, 'VEC3', 2),
    ],
    ...changes,
  });
}

/** A clip of 1.5 seconds for {@link squareModel}. */
export function clip(name) {
  const channels = [{ sampler: 0, target: { node: 0, path: 'translation' } }];
  return { name, samplers: [{ input: 2, output: 3 }], channels };
}

export async function readPng(file) {
  const { data, info } = await sharp(file).ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  return { data, width: info.width, height: info.height };
}

export function pixelAt({ data, width }, x, y) {
  return [...data.subarray((y * width + x) * 4, (y * width + x + 1) * 4)];
}

/** Which of red, green and blue clearly leads in the middle of a picture. */
export function middleHue(picture) {
  const channels = pixelAt(picture, picture.width >> 1, picture.height >> 1).slice(0, 3);
  const leader = channels.findIndex((value, at) => channels.every((other, to) => to === at || value > other + 60));
  return ['red', 'green', 'blue'][leader] ?? 'none';
}

/** The pixels of background on each side of what is drawn. */
export function marginsOf(picture) {
  const { width, height } = picture;
  const background = `${pixelAt(picture, 0, 0)}`;
  const margins = { left: width, right: width, top: height, bottom: height };
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      if (`${pixelAt(picture, x, y)}` === background) continue;
      margins.left = Math.min(margins.left, x);
      margins.right = Math.min(margins.right, width - 1 - x);
      margins.top = Math.min(margins.top, y);
      margins.bottom = Math.min(margins.bottom, height - 1 - y);
    }
  }
  return margins;
}

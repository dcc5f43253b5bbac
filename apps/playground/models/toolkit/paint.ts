// Textures as functions of their coordinates.
import { encode } from 'fast-png';
import { createNoise4D } from 'simplex-noise';
import { TURN } from './outline.js';
import type { Vector } from './solids.js';

/** A point of a surface. */
export interface Texel {
  /** In sRGB, from 0 to 1. */
  readonly color: Vector;
  readonly alpha?: number;
  /** In texels. */
  readonly height?: number;
  readonly roughness?: number;
  readonly metallic?: number;
}

/** PNG files. There is a map for each property that the texels have. */
export interface Maps {
  readonly color: Uint8Array;
  readonly normal?: Uint8Array;
  readonly metallicRoughness?: Uint8Array;
}

/** Numbers from 0 to 1 that are the same in every run. */
export function seededRandom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

const noise = createNoise4D(seededRandom(1851));

function fractal(x: number, y: number, z: number, w: number, octaves: number): number {
  let sum = 0;
  for (let scale = 1; scale < 2 ** octaves; scale *= 2) {
    sum += noise(x * scale, y * scale, z * scale, w * scale + scale) / scale ** 0.8;
  }
  return sum / 1.5;
}

/** Noise from about -1 to 1 that repeats at the image's edges. */
export function tilingNoise(u: number, v: number, across: number, down: number, octaves: number): number {
  const [x, y] = [Math.cos(u * TURN) * across, Math.sin(u * TURN) * across];
  return fractal(x, y, Math.cos(v * TURN) * down, Math.sin(v * TURN) * down, octaves);
}

/** Noise from about -1 to 1 that is even over a sphere which the image is wrapped around. */
export function globeNoise(u: number, v: number, frequency: number, octaves: number): number {
  const radius = Math.sin(v * Math.PI) * frequency;
  const height = Math.cos(v * Math.PI) * frequency;
  return fractal(Math.cos(u * TURN) * radius, height, Math.sin(u * TURN) * radius, frequency, octaves);
}

export function smoothstep(from: number, to: number, value: number): number {
  const share = Math.min(1, Math.max(0, (value - from) / (to - from)));
  return share * share * (3 - 2 * share);
}

export function mix(from: number, to: number, share: number): number {
  return from + (to - from) * share;
}

export function mixColors(from: Vector, to: Vector, share: number): Vector {
  return [mix(from[0], to[0], share), mix(from[1], to[1], share), mix(from[2], to[2], share)];
}

export function rgb(hex: number): Vector {
  return [(hex >> 16) / 255, ((hex >> 8) & 255) / 255, (hex & 255) / 255];
}

export function paint(width: number, height: number, texelAt: (u: number, v: number) => Texel): Maps {
  const { alpha, height: relief, roughness } = texelAt(0, 0);
  const count = width * height;
  const colorChannels = alpha === undefined ? 3 : 4;
  const colors = new Uint8ClampedArray(count * colorChannels);
  const finishes = new Uint8ClampedArray(count * 3);
  const heights = new Float32Array(count);
  for (let index = 0; index < count; index++) {
    const texel = texelAt(((index % width) + 0.5) / width, (Math.floor(index / width) + 0.5) / height);
    for (let channel = 0; channel < 3; channel++) colors[index * colorChannels + channel] = texel.color[channel] * 255;
    if (texel.alpha !== undefined) colors[index * 4 + 3] = texel.alpha * 255;
    finishes[index * 3 + 1] = (texel.roughness ?? 1) * 255;
    finishes[index * 3 + 2] = (texel.metallic ?? 0) * 255;
    heights[index] = texel.height ?? 0;
  }
  const toPng = (data: Uint8ClampedArray): Uint8Array => encode({ width, height, data, channels: data.length / count });
  return {
    color: toPng(colors),
    normal: relief === undefined ? undefined : toPng(normalsOf(heights, width, height)),
    metallicRoughness: roughness === undefined ? undefined : toPng(finishes),
  };
}

function normalsOf(heights: Float32Array, width: number, height: number): Uint8ClampedArray {
  const heightAt = (x: number, y: number): number => heights[((y + height) % height) * width + ((x + width) % width)];
  const normals = new Uint8ClampedArray(heights.length * 3);
  for (let index = 0; index < heights.length; index++) {
    const x = index % width;
    const y = Math.floor(index / width);
    const right = (heightAt(x - 1, y) - heightAt(x + 1, y)) / 2;
    const up = (heightAt(x, y + 1) - heightAt(x, y - 1)) / 2;
    const scale = 127.5 / Math.sqrt(right * right + up * up + 1);
    normals[index * 3] = 127.5 + right * scale;
    normals[index * 3 + 1] = 127.5 + up * scale;
    normals[index * 3 + 2] = 127.5 + scale;
  }
  return normals;
}

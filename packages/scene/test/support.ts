import { setLogSink } from '@tickwork/core';
import { flushPendingDisposals, liveMemory } from '@tickwork/lifetime';
import { createBox, Mesh, Texture, UnlitMaterial } from '@tickwork/scene';
import { $slot, $transforms } from '@tickwork/scene/internal';
import fc from 'fast-check';
import { expect, onTestFinished, vi } from 'vitest';

/** Property tests repeat exactly. Shrinking a failure among so many free numbers takes minutes, so it is off. */
export const SEEDED = { seed: 20_240_607, numRuns: 200, endOnFailure: true };

/** Matches a TickworkError by code and by part of its message. */
export function errorWith(code, text = '') {
  return expect.objectContaining({ name: 'TickworkError', code, message: expect.stringContaining(text) });
}

/** Collects the log until the test ends. */
export function captureLog() {
  const sink = vi.fn();
  const previous = setLogSink(sink);
  onTestFinished(() => void setLogSink(previous));
  return sink;
}

/** Expects two lists of numbers to differ by at most `tolerance`, relative to any that is above 1. */
export function expectClose(actual, expected, tolerance = 1e-9) {
  const wanted = [...expected];
  const isClose = (value, index) => Math.abs(value - wanted[index]) <= tolerance * Math.max(1, Math.abs(wanted[index]));
  const snapped = [...actual].map((value, index) => (isClose(value, index) ? wanted[index] : value));
  // A million calls of `expect` would take most of the time of the property tests.
  if (snapped.length !== wanted.length || snapped.some((value, index) => value !== wanted[index])) {
    expect(snapped).toEqual(wanted);
  }
}

/** A quaternion and its negative are one rotation. */
export function expectSameRotation(actual, expected, tolerance = 1e-9) {
  const sign = [...actual].reduce((dot, value, index) => dot + value * expected[index], 0) < 0 ? -1 : 1;
  expectClose(
    [...actual].map((value) => value * sign),
    expected,
    tolerance,
  );
}

/** The bytes that are live once everything that was let go of is freed. */
export function settledMemory() {
  flushPendingDisposals();
  return { buffer: liveMemory('buffer'), texture: liveMemory('texture') };
}

/** Numbers spread evenly between two limits; fast-check's own doubles crowd around zero. */
export function between(low, high) {
  return fc.noBias(fc.integer({ min: 0, max: 1_000_003 })).map((step) => low + ((high - low) * step) / 1_000_003);
}

export function vectors(reach) {
  return fc.tuple(between(-reach, reach), between(-reach, reach), between(-reach, reach));
}

const scaleFactors = fc.tuple(between(0.5, 2), fc.constantFrom(1, 1, -1)).map(([size, sign]) => size * sign);

/** Transforms with uneven and mirroring scales, for {@link place}. */
export const placements = fc.record({
  position: vectors(3),
  angles: vectors(Math.PI),
  scale: fc.tuple(scaleFactors, scaleFactors, scaleFactors),
});

export function place(node, { position, angles, scale }) {
  return node
    .setPosition(...position)
    .setEuler(...angles)
    .setScale(...scale);
}

/** The same for an object of three.js. */
export function placeTwin(object, { position, angles, scale }) {
  object.position.set(...position);
  object.rotation.set(...angles);
  object.scale.set(...scale);
  return object;
}

export function createCube(options?) {
  return new Mesh(createBox(), new UnlitMaterial(), options);
}

export function pixels(width, height = width) {
  return { data: new Uint8Array(width * height * 4), width, height };
}

export function createTexture(size = 4) {
  return new Texture(pixels(size), { mipmaps: false });
}

/** Runs one fixed step of a pose store, as an application does. */
export function fixedStep(poses, work = () => {}) {
  poses.beginStep();
  work();
  poses.capture();
}

/** The 4x4 matrix with which a renderer would draw a node after the last resolve. */
export function resolvedMatrix(node) {
  const rows = node.scene[$transforms].world.subarray(node[$slot] * 12);
  return [0, 1, 2, 3].flatMap((column) => [rows[column], rows[4 + column], rows[8 + column], Number(column === 3)]);
}

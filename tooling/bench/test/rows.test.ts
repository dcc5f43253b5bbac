import { describe, expect, it } from 'vitest';
import { parseOptions } from '../src/cli/options.js';
import { LENS } from '../src/engines/stage.js';
import { ROWS } from '../src/rows/index.js';

/** Runs one frame of a row on a stage that only takes notes. */
async function record(id, tick = 0) {
  const row = ROWS.find((candidate) => candidate.id === id);
  const notes = { meshes: [], moved: new Set(), removed: new Set(), camera: [] };
  const stage = {
    createGeometry: (data) => data,
    createMaterial: (data) => data,
    addMesh: (data) => notes.meshes[notes.meshes.push({ ...data, pose: [...data.pose] }) - 1],
    removeMesh: (mesh) => notes.removed.add(mesh),
    place: (mesh) => notes.moved.add(mesh),
    placeCamera: (pose) => Object.assign(notes.camera, pose),
  };
  (await (await row.describe(row.counts[0]))(stage))(tick);
  return notes;
}

function shareInView({ meshes, camera }) {
  const dot = (one, other) => one[0] * other[0] + one[1] * other[1] + one[2] * other[2];
  const unit = (vector) => vector.map((part) => part / Math.hypot(...vector));
  const fromEye = (point) => [0, 1, 2].map((axis) => point[axis] - camera[axis]);
  const forward = unit(fromEye(camera.slice(3)));
  const right = unit([-forward[2], 0, forward[0]]);
  const up = unit([0, 1, 0].map((part, axis) => part - forward[axis] * forward[1]));
  const slope = Math.tan((LENS.fieldOfView * Math.PI) / 360);
  const seen = meshes.filter(({ pose }) => {
    const [across, above, depth] = [right, up, forward].map((axis) => dot(axis, fromEye(pose)));
    return depth < LENS.far && Math.abs(above) < slope * depth && Math.abs(across) < (slope * depth * 16) / 9;
  });
  return seen.length / meshes.length;
}

describe('rows are what their titles say', () => {
  it('the swarm moves 10,000 meshes in view, of 4 geometries by 8 materials', async () => {
    const notes = await record('swarm');
    const geometries = [...new Set(notes.meshes.map(({ geometry }) => geometry))];
    const pairs = new Set(notes.meshes.map(({ geometry, material }) => geometries.indexOf(geometry) + material.color));
    expect([notes.moved.size, geometries.length, pairs.size, shareInView(notes)]).toEqual([10_000, 4, 32, 1]);
  });

  it('a twentieth of the city is in view, all along the tour', async () => {
    for (const tick of [0, 150, 300]) expect(shareInView(await record('city', tick))).toBeCloseTo(0.05, 2);
  });

  it('only meshes that were declared to move do so', async () => {
    for (const id of ['few-moving', 'chains']) {
      const { meshes, moved } = await record(id);
      expect(moved.size).toBe(1000);
      expect(meshes.every((mesh) => mesh.moves === moved.has(mesh))).toBe(true);
    }
  });

  it('meshes that share nothing have their own geometry and material values', async () => {
    const { meshes } = await record('unique');
    expect(new Set(meshes.map(({ geometry }) => geometry.positions.join())).size).toBe(5000);
    expect(new Set(meshes.map(({ material }) => JSON.stringify(material))).size).toBe(5000);
  });

  it('100,000 sprites move, and each differs in picture from the one before', async () => {
    const row = ROWS.find(({ id }) => id === 'sprites');
    const sprites = [];
    const update = row.describe(row.counts[0])({
      setPictures: (pictures) => expect(new Set(pictures.map(({ data }) => data.join())).size).toBe(8),
      addSprite: (picture) => sprites[sprites.push({ picture, places: new Set() }) - 1],
      place: (sprite, point) => sprite.places.add(point[0] * 4096 + point[1]),
    });
    for (const tick of [0, 1]) update(tick);
    const isRight = ({ picture, places }, index) => picture === index % 8 && places.size === 2;
    expect(sprites.filter(isRight)).toHaveLength(100_000);
  });

  it('churn replaces 1,000 of 20,000 in a frame', async () => {
    const { meshes, removed } = await record('churn');
    expect([meshes.length, removed.size]).toEqual([21_000, 1000]);
  });
});

describe('options', () => {
  const ids = (items) => items.map(({ id }) => id);

  it('choose engines by a part of their ids', () => {
    expect(ids(parseOptions(['--engines', 'three,babylon-webgpu']).engines)).toEqual([
      'three-webgl2',
      'three-webgpu',
      'babylon-webgpu',
      'three-models-webgl2',
      'three-models-webgpu',
    ]);
  });

  it('give each row the adapters for its subject', () => {
    const enginesFor = (row) => ids(parseOptions(['--rows', row, '--engines', 'tickwork-webgpu,physics']).engines);
    expect(['swarm', 'knights', 'physics'].map(enginesFor)).toEqual([
      ['tickwork-webgpu'],
      ['tickwork-models-webgpu'],
      ['tickwork-physics', 'rapier-physics'],
    ]);
  });

  it('keep the rows of a million with peers for a real GPU', () => {
    expect(ids(parseOptions(['--all']).rows)).not.toContain('swarm-1m');
    expect(ids(parseOptions(['--node']).rows)).toEqual(expect.arrayContaining(['swarm', 'swarm-1m', 'still-1m']));
  });

  it.each([
    ['--rows swarms', '"swarms"'],
    ['--node --engines three-webgl2', '"three-webgl2"'],
    ['--count 1.5', '"1.5"'],
    ['--size 640', '"640"'],
    ['--rows scaling --engines three', 'None of these engines'],
    ['--fast', '--fast'],
  ])('refuse %s', (line, message) => {
    expect(() => parseOptions(line.split(' '))).toThrow(message);
  });
});

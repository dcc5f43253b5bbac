import { createMorphTable, deformMesh, MorphWeights, Skeleton } from '@tickwork/animation';
import { Mesh, Primitive, UnlitMaterial } from '@tickwork/scene';
import { $transforms } from '@tickwork/scene/internal';
import { BONES, createCharacter } from './rig.js';

/** A character with two meshes of random vertices, which share its skeleton and three morph targets' weights. */
export function createSkinnedCharacter(random, clips, { isSkinned = true, isMorphed = true } = {}) {
  const hero = createCharacter(clips);
  const data = {
    position: random.list(90),
    joints: random.list(120).map((number) => Math.floor((number + 1) * 2)),
    weights: random.list(120).map((number) => Math.max(0, number + 0.3)),
  };
  data.weights.fill(0, 0, 4);
  const targets = [0, 30, 60].map((start) => ({ position: random.list(90).fill(0, 0, start) }));
  const primitive = new Primitive({ ...data, vertexTable: createMorphTable(30, targets) });
  const meshes = ['body', 'cloak'].map((name) => hero.add(new Mesh(primitive, new UnlitMaterial(), { name })));
  const bones = BONES.map((name) =>
    hero
      .find(name)
      .setPosition(...random.list(3))
      .setRotation(...random.rotation()),
  );
  const skeleton = isSkinned ? Skeleton.fromPose(bones, meshes[0]) : null;
  const morphWeights = isMorphed ? new MorphWeights(['smile', 'frown', 'blink']) : null;
  for (const mesh of meshes) deformMesh(mesh, { skeleton, morphWeights });
  return { hero, meshes, bones, morphWeights, data, targets };
}

/** What a renderer gives a deformer. `begin` starts a frame of a scene. */
export function createDeformFrame() {
  const rows = {
    data: new Float32Array(4096),
    count: 0,
    append(rowCount) {
      this.count += rowCount;
      return this.count - rowCount;
    },
  };
  const frame = { id: 0, anchor: [0, 0, 0], world: new Float32Array(0), rows, sphere: new Float32Array(4) };
  const begin = (scene) => {
    scene[$transforms].resolve(null);
    frame.world = scene[$transforms].world;
    frame.id++;
    rows.count = 0;
  };
  return { frame, begin };
}

/** The distance from a point to the farthest of a mesh's deformed vertices. */
export function farthestFrom([x, y, z], mesh) {
  const positions = mesh.deformer.computeWorldPositions(mesh);
  let farthest = 0;
  for (let at = 0; at < positions.length; at += 3) {
    farthest = Math.max(farthest, Math.hypot(positions[at] - x, positions[at + 1] - y, positions[at + 2] - z));
  }
  return farthest;
}

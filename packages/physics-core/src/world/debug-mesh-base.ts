import { PRIORITY_OVERLAY, refuseArgument, type System } from '@tickwork/core';
import { defineSchema, Mesh, Primitive, property, type Scene, type Schema, UnlitMaterial } from '@tickwork/scene';
import type { WorldBase } from './world-base.js';

type Outlined = Pick<WorldBase<unknown>, 'initialized' | 'disposed' | 'getDebugLines'>;

const FIRST_CAPACITY = 1024;

const emptyLines = (vertices: number): { position: Float32Array; color: Float32Array } => ({
  position: new Float32Array(vertices * 3),
  color: new Float32Array(vertices * 4),
});

/** Draws the outlines of a world of any dimension. */
export abstract class DebugMeshBase extends Mesh<UnlitMaterial> {
  static override readonly schema: Schema = defineSchema(
    this,
    'DebugMeshBase',
    { physics: property.data(null, { transient: true, readOnly: true, get: (mesh: DebugMeshBase) => mesh.#world }) },
    {
      omit: ['primitive', 'material'],
      create: (type: new (world: unknown) => DebugMeshBase, { physics }: { physics: unknown }) => new type(physics),
    },
  );

  readonly #world: Outlined;

  /** @internal */
  constructor(call: string, world: Outlined) {
    if (typeof world?.getDebugLines !== 'function') refuseArgument(call, 'world', world, 'a physics world');
    const lines = new Primitive({ ...emptyLines(FIRST_CAPACITY), topology: 'line-list' }).setDrawRange(0, 0);
    super(lines, new UnlitMaterial({ depthTest: false, alphaMode: 'blend' }), { name: 'physics debug' });
    this.#world = world;

    const system: System = { name: this.name, order: PRIORITY_OVERLAY, draw: () => this.shown && this.refresh() };
    let scene: Scene | null = null;
    this.onEnter.add(() => {
      scene = this.scene;
      if (scene?.disposed === false) scene.systems.add(system);
    });
    this.onExit.add(() => scene?.systems.remove(system));
  }

  /** Copies the world's outlines as they were after its last step. */
  refresh(): void {
    const { primitive } = this;
    const lines = this.#world.initialized && !this.#world.disposed ? this.#world.getDebugLines() : null;
    const count = lines ? lines.positions.length / 3 : 0;
    if (count > primitive.vertexCount) primitive.set(emptyLines(count * 2));
    if (lines && count > 0) primitive.update('position', lines.positions).update('color', lines.colors);
    primitive.setDrawRange(0, count);
  }
}

import {
  defineService,
  type Material,
  Mesh,
  type Scene,
  type ServiceKind,
  Texture,
  type UpcomingFrame,
} from '@tickwork/scene';
import type { QuadBatch } from './quad-batch.js';
import { DEFAULT_STYLE, Sheet } from './sheet.js';
import { Sight } from './sight.js';

const position = [0.5, 0.5, 0.5];

/** Draws the sheets of one scene, with one mesh for each batch. Without a renderer it does nothing. */
export class Stage {
  /** For the nodes that are under no `SpriteLayer`. */
  readonly looseSheet: Sheet;
  /** In the order in which they entered the scene. */
  readonly sheets: Set<Sheet> = new Set();

  /** The same as a list, which a frame can walk without allocating; null after a change. */
  #sheetList: Sheet[] | null = null;
  readonly #sight = new Sight();
  /** In the order in which the renderer breaks ties, which is what keeps the batches of a sheet in order. */
  readonly #meshes: Mesh[] = [];
  #blank: Texture | null = null;
  #hasChanged = false;

  constructor(readonly scene: Scene) {
    this.looseSheet = this.open(new Sheet(this, scene, DEFAULT_STYLE));
    scene.onBeforeDraw.add((frame) => this.#draw(frame));
    scene.scope.track(() => this.looseSheet.dispose());
  }

  open(sheet: Sheet): Sheet {
    this.sheets.add(sheet);
    this.#sheetList = null;
    return sheet;
  }

  close(sheet: Sheet): void {
    this.sheets.delete(sheet);
    this.#sheetList = null;
    sheet.dispose();
    this.#hasChanged = true;
  }

  #draw(frame: UpcomingFrame): void {
    this.#blank ??= this.scene.keep(
      new Texture({ data: new Uint8Array(4), width: 1, height: 1 }, { name: 'no sprite' }),
    );
    this.#sight.begin(frame);
    this.#sheetList ??= [...this.sheets];
    const sheets = this.#sheetList;
    for (let at = 0; at < sheets.length; at++) if (sheets[at].update(this.#sight, this.#blank)) this.#hasChanged = true;
    if (this.#hasChanged) this.#fitMeshes();
    let index = 0;
    for (let at = 0; at < sheets.length; at++) {
      const sheet = sheets[at];
      const { batches } = sheet.painter;
      if (batches.length === 0) continue;
      // The meshes stand where their sheet does, to be sorted by its distance.
      if (frame.poses) frame.poses.getDrawnPosition(sheet.root, position);
      else sheet.root.getWorldPosition(position);
      for (let own = 0; own < batches.length; own++) this.#show(this.#meshes[index++], batches[own], sheet);
    }
    this.#hasChanged = false;
  }

  #fitMeshes(): void {
    const meshes = this.#meshes;
    let count = 0;
    let hasGrown = false;
    for (const sheet of this.sheets) {
      for (const { primitive, material } of sheet.painter.batches) {
        if (count++ < meshes.length) continue;
        const mesh = this.scene.backstage.add(new Mesh(primitive, material as Material, { name: 'sprites' }));
        mesh.castShadow = false;
        meshes.push(mesh);
        hasGrown = true;
      }
    }
    while (meshes.length > count) meshes.pop()?.removeFromParent();
    if (hasGrown) meshes.sort((one, other) => one.transformIndex - other.transformIndex);
  }

  #show(mesh: Mesh, batch: QuadBatch, { style }: Sheet): void {
    if (mesh.primitive !== batch.primitive) mesh.primitive = batch.primitive;
    if (mesh.material !== batch.material) mesh.material = batch.material as Material;
    if (mesh.layers !== batch.layers) mesh.layers = batch.layers;
    if (mesh.renderOrder !== style.renderOrder) mesh.renderOrder = style.renderOrder;
    if (mesh.x !== position[0] || mesh.y !== position[1] || mesh.z !== position[2]) {
      mesh.setPosition(position[0], position[1], position[2]);
    }
  }
}

export const STAGE: ServiceKind<Stage> = /* @__PURE__ */ defineService('sprite stage', (scene) => new Stage(scene));

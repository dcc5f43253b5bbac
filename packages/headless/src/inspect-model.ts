import type { Model } from '@tickwork/assets';
import { type DataBuffer, isEmptyBounds, Mesh, type SceneNode } from '@tickwork/scene';
import { ATTRIBUTE_NAMES } from '@tickwork/scene/internal';

/** One node of a {@link ModelReport}. */
export interface NodeReport {
  /** Empty if the file gives none. */
  name: string;
  /** How many ancestors it has. */
  depth: number;
  /** What the node itself draws. */
  triangles: number;
}

/** What a model holds, as plain data. Nodes, meshes, triangles and bounds are those of one instance. */
export interface ModelReport {
  /** The tool that wrote the file, or empty. */
  generator: string;
  /** The notice to credit it with, or empty. */
  copyright: string;
  /** The glTF extensions that it uses. */
  extensions: string[];
  /** How many scenes it has. The default one is reported. */
  scenes: number;
  /** How many nodes an instance has below its root. A glTF mesh of several primitives adds one for each. */
  nodes: number;
  /** How many of the nodes draw something. */
  meshes: number;
  /** Counted once for each mesh that shows them. */
  triangles: number;
  /** Counted once for each mesh that shows them. */
  vertices: number;
  /** How many materials there are. */
  materials: number;
  /** The box around the meshes at rest; null if there are none. */
  bounds: { min: number[]; max: number[]; size: number[] } | null;
  /** The animations, with their durations in seconds. */
  clips: { name: string; duration: number }[];
  /** The images that the textures show, with their bytes on a GPU. */
  images: { name: string; width: number; height: number; bytes: number }[];
  /** The bytes that the model takes on a GPU, mipmaps included, however many instances it has. */
  memory: { geometry: number; textures: number; total: number };
  /** The nodes, each followed by its descendants. */
  hierarchy: NodeReport[];
}

function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, each) => total + each, 0);
}

function measureGeometry({ primitives }: Model): number {
  const buffers = new Set<DataBuffer | null | undefined>();
  for (const primitive of primitives) {
    buffers.add(primitive.indices).add(primitive.vertexTable);
    for (const name of ATTRIBUTE_NAMES) buffers.add(primitive.getAttribute(name)?.buffer);
  }
  return sum([...buffers].map((buffer) => buffer?.data.byteLength ?? 0));
}

function listImages({ textures }: Model): ModelReport['images'] {
  const users = new Map(textures.map((texture) => [texture.image, texture.name]));
  return [...users].map(([{ width, height, byteLength }, name]) => ({ name, width, height, bytes: byteLength }));
}

function listHierarchy(root: SceneNode): NodeReport[] {
  const depths = new Map<SceneNode | null, number>([[root, -1]]);
  return root
    .findAll((node) => node !== root)
    .map((node) => {
      const depth = (depths.get(node.parent) ?? 0) + 1;
      depths.set(node, depth);
      return { name: node.name, depth, triangles: node instanceof Mesh ? node.primitive.triangleCount : 0 };
    });
}

function measureBounds(root: SceneNode): ModelReport['bounds'] {
  const bounds = root.getWorldBounds();
  if (isEmptyBounds(bounds)) return null;
  const [min, max] = [Array.from(bounds.min), Array.from(bounds.max)];
  return { min, max, size: max.map((side, axis) => side - min[axis]) };
}

/** Counts and measures a model. It needs no GPU, and no image has to be decoded. */
export function inspectModel(model: Model): ModelReport {
  const root = model.instantiate();
  try {
    const meshes = root.findAll((node) => node instanceof Mesh);
    const hierarchy = listHierarchy(root);
    const images = listImages(model);
    const geometry = measureGeometry(model);
    const textures = sum(images.map((image) => image.bytes));
    return {
      generator: model.info.generator,
      copyright: model.info.copyright,
      extensions: [...model.info.extensions],
      scenes: model.scenes.length,
      nodes: hierarchy.length,
      meshes: meshes.length,
      triangles: sum(hierarchy.map((node) => node.triangles)),
      vertices: sum(meshes.map((mesh) => mesh.primitive.vertexCount)),
      materials: model.materials.length,
      bounds: measureBounds(root),
      clips: model.clips.map(({ name, duration }) => ({ name, duration })),
      images,
      memory: { geometry, textures, total: geometry + textures },
      hierarchy,
    };
  } finally {
    root.dispose();
  }
}

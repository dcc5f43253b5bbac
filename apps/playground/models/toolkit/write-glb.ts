import {
  type Accessor,
  Document,
  type GLTF,
  type Material,
  type Node,
  NodeIO,
  type Primitive,
  type Texture,
  type TypedArray,
} from '@gltf-transform/core';
import { KHRLightsPunctual, KHRMaterialsUnlit } from '@gltf-transform/extensions';
import { mix } from './paint.js';
import { type Finish, type Part, type Piece, rotationAt } from './part.js';
import { merge } from './solids.js';

/** How bright a vertex is that sees no sky: light still reaches it by bouncing. */
const DARKEST = 0.1;

class ModelWriter {
  readonly document = new Document();
  readonly #buffer = this.document.createBuffer();
  readonly #lights = this.document.createExtension(KHRLightsPunctual);
  readonly #unlit = this.document.createExtension(KHRMaterialsUnlit);
  readonly #materials = new Map<Finish, Material>();
  readonly #textures = new Map<Uint8Array, Texture>();
  readonly #openness: Map<Piece, Float32Array>;

  constructor(openness: Map<Piece, Float32Array>) {
    this.#openness = openness;
  }

  write(): Promise<Uint8Array> {
    return new NodeIO().registerExtensions([KHRLightsPunctual, KHRMaterialsUnlit]).writeBinary(this.document);
  }

  node(part: Part): Node {
    const { name, position = [0, 0, 0], spin, facesCamera, light, pieces = [], children = [] } = part;
    const [x, y, z, w] = rotationAt(part, 0);
    const node = this.document
      .createNode(name)
      .setTranslation([...position])
      .setRotation([x, y, z, w]);
    if (spin || facesCamera) node.setExtras({ spin, facesCamera });
    if (light) {
      const lamp = this.#lights
        .createLight(name)
        .setType('point')
        .setColor([...light.color]);
      node.setExtension(KHRLightsPunctual.EXTENSION_NAME, lamp.setIntensity(light.intensity).setRange(light.range));
    }
    if (pieces.length > 0) node.setMesh(this.document.createMesh(name));
    for (const finish of new Set(pieces.map((piece) => piece[1]))) {
      node.getMesh()?.addPrimitive(
        this.#primitive(
          finish,
          pieces.filter((piece) => piece[1] === finish),
        ),
      );
    }
    for (const child of children) node.addChild(this.node(child));
    return node;
  }

  #primitive(finish: Finish, pieces: Piece[]): Primitive {
    const { vertices, indices } = merge(pieces.map(([solid]) => solid));
    const colors = pieces.flatMap((piece) => {
      const [solid, , tints = [1, 1, 1]] = piece;
      return solid.vertices.flatMap((vertex, index) => {
        const tint = typeof tints === 'function' ? tints(vertex) : tints;
        const openness = this.#openness.get(piece)?.[index] ?? 1;
        const shade = finish.opacity === undefined && !finish.glows ? mix(DARKEST, 1, openness ** 1.4) : 1;
        return [...tint.map((channel) => Math.min(1, channel * shade) * 255), 255];
      });
    });
    const primitive = this.document
      .createPrimitive()
      .setMaterial(this.#material(finish))
      .setIndices(
        this.#accessor('SCALAR', vertices.length < 65535 ? new Uint16Array(indices) : new Uint32Array(indices)),
      )
      .setAttribute('POSITION', this.#accessor('VEC3', new Float32Array(vertices.flatMap(({ position }) => position))))
      .setAttribute('NORMAL', this.#accessor('VEC3', new Float32Array(vertices.flatMap(({ normal }) => normal))))
      .setAttribute('COLOR_0', this.#accessor('VEC4', new Uint8Array(colors)).setNormalized(true));
    if (!finish.maps) return primitive;
    return primitive.setAttribute(
      'TEXCOORD_0',
      this.#accessor('VEC2', new Float32Array(vertices.flatMap(({ uv }) => uv))),
    );
  }

  #accessor(type: GLTF.AccessorType, array: TypedArray): Accessor {
    return this.document.createAccessor().setBuffer(this.#buffer).setType(type).setArray(array);
  }

  #material(finish: Finish): Material {
    const known = this.#materials.get(finish);
    if (known) return known;
    const { name, color = [1, 1, 1], opacity, maps, glows } = finish;
    const material = this.document
      .createMaterial(name)
      .setBaseColorFactor([...color, opacity ?? 1])
      .setBaseColorTexture(this.#texture(maps?.color))
      .setMetallicFactor(finish.metallic ?? (maps?.metallicRoughness ? 1 : 0))
      .setRoughnessFactor(finish.roughness ?? 1)
      .setMetallicRoughnessTexture(this.#texture(maps?.metallicRoughness))
      .setNormalTexture(this.#texture(maps?.normal))
      .setAlphaMode(opacity === undefined ? 'OPAQUE' : 'BLEND');
    if (glows) material.setExtension(KHRMaterialsUnlit.EXTENSION_NAME, this.#unlit.createUnlit());
    this.#materials.set(finish, material);
    return material;
  }

  #texture(png: Uint8Array | undefined): Texture | null {
    if (!png) return null;
    const texture = this.#textures.get(png) ?? this.document.createTexture().setImage(png).setMimeType('image/png');
    this.#textures.set(png, texture);
    return texture;
  }
}

/** Writes a model with any baked light in its vertex colours, and each part's `spin` and `facesCamera` in its extras. */
export function writeGlb(model: Part, openness = new Map<Piece, Float32Array>()): Promise<Uint8Array> {
  const writer = new ModelWriter(openness);
  const { document } = writer;
  document.getRoot().setDefaultScene(document.createScene(model.name).addChild(writer.node(model)));
  return writer.write();
}

/** Writes a model with a scene for each part, under the part's name in lower case. */
export function writeKit(parts: readonly Part[]): Promise<Uint8Array> {
  const writer = new ModelWriter(new Map());
  for (const part of parts) writer.document.createScene(part.name.toLowerCase()).addChild(writer.node(part));
  return writer.write();
}

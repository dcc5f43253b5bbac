// How shadows, environments and effects add work to a frame without the renderer knowing any of them, and without
// touching a GPU object themselves. Each frame they describe their passes afresh, so they survive a lost GPU unaided.
import type { Rectangle, Viewport } from '../cameras/viewport.js';
import type { Light } from '../lights/light.js';
import type { ShaderSource } from '../materials/material-definition.js';
import type { ReadonlyNumberArray } from '../math/types.js';
import type { Scene } from '../nodes/scene.js';
import type { Resource } from '../resource.js';
import type { Texture } from '../textures/texture.js';

/** Something that adds passes or shading to a view. Scenes, viewports, lights and kinds of material can each bring one. */
export interface ViewFeature {
  /** Called for each view in each frame, before the scene is drawn. It should allocate nothing. */
  plan(planner: ViewPlanner): void;
}

/** A feature of a viewport's `effects`. */
export interface ViewEffect extends ViewFeature {
  /**
   * Takes over the drawing of the view, which it must end in `planner.output`. It is called on the first effect that has
   * it, after every feature's `plan`.
   */
  compose?(planner: ViewPlanner, effects: readonly ViewEffect[]): void;
}

/** Numbers for this frame's shaders, which read them as `frameRows[row]`, a `vec4f`. */
export interface FrameRows {
  /** Four numbers for each row. {@link append} may replace the array. */
  readonly data: Float32Array;
  /** Adds rows of zeros, and returns the number of the first. */
  append(rowCount: number): number;
}

/** A kind of image that passes draw into. Make one for each purpose, not for each frame. */
export interface PassImageKind {
  /** For GPU debuggers. */
  readonly name: string;
  /** `hdr` is half floats; `srgb` and `linear` are bytes; `depth` is 1 at the near plane and 0 at the far one. */
  readonly format: 'hdr' | 'srgb' | 'linear' | 'depth';
  /** Whether a colour image has depth too, as drawing the scene into it needs. */
  readonly hasDepth?: boolean;
  /** Whether it is multisampled whenever the view's own target is. */
  readonly antialias?: boolean;
  /** Whether what is drawn into it also goes, tone mapped as it would be on the canvas, into its `displayCopy`. */
  readonly hasDisplayCopy?: boolean;
  /** Whether smaller copies are made after it is drawn. */
  readonly mipmaps?: boolean;
}

/** An image that the renderer owns. It starts as zeros, and is read with linear filtering and clamped edges. */
export interface PassImage {
  /** In pixels. */
  readonly width: number;
  /** In pixels. */
  readonly height: number;
  /** False until a pass draws into it, and again after a lost GPU. */
  readonly drawn: boolean;
  /** If its kind has one. It can only be read. */
  readonly displayCopy?: PassImage;
}

/** What a pass can read. */
export type PassInput = PassImage | Texture;

/**
 * The inputs of a pass by name, in the order they are passed. For `name` the shader gets the texture `name` and the
 * sampler `nameSampler`. A `depth` input is a `texture_depth_2d`, whose sampler passes a reference that is not farther.
 * `srgb` and `linear` say how a Texture's bytes are read, and are the same for a PassImage.
 */
export type PassInputs = Readonly<Record<string, 'srgb' | 'linear' | 'depth'>>;

/**
 * A shader that runs once for each pixel of a rectangle. It declares `fn paint(pixel: Pixel) -> vec4f`, where `pixel` has
 * `uv` (within the rectangle), `position` (in the image's pixels) and `row`. It can use `view`, `frameRows` and
 * `toneMap(light)`.
 */
export interface ScreenShader {
  /** For messages and GPU debuggers. */
  readonly name: string;
  /** The code. */
  readonly shader: readonly ShaderSource[];
  /** What it reads. */
  readonly inputs: PassInputs;
  /** How its premultiplied result combines with the image. Default: it replaces it. */
  readonly blend?: 'normal' | 'additive';
}

/** Code that changes how a view's materials are shaded. */
export interface ShadingFeature {
  /** An identifier: for `fog`, the code can call `fogRow()` for the row that it was given. */
  readonly name: string;
  /** The first source replaces a material's source of the same name. A material without one is not affected. */
  readonly shader: readonly ShaderSource[];
  /** What it reads. */
  readonly inputs: PassInputs;
}

/** Where a view looks from. Matrices are column-major, and depth is 1 at the near plane and 0 at the far one. */
export interface ViewGeometry {
  /** The eye's world position, very nearly. Shaders and light rows give positions relative to it. */
  readonly origin: ReadonlyNumberArray;
  /** From view space to world space. */
  readonly eyeMatrix: ReadonlyNumberArray;
  /** From world space to view space. */
  readonly viewMatrix: ReadonlyNumberArray;
  /** From view space to clip space. */
  readonly projection: ReadonlyNumberArray;
  /** From positions relative to {@link origin} to clip space. */
  readonly toClip: ReadonlyNumberArray;
  /** Whether size is independent of distance. */
  readonly orthographic: boolean;
}

/** What a {@link ViewFeature} describes its work to. Passes run in the order they are described. Keep nothing of it. */
export interface ViewPlanner {
  /** The viewport that is being planned. */
  readonly view: Viewport;
  /** What it shows. */
  readonly scene: Scene;
  /** Where it looks from. */
  readonly camera: ViewGeometry;
  /** The viewport's rectangle of the canvas or frame buffer. It can be drawn into, but not read. */
  readonly output: PassImage;
  /** The largest width and height of an image. */
  readonly maxImageSize: number;
  /** Where numbers for shaders go. */
  readonly rows: FrameRows;
  /** How many lights the view has, not counting ambient ones. */
  readonly lightCount: number;
  /** The first of four rows about all the lights. Four rows for each light follow them. */
  readonly lightHeaderRow: number;

  /** One of the view's lights. */
  getLight(index: number): Light;
  /** A whole distance from the eye within which all meshes of the view's layers lie, in view or not. At most 2^20. */
  measureReach(): number;
  /** An image that lasts to the end of this view. */
  createImage(kind: PassImageKind, width: number, height: number): PassImage;
  /** An image that lasts until `owner` changes or is disposed. Draw it whenever it is not `drawn`. */
  retainImage(owner: Resource, kind: PassImageKind, width: number, height: number): PassImage;
  /** Shades the scene with a feature in this view's later passes. A view takes eleven, besides that of point lights. */
  shadeWith(feature: ShadingFeature, row: number, inputs: readonly PassInput[]): void;
  /** Paints the background of this view's later passes, wherever no opaque mesh is. */
  setBackdrop(shader: ScreenShader, row: number, inputs: readonly PassInput[]): void;
  /**
   * Runs a shader over an image, or over a rectangle of its pixels.
   * @returns False if it is left out, because it did not compile or one of its textures cannot be used.
   */
  drawScreen(
    shader: ScreenShader,
    target: PassImage,
    row: number,
    inputs: readonly PassInput[],
    rectangle?: Rectangle,
  ): boolean;
  /**
   * Draws the depth of the view's shadow casters, from both sides, into a rectangle of a depth image.
   * @param toClip From positions relative to the camera's `origin` to clip space, with depth 1 at the near plane.
   */
  drawShadowCasters(target: PassImage, toClip: ReadonlyNumberArray, rectangle: Rectangle): void;
  /** Draws the depth of the view's opaque meshes into a depth image. */
  drawDepth(target: PassImage): void;
  /** Draws the view without tone mapping, less blended meshes and those whose material has a feature of its own. */
  drawOpaque(target: PassImage): void;
  /** Draws the whole view. Exposure always applies; tone mapping by default only when the target is {@link output}. */
  drawScene(target: PassImage, toneMapped?: boolean): void;
}

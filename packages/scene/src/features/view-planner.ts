// How shadows, environments and effects add work to a frame without the renderer knowing any of them, and without
// touching a GPU object themselves. Each frame they describe their passes afresh, so they survive a lost GPU unaided.
import type { Rectangle, Viewport } from '../cameras/viewport.js';
import type { $trackMotion } from '../keys.js';
import type { Light } from '../lights/light.js';
import type { ShaderSource } from '../materials/material-definition.js';
import type { ReadonlyNumberArray } from '../math/types.js';
import type { Scene } from '../nodes/scene.js';
import type { Resource } from '../resource.js';
import type { Texture } from '../textures/texture.js';
import type { MotionRows, MovingScene } from './velocity/motion-rows.js';

/** Something that adds passes or shading to a view. Scenes, viewports, lights and kinds of material can each bring one. */
export interface ViewFeature {
  /** Called for each view in each frame, before the scene is drawn. It should allocate nothing. */
  plan(planner: ViewPlanner): void;
}

/**
 * A place in a view for passes, in this order:
 * - `opaque`: after the opaque meshes and the backdrop.
 * - `blended`: before the blended meshes.
 * - `resolve`: on the finished scene, for antialiasing. Where tone mapping comes later, its passes are drawn twice, each
 *   time with histories of their own: on the scene as it would be displayed, and on its light.
 * - `light`: on light of any brightness.
 * - `display`: after tone mapping.
 *
 * With a pass in `opaque` or `light`, tone mapping runs after `light`. Otherwise each material does its own.
 */
export type ViewPhase = 'opaque' | 'blended' | 'resolve' | 'light' | 'display';

/** What a feature puts into a phase. */
export interface ViewPass {
  /** Declares its draws, when the phase comes. It should allocate nothing. */
  draw(planner: ViewPlanner): void;
}

/** Numbers for this frame's shaders, which read them as `frameRows[row]`, a `vec4f`. A `RowStruct` names them. */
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
  /** Whether it is multisampled whenever the view's own target is. */
  readonly antialias?: boolean;
  /** Whether smaller copies are made after it is drawn. */
  readonly mipmaps?: boolean;
}

/** An image that the renderer owns. The first pass into it starts from zeros. It is read with linear filtering and clamped edges. */
export interface PassImage {
  /** In pixels. */
  readonly width: number;
  /** In pixels. */
  readonly height: number;
  /** False until a pass draws into it, and again after a lost GPU. */
  readonly drawn: boolean;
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

/**
 * Makes a new picture of a view's. It declares `fn filterPixel(pixel: Pixel) -> vec4f`, and can call `readColor(uv)` and
 * `pictureSize()` besides what a {@link ScreenShader} can. Colours are premultiplied linear light.
 */
export interface ScreenFilter {
  /** For messages and GPU debuggers. */
  readonly name: string;
  /** The code. */
  readonly shader: readonly ShaderSource[];
  /** What it reads besides the picture. */
  readonly inputs?: PassInputs;
}

/** An image that meshes write as they are shaded, such as their normals. */
export interface MeshOutput {
  /** An identifier: for `normal`, the code declares `fn normalOutput(fragment: Fragment, color: vec4f) -> vec4f`. */
  readonly name: string;
  /** As that of a {@link PassImageKind}. */
  readonly format: 'hdr' | 'srgb' | 'linear';
  /** Joins each material's code. `color` is the fragment's premultiplied colour. */
  readonly shader: readonly ShaderSource[];
  /** Whether `color` is tone mapped even in a view that keeps light, as it is for the picture's display copy. */
  readonly displayed?: boolean;
  /**
   * For `obtainOutput`: whether the code also declares `fn normalVarying(input: VertexInput) -> vec4f`, which runs for
   * each vertex. `normalOutput` then takes its interpolated result as a third parameter.
   */
  readonly hasVarying?: boolean;
  /** @internal Given by an output that reads the rows of the last frame, so that other programs lack that code. */
  readonly [$trackMotion]?: (scene: MovingScene) => MotionRows;
}

/** What a value is multiplied by before the new one and the old one are added. The names are WebGPU's. */
export type BlendFactor = 'zero' | 'one' | `${'' | 'one-minus-'}${'src' | 'src-alpha' | 'dst' | 'dst-alpha'}`;

/** The factors of the new value and of the old one. `min` and `max` take the lesser or greater in place of the sum. */
export type BlendRule =
  | readonly [source: BlendFactor, destination: BlendFactor]
  | readonly [source: 'one', destination: 'one', operation: 'min' | 'max'];

/**
 * Some of the blended meshes that test depth. `translucent` ones blend normally. `ordered` ones are the rest: those with
 * another blend mode, and 2D art such as sprites and text, whose order is the artist's.
 */
export type BlendedMeshes = 'translucent' | 'ordered';

/** A way to draw blended meshes other than straight into the picture, as order-independent transparency does. */
export interface BlendedPass {
  /** Default `translucent`. */
  readonly meshes?: BlendedMeshes;
  /** Up to four, or two beside {@link picture}. */
  readonly outputs: readonly MeshOutput[];
  /** A function like an output's, whose result goes into the picture. Without one the picture stays as it is. */
  readonly picture?: Pick<MeshOutput, 'name' | 'shader'>;
  /** For all that it draws into. With it no mesh writes depth. Default: as each material blends. */
  readonly blend?: Readonly<Record<'color' | 'alpha', BlendRule>>;
  /** What its functions read. */
  readonly inputs?: PassInputs;
}

/** Code that changes how a view's materials are shaded. */
export interface ShadingFeature {
  /** An identifier: for `fog`, the code can call `fogRow()` for the row that it was given. */
  readonly name: string;
  /** The first source has a `hook`. A material without that hook is not affected. */
  readonly shader: readonly ShaderSource[];
  /** What it reads. */
  readonly inputs: PassInputs;
}

/** What {@link ViewPlanner.shadeWith} was given. */
export interface AppliedShading {
  /** Its code and the names of its inputs. */
  readonly feature: ShadingFeature;
  /** What its code expects of `<name>Row()`. */
  readonly row: number;
  /** As many as the feature declares. */
  readonly inputs: readonly PassInput[];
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
  /** From the same positions to the clip space of this view's last frame. Neither matrix has jitter. */
  readonly previousToClip: ReadonlyNumberArray;
  /** Whether size is independent of distance. */
  readonly orthographic: boolean;
}

/**
 * What a {@link ViewFeature} declares its work to. Passes run in the order in which they are declared, and one whose
 * result nothing uses is dropped. Keep nothing of it past the view.
 */
export interface ViewPlanner {
  /** The viewport that is being planned. */
  readonly view: Viewport;
  /** What it shows. */
  readonly scene: Scene;
  /** Where it looks from. */
  readonly camera: ViewGeometry;
  /** The view's size in pixels. */
  readonly output: { readonly width: number; readonly height: number };
  /** How many earlier frames have drawn this viewport on this GPU. */
  readonly age: number;
  /** Write to it in `plan` to shift the scene right and down by parts of a pixel. */
  readonly jitter: Float64Array;
  /** Set it to false in `plan` to draw the scene without multisampling. */
  multisamples: boolean;
  /** In a phase: the view so far, as premultiplied linear light. A pass may read it or draw into it. */
  readonly picture: PassImage;
  /** What the view blends in: `srgb` for a 2D one. A pass in `opaque` or `blended` makes it blend in linear light. */
  readonly blending: 'linear' | 'srgb';
  /**
   * In `opaque` and `blended`: whether the picture is light, with a copy as it would be displayed. A shader that draws
   * into the picture then runs for both, and finds `isDisplayCopy` true for the copy.
   */
  readonly hasDisplayCopy: boolean;
  /** False on the few GPUs where an `hdr` image is bytes, from 0 to 1. */
  readonly hasHalfFloats: boolean;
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
  /** Has a pass declare its draws in a later phase. Passes of one phase keep the order of these calls. */
  insert(phase: ViewPhase, pass: ViewPass): void;
  /** When drawing on demand, has so many frames follow each change, for a history to settle. Jitter is no change. */
  settleFor(frames: number): void;
  /** An image for this view's passes, by default of its size. It shares memory with those that are not in use meanwhile. */
  createImage(kind: PassImageKind, width?: number, height?: number): PassImage;
  /** An image that this viewport gets again in its next frame. It is not `drawn` at first, nor after a change of size. */
  obtainHistory(kind: PassImageKind, width?: number, height?: number): PassImage;
  /** The depth of the scene, to read in a phase. */
  obtainDepth(): PassImage;
  /** An image that the opaque meshes write along with their colour, to read in a phase. Ask in `plan` first. A view takes two. */
  obtainOutput(output: MeshOutput): PassImage;
  /** An image that lasts until `owner` changes or is disposed. Draw it whenever it is not `drawn`. */
  retainImage(owner: Resource, kind: PassImageKind, width: number, height: number): PassImage;
  /** Shades the scene with a feature in this view's later passes. A view takes eleven, besides that of point lights. */
  shadeWith(feature: ShadingFeature, row: number, inputs: readonly PassInput[]): void;
  /** The feature of that name which the view is shaded with, for a pass that uses its code. Valid until the next call. */
  findShading(name: string): AppliedShading | null;
  /** Paints the background of this view's later passes, wherever no opaque mesh is. */
  setBackdrop(shader: ScreenShader, row: number, inputs: readonly PassInput[]): void;
  /** Runs a shader over an image, or over a rectangle of its pixels. One that does not compile is logged and left out. */
  drawScreen(
    shader: ScreenShader,
    target: PassImage,
    row: number,
    inputs: readonly PassInput[],
    rectangle?: Rectangle,
  ): void;
  /** From the phase `resolve` on: replaces the picture with what a filter makes of it. */
  filter(filter: ScreenFilter, row?: number, inputs?: readonly PassInput[]): void;
  /**
   * Draws the depth of the view's shadow casters, from both sides, into a rectangle of a depth image.
   * @param toClip From positions relative to the camera's `origin` to clip space, with depth 1 at the near plane.
   */
  drawShadowCasters(target: PassImage, toClip: ReadonlyNumberArray, rectangle: Rectangle): void;
  /** Draws the depth of the view's opaque meshes into a depth image, for shading that needs it beforehand. */
  drawDepth(target: PassImage): void;
  /** Draws the view without tone mapping, less blended meshes and those whose material has a feature of its own. */
  drawOpaque(target: PassImage): void;
  /** Whether the view sees such meshes. */
  hasBlended(meshes: BlendedMeshes): boolean;
  /**
   * In the phase `blended`: draws blended meshes as a pass says, any number of times. The view then leaves those out.
   * @param images Receives one for each output.
   */
  drawBlended(pass: BlendedPass, images: PassImage[], inputs?: readonly PassInput[]): void;
}

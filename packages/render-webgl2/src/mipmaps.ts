import type { Context } from './context.js';
import { assertDrawable, attach, detach } from './framebuffers.js';
import type { GlTexture } from './handles.js';
import { deleteProgram, startProgram } from './programs.js';

const VERTEX_SHADER = `#version 300 es
void main() {
  gl_Position = vec4(ivec2(gl_VertexID & 1, gl_VertexID >> 1) * 4 - 1, 0, 1);
}`;

// An exact box filter: along an odd side a texel covers parts of three, so that none is left out.
// The WebGPU device does the same sum, which is what makes the two agree.
const FRAGMENT_SHADER = `#version 300 es
precision highp float;
precision highp int;
uniform highp sampler2D source;
out vec4 color;
void main() {
  ivec2 size = textureSize(source, 0);
  ivec2 halved = max(size / 2, 1);
  ivec2 taps = min(size, 2 + size % 2);
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  color = vec4(0);
  for (int row = 0; row < taps.y; row++) {
    for (int column = 0; column < taps.x; column++) {
      ivec2 texel = pixel * 2 + ivec2(column, row);
      ivec2 overlap = min((pixel + 1) * size, (texel + 1) * halved) - max(pixel * size, texel * halved);
      vec2 weight = vec2(overlap) / vec2(size);
      color += texelFetch(source, texel, 0) * (weight.x * weight.y);
    }
  }
}`;

const BLANK_SHADER = `#version 300 es
out highp vec4 color;
void main() {
  color = vec4(0);
}`;

/**
 * Has the driver make the levels if both sides are powers of two, where every driver averages four texels. That needs
 * no shader. Not for bytes of data: drivers round ties their own way, and a normal map's scale would magnify that.
 * Returns whether it did.
 */
export function generateNativeMipmaps(context: Context, texture: GlTexture): boolean {
  const { gl } = context;
  const { width, height, format } = texture.descriptor;
  assertDrawable(context, texture);
  if (format.endsWith('8unorm') || (width & (width - 1)) | (height & (height - 1))) return false;
  context.editTexture(texture.native);
  gl.generateMipmap(gl.TEXTURE_2D);
  return true;
}

/** Draws each level from the one above, since GL's `generateMipmap` leaves the filter of odd sides to the driver. */
export class MipmapGenerator {
  readonly #context: Context;
  /** By their fragment shader. */
  readonly #programs = new Map<string, WebGLProgram>();
  readonly #framebuffer: WebGLFramebuffer;

  constructor(context: Context) {
    const { gl } = context;
    this.#context = context;
    this.#framebuffer = gl.createFramebuffer();
    context.own(this, () => {
      for (const program of this.#programs.values()) deleteProgram(context, program);
      gl.deleteFramebuffer(this.#framebuffer);
    });
  }

  /** Blending multiplies in place, and in linear light. */
  premultiply(texture: GlTexture): void {
    const context = this.#context;
    const { gl } = context;
    assertDrawable(context, texture);
    this.#begin(BLANK_SHADER);
    context.setBlend([gl.ZERO, gl.DST_ALPHA, gl.ZERO, gl.ONE, gl.FUNC_ADD, gl.FUNC_ADD]);
    attach(context, gl.DRAW_FRAMEBUFFER, texture, 0);
    context.setViewport(0, 0, texture.descriptor.width, texture.descriptor.height);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    detach(context, gl.DRAW_FRAMEBUFFER, gl.COLOR_ATTACHMENT0);
  }

  generate(texture: GlTexture): void {
    const context = this.#context;
    const { gl } = context;
    const { native } = texture;
    const { width, height, mipLevels } = texture.descriptor;
    this.#begin(FRAGMENT_SHADER);
    context.setBlend(null);
    context.bindTexture(0, native);
    context.bindSampler(0, null);
    context.editTexture(native);

    for (let level = 1; level < mipLevels; level++) {
      // With only the source level in sight of the shader, drawing into the next is no feedback loop.
      this.#exposeLevels(level - 1, level - 1);
      attach(context, gl.DRAW_FRAMEBUFFER, texture, level);
      context.setViewport(0, 0, width >> level || 1, height >> level || 1);
      gl.drawArrays(gl.TRIANGLES, 0, 3);
    }
    detach(context, gl.DRAW_FRAMEBUFFER, gl.COLOR_ATTACHMENT0);
    this.#exposeLevels(0, mipLevels - 1);
  }

  #begin(fragmentShader: string): void {
    const context = this.#context;
    const { gl } = context;
    const program = this.#programs.get(fragmentShader) ?? startProgram(gl, VERTEX_SHADER, fragmentShader);
    this.#programs.set(fragmentShader, program);
    context.bindFramebuffer(gl.DRAW_FRAMEBUFFER, this.#framebuffer);
    context.useProgram(program);
    context.bindVertexArray(null);
    context.setCullFace(0);
    context.setWriteMask(15);
  }

  #exposeLevels(first: number, last: number): void {
    const { gl } = this.#context;
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_BASE_LEVEL, first);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAX_LEVEL, last);
  }
}

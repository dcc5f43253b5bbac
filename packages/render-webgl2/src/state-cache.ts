import type { GlBlend, GlColorState, GlPipeline, GlStencil } from './handles.js';

const TEXTURE_2D = 0x0de1;

type Rectangle = [x: number, y: number, width: number, height: number];

/** Records a state's new value, and says whether it differs from the old. */
function change<Value>(states: Map<GLenum, Value>, name: GLenum, value: Value): boolean {
  if (states.get(name) === value) return false;
  states.set(name, value);
  return true;
}

function changeFour(state: Rectangle, first: number, second: number, third: number, fourth: number): boolean {
  if (state[0] === first && state[1] === second && state[2] === third && state[3] === fourth) return false;
  state[0] = first;
  state[1] = second;
  state[2] = third;
  state[3] = fourth;
  return true;
}

/** What is known of a GL context. Whatever is absent or -1 is unknown. */
class Knowledge {
  /** By the name that GL itself has for each state. */
  readonly states = new Map<GLenum, unknown>();
  readonly uniformBuffers: WebGLBuffer[] = [];
  readonly textures: (WebGLTexture | null)[] = [];
  readonly samplers: (WebGLSampler | null)[] = [];
  readonly blend: Rectangle = [-1, -1, -1, -1];
  readonly viewport: Rectangle = [-1, -1, -1, -1];
  readonly scissor: Rectangle = [-1, -1, -1, -1];
}

const knowledge = /* @__PURE__ */ new WeakMap<WebGL2RenderingContext, Knowledge>();

/**
 * Every change of GL state goes through here, and is dropped if it would change nothing. The devices of one GL context
 * share what they know of it. Each new one forgets all that, because the context may have been restored.
 */
export class StateCache {
  gl: WebGL2RenderingContext;

  #known: Knowledge;

  constructor(gl: WebGL2RenderingContext) {
    this.gl = gl;
    this.#known = Object.assign(knowledge.get(gl) ?? new Knowledge(), new Knowledge());
    knowledge.set(gl, this.#known);
  }

  /** From now on, calls tell the other devices nothing. */
  protected stopSharing(): void {
    this.#known = new Knowledge();
  }

  useProgram(program: WebGLProgram | null): void {
    if (change(this.#known.states, this.gl.CURRENT_PROGRAM, program)) this.gl.useProgram(program);
  }

  bindVertexArray(array: WebGLVertexArrayObject | null): void {
    if (change(this.#known.states, this.gl.VERTEX_ARRAY_BINDING, array)) this.gl.bindVertexArray(array);
  }

  /** Not for `ELEMENT_ARRAY_BUFFER`, which belongs to the vertex array. */
  bindBuffer(target: GLenum, buffer: WebGLBuffer | null): void {
    if (change(this.#known.states, target, buffer)) this.gl.bindBuffer(target, buffer);
  }

  /** Never skipped: Chromium can change these bindings behind the page's back when it presents the canvas. */
  bindFramebuffer(target: GLenum, framebuffer: WebGLFramebuffer | null): void {
    this.gl.bindFramebuffer(target, framebuffer);
  }

  bindUniformBuffer(slot: number, buffer: WebGLBuffer): void {
    if (this.#known.uniformBuffers[slot] === buffer) return;
    this.#known.uniformBuffers[slot] = buffer;
    this.gl.bindBufferBase(this.gl.UNIFORM_BUFFER, slot, buffer);
  }

  bindTexture(unit: number, texture: WebGLTexture | null, target: GLenum = TEXTURE_2D): void {
    if (this.#known.textures[unit] === texture) return;
    this.#known.textures[unit] = texture;
    this.#activateUnit(unit);
    this.gl.bindTexture(target, texture);
  }

  bindSampler(unit: number, sampler: WebGLSampler | null): void {
    if (this.#known.samplers[unit] === sampler) return;
    this.#known.samplers[unit] = sampler;
    this.gl.bindSampler(unit, sampler);
  }

  /** Makes `texture` the one that calls on `target` act on, at the unit that has it already if there is one. */
  editTexture(texture: WebGLTexture, target?: GLenum): void {
    const unit = Math.max(this.#known.textures.indexOf(texture), 0);
    this.bindTexture(unit, texture, target);
    this.#activateUnit(unit);
  }

  /** Takes a texture off every unit, before it is drawn into. */
  unbindTexture(texture: WebGLTexture, target: GLenum): void {
    for (let unit = 0; unit < this.#known.textures.length; unit++) {
      if (this.#known.textures[unit] === texture) this.bindTexture(unit, null, target);
    }
  }

  setViewport(x: number, y: number, width: number, height: number): void {
    if (changeFour(this.#known.viewport, x, y, width, height)) this.gl.viewport(x, y, width, height);
    this.setScissor(x, y, width, height);
  }

  setScissor(x: number, y: number, width: number, height: number): void {
    if (changeFour(this.#known.scissor, x, y, width, height)) this.gl.scissor(x, y, width, height);
  }

  /** @param face 0 for none. */
  setCullFace(face: GLenum): void {
    const { gl } = this;
    this.#setEnabled(gl.CULL_FACE, face !== 0);
    if (face && change(this.#known.states, gl.CULL_FACE_MODE, face)) gl.cullFace(face);
  }

  setFrontFace(winding: GLenum): void {
    if (change(this.#known.states, this.gl.FRONT_FACE, winding)) this.gl.frontFace(winding);
  }

  /** @param compare 0 for no test, and then nothing is written either. */
  setDepthCompare(compare: GLenum): void {
    const { gl } = this;
    this.#setEnabled(gl.DEPTH_TEST, compare !== 0);
    if (compare && change(this.#known.states, gl.DEPTH_FUNC, compare)) gl.depthFunc(compare);
  }

  setDepthWrite(write: boolean): void {
    if (change(this.#known.states, this.gl.DEPTH_WRITEMASK, write)) this.gl.depthMask(write);
  }

  setDepthBias(bias: GlPipeline['depthBias']): void {
    const { gl } = this;
    this.#setEnabled(gl.POLYGON_OFFSET_FILL, bias !== null);
    if (bias && change(this.#known.states, gl.POLYGON_OFFSET_FACTOR, bias)) gl.polygonOffset(bias.slope, bias.constant);
  }

  setStencil(stencil: GlStencil | null, reference: number): void {
    const { gl } = this;
    this.#setEnabled(gl.STENCIL_TEST, stencil !== null);
    if (stencil === null) return;
    gl.stencilMask(stencil.writeMask);
    for (let side = 0; side < 2; side++) {
      const face = stencil.faces[side];
      gl.stencilFuncSeparate(side ? gl.BACK : gl.FRONT, face[0], reference, stencil.readMask);
      gl.stencilOpSeparate(side ? gl.BACK : gl.FRONT, face[1], face[2], face[3]);
    }
  }

  /** For all colour targets. */
  setBlend(blend: GlBlend | null): void {
    const { gl } = this;
    this.#setEnabled(gl.BLEND, blend !== null);
    if (blend === null) return;
    if (changeFour(this.#known.blend, blend[0], blend[1], blend[2], blend[3]))
      gl.blendFuncSeparate(blend[0], blend[1], blend[2], blend[3]);
    if (change(this.#known.states, gl.BLEND_EQUATION, (blend[4] << 12) ^ blend[5]))
      gl.blendEquationSeparate(blend[4], blend[5]);
  }

  /** For all colour targets. It holds for clearing too. */
  setWriteMask(mask: number): void {
    const { gl } = this;
    if (change(this.#known.states, gl.COLOR_WRITEMASK, mask))
      gl.colorMask(!!(mask & 1), !!(mask & 2), !!(mask & 4), !!(mask & 8));
  }

  /** For each colour target by itself, which leaves the state for all of them unknown. */
  setColorStates(colors: readonly GlColorState[]): void {
    const { gl } = this;
    const indexed = gl.getExtension('OES_draw_buffers_indexed');
    for (let index = 0; indexed && index < colors.length; index++) {
      const { blend, writeMask: mask } = colors[index];
      indexed.colorMaskiOES(index, !!(mask & 1), !!(mask & 2), !!(mask & 4), !!(mask & 8));
      indexed[blend ? 'enableiOES' : 'disableiOES'](gl.BLEND, index);
      if (!blend) continue;
      indexed.blendFuncSeparateiOES(index, blend[0], blend[1], blend[2], blend[3]);
      indexed.blendEquationSeparateiOES(index, blend[4], blend[5]);
    }
    this.#known.states.set(gl.BLEND, null).set(gl.BLEND_EQUATION, null).set(gl.COLOR_WRITEMASK, null);
    this.#known.blend[0] = -1;
  }

  #setEnabled(capability: GLenum, enabled: boolean): void {
    if (!change(this.#known.states, capability, enabled)) return;
    if (enabled) this.gl.enable(capability);
    else this.gl.disable(capability);
  }

  #activateUnit(unit: number): void {
    if (change(this.#known.states, this.gl.ACTIVE_TEXTURE, unit)) this.gl.activeTexture(this.gl.TEXTURE0 + unit);
  }
}

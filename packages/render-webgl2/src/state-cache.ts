import type { BlendFactors } from './handles.js';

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

/**
 * Every change of GL state goes through here, and is dropped if it would change nothing.
 * Each state starts as unknown, because an earlier device may have used the context.
 */
export class StateCache {
  gl: WebGL2RenderingContext;

  /** By the name that GL itself has for each state. */
  readonly #states = new Map<GLenum, unknown>();
  readonly #uniformBuffers: WebGLBuffer[] = [];
  readonly #textures: (WebGLTexture | null)[] = [];
  readonly #samplers: (WebGLSampler | null)[] = [];
  readonly #blend: Rectangle = [-1, -1, -1, -1];
  readonly #viewport: Rectangle = [-1, -1, -1, -1];
  readonly #scissor: Rectangle = [-1, -1, -1, -1];

  constructor(gl: WebGL2RenderingContext) {
    this.gl = gl;
  }

  useProgram(program: WebGLProgram | null): void {
    if (change(this.#states, this.gl.CURRENT_PROGRAM, program)) this.gl.useProgram(program);
  }

  bindVertexArray(array: WebGLVertexArrayObject | null): void {
    if (change(this.#states, this.gl.VERTEX_ARRAY_BINDING, array)) this.gl.bindVertexArray(array);
  }

  /** Not for `ELEMENT_ARRAY_BUFFER`, which belongs to the vertex array. */
  bindBuffer(target: GLenum, buffer: WebGLBuffer | null): void {
    if (change(this.#states, target, buffer)) this.gl.bindBuffer(target, buffer);
  }

  /** @param target `READ_FRAMEBUFFER` or `DRAW_FRAMEBUFFER`. */
  /** Never skipped: Chromium can change these bindings behind the page's back when it presents the canvas. */
  bindFramebuffer(target: GLenum, framebuffer: WebGLFramebuffer | null): void {
    this.gl.bindFramebuffer(target, framebuffer);
  }

  bindUniformBuffer(slot: number, buffer: WebGLBuffer): void {
    if (this.#uniformBuffers[slot] === buffer) return;
    this.#uniformBuffers[slot] = buffer;
    this.gl.bindBufferBase(this.gl.UNIFORM_BUFFER, slot, buffer);
  }

  bindTexture(unit: number, texture: WebGLTexture | null): void {
    if (this.#textures[unit] === texture) return;
    this.#textures[unit] = texture;
    this.#activateUnit(unit);
    this.gl.bindTexture(this.gl.TEXTURE_2D, texture);
  }

  bindSampler(unit: number, sampler: WebGLSampler | null): void {
    if (this.#samplers[unit] === sampler) return;
    this.#samplers[unit] = sampler;
    this.gl.bindSampler(unit, sampler);
  }

  /** Makes `texture` the one that `TEXTURE_2D` calls act on, at the unit that has it already if there is one. */
  editTexture(texture: WebGLTexture): void {
    const unit = Math.max(this.#textures.indexOf(texture), 0);
    this.bindTexture(unit, texture);
    this.#activateUnit(unit);
  }

  /** Takes a texture off every unit, before it is drawn into. */
  unbindTexture(texture: WebGLTexture): void {
    for (let unit = 0; unit < this.#textures.length; unit++) {
      if (this.#textures[unit] === texture) this.bindTexture(unit, null);
    }
  }

  setViewport(x: number, y: number, width: number, height: number): void {
    if (changeFour(this.#viewport, x, y, width, height)) this.gl.viewport(x, y, width, height);
    this.setScissor(x, y, width, height);
  }

  setScissor(x: number, y: number, width: number, height: number): void {
    if (changeFour(this.#scissor, x, y, width, height)) this.gl.scissor(x, y, width, height);
  }

  /** @param face 0 for none. */
  setCullFace(face: GLenum): void {
    const { gl } = this;
    this.#setEnabled(gl.CULL_FACE, face !== 0);
    if (face && change(this.#states, gl.CULL_FACE_MODE, face)) gl.cullFace(face);
  }

  setFrontFace(winding: GLenum): void {
    if (change(this.#states, this.gl.FRONT_FACE, winding)) this.gl.frontFace(winding);
  }

  /** @param compare 0 for no test, and then nothing is written either. */
  setDepthCompare(compare: GLenum): void {
    const { gl } = this;
    this.#setEnabled(gl.DEPTH_TEST, compare !== 0);
    if (compare && change(this.#states, gl.DEPTH_FUNC, compare)) gl.depthFunc(compare);
  }

  setDepthWrite(write: boolean): void {
    if (change(this.#states, this.gl.DEPTH_WRITEMASK, write)) this.gl.depthMask(write);
  }

  setBlend(factors: BlendFactors | null): void {
    this.#setEnabled(this.gl.BLEND, factors !== null);
    if (factors && changeFour(this.#blend, factors[0], factors[1], factors[2], factors[3])) {
      this.gl.blendFuncSeparate(factors[0], factors[1], factors[2], factors[3]);
    }
  }

  #setEnabled(capability: GLenum, enabled: boolean): void {
    if (!change(this.#states, capability, enabled)) return;
    if (enabled) this.gl.enable(capability);
    else this.gl.disable(capability);
  }

  #activateUnit(unit: number): void {
    if (change(this.#states, this.gl.ACTIVE_TEXTURE, unit)) this.gl.activeTexture(this.gl.TEXTURE0 + unit);
  }
}

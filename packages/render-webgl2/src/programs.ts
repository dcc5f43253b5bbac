import { TickworkError } from '@tickwork/core';
import { joinChunks, type ShaderChunk } from '@tickwork/render/internal';
import type { Context } from './context.js';
import { CLIP_UNIFORM, translateToGlsl } from './glsl/index.js';
import type { BindingPoint, GlProgram } from './handles.js';

export interface SharedProgram extends GlProgram {
  readonly text: string;
  readonly blocks: readonly (BindingPoint & { readonly name: string })[];
  readonly units: readonly (GlProgram['units'][number] & { readonly name: string })[];
  users: number;
  linked: boolean;
}

/** The lowest groups change least, and so keep the same slots from one program to the next. */
function byBindingPoint(left: BindingPoint, right: BindingPoint): number {
  return left.group - right.group || left.binding - right.binding;
}

/** Starts compiling and linking without waiting for either. Deleting the program deletes its shaders. */
export function startProgram(gl: WebGL2RenderingContext, vertex: string, fragment: string): WebGLProgram {
  const program = gl.createProgram();
  for (const type of [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER]) {
    const shader = gl.createShader(type);
    if (!shader || !program) break;
    gl.shaderSource(shader, type === gl.VERTEX_SHADER ? vertex : fragment);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  if (program) gl.linkProgram(program);
  return program;
}

export function deleteProgram(context: Context, program: WebGLProgram): void {
  const { gl } = context;
  if (context.lost) return;
  // GL keeps a deleted program for as long as it is in use. It is asked, since a newer device may have the context.
  if (gl.getParameter(gl.CURRENT_PROGRAM) === program) context.useProgram(null);
  for (const shader of gl.getAttachedShaders(program) ?? []) gl.deleteShader(shader);
  gl.deleteProgram(program);
}

/** One program for each shader text, freed with its last user. */
export class ProgramCache {
  readonly #context: Context;
  readonly #parallelCompile: KHR_parallel_shader_compile | null;
  readonly #programs = new Map<string, SharedProgram>();

  constructor(context: Context) {
    this.#context = context;
    this.#parallelCompile = context.gl.getExtension('KHR_parallel_shader_compile');
  }

  /** The program may still be compiling: {@link finishLinking} makes it usable. */
  acquire(shader: readonly ShaderChunk[]): SharedProgram {
    const text = joinChunks(shader);
    const program = this.#programs.get(text) ?? this.#start(text, shader);
    program.users++;
    return program;
  }

  release(program: SharedProgram): void {
    if (--program.users > 0) return;
    this.#programs.delete(program.text);
    this.#context.release(program);
  }

  /** Resolves when {@link finishLinking} would not block, as far as the browser can tell. */
  async whenCompiled(program: SharedProgram): Promise<void> {
    if (program.linked) return;
    const context = this.#context;
    const parallel = this.#parallelCompile;
    context.gl.flush();
    await context.poll(
      () => !parallel || context.gl.getProgramParameter(program.native, parallel.COMPLETION_STATUS_KHR),
    );
  }

  /** Waits for the compiler, and gives each block and texture its slot. */
  finishLinking(program: SharedProgram, label: string): void {
    const context = this.#context;
    const { gl } = context;
    const { native } = program;
    if (program.linked || context.lost) return;
    if (!gl.getProgramParameter(native, gl.LINK_STATUS)) {
      if (context.lost) return;
      const shaderLogs = gl.getAttachedShaders(native)?.map((shader) => gl.getShaderInfoLog(shader));
      const reason = shaderLogs?.join('') || gl.getProgramInfoLog(native);
      throw new TickworkError('SHADER_INVALID', `"${label}" does not compile as GLSL: ${reason}`);
    }

    context.useProgram(native);
    program.blocks.forEach(({ name }, slot) => {
      const index = gl.getUniformBlockIndex(native, name);
      if (index !== gl.INVALID_INDEX) gl.uniformBlockBinding(native, index, slot);
    });
    program.units.forEach(({ name }, unit) => {
      gl.uniform1i(gl.getUniformLocation(native, name), unit);
    });
    program.clipLocation = gl.getUniformLocation(native, CLIP_UNIFORM);
    program.linked = true;
  }

  #start(text: string, shader: readonly ShaderChunk[]): SharedProgram {
    const context = this.#context;
    const { vertex, fragment, uniformBlocks, tables, textures } = translateToGlsl(shader);
    const native = startProgram(context.gl, vertex, fragment);
    const program: SharedProgram = {
      native,
      text,
      blocks: [...uniformBlocks].sort(byBindingPoint),
      units: [...tables.map((table) => ({ ...table, sampler: null })), ...textures].sort(byBindingPoint),
      clipLocation: null,
      clipOrigin: -1,
      users: 0,
      linked: false,
    };
    this.#programs.set(text, program);
    return context.own(program, () => deleteProgram(context, native));
  }
}

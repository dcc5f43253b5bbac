// Wraps a function of one element in the entry points of a compute pass, and of a fragment pass that does the same.
import { TickworkError } from '@tickwork/core';
import { checkShader, type ShaderChunk } from '@tickwork/render/internal';
import { Program } from './gpu/program.js';
import type { Queue } from './gpu/queue.js';
import type { Table } from './gpu/table.js';
import { declareStructs, type Layout } from './layout.js';
import type { Parameters } from './parameters.js';
import { capitalize } from './wgsl.js';

const WORKGROUP_SIZE = 64;
/** Every GPU takes 65,535 along an axis, so a longer dispatch goes on in further lines. */
const WORKGROUPS_IN_A_LINE = 32_768;

/** What a program needs to know of a buffer. */
export interface Operand {
  readonly layout: Layout;
  readonly count: number;
  /** Null without a renderer. */
  readonly table: Table | null;
}

export interface KernelPlan {
  readonly label: string;
  readonly source: ShaderChunk;
  /** `update` is given the element and its index, and `seed` only the index. */
  readonly entry: 'update' | 'seed';
  readonly output: Operand;
  readonly inputs: readonly (readonly [name: string, input: Operand])[];
  readonly parameters: Parameters;
}

export function canRunKernels(queue: Queue): boolean {
  return queue.supports('compute') || queue.supports('float32-targets');
}

/** Throws what can be told at once. That needs no GPU, so a server finds the same faults. */
export function checkKernel(call: string, plan: KernelPlan, queue: Queue | null): void {
  for (const { layout } of listOperands(plan)) {
    if (!layout.hasIntegers) continue;
    const message = `${call}: "${layout.struct}" has integers, and a kernel works in floats. Use f32, or a ComputeShader.`;
    throw new TickworkError('INVALID_ARGUMENT', message);
  }
  if (!new RegExp(`\\bfn\\s+${plan.entry}\\b`).test(plan.source.code)) {
    throw new TickworkError('SHADER_INVALID', `${call}: ${plan.source.name} must declare "${signatureOf(plan)}".`);
  }
  const shader = writeShader(call, plan, 1);
  // Where the device can compute, more would run than where it cannot, and the author should learn that here.
  if (__DEV__) checkShader(shader);
  if (queue !== null && !canRunKernels(queue)) {
    const message = `${call}: this GPU can neither compute nor draw 32-bit floats. Ask Kernel.isSupported(renderer) first.`;
    throw new TickworkError('GPU_UNSUPPORTED', message);
  }
}

export function createKernelProgram(call: string, plan: KernelPlan, queue: Queue): Program {
  return new Program(queue, {
    label: plan.label,
    outputs: [plan.output.table as Table],
    inputs: plan.inputs.map(([, { table }]) => table as Table),
    words: plan.parameters.words,
    entryPoint: 'tickworkMain',
    computeShader: writeShader(call, plan, null),
    fragmentShader: (tableWidth) => writeShader(call, plan, tableWidth),
  });
}

export function dispatchKernel(program: Program, { words }: Parameters, first: number, count: number): void {
  words[0] = first;
  words[1] = first + count;
  const groups = Math.ceil(count / WORKGROUP_SIZE);
  program.dispatch(Math.min(groups, WORKGROUPS_IN_A_LINE), Math.ceil(groups / WORKGROUPS_IN_A_LINE), 1);
}

function listOperands({ output, inputs }: KernelPlan): Operand[] {
  return [output, ...inputs.map(([, input]) => input)];
}

function signatureOf({ entry, output: { layout } }: KernelPlan): string {
  return `fn ${entry}(${entry === 'update' ? `element: ${layout.struct}, ` : ''}index: u32) -> ${layout.struct}`;
}

/** @param tableWidth The rows in a line of the output, for a fragment pass. Null for a compute pass. */
function writeShader(call: string, plan: KernelPlan, tableWidth: number | null): ShaderChunk[] {
  const { output, inputs, entry } = plan;
  const { layout } = output;
  const layouts = listOperands(plan).map((operand) => operand.layout);
  const declarations = [
    declareStructs(call, layouts, (each) => each.declare()),
    plan.parameters.wgsl,
    `const elementCount = ${output.count}u;`,
    `@group(0) @binding(1) var<storage, ${tableWidth ? 'read' : 'read_write'}> tickworkOutput: array<vec4f>;`,
    layout.declareReader('tickworkRead', 'tickworkOutput'),
    ...inputs.flatMap(([name, input], index) => [
      `const ${name}Count = ${input.count}u;`,
      `@group(0) @binding(${index + 2}) var<storage, read> tickworkInput${index}: array<vec4f>;`,
      // Past its end, each GPU would give something else.
      input.layout.declareReader(`read${capitalize(name)}`, `tickworkInput${index}`, `min(index, ${input.count - 1}u)`),
    ]),
  ];
  const run = `let tickworkValue: ${layout.struct} = ${entry}(${entry === 'update' ? 'tickworkRead(index), ' : ''}index);`;
  const rows = layout.packRows('tickworkValue');
  const main = tableWidth ? writeFragmentPass(run, rows, tableWidth) : writeComputePass(run, rows);
  // The user's code is last, so that a brace that it leaves open is reported in it.
  return [
    { name: `the buffers and parameters of ${plan.source.name}`, code: declarations.join('\n') },
    { name: `the call of "${signatureOf(plan)}" in ${plan.source.name}`, code: main },
    plan.source,
  ];
}

function writeComputePass(run: string, rows: string[]): string {
  return `@compute @workgroup_size(${WORKGROUP_SIZE})
fn tickworkMain(@builtin(global_invocation_id) id: vec3u) {
  let index = parameters.tickworkRange.x + id.x + id.y * ${WORKGROUPS_IN_A_LINE * WORKGROUP_SIZE}u;
  if (index >= parameters.tickworkRange.y) { return; }
  ${run}
  ${rows.map((row, at) => `tickworkOutput[index * ${rows.length}u + ${at}u] = ${row};`).join('\n')}
}`;
}

/** Each fragment is one row: it works out its whole element, and keeps its own part. */
function writeFragmentPass(run: string, rows: string[], tableWidth: number): string {
  const choices = rows.slice(1).map((row, at) => `if (row % ${rows.length}u == ${at + 1}u) { return ${row}; }`);
  return `@vertex
fn vertexMain(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
  return vec4f(f32(corner & 1u) * 4.0 - 1.0, f32(corner >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}
@fragment
fn fragmentMain(@builtin(position) place: vec4f) -> @location(0) vec4f {
  let row = u32(place.y) * ${tableWidth}u + u32(place.x);
  let index = row / ${rows.length}u;
  if (index < parameters.tickworkRange.x || index >= parameters.tickworkRange.y) { return tickworkOutput[row]; }
  ${run}
  ${choices.join('\n')}
  return ${rows[0]};
}`;
}

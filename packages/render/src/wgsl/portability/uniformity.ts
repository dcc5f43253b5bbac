// WGSL's uniformity analysis: a derivative may be taken only where all neighbouring fragments are sure to arrive.
// WebGL2 has no such rule. As in the specification, each function becomes a graph of what depends on what.
import { TAKES_DERIVATIVES } from '../check/expressions.js';
import { fail } from '../fault.js';
import type { Block, Expression, Loop, ShaderFunction, Statement, Variable } from '../program.js';

/** A value, or the fact of reaching some point, as the list of what it depends on. */
interface Node extends Array<Node> {}

/** The state at one point of a function. */
interface Path {
  /** Whether a fragment gets here. */
  readonly flow: Node;
  readonly values: Map<Variable, Node>;
}

/** What a call needs to know, in terms of inputs: 0 is anything that varies, 1 the caller's flow, then the arguments. */
interface Summary {
  /** The inputs that must be uniform, each with a derivative that needs it to be. */
  readonly required: Map<number, Expression>;
  /** The inputs that the result depends on, and then those of each parameter's final value. */
  readonly outputs: number[][];
}

/** The paths that have left the current statement early. */
interface Jumps {
  readonly break: Path[];
  readonly continue: Path[];
  readonly return: Path[];
}

const VARIES = 0;
const CALLER_FLOW = 1;
const FIRST_ARGUMENT = 2;

export function checkUniformity(fragment: ShaderFunction): void {
  for (const [input, call] of new FlowGraph(fragment, new Map()).summarize().required) {
    if (input === CALLER_FLOW) continue;
    fail(
      call,
      `'${call.name}' must not depend on a condition that differs between fragments: call it before the branch, ` +
        "use an explicit level, or start the shader with 'diagnostic(off, derivative_uniformity);'",
    );
  }
}

class FlowGraph {
  readonly #function: ShaderFunction;
  readonly #summaries: Map<ShaderFunction, Summary>;
  readonly #inputs: Node[];
  readonly #result: Node = [];
  readonly #requirements: [node: Node, derivative: Expression][] = [];
  /** Values that never change stay out of the paths, which are copied at each branch. */
  readonly #lets = new Map<Variable, Node>();

  constructor(shaderFunction: ShaderFunction, summaries: Map<ShaderFunction, Summary>) {
    this.#function = shaderFunction;
    this.#summaries = summaries;
    this.#inputs = Array.from({ length: FIRST_ARGUMENT + shaderFunction.parameters.length }, () => []);
  }

  summarize(): Summary {
    const { parameters, body } = this.#function;
    const values = new Map(parameters.map((parameter, index) => [parameter, this.#inputs[FIRST_ARGUMENT + index]]));
    const jumps: Jumps = { break: [], continue: [], return: [] };
    const end = this.#walk(body, { flow: this.#inputs[CALLER_FLOW], values }, jumps);
    const exit = merge([end, ...jumps.return]);

    const required = new Map<number, Expression>();
    const seen = new Set<Node>();
    for (const [node, derivative] of this.#requirements) {
      for (const input of this.#inputsBehind(node, seen)) required.set(input, derivative);
    }
    const pointees = parameters.map((each) => (each.type.kind === 'pointer' && exit?.values.get(each)) || []);
    return { required, outputs: [this.#result, ...pointees].map((node) => this.#inputsBehind(node, new Set())) };
  }

  /** The inputs that `start` depends on, leaving out what is in `seen` already. */
  #inputsBehind(start: Node, seen: Set<Node>): number[] {
    const found: number[] = [];
    const pending = [start];
    for (let node = pending.pop(); node; node = pending.pop()) {
      if (seen.has(node)) continue;
      seen.add(node);
      if (this.#inputs.includes(node)) found.push(this.#inputs.indexOf(node));
      for (const dependency of node) pending.push(dependency);
    }
    return found;
  }

  /** Returns the path at the block's end, if there is one. Changes the values of `start`. */
  #walk(block: Block, start: Path | undefined, jumps: Jumps): Path | undefined {
    let path = start;
    for (const statement of block) path &&= this.#step(statement, path, jumps);
    return path;
  }

  #step(statement: Statement, path: Path, jumps: Jumps): Path | undefined {
    switch (statement.kind) {
      case 'declare': {
        const values = statement.variable.space === 'function' ? path.values : this.#lets;
        values.set(statement.variable, this.#evaluate(statement.value, path));
        return path;
      }
      case 'assign':
      case 'update':
        this.#store(statement.target, this.#evaluate(statement.value, path), path);
        return path;
      case 'evaluate':
        this.#evaluate(statement.value, path);
        return path;
      case 'discard':
        return path;
      case 'if':
        return this.#branch(statement.condition, [statement.body, statement.otherwise], path, jumps, []);
      case 'switch': {
        const bodies = statement.cases.map(({ body }) => body);
        const breaks: Path[] = [];
        return this.#branch(statement.selector, bodies, path, { ...jumps, break: breaks }, breaks);
      }
      case 'loop':
        return this.#loop(statement, path, jumps);
      default:
        if (statement.value) this.#result.push(this.#evaluate(statement.value, path));
        jumps[statement.kind].push(path);
        return undefined;
    }
  }

  /** @param rejoining The jumps that end up just after the statement. */
  #branch(selector: Expression, bodies: Block[], path: Path, jumps: Jumps, rejoining: Path[]): Path | undefined {
    const countEscapes = (): number =>
      Object.values(jumps).reduce((sum, { length }) => sum + length, -rejoining.length);
    const escapesBefore = countEscapes();
    const flow = this.#evaluate(selector, path);
    const ends = bodies.map((body) => this.#walk(body, fork(path, flow), jumps));
    const after = merge([...ends, ...rejoining]);
    // Fragments meet again unless some of them left.
    return after && countEscapes() === escapesBefore ? { ...after, flow: path.flow } : after;
  }

  #loop(loop: Loop, entry: Path, outerJumps: Jumps): Path | undefined {
    const jumps: Jumps = { break: [], continue: [], return: outerJumps.return };
    const returnsBefore = jumps.return.length;
    const breakOn = (condition: Expression | undefined, path: Path | undefined): Path | undefined => {
      if (!condition || !path) return path;
      const flow = this.#evaluate(condition, path);
      jumps.break.push(fork(path, flow));
      return { ...path, flow };
    };
    // Each node at the top of the loop also comes to depend on its counterpart at the bottom.
    const top: Path = { flow: [entry.flow], values: new Map([...entry.values].map(([key, node]) => [key, [node]])) };
    const bodyEnd = this.#walk(loop.body, breakOn(loop.condition, fork(top, top.flow)), jumps);
    const tail = [...loop.step, ...loop.continuing];
    const bottom = breakOn(loop.breakIf, this.#walk(tail, merge([bodyEnd, ...jumps.continue]), jumps));
    if (bottom) {
      top.flow.push(bottom.flow);
      for (const [variable, node] of top.values) node.push(bottom.values.get(variable) ?? []);
    }
    const after = merge(jumps.break);
    return after && jumps.return.length === returnsBefore ? { ...after, flow: entry.flow } : after;
  }

  #store(target: Expression, value: Node, path: Path): void {
    // Writing a part keeps the rest, and depends on the indices.
    const kept = target.kind === 'variable' ? [] : this.#evaluate(target, path);
    if (target.root) path.values.set(target.root, [value, kept]);
  }

  #evaluate(expression: Expression, path: Path): Node {
    const { name, args } = expression;
    if (expression.kind === 'variable') {
      const { root } = expression;
      const isPrivate = root.isGlobal && root.space === 'private';
      return [path.flow, isPrivate ? this.#inputs[VARIES] : (path.values.get(root) ?? this.#lets.get(root) ?? [])];
    }
    if (name === '&&' || name === '||') {
      return this.#evaluate(args[1], { ...path, flow: this.#evaluate(args[0], path) });
    }
    const operands = args.map((argument) => this.#evaluate(argument, path));
    if (expression.kind === 'call') return this.#call(expression.callee, args, operands, path);
    if ((expression.kind === 'builtin' || expression.kind === 'texture') && TAKES_DERIVATIVES.test(name)) {
      if (!this.#function.ignoresUniformity) this.#requirements.push([path.flow, expression]);
      return this.#inputs[VARIES];
    }
    return [path.flow, operands];
  }

  #call(callee: ShaderFunction, args: readonly Expression[], operands: Node[], path: Path): Node {
    const summary = this.#summaries.get(callee) ?? new FlowGraph(callee, this.#summaries).summarize();
    this.#summaries.set(callee, summary);
    const inputs = [this.#inputs[VARIES], path.flow, ...operands];
    for (const [input, derivative] of summary.required) this.#requirements.push([inputs[input], derivative]);
    const [result, ...pointees] = summary.outputs.map((used) => [path.flow, ...used.map((input) => inputs[input])]);
    args.forEach((argument, index) => {
      if (argument.type.kind === 'pointer') this.#store(argument, pointees[index], path);
    });
    return result;
  }
}

function fork(path: Path, flow: Node): Path {
  return { flow, values: new Map(path.values) };
}

function merge(candidates: readonly (Path | undefined)[]): Path | undefined {
  const paths = candidates.filter((path) => path !== undefined);
  if (paths.length === 0) return undefined;
  const values = new Map<Variable, Node>();
  for (const path of paths) {
    for (const [variable, node] of path.values) {
      const earlier = values.get(variable);
      values.set(variable, earlier && earlier !== node ? [earlier, node] : node);
    }
  }
  return { flow: paths.map((path) => path.flow), values };
}

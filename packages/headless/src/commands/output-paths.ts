import { existsSync, statSync } from 'node:fs';
import { extname, join, parse, resolve } from 'node:path';
import { UsageError } from './command.js';

const NAME = '{name}';

/** A path or URL's file name, less its extension. */
function nameOf(input: string): string {
  const path = /^(https?|file):\/\//i.test(input) ? input.replace(/[?#].*/, '') : input;
  const { name } = parse(path);
  return /^\.*$/.test(name) ? 'model' : name;
}

function toPattern(output: string, inputCount: number): string {
  const isFolder = /[\\/]$/.test(output) || (existsSync(output) && statSync(output).isDirectory());
  const extension = output.includes(NAME) ? extname(output.replaceAll(NAME, 'name')) : extname(output);
  if (isFolder || (extension === '' && !output.includes(NAME))) return join(output, `${NAME}.png`);
  if (extension.toLowerCase() !== '.png') {
    throw new UsageError(`--output is "${output}". End it with .png, or with / for a folder.`);
  }
  if (output.includes(NAME) || inputCount === 1) return output;
  return `${output.slice(0, -extension.length)}-${NAME}${extension}`;
}

/** Whether `output` is the very file to write, rather than a folder or a pattern. */
export function namesOneFile(output: string, inputCount: number): boolean {
  return !toPattern(output, inputCount).includes(NAME);
}

/** Some file systems ignore case and Unicode composition. */
function identify(path: string): string {
  return resolve(path).normalize().toLowerCase();
}

/** A path for each input's picture, all different: of inputs with one name, later ones get `-2`, `-3` and so on. */
export function planOutputPaths(inputs: readonly string[], output: string): string[] {
  const pattern = toPattern(output, inputs.length);
  const pathFor = (name: string): string => pattern.split(NAME).join(name);
  const names = inputs.map(nameOf);
  // A number must not take the name that a later input has by right.
  const reserved = new Set(names.map((name) => identify(pathFor(name))));
  if (pattern.includes(NAME) && identify(pathFor('one')) === identify(pathFor('other'))) {
    throw new UsageError(`--output is "${output}", which is the same file whatever ${NAME} is.`);
  }
  // By the path that was wanted. Counting on from there keeps thousands of scene.gltf from taking quadratic time.
  const lastNumbers = new Map<string, number>();
  return names.map((name) => {
    let path = pathFor(name);
    const wanted = identify(path);
    let number = lastNumbers.get(wanted);
    if (number !== undefined) {
      while (reserved.has(identify(path))) path = pathFor(`${name}-${++number}`);
    }
    lastNumbers.set(wanted, number ?? 1);
    reserved.add(identify(path));
    return path;
  });
}

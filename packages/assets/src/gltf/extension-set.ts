import { describeProblem, quote } from '../asset-error.js';
import type { JsonValue } from '../files/json-value.js';
import type { Services } from '../loading/services.js';
import type { GltfExtension } from './extension.js';
import { BUILT_IN_EXTENSIONS } from './extensions/built-in.js';

type Hook<Result> = (extension: GltfExtension, data: JsonValue) => Result | undefined;

/** These only refine how a surface shines, so a model that says it requires them still makes sense without. */
const DISPENSABLE = /^(KHR_materials_(dispersion|diffuse_roughness|diffuse_transmission)|EXT_materials_bump)$/;

/** The names in one of the file's lists of extensions. */
export function listExtensions(json: JsonValue, list: 'extensionsUsed' | 'extensionsRequired'): JsonValue[] {
  return json.lenient
    .get(list)
    .items()
    .filter((item) => item.string(''));
}

/** The extensions that apply to one file. */
export class ExtensionSet {
  /** The names that the file lists, known or not. */
  readonly names: readonly string[];
  /** The known extensions that the file lists, or was found to use. */
  readonly listed: readonly GltfExtension[];

  readonly #active: readonly GltfExtension[];

  /** Refuses a file that requires an unknown extension. */
  constructor(services: Services, json: JsonValue, onDemand: readonly GltfExtension[]) {
    const known = new Map<string, GltfExtension>();
    for (const extension of [...services.extensions, ...BUILT_IN_EXTENSIONS, ...onDemand]) {
      if (!known.has(extension.name)) known.set(extension.name, extension);
    }
    const required = listExtensions(json, 'extensionsRequired');
    const missing = required.filter((item) => !known.has(item.string()) && !DISPENSABLE.test(item.string()));
    if (missing.length > 0) {
      const names = missing.slice(0, 8).map((item) => quote(item.value));
      missing[0].fail(
        `the model requires ${names.join(' and ')}, which this reader lacks. Export the model without it, or give the AssetManager the extension.`,
        'UNSUPPORTED_MODEL',
      );
    }
    const used = [...listExtensions(json, 'extensionsUsed'), ...required];
    for (const item of used.filter((each) => !known.has(each.string())).slice(0, 32)) {
      const problem = `the extension ${quote(item.value)} is not known, so the model is shown without it.`;
      services.warnOnce(item.string(), describeProblem(json.url, item.pointer, problem));
    }
    this.names = [...new Set(used.map((item) => item.string()))];
    this.listed = [...known.values()].filter((each) => this.names.includes(each.name) || onDemand.includes(each));
    // Exporters forget to list what they use, which is harmless unless the extension had to prepare.
    this.#active = [...known.values()].filter((extension) => !extension.prepare || this.listed.includes(extension));
  }

  /** Calls `hook` for each extension on `object`, and returns the answers. */
  all<Result>(object: JsonValue, hook: Hook<Result>, most = Infinity): Result[] {
    const present = object.get('extensions').lenient;
    const answers: Result[] = [];
    for (const extension of present.exists ? this.#active : []) {
      const data = present.get(extension.name).strict;
      const answer = data.exists && answers.length < most ? data.attempt(() => hook(extension, data)) : undefined;
      if (answer !== undefined) answers.push(answer);
    }
    return answers;
  }

  /** Like {@link all}, until one answers. */
  first<Result>(object: JsonValue, hook: Hook<Result>): Result | undefined {
    return this.all(object, hook, 1)[0];
  }
}

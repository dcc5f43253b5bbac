import type { LocalFile } from '@tickwork/assets';

export const pathOf = (file: LocalFile): string =>
  file instanceof File ? file.webkitRelativePath || file.name : file[0];
export const contentOf = (file: LocalFile): Blob => (file instanceof File ? file : file[1]);

/** A model among the user's files. */
export interface LocalModel {
  readonly path: string;
  readonly files: readonly LocalFile[];
  /** The paths of the images that it has loaded. */
  readonly images?: readonly string[];
}

/** A path's names, with dots resolved. */
function stepsOf(path: string): string[] {
  const steps: string[] = [];
  for (const step of path.normalize().split(/[\\/]/)) {
    if (step === '..') steps.pop();
    else if (step !== '' && step !== '.') steps.push(step);
  }
  return steps;
}

/** The files whose paths end in the most steps of `path`, as the loader looks for them. */
function findNamesakes(files: readonly LocalFile[], path: string): LocalFile[] {
  const backwards = (text: string): string[] => stepsOf(text.toLowerCase()).reverse();
  const wanted = backwards(path);
  const scores = files.map((file) => {
    const own = backwards(pathOf(file));
    const firstDifference = wanted.findIndex((step, at) => step !== own[at]);
    return firstDifference < 0 ? wanted.length : firstDifference;
  });
  const best = scores.reduce((most, score) => Math.max(most, score), 1);
  return files.filter((_, index) => scores[index] === best);
}

function decode(uri: string): string {
  try {
    return decodeURIComponent(uri);
  } catch {
    // Exporters write a name such as "100%.png" as it is.
    return uri;
  }
}

/** The paths of the buffers and images that a .gltf or .glb names. */
async function listReferences(path: string, content: Blob): Promise<string[]> {
  try {
    const isBinary = (await content.slice(0, 4).text()) === 'glTF';
    const header = new DataView(await content.slice(0, 20).arrayBuffer());
    const json = isBinary ? content.slice(20, 20 + header.getUint32(12, true)) : content;
    const { buffers = [], images = [] } = JSON.parse((await json.text()).replaceAll('\0', ''));
    return [...buffers, ...images]
      .filter(({ uri }) => typeof uri === 'string' && !uri.startsWith('data:'))
      .map(({ uri }) => stepsOf(`${path}/../${decode(uri)}`).join('/'));
  } catch {
    // The loader has said what is wrong with it.
    return [];
  }
}

function isSameFile(one: LocalFile, other: LocalFile): boolean {
  const [first, second] = [one, other].map(contentOf) as File[];
  return first.size === second.size && first.lastModified === second.lastModified;
}

/** The model's files and those of `offered` that it lacks, each where it looks for them. Null if it needs none of them. */
export async function supplyFiles(model: LocalModel, offered: readonly LocalFile[]): Promise<LocalFile[] | null> {
  const { path, files, images = [] } = model;
  const added: LocalFile[] = [];
  for (const wanted of await listReferences(path, contentOf(findNamesakes(files, path)[0]))) {
    const [offer] = findNamesakes(offered, wanted);
    const present = findNamesakes(files, wanted);
    const isServed = (file: LocalFile): boolean => images.includes(pathOf(file).normalize()) || isSameFile(file, offer);
    if (offer && !(present.length === 1 && isServed(present[0]))) added.push([wanted, contentOf(offer)]);
  }
  if (added.length === 0) return null;
  const replaced = new Set(added.map(pathOf));
  return [...files.filter((file) => !replaced.has(pathOf(file))), ...added];
}

import type { AssetManager } from '@tickwork/assets';
import { setLogSink } from '@tickwork/core';
import { type PixelData, parseColor } from '@tickwork/scene';
import { type NodeGpu, requestGpu } from '../gpu/request-gpu.js';
import { decodeImage } from '../images/decode-image.js';
import { encodePng } from '../images/png.js';
import { importSharp } from '../native-modules.js';
import {
  DEFAULT_AZIMUTH_DEGREES,
  DEFAULT_BACKGROUND,
  DEFAULT_ELEVATION_DEGREES,
  DEFAULT_SIZE,
  RADIANS_PER_DEGREE,
  type ThumbnailOptions,
} from '../thumbnails/settings.js';
import { ThumbnailRenderer } from '../thumbnails/thumbnail-renderer.js';
import { type Arguments, type Command, EXIT_FAILURE, EXIT_SUCCESS, formatColumns, UsageError } from './command.js';
import { createAssetManager, describeFailure, ROOT_OPTION, requireModelFiles } from './model-files.js';
import { ModelSources } from './model-sources.js';
import { namesOneFile, planOutputPaths } from './output-paths.js';
import { writePicture } from './picture-files.js';
import type { Terminal } from './terminal.js';

/** What every WebGPU device can draw. */
const LARGEST_SIZE = 8192;

/** What all the files of one run share. */
interface Batch {
  assets: AssetManager;
  thumbnails: ThumbnailRenderer;
  options: ThumbnailOptions;
  sources: ModelSources;
  /** Whether --output is the very file to write. */
  isOutputNamed: boolean;
}

function readSize(text = `${DEFAULT_SIZE}`): { width: number; height: number } {
  const [, width, height = width] = /^(\d+)(?:x(\d+))?$/i.exec(text) ?? [];
  if (![width, height].map(Number).every((side) => side >= 1 && side <= LARGEST_SIZE)) {
    throw new UsageError(`--size is "${text}". Give pixels from 1 to ${LARGEST_SIZE}, such as 512 or 1200x630.`);
  }
  return { width: Number(width), height: Number(height) };
}

function readAngle(name: string, text: string | undefined, limit: number): number | undefined {
  if (text === undefined) return undefined;
  if (text.trim() !== '' && Math.abs(Number(text)) <= limit) return Number(text) * RADIANS_PER_DEGREE;
  throw new UsageError(`--${name} is "${text}". Give degrees from -${limit} to ${limit}.`);
}

function readBackground(text = DEFAULT_BACKGROUND): ThumbnailOptions['background'] {
  try {
    // An unquoted # starts a comment in a shell, so it may be left out.
    return parseColor(/^[\da-f]+$/i.test(text) ? `#${text}` : text);
  } catch {
    throw new UsageError(`--background is "${text}". Give a colour such as white, "#203040" or transparent.`);
  }
}

function readOptions({ values }: Arguments): ThumbnailOptions {
  return {
    ...readSize(values.size),
    azimuth: readAngle('azimuth', values.azimuth, 360),
    elevation: readAngle('elevation', values.elevation, 90),
    background: readBackground(values.background),
  };
}

function describeBackend({ adapterInfo, swiftShader }: NodeGpu, imageLibrary: string): string[] {
  const { vendor, architecture, device, description, isFallbackAdapter } = adapterInfo;
  const rows: [string, string][] = [
    ['Backend', `WebGPU through Dawn, Node ${process.versions.node} on ${process.platform}-${process.arch}`],
    ['Adapter', `${[vendor, architecture, device].join(' / ')} (${isFallbackAdapter ? 'software' : 'hardware'})`],
    ['Driver', swiftShader ? `${description}, from ${swiftShader}` : description],
    ['Images', imageLibrary],
  ];
  return formatColumns(rows, '');
}

/** The renderer logs what it had to leave out of a picture. Here that fails the file. */
async function failOnLoggedError(work: () => Promise<PixelData>): Promise<PixelData> {
  const errors: string[] = [];
  const sink = setLogSink((level, message) => (level === 'error' ? errors.push(message) : sink(level, message)));
  const result = await work().finally(() => setLogSink(sink));
  if (errors.length > 0) throw new Error(errors[0]);
  return result;
}

async function renderFile(input: string, output: string, batch: Batch): Promise<void> {
  // A picture without its textures would pass for a good one.
  const model = await batch.assets.fetchModel(input, { textures: true });
  try {
    await batch.sources.add(input, model);
    const png = await encodePng(await failOnLoggedError(() => batch.thumbnails.render(model, batch.options)));
    await writePicture(png, {
      path: output,
      isNamed: batch.isOutputNamed,
      isSource: (path) => batch.sources.has(path),
    });
  } finally {
    model.dispose();
  }
}

async function run(given: Arguments, terminal: Terminal): Promise<number> {
  const inputs = requireModelFiles(given);
  const options = readOptions(given);
  const { output = '.' } = given.values;
  const outputs = planOutputPaths(inputs, output);
  const assets = createAssetManager(given, decodeImage);
  // What would fail every file is reported once.
  const gpu = await requestGpu();
  const { versions } = await importSharp();
  if (given.switches.has('verbose')) terminal.note(describeBackend(gpu, `sharp ${versions.sharp}`));

  const batch: Batch = {
    assets,
    options,
    thumbnails: new ThumbnailRenderer(),
    sources: new ModelSources(inputs, createAssetManager(given, null)),
    isOutputNamed: namesOneFile(output, inputs.length),
  };
  const isQuiet = given.switches.has('quiet');
  let failures = 0;
  for (const [index, input] of inputs.entries()) {
    const progress = inputs.length > 1 ? `[${index + 1}/${inputs.length}] ` : '';
    const start = performance.now();
    try {
      await renderFile(input, outputs[index], batch);
      const seconds = ((performance.now() - start) / 1000).toFixed(2);
      if (!isQuiet) terminal.print(`${progress}${input} -> ${outputs[index]} (${seconds} s)`);
    } catch (error) {
      failures++;
      terminal.note(`${progress}${input} failed: ${describeFailure(error)}`);
    }
  }
  batch.thumbnails.dispose();
  const summary = `Rendered ${inputs.length - failures} of ${inputs.length} models`;
  if (inputs.length > 1 && failures > 0) terminal.note(`${summary}; ${failures} failed.`);
  else if (inputs.length > 1 && !isQuiet) terminal.print(`${summary}.`);
  return failures > 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}

export const renderCommand: Command = {
  usage: '<model>... [options]',
  summary: 'Frame, light and render glTF models to PNG thumbnails',
  options: {
    output: { short: 'o', value: '<path>', help: 'A .png file, a folder, or a pattern with {name} (default: .)' },
    size: { short: 's', value: '<pixels>', help: `One number, or width x height (default: ${DEFAULT_SIZE})` },
    azimuth: {
      value: '<degrees>',
      help: `The camera's angle around the model, 0 in front (default: ${DEFAULT_AZIMUTH_DEGREES})`,
    },
    elevation: {
      value: '<degrees>',
      help: `The camera's angle above the horizon (default: ${DEFAULT_ELEVATION_DEGREES})`,
    },
    background: { short: 'b', value: '<colour>', help: `A colour, or transparent (default: ${DEFAULT_BACKGROUND})` },
    root: ROOT_OPTION,
    quiet: { short: 'q', help: 'Print only warnings and failures' },
    verbose: { help: 'Also print the backend, adapter and driver' },
  },
  examples: [
    'knight.glb -o knight.png',
    'knight.glb -o back.png --size 1200x630 --azimuth 180',
    'models/*.glb -o thumbnails/ --background transparent',
    'models/*.glb -o "icons/{name}-64.png" --size 64',
  ],
  run,
};

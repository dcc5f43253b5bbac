import type { AssetManager } from '@tickwork/assets';
import { flushPendingDisposals } from '@tickwork/lifetime';
import { inspectModel, type ModelReport } from '../inspect-model.js';
import { type Arguments, type Command, EXIT_FAILURE, EXIT_SUCCESS, formatColumns } from './command.js';
import { createAssetManager, describeFailure, ROOT_OPTION, requireModelFiles } from './model-files.js';
import type { Terminal } from './terminal.js';

/** Deeper nodes state their depth, so that a long chain does not print in quadratic space. */
const DEEPEST_INDENT = 24;

function formatCount(count: number, noun = ''): string {
  const digits = count.toLocaleString('en-US');
  return noun ? `${digits} ${noun}${count === 1 ? '' : 's'}` : digits;
}

function formatBytes(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 1024 ** 2 ? `${(bytes / 1024).toFixed(1)} KiB` : `${(bytes / 1024 ** 2).toFixed(1)} MiB`;
}

function formatBounds(bounds: ModelReport['bounds']): string {
  if (bounds === null) return 'none';
  // Rounding errors far below the model's own size show as 0.
  const noise = Math.max(...bounds.size) * 1e-6;
  const round = (vector: number[]): number[] =>
    vector.map((value) => (Math.abs(value) < noise ? 0 : Number(value.toPrecision(4))));
  const { min, max, size } = bounds;
  return `${round(size).join(' x ')}, from (${round(min).join(', ')}) to (${round(max).join(', ')})`;
}

function formatTree({ hierarchy }: ModelReport): string[] {
  return hierarchy.map(({ name, depth, triangles }) => {
    const indent = '  '.repeat(Math.min(depth, DEEPEST_INDENT)) + (depth > DEEPEST_INDENT ? `(${depth}) ` : '');
    return `    ${indent}${name || '(unnamed)'}${triangles > 0 ? `  (${formatCount(triangles, 'triangle')})` : ''}`;
  });
}

function formatReport(file: string, report: ModelReport, showsTree: boolean): string[] {
  const { memory, images, clips } = report;
  const row = (label: string, value: string): string[] => (value ? [`  ${label.padEnd(12)}${value}`] : []);
  const list = (rows: [string, string][]): string[] =>
    formatColumns(
      rows.map(([name, value]) => [name || '(unnamed)', value]),
      '    ',
    );
  return [
    file,
    ...row('Generator', report.generator),
    ...row('Copyright', report.copyright),
    ...row('Extensions', report.extensions.join(', ')),
    ...row('Scenes', report.scenes > 1 ? `${report.scenes} (the default one follows)` : ''),
    ...row('Nodes', formatCount(report.nodes)),
    ...(showsTree ? formatTree(report) : []),
    ...row('Meshes', formatCount(report.meshes)),
    ...row('Triangles', formatCount(report.triangles)),
    ...row('Vertices', formatCount(report.vertices)),
    ...row('Materials', formatCount(report.materials)),
    ...row('Bounds', formatBounds(report.bounds)),
    ...row(
      'Memory',
      `${formatBytes(memory.total)} (geometry ${formatBytes(memory.geometry)}, textures ${formatBytes(memory.textures)})`,
    ),
    ...row('Images', formatCount(images.length)),
    ...list(images.map(({ name, width, height, bytes }) => [name, `${width} x ${height}, ${formatBytes(bytes)}`])),
    ...row('Clips', formatCount(clips.length)),
    ...list(clips.map(({ name, duration }) => [name, `${duration.toFixed(2)} s`])),
  ];
}

async function inspectFile(assets: AssetManager, file: string): Promise<ModelReport> {
  const model = await assets.fetchModel(file, { textures: 'optional' });
  try {
    return inspectModel(model);
  } finally {
    model.dispose();
    flushPendingDisposals();
  }
}

async function run(given: Arguments, terminal: Terminal): Promise<number> {
  const files = requireModelFiles(given);
  const assets = createAssetManager(given, null);
  const isJson = given.switches.has('json');
  const entries: object[] = [];
  let exitCode = EXIT_SUCCESS;
  for (const [index, file] of files.entries()) {
    try {
      const report = await inspectFile(assets, file);
      if (isJson) entries.push({ file, ...report });
      else terminal.print([...(index > 0 ? [''] : []), ...formatReport(file, report, given.switches.has('tree'))]);
    } catch (error) {
      const message = describeFailure(error);
      terminal.note(`${file} failed: ${message}`);
      entries.push({ file, error: { code: (error as { code?: string }).code, message } });
      exitCode = EXIT_FAILURE;
    }
  }
  if (isJson) terminal.print(JSON.stringify(files.length > 1 ? entries : entries[0], null, 2).split('\n'));
  return exitCode;
}

export const inspectCommand: Command = {
  usage: '<model>... [options]',
  summary: "Print a glTF model's nodes, triangles, bounds, clips and memory, with no GPU",
  options: {
    json: { help: 'Print JSON: an object, or an array for several models' },
    tree: { help: 'List the nodes too' },
    root: ROOT_OPTION,
  },
  examples: ['knight.glb --tree', 'models/*.glb --json'],
  run,
};

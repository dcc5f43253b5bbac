import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { ENGINES, type Engine, isNamed } from '../engines/catalog.js';
import { ROWS } from '../rows/index.js';
import type { AnyRow } from '../rows/row.js';

export const USAGE = `Usage: npm run bench -- [options]

  --rows a,b      Rows to run. Default: the headline rows, marked *
  --engines a,b   Engines by id, or by part of one: tickwork,three or webgpu
  --all           Every row, and every engine on both backends
  --quick         Few frames: checks that a row works, and gives rough figures
  --count N       N nodes in place of each row's own number
  --size WxH      The canvas. Default: 1280x720, and 1920x1080 with --node
  --node          The WebGPU engines in Node on Dawn: unclamped, with GPU time
  --pack FILE     Write the --node benchmark as one .mjs file, for another machine of this system and architecture
  --sources       Bundle the packages' sources, not their builds
  --profile       Show which functions Tickwork's frames spend time and allocate in
  --markdown FILE Also write the report there
  --json FILE     Write every sample there
  --pictures DIR  Write the pixel check's pictures there

Rows: ${ROWS.map(({ id, isHeadline }) => (isHeadline ? `${id}*` : id)).join(', ')}
Engines: ${ENGINES.map(({ id }) => id).join(', ')}`;

/** A mistake on the command line, which is shown without a stack. */
export class UsageError extends Error {}

export interface Options {
  rows: AnyRow[];
  engines: Engine[];
  count?: number;
  width: number;
  height: number;
  help: boolean;
  quick: boolean;
  node: boolean;
  sources: boolean;
  profile: boolean;
  pack?: string;
  markdown?: string;
  json?: string;
  pictures?: string;
}

const TEXT = { type: 'string' } as const;
const SWITCH = { type: 'boolean', default: false } as const;
const FLAGS = {
  rows: TEXT,
  engines: TEXT,
  count: TEXT,
  size: TEXT,
  pack: TEXT,
  markdown: TEXT,
  json: TEXT,
  pictures: TEXT,
  all: SWITCH,
  quick: SWITCH,
  node: SWITCH,
  sources: SWITCH,
  profile: SWITCH,
  help: SWITCH,
};

function readFlags(args: string[]): ReturnType<typeof parseArgs<{ options: typeof FLAGS }>>['values'] {
  try {
    return parseArgs({ args, options: FLAGS }).values;
  } catch (error) {
    throw new UsageError((error as Error).message);
  }
}

function choose<Item>(
  flag: string,
  list: string,
  items: readonly Item[],
  matches: (item: Item, name: string) => boolean,
): Item[] {
  const names = list.split(',');
  const unknown = names.find((name) => !items.some((item) => matches(item, name)));
  if (unknown !== undefined) throw new UsageError(`${flag}: "${unknown}" is not among those that can run here.`);
  return items.filter((item) => names.some((name) => matches(item, name)));
}

/** The engines of a run that take part in one of its rows. */
export function enginesOf(row: AnyRow, engines: readonly Engine[]): Engine[] {
  return engines.filter(
    (engine) => engine.subject === row.subject && row.engines.some((name) => isNamed(engine, name)),
  );
}

export function parseOptions(args: string[]): Options {
  const flags = readFlags(args);
  const node = flags.node || flags.pack !== undefined;
  const all = flags.all || flags.pack !== undefined;

  const available = ENGINES.filter(({ api, subject }) => !node || (api === 'webgpu' && !subject));
  const engines =
    flags.engines === undefined
      ? available.filter(({ isExtra }) => all || node || !isExtra)
      : choose('--engines', flags.engines, available, isNamed);
  const chosenRows =
    flags.rows === undefined
      ? ROWS.filter(({ isHeadline, needsRealGpu }) => (needsRealGpu ? node : all || isHeadline))
      : choose('--rows', flags.rows, ROWS, ({ id }, name) => id === name);
  const rows = chosenRows.filter((row) => enginesOf(row, engines).length > 0);
  if (rows.length === 0) throw new UsageError('None of these engines takes part in these rows.');

  // Any smaller, and 100,000 meshes are under a pixel each, so that rasterising upside down or not fails the pixel check.
  const size = flags.size ?? (node ? '1920x1080' : '1280x720');
  if (!/^[1-9]\d*x[1-9]\d*$/.test(size)) throw new UsageError(`--size: "${size}" is not like 640x360.`);
  const [width, height] = size.split('x').map(Number);
  const count = flags.count === undefined ? undefined : Number(flags.count);
  if (count !== undefined && !(Number.isInteger(count) && count > 0))
    throw new UsageError(`--count: "${flags.count}" is not a whole number above 0.`);

  // Package managers run scripts in the package's folder, and say here where they were called from.
  const base = process.env.INIT_CWD ?? '';
  const [pack, markdown, json, pictures] = [flags.pack, flags.markdown, flags.json, flags.pictures].map(
    (path) => path && resolve(base, path),
  );
  return {
    ...flags,
    rows,
    engines: engines.filter((engine) => rows.some((row) => enginesOf(row, [engine]).length > 0)),
    node,
    count,
    width,
    height,
    pack,
    markdown,
    json,
    pictures,
  };
}

/** Runs a command, and shows help or a mistake in its options without a stack. */
export async function withOptions(args: string[], command: (options: Options) => Promise<void>): Promise<void> {
  try {
    const options = parseOptions(args);
    if (options.help) console.log(USAGE);
    else await command(options);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    console.error(`${error.message}\n\n${USAGE}`);
    process.exitCode = 2;
  }
}

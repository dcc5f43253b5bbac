import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { dirname, join } from 'node:path';
import { PNG } from 'pngjs';
import { createMeasurements, type Outcome, type Plan } from '../measure/plan.js';
import { checkBodies } from '../report/body-check.js';
import { formatReport, formatRow, formatSummary } from '../report/markdown.js';
import { checkPictures } from '../report/pixel-check.js';
import type { EntryReport, Report } from '../report/report.js';
import { traceToSources } from '../report/source-places.js';
import type { AnyRow } from '../rows/row.js';
import { enginesOf, type Options } from './options.js';

/** Measures a plan in a new page or process, with the bundles in `folder`. */
export type Launch = (folder: string, plan: Plan, progress: (message: string) => void) => Promise<Outcome>;

/** What a build folder says about itself, in build.json. */
export interface BuildNotes {
  versions: Record<string, string>;
  conditions: string[];
}

const FULL = { warmUpFrames: 150, timedFrames: 60 };
const QUICK = { warmUpFrames: 15, timedFrames: 10 };

function write(path: string, contents: string | Uint8Array): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, contents);
}

function planRow(row: AnyRow, options: Options): Plan {
  const counts = options.count === undefined ? row.counts : [options.count];
  return {
    rowId: row.id,
    entries: counts.flatMap((count) => enginesOf(row, options.engines).map((engine) => ({ engine, count }))),
    width: options.width,
    height: options.height,
    ...(row.starts ? { warmUpFrames: 0, timedFrames: 0 } : options.quick ? QUICK : (row.frames ?? FULL)),
    kind: options.node ? 'gpu' : 'cpu',
    profile: options.profile,
  };
}

function savePictures({ entries }: Outcome, { rowId, width, height }: Plan, folder: string): void {
  for (const { measurements, pictures } of entries) {
    for (const [index, picture] of pictures.entries()) {
      const image = Object.assign(new PNG({ width, height }), { data: Buffer.from(picture) });
      write(
        join(folder, `${rowId}-${measurements.count}-${measurements.engine.id}-${index + 1}.png`),
        PNG.sync.write(image),
      );
    }
  }
}

function checkOutcome({ entries }: Outcome, { awakeShare }: AnyRow): EntryReport[] {
  const reports = entries.map(({ measurements }): EntryReport => ({ ...measurements, agreement: null, verdicts: [] }));
  for (const count of new Set(reports.map((report) => report.count))) {
    const drawn = [...reports.keys()].filter(
      (index) => reports[index].count === count && reports[index].problems.length === 0,
    );
    const checks =
      awakeShare === undefined
        ? checkPictures(drawn.map((index) => entries[index].pictures))
        : checkBodies(
            drawn.map((index) => entries[index].bodies),
            count,
            awakeShare,
          );
    for (const [place, index] of drawn.entries()) Object.assign(reports[index], checks[place]);
  }
  return reports;
}

/** Measures a row. Each of several starts has another engine go first, and adds one time to first frame. */
async function measure(
  row: AnyRow,
  options: Options,
  launch: (plan: Plan) => Promise<Outcome>,
): Promise<EntryReport[]> {
  const plan = planRow(row, options);
  const merged: EntryReport[] = [];
  for (let start = 0; start < (options.quick ? 1 : (row.starts ?? 1)); start++) {
    const order = plan.entries.map((_, place) => (place + start) % plan.entries.length);
    const outcome = await launch({ ...plan, entries: order.map((index) => plan.entries[index]) }).catch(
      (error): Outcome => ({
        platform: '',
        entries: order.map((index) => ({
          measurements: { ...createMeasurements(plan.entries[index]), problems: [String(error)] },
          pictures: [new Uint8Array(), new Uint8Array()],
        })),
      }),
    );
    if (options.pictures && outcome.platform && row.awakeShare === undefined)
      savePictures(outcome, plan, options.pictures);
    for (const [place, entry] of checkOutcome(outcome, row).entries()) {
      const earlier = merged[order[place]];
      earlier?.firstFrame.push(...entry.firstFrame);
      if (earlier?.problems.length === 0) earlier.problems = entry.problems;
      merged[order[place]] ??= entry;
    }
  }
  return merged;
}

function describeConditions({ width, height, node, quick, count }: Options): string[] {
  const conditions = [`${width} x ${height}, draws ${node ? 'not clamped' : 'clamped after the pixel check'}.`];
  if (quick) conditions.push('A quick run: too few frames for figures that can be quoted.');
  if (count !== undefined)
    conditions.push("The number of nodes is not the rows' own, which their targets are meant for.");
  return conditions;
}

/** Runs the chosen rows, and prints and saves each as it ends. A failed entry fails the command; a missed target does not. */
export async function runRows(folder: string, options: Options, launch: Launch, command: string): Promise<void> {
  const { versions, conditions }: BuildNotes = JSON.parse(readFileSync(join(folder, 'build.json'), 'utf8'));
  const report: Report = {
    command,
    date: new Date().toISOString().slice(0, 10),
    processor: `${cpus()[0]?.model}, ${availableParallelism()} cores`,
    platform: '',
    versions,
    conditions: [...describeConditions(options), ...conditions],
    rows: [],
  };
  for (const row of options.rows) {
    const progress = (message: string): void =>
      console.error(`[${Math.round(process.uptime())} s] ${row.id}: ${message}`);
    const skipped =
      row.sample && !existsSync(join(folder, 'samples', row.sample))
        ? `it needs ${row.sample}. Set TICKWORK_SAMPLES to a folder that has it.`
        : undefined;
    const entries = skipped
      ? []
      : await measure(row, options, async (plan) => {
          const outcome = await launch(folder, plan, progress);
          report.platform = outcome.platform;
          return outcome;
        });
    for (const entry of entries) {
      if (entry.problems.length > 0) process.exitCode = 1;
      if (entry.engine.role === 'ours') entry.verdicts = row.targets.flatMap((target) => target(entry, entries) ?? []);
      entry.profile &&= {
        time: traceToSources(entry.profile.time, folder),
        garbage: traceToSources(entry.profile.garbage, folder),
      };
    }
    const rowReport = { id: row.id, title: row.title, entries, skipped };
    report.rows.push(rowReport);
    console.log(`\n${formatRow(rowReport)}\n`);
    if (options.markdown) write(options.markdown, formatReport(report));
    if (options.json) write(options.json, `${JSON.stringify(report)}\n`);
  }
  console.log(formatSummary(report));
}

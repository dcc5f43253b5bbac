import type { Hotspot } from '../measure/plan.js';
import { formatBytes, formatMilliseconds, formatNumber, METRICS, type Metric, samplesOf } from './metrics.js';
import type { EntryReport, Report, RowReport } from './report.js';
import { summarize } from './statistics.js';

const HOTSPOTS_SHOWN = 15;
const NOTHING = '-';

/** Padded, so that it reads in a terminal too. Columns with nothing in them are left out. */
function table(heading: string[], rows: string[][]): string {
  const columns = [...heading.keys()].filter((column) => rows.some((row) => row[column] !== NOTHING));
  const widths = heading.map((title, column) => Math.max(title.length, ...rows.map((row) => row[column].length)));
  const line = (cells: string[]): string =>
    `| ${columns.map((column) => cells[column].padEnd(widths[column])).join(' | ')} |`;
  return rows.length === 0 ? '' : [heading, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('\n');
}

function formatMetric(entry: EntryReport, metric: Metric): string {
  const samples = samplesOf(entry, metric);
  const { median, low, high } = summarize(samples);
  if (entry.problems.length > 0 || Number.isNaN(median)) return NOTHING;
  const spread = samples.length > 1 ? ` (${formatNumber(low)} to ${formatNumber(high)})` : '';
  return METRICS[metric].format(median) + spread;
}

function formatPixels({ problems, agreement, hasSameBodies }: EntryReport): string {
  if (problems.length > 0) return '**failed**';
  if (hasSameBodies) return 'exactly';
  return agreement ? `${(Math.floor(agreement.coverage * 1000) / 10).toFixed(1)}%` : 'not compared';
}

function formatFrames({ warmUpFrames, mainThread }: EntryReport): string {
  return mainThread.length > 0 ? `${warmUpFrames} + ${mainThread.filter(Number.isFinite).length}` : NOTHING;
}

function formatHotspots(title: string, hotspots: Hotspot[], format: (value: number) => string): string {
  const total = hotspots.reduce((sum, { perFrame }) => sum + perFrame, 0);
  return table(
    [title, 'Where', 'Per frame', 'Share'],
    hotspots
      .slice(0, HOTSPOTS_SHOWN)
      .map(({ name, url, line, perFrame }) => [
        name || '(anonymous)',
        url ? `${url}:${line + 1}` : 'native',
        format(perFrame),
        `${Math.round((100 * perFrame) / total)}%`,
      ]),
  );
}

export function formatRow({ id, title, entries, skipped }: RowReport): string {
  if (skipped) return `### \`${id}\`\n\nSkipped: ${skipped}`;
  const checked = entries.some(({ engine }) => engine.api) ? 'Pixels agree' : 'Poses agree';
  const counts = [...new Set(entries.map(({ count }) => count))];
  const nameOf = ({ engine, count }: EntryReport): string =>
    counts.length > 1 ? `${engine.label}, ${formatNumber(count)}` : engine.label;
  const metrics = Object.keys(METRICS) as Metric[];
  const blocks = [
    `### ${counts.map(formatNumber).join(' / ')} ${title} (\`${id}\`)`,
    table(
      ['Engine', ...metrics.map((metric) => METRICS[metric].name), checked, 'Frames'],
      entries.map((entry) => [
        nameOf(entry),
        ...metrics.map((metric) => formatMetric(entry, metric)),
        formatPixels(entry),
        formatFrames(entry),
      ]),
    ),
    table(
      ['Engine', 'Target', 'Measured', 'Result'],
      entries.flatMap((entry) =>
        entry.verdicts.map(({ target, measured, status }) => [
          nameOf(entry),
          target,
          measured,
          status === 'missed' ? '**missed**' : status,
        ]),
      ),
    ),
  ];
  for (const entry of entries) {
    if (entry.problems.length > 0)
      blocks.push(`**${nameOf(entry)} failed.**\n\n\`\`\`\n${entry.problems.join('\n')}\n\`\`\``);
    if (!entry.profile) continue;
    blocks.push(
      `#### Profile of ${nameOf(entry)}`,
      formatHotspots('Self time', entry.profile.time, formatMilliseconds),
      formatHotspots('Garbage', entry.profile.garbage, formatBytes),
    );
  }
  return blocks.filter(Boolean).join('\n\n');
}

/** How and where the run was made, and how its targets came out. */
export function formatSummary({ command, date, processor, platform, versions, conditions, rows }: Report): string {
  const entries = rows.flatMap((row) => row.entries);
  const tally = (wanted: string): string =>
    `${entries.flatMap(({ verdicts }) => verdicts).filter(({ status }) => status === wanted).length} ${wanted}`;
  const failures = entries.filter(({ problems }) => problems.length > 0).length;
  return [
    `\`${command}\`, ${date}`,
    `${processor}; ${platform}`,
    Object.entries(versions)
      .map((pair) => pair.join(' '))
      .join(', '),
    ...conditions,
    'Times are medians, with the middle half of the samples in brackets. Frames are warm-up + timed.',
    `Targets: ${['met', 'missed', 'not judged'].map(tally).join(', ')}. Failed entries: ${failures}.`,
  ]
    .map((line) => `- ${line}`)
    .join('\n');
}

export function formatReport(report: Report): string {
  return `${[formatSummary(report), ...report.rows.map(formatRow)].join('\n\n')}\n`;
}

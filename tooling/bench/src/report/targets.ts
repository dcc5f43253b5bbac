import { isNamed } from '../engines/catalog.js';
import type { Measurements } from '../measure/plan.js';
import { formatNumber, METRICS, type Metric, samplesOf, type TimeMetric } from './metrics.js';
import { median, type Summary, summarizeRatios } from './statistics.js';

export interface Verdict {
  target: string;
  status: 'met' | 'missed' | 'not judged';
  /** In words, with what it was compared to. */
  measured: string;
  value: number;
  limit: number;
}

/** Judges one of Tickwork's entries among all of its row's. Null if the target does not apply to it. */
export type Target = (ours: Measurements, all: readonly Measurements[]) => Verdict | null;

const PEER_GROUPS = {
  ordinary: 'the best ordinary peer',
  'hand-tuned': 'hand-tuned three.js',
  three: "three.js's ordinary meshes",
  'any-three': 'three.js at its best',
  rapier: 'bare Rapier',
};
type PeerGroup = keyof typeof PEER_GROUPS;

function isInGroup({ engine }: Measurements, group: PeerGroup): boolean {
  return group === 'any-three' ? engine.packageName === 'three' : engine.role === group || isNamed(engine, group);
}

/** With an entry that failed among those involved there is no verdict: it may have been the one to beat. */
function judge(
  target: string,
  involved: readonly Measurements[],
  limit: number,
  value: number,
  measured: string,
): Verdict {
  const failed = involved.find(({ problems }) => problems.length > 0);
  if (!failed && !Number.isNaN(value))
    return { target, status: value <= limit ? 'met' : 'missed', measured, value, limit };
  const reason = failed ? `${failed.engine.label} failed` : 'not measured';
  return { target, status: 'not judged', measured: reason, value: Number.NaN, limit };
}

function formatRatio({ median, low, high }: Summary): string {
  const format = (ratio: number): string => (ratio < 0.5 ? `1/${formatNumber(1 / ratio)}` : formatNumber(ratio));
  return `${format(median)} (${format(low)} to ${format(high)})`;
}

/** A time of at most `numerator / denominator` of the fastest in a group of peers, on whichever backend that is. */
export function shareOf(metric: TimeMetric, group: PeerGroup, numerator: number, denominator: number): Target {
  return (ours, all) => {
    const share = denominator === 1 ? `${numerator} x` : `${numerator}/${denominator} of`;
    const target = `${METRICS[metric].name} at most ${share} ${PEER_GROUPS[group]}`;
    const limit = numerator / denominator;
    const peers = all.filter((peer) => peer.count === ours.count && isInGroup(peer, group));
    const [hardest] = peers
      .map((peer) => ({ peer, ratio: summarizeRatios(ours[metric], peer[metric]) }))
      .filter(({ ratio }) => !Number.isNaN(ratio.median))
      .sort((first, second) => second.ratio.median - first.ratio.median);
    if (!hardest) return judge(target, [ours, ...peers], limit, Number.NaN, '');
    return judge(
      target,
      [ours, ...peers],
      limit,
      hardest.ratio.median,
      `${formatRatio(hardest.ratio)} of ${hardest.peer.engine.label}`,
    );
  };
}

/** The same target among only the entries that use Tickwork's graphics API. */
export function onSameBackend(target: Target): Target {
  return (ours, all) => {
    const verdict = target(
      ours,
      all.filter(({ engine }) => engine.api === ours.engine.api),
    );
    return verdict && { ...verdict, target: `${verdict.target}, on the same backend` };
  };
}

/** A figure of Tickwork's own, whose limit may depend on the number of nodes. */
export function atMost(metric: Metric, limitFor: number | ((count: number) => number)): Target {
  return (ours) => {
    const { name, format } = METRICS[metric];
    const limit = typeof limitFor === 'number' ? limitFor : limitFor(ours.count);
    const value = median(samplesOf(ours, metric));
    return judge(`${name} at most ${format(limit)}`, [ours], limit, value, format(value));
  };
}

/** A time of at most so many of Tickwork's own steps. Bare Rapier's, in its own steps, is shown beside it. */
export function inSteps(metric: TimeMetric, limit: number): Target {
  return (ours, all) => {
    const ratioOf = (entry: Measurements): Summary => summarizeRatios(entry[metric], entry.step);
    const { median, low, high } = ratioOf(ours);
    const bare = findRapier(ours, all);
    const beside = bare ? `; bare Rapier ${formatNumber(ratioOf(bare).median)}` : '';
    const target = `${METRICS[metric].name} at most ${limit} ${limit === 1 ? 'step' : 'steps'}`;
    const measured = `${formatNumber(median)} (${formatNumber(low)} to ${formatNumber(high)})${beside}`;
    return judge(target, [ours], limit, median, measured);
  };
}

/** The heap profiler does not see the contents of typed arrays, so all that a frame's snapshots hold is added. */
export function garbageOfSnapshots(limit: number): Target {
  return (ours, all) => {
    const bare = findRapier(ours, all);
    const ratio = (ours.garbageBytes + ours.snapshotBytes) / (bare?.snapshotBytes ?? Number.NaN);
    const target = `Garbage and snapshots at most ${limit} x bare Rapier's snapshots`;
    return judge(target, bare ? [ours, bare] : [ours], limit, ratio, formatNumber(ratio));
  };
}

function findRapier(ours: Measurements, all: readonly Measurements[]): Measurements | undefined {
  return all.find((peer) => peer.count === ours.count && isInGroup(peer, 'rapier'));
}

export const STEADY_GARBAGE: Target = atMost('garbageBytes', 2000);

/** For large scenes, where an engine's fixed memory, such as compiled code, no longer shows. */
export const HEAP_PER_NODE: Target = atMost('heapBytesPerNode', 500);

/** Applies only where draws are not clamped. */
export const GPU_TIME: Target = (ours, all) =>
  ours.gpu.length > 0 ? shareOf('gpu', 'any-three', 1.1, 1)(ours, all) : null;

/** A node costs no more time than it does in the same engine's smallest scene. */
export const LINEAR_GROWTH: Target = (ours, all) => {
  const [smallest] = all
    .filter(({ engine }) => engine.id === ours.engine.id)
    .sort((first, second) => first.count - second.count);
  if (smallest.count === ours.count) return null;
  const perNode = ({ mainThread, count }: Measurements): number[] => mainThread.map((time) => time / count);
  const ratio = summarizeRatios(perNode(ours), perNode(smallest));
  const target = `Main thread per node at most 1 x that of ${formatNumber(smallest.count)} nodes`;
  return judge(target, [ours, smallest], 1, ratio.median, formatRatio(ratio));
};

import { formatBytes, formatCount, kindOf } from '../format.js';
import type { LeakReport, LiveObject } from './leak-report.js';

/** Roots of one class that were made at one place and are alive for one reason. */
export interface RootGroup {
  /** Such as `3 × Mesh`, or the label of a single one. */
  readonly title: string;
  readonly reason: string;
  readonly byteLength: number;
  readonly roots: readonly LiveObject[];
}

const MOST_GROUPS = 20;
const MOST_FRAMES = 6;
const MOST_NAMES = 4;

/** The bytes of a root and all that it keeps alive. */
export function totalBytesOf({ byteLength, keepsAlive }: LiveObject): number {
  return keepsAlive.reduce((sum, kept) => sum + kept.byteLength, byteLength);
}

export function countObjects(count: number): string {
  return `${formatCount(count)} object${count === 1 ? '' : 's'}`;
}

/** Such as `2 × Mesh, Texture`. */
function tally(names: readonly string[]): string {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  const parts = [...counts].map(([name, count]) => (count > 1 ? `${formatCount(count)} × ${name}` : name));
  return parts.slice(0, MOST_NAMES).join(', ') + (parts.length > MOST_NAMES ? ', …' : '');
}

/** Largest first. */
export function groupRoots({ roots, cycles }: LeakReport): RootGroup[] {
  const cycleOf = new Map(cycles.flatMap((cycle) => cycle.map((member) => [member, cycle])));
  const groups = new Map<string, { reason: string; roots: LiveObject[] }>();
  for (const root of roots) {
    const cycle = cycleOf.get(root);
    const reason = cycle
      ? `in a cycle of ${tally(cycle.map(({ label }) => label))}`
      : root.holders.length > 0
        ? `held by ${tally(root.holders.map(({ label }) => label))}`
        : 'never held, so only dispose() frees it';
    const key = `${kindOf(root.object)} ${reason} ${root.madeAt}`;
    if (!groups.get(key)?.roots.push(root)) groups.set(key, { reason, roots: [root] });
  }
  return [...groups.values()]
    .map(({ reason, roots: members }) => ({
      title: members.length > 1 ? tally(members.map(({ object }) => kindOf(object))) : members[0].label,
      reason,
      byteLength: members.reduce((sum, root) => sum + totalBytesOf(root), 0),
      roots: members,
    }))
    .sort((one, other) => other.byteLength - one.byteLength);
}

function describeStack(heading: string, stack: string): string[] {
  const frames = stack.split('\n').slice(0, MOST_FRAMES);
  return [`  ${heading}`, ...frames.map((frame) => `    at ${frame}`)];
}

function describeGroup({ title, reason, byteLength, roots }: RootGroup): string {
  const kept = roots.flatMap(({ keepsAlive }) => keepsAlive.map(({ object }) => kindOf(object)));
  const heldAt = new Set(roots[0].holders.flatMap((holder) => holder.heldAt));
  return [
    `${title}, ${formatBytes(byteLength)}: ${reason}`,
    ...(kept.length > 0 ? [`  keeps alive ${tally(kept)}`] : []),
    ...describeStack('made', roots[0].madeAt),
    ...[...heldAt].slice(-MOST_NAMES).flatMap((stack) => describeStack('counted', stack)),
  ].join('\n');
}

export function describeReport(report: LeakReport): string {
  if (report.alive.length === 0) return 'Nothing is alive since the mark.';
  const groups = groupRoots(report);
  return [
    `Alive since the mark: ${countObjects(report.alive.length)}, ${formatBytes(report.byteLength)}.`,
    ...groups.slice(0, MOST_GROUPS).map(describeGroup),
    ...(groups.length > MOST_GROUPS ? [`And ${groups.length - MOST_GROUPS} smaller groups: see report.roots.`] : []),
  ].join('\n\n');
}

// Measurements that disturb timing, and so get frames of their own after it.
import type { HeapProfiler, Profiler, Runtime } from 'node:inspector';
import { installGpuProbe } from '@tickwork/testing/gpu-probe';
import type { Stage } from '../engines/stage.js';
import { type Host, inAnimationFrame } from './host.js';
import type { Hotspot } from './plan.js';

const PROFILED_FRAMES = 100;
const PROFILE_INTERVAL_MICROSECONDS = 100;
const COARSE_SAMPLE_BYTES = 4096;
const FINEST_SAMPLE_BYTES = 16;
/** Puts the sampling error near 2%. */
const WANTED_SAMPLES = 2500;

/** Only what happens beneath this function is counted, which leaves out the harness and its waiting. */
function observedFrame(stage: Stage): void {
  stage.frame();
}

async function observeFrames(stage: Stage, frames: number): Promise<void> {
  for (let frame = 0; frame < frames; frame++) {
    await inAnimationFrame(() => {
      // Through a proxy, so that it is never inlined out of the sampled stacks.
      new Proxy(observedFrame, {})(stage);
      return stage.finish();
    });
  }
}

interface CallTree {
  callFrame: Runtime.CallFrame;
  selfSize: number;
  children: CallTree[];
}

/** Sums each function's own cost beneath {@link observedFrame}, largest first. */
function findHotspots(root: CallTree, frames: number): Hotspot[] {
  const hotspots = new Map<string, Hotspot>();
  function visit({ callFrame, selfSize, children }: CallTree, isInside: boolean): void {
    const { functionName: name, url, lineNumber: line, columnNumber: column } = callFrame;
    if (isInside && selfSize > 0) {
      const key = [name, url, line, column].join();
      hotspots.set(key, { name, url, line, column, perFrame: (hotspots.get(key)?.perFrame ?? 0) + selfSize / frames });
    }
    for (const child of children) visit(child, isInside || name === observedFrame.name);
  }
  visit(root, false);
  return [...hotspots.values()].sort((first, second) => second.perFrame - first.perFrame);
}

export function sumHotspots(hotspots: readonly Hotspot[]): number {
  return hotspots.reduce((sum, { perFrame }) => sum + perFrame, 0);
}

async function sampleAllocations(
  stage: Stage,
  host: Host,
  frames: number,
  samplingInterval: number,
): Promise<Hotspot[]> {
  await host.inspect('HeapProfiler.startSampling', {
    samplingInterval,
    includeObjectsCollectedByMajorGC: true,
    includeObjectsCollectedByMinorGC: true,
  });
  await observeFrames(stage, frames);
  const { profile } = (await host.inspect('HeapProfiler.stopSampling')) as HeapProfiler.StopSamplingReturnType;
  return findHotspots(profile.head, frames);
}

/** The bytes that a frame allocates, by function. Unlike a difference of heap sizes, it survives a collection. */
export async function measureGarbage(stage: Stage, host: Host, frames: number): Promise<Hotspot[]> {
  const estimate = sumHotspots(await sampleAllocations(stage, host, 1, COARSE_SAMPLE_BYTES));
  const interval = Math.max(FINEST_SAMPLE_BYTES, Math.round((estimate * frames) / WANTED_SAMPLES));
  return sampleAllocations(stage, host, frames, interval);
}

/** The milliseconds that a frame takes, by function. */
export async function profileFrames(stage: Stage, host: Host): Promise<Hotspot[]> {
  await host.inspect('Profiler.enable');
  await host.inspect('Profiler.setSamplingInterval', { interval: PROFILE_INTERVAL_MICROSECONDS });
  await host.inspect('Profiler.start');
  await observeFrames(stage, PROFILED_FRAMES);
  const { profile } = (await host.inspect('Profiler.stop')) as Profiler.StopReturnType;
  await host.inspect('Profiler.disable');

  const sampleMilliseconds = (profile.endTime - profile.startTime) / 1000 / (profile.samples?.length ?? 1);
  const nodes = new Map(profile.nodes.map((node) => [node.id, node]));
  const toTree = ({ callFrame, hitCount = 0, children = [] }: Profiler.ProfileNode): CallTree => ({
    callFrame,
    selfSize: hitCount * sampleMilliseconds,
    children: children.flatMap((id) => nodes.get(id) ?? []).map(toTree),
  });
  return findHotspots(toTree(profile.nodes[0]), PROFILED_FRAMES);
}

/** What one frame asks of the GPU, counted at the graphics API and not taken from the engine. */
export async function countGpuCalls(stage: Stage): Promise<{ drawCalls: number; uploadedBytes: number }> {
  const probe = installGpuProbe();
  try {
    await observeFrames(stage, 1);
    return { drawCalls: probe.drawCalls(), uploadedBytes: probe.uploadedBytes() };
  } finally {
    probe.uninstall();
  }
}

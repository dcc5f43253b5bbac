import { median } from '../report/statistics.js';
import { clampDraws } from './clamp.js';
import { Contender, settledHeapBytes } from './contender.js';
import { wakeGpu } from './gpu-watch.js';
import type { Host } from './host.js';
import { countGpuCalls, measureGarbage, profileFrames, sumHotspots } from './observe.js';
import type { Outcome, Plan } from './plan.js';
import { timeFrames, timeGpuFrames, warmUp } from './timing.js';

const GARBAGE_FRAMES = 10;
/** Sampling slows a frame several times over, so frames longer than this are sampled only twice. */
const LONG_FRAME_MILLISECONDS = 200;
const LONG_GARBAGE_FRAMES = 2;

async function observe(contenders: readonly Contender[], plan: Plan, host: Host): Promise<void> {
  for (const contender of contenders) {
    const { measurements } = contender;
    const isLong = median(measurements.mainThread) > LONG_FRAME_MILLISECONDS;
    await contender.attempt(async (stage) => {
      const garbage = await measureGarbage(stage, host, isLong ? LONG_GARBAGE_FRAMES : GARBAGE_FRAMES);
      measurements.garbageBytes = sumHotspots(garbage);
      if (plan.profile && measurements.engine.role === 'ours') {
        measurements.profile = { time: await profileFrames(stage, host), garbage };
      }
      if (!stage.holdSnapshots) return;
      const before = await settledHeapBytes(host);
      const release = stage.holdSnapshots();
      measurements.snapshotBytes = (await settledHeapBytes(host)) - before;
      release();
    });
  }
  if (plan.kind === 'gpu') await timeGpuFrames(contenders, Math.ceil(plan.timedFrames / 2));
  // Last, because wrapping the graphics API throws away every engine's optimised code.
  for (const contender of contenders) {
    if (!contender.measurements.engine.api) continue;
    await contender.attempt(async (stage) => {
      Object.assign(contender.measurements, await countGpuCalls(stage));
    });
  }
}

/** The whole method for one row. It changes the page or process for good, so each row needs a new one. */
export async function measureRow(plan: Plan, host: Host): Promise<Outcome> {
  const gpuName = await wakeGpu(plan.entries.flatMap(({ engine }) => engine.api ?? []));
  const contenders = plan.entries.map((entry) => new Contender(entry, plan));
  for (const contender of contenders) {
    host.progress(`starting ${contender.label}`);
    await contender.start(plan, host);
  }
  if (plan.timedFrames > 0) {
    if (plan.kind === 'cpu') clampDraws();
    host.progress('warming up');
    await warmUp(contenders, plan.warmUpFrames);
    host.progress('timing');
    await timeFrames(contenders, plan.timedFrames);
    // Now, while all have made the same number of steps.
    for (const contender of contenders) await contender.readBodies();
    host.progress('counting');
    await observe(contenders, plan, host);
  }
  for (const contender of contenders) contender.checkGpu?.();
  return {
    platform: `${host.runtime}, ${gpuName}`,
    entries: contenders.map(({ measurements, pictures, bodies }) => ({ measurements, pictures, bodies })),
  };
}

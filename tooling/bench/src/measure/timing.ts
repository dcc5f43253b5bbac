import { FRAME_PARTS, type Stage } from '../engines/stage.js';
import { median } from '../report/statistics.js';
import { createRandom } from '../scenes/random.js';
import type { Contender } from './contender.js';
import { inAnimationFrame } from './host.js';

/** A peer is slow if its warm-up would take longer than this. It then warms up for the shorter time. */
const SLOW_WARM_UP_MILLISECONDS = 120_000;
const SHORT_WARM_UP_MILLISECONDS = 15_000;
const FEWEST_WARM_UP_FRAMES = 5;
/** A slow peer is timed in one round out of this many. */
const SLOW_STRIDE = 4;
/** A timer's first results are missing or stale. */
const DISCARDED_GPU_FRAMES = 2;

function timeFrame(stage: Stage): Promise<[mainThread: number, wholeFrame: number]> {
  return inAnimationFrame(async () => {
    const start = performance.now();
    stage.frame();
    const end = performance.now();
    await stage.finish();
    return [end - start, performance.now() - start];
  });
}

/** Gives each contender one turn a round, in a new order each time so that none always follows the same one. */
async function alternate(
  contenders: readonly Contender[],
  rounds: number,
  turn: (contender: Contender, stage: Stage, round: number) => Promise<void>,
): Promise<void> {
  const random = createRandom(rounds);
  for (let round = 0; round < rounds; round++) {
    const waiting = [...contenders];
    while (waiting.length > 0) {
      const [contender] = waiting.splice(Math.floor(random() * waiting.length), 1);
      await contender.attempt((stage) => turn(contender, stage, round));
    }
  }
}

/** Whether a peer whose frames have taken these times should stop short of `plannedFrames`. */
export function isTooSlowToWarmUp(frameTimes: readonly number[], plannedFrames: number): boolean {
  const spent = frameTimes.reduce((sum, time) => sum + time, 0);
  const recent = median(frameTimes.slice(-FEWEST_WARM_UP_FRAMES));
  return (
    frameTimes.length >= FEWEST_WARM_UP_FRAMES &&
    spent > SHORT_WARM_UP_MILLISECONDS &&
    recent * plannedFrames > SLOW_WARM_UP_MILLISECONDS
  );
}

export async function warmUp(contenders: readonly Contender[], frames: number): Promise<void> {
  const history = new Map<Contender, number[]>();
  await alternate(contenders, frames, async (contender, stage) => {
    if (contender.isSlow) return;
    const [, wholeFrame] = await timeFrame(stage);
    const times = [...(history.get(contender) ?? []), wholeFrame];
    history.set(contender, times);
    contender.measurements.warmUpFrames++;
    contender.isSlow = contender.measurements.engine.role !== 'ours' && isTooSlowToWarmUp(times, frames);
  });
}

function sitsOut(contender: Contender, round: number): boolean {
  return contender.isSlow && round % SLOW_STRIDE !== 0;
}

export function timeFrames(contenders: readonly Contender[], frames: number): Promise<void> {
  return alternate(contenders, frames, async (contender, stage, round) => {
    const [mainThread, wholeFrame] = sitsOut(contender, round) ? [Number.NaN, Number.NaN] : await timeFrame(stage);
    contender.measurements.mainThread.push(mainThread);
    contender.measurements.wholeFrame.push(wholeFrame);
    const parts = stage.readParts?.();
    if (!parts) return;
    for (const part of FRAME_PARTS)
      contender.measurements[part].push(Number.isNaN(mainThread) ? Number.NaN : parts[part]);
  });
}

/** In rounds of its own, because timestamp queries cost main-thread time. */
export function timeGpuFrames(contenders: readonly Contender[], frames: number): Promise<void> {
  return alternate(contenders, DISCARDED_GPU_FRAMES + frames, async (contender, { timeGpu }, round) => {
    if (!timeGpu) return;
    const time = sitsOut(contender, round) ? Number.NaN : await inAnimationFrame(timeGpu);
    if (round >= DISCARDED_GPU_FRAMES) contender.measurements.gpu.push(time);
  });
}

import { defineCapability, type PluginContext, running, type System } from '@tickwork/core';
import { type Devices, isStill } from '../devices/devices.js';
import type { Action } from './action.js';
import type { Sampler } from './samplers.js';

interface Recorder {
  addInput(name: string, sample: () => object): { readonly value: object; dispose(): void };
}

/** Tokens compare by name, so this finds the replay plugin without importing it. */
const REPLAY = /* @__PURE__ */ defineCapability<Recorder>('replay');
const RUNNING = /* @__PURE__ */ defineCapability<() => boolean>('running');

/** Makes the system that gives every action its state, once in each frame and once in each fixed step. */
export function createSamplingSystem(
  context: PluginContext,
  devices: Devices,
  players: readonly { readonly actions: readonly Action[] }[],
): System {
  const actions = players.flatMap((player) => player.actions);
  const replay = context.get(REPLAY);
  const isRunning = context.get(RUNNING);
  let isRegistered = false;

  // With replay, it does the sampling, and answers with either the sample or what was recorded.
  const tracks = players.flatMap((player, number) =>
    player.actions.map(({ name, step }) => {
      const plainData = {};
      const sample = (): object => {
        // Replay also asks when an input is added, which is no step.
        if (isRegistered) step.sample();
        return Object.assign(plainData, step.live);
      };
      return replay ? context.scope.track(replay.addInput(`input ${number} ${name}`, sample)) : null;
    }),
  );
  isRegistered = true;
  devices.stepPace.seconds = devices.scheduler?.fixedTimeStep ?? 0;

  return {
    name: 'input',
    preFrame(time): void {
      devices.isRunning = isRunning;
      devices.framePace.seconds = time.unscaledDeltaTime;
      if (devices.isEnabled) devices.gamepads.poll();
      const isPaused = isStill(time);
      for (let index = 0; index < actions.length; index++) {
        refresh(actions[index].frame);
        if (isPaused) actions[index].step.forget();
      }
    },
    fixedUpdate(): void {
      for (let index = 0; index < actions.length; index++) {
        const track = tracks[index];
        if (track) actions[index].step.publish(track.value);
        else if (!running.resimulating) refresh(actions[index].step);
      }
    },
  };
}

function refresh(sampler: Sampler): void {
  sampler.sample();
  sampler.publish(sampler.live);
}

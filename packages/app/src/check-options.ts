// Development-only checks for callers without a type checker. Numbers are checked where they are used, in every build.
import { log, refuseArgument } from '@tickwork/core';
import { hasMethods } from './errors.js';
import type { ApplicationOptions } from './options.js';

type Rule = readonly [expected: string, accepts: (value: unknown) => boolean];

/** A renderer of one's own may take any object, so only other elements and the refs of React and Vue are refused. */
function mayBeCanvas(value: unknown): boolean {
  if (typeof value !== 'object' || !value) return false;
  return hasMethods(value, 'getContext') || !('nodeType' in value || 'current' in value || 'value' in value);
}

function isClass(value: unknown): boolean {
  return typeof value === 'function' && /^class\b/.test(Function.prototype.toString.call(value));
}

function createRules(): Record<keyof ApplicationOptions, Rule | null> {
  const flag: Rule = ['true or false', (value) => typeof value === 'boolean'];
  const callback: Rule = ['a function', (value) => typeof value === 'function'];
  const list: Rule = ['an array', Array.isArray];
  return {
    fixedTimeStep: null,
    maximumSubSteps: null,
    width: null,
    height: null,
    resolution: null,
    physics: ['a world or a factory, such as ({ poses }) => new PhysicsWorld({ poses })', (value) => !isClass(value)],
    assets: null,
    antialias: flag,
    drawOnDemand: flag,
    transparent: flag,
    autoResize: flag,
    poseInterpolation: flag,
    stats: flag,
    onError: callback,
    onRendererFallback: callback,
    reducedMotionSource: callback,
    views: list,
    plugins: list,
    canvas: ['a canvas element or an OffscreenCanvas; of a ref, its current value', mayBeCanvas],
    renderer: [
      'a renderer instance or a name such as "auto"',
      (value) => typeof value === 'string' || hasMethods(value, 'initialize', 'render'),
    ],
    depthRange: [
      '"zero-to-one" or "negative-one-to-one"',
      (value) => value === 'zero-to-one' || value === 'negative-one-to-one',
    ],
    reducedMotion: ['true, false or "auto"', (value) => value === 'auto' || typeof value === 'boolean'],
    driver: [
      '"auto", "manual" or an object with attach(step), such as timerDriver(60)',
      (value) => value === 'auto' || value === 'manual' || hasMethods(value, 'attach'),
    ],
  };
}

/** Refuses an option of the wrong kind, and warns of one that does not exist. */
export function checkOptions(options: ApplicationOptions): void {
  const call = 'new Application';
  if (typeof options !== 'object' || !options) refuseArgument(call, 'options', options, 'an object');
  if (hasMethods(options, 'getContext')) refuseArgument(call, 'options', options, '{ canvas }');
  const rules = new Map(Object.entries(createRules()));
  for (const [name, value] of Object.entries(options)) {
    const rule = rules.get(name);
    if (rule === undefined) log.warn(`${call}: "${name}" is no option. Use one of: ${[...rules.keys()].join(', ')}.`);
    if (rule && value !== undefined && value !== null && !rule[1](value)) refuseArgument(call, name, value, rule[0]);
  }
}

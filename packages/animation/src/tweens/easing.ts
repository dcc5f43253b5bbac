// The named curves use only operations that IEEE 754 fixes exactly, so tweens replay on every JavaScript engine.
import { requireFinite, TickworkError } from '@tickwork/core';
import { writeSineCosine } from '@tickwork/scene/internal';

/** The families of named easings. `back` and `elastic` overshoot. */
export type EasingShape =
  'quad' | 'cubic' | 'quart' | 'quint' | 'sine' | 'expo' | 'circ' | 'back' | 'elastic' | 'bounce';

/** How progress follows time: a name such as `out-cubic`, or a function that takes 0 to 0 and 1 to 1. */
export type Easing = 'linear' | `${'in' | 'out' | 'in-out'}-${EasingShape}` | ((progress: number) => number);

/** Replaces `value[0]` by its eased value, and may use `value[1]`. V8 would allocate for a double argument. */
export type Easer = (value: Float64Array) => void;

/** Makes `back` overshoot by a tenth. */
const BACK_PULL = 1.70158;
const SWINGS = 10 / 3;
/** The first arc of a bounce lasts 1 and the next three 1, 1/2 and 1/4. */
const BOUNCE_SPAN = 2.75;

/** Each starts slowly; the other two forms are mirrored from it. */
const SHAPES: Readonly<Record<EasingShape, Easer>> = {
  quad(value): void {
    value[0] *= value[0];
  },
  cubic(value): void {
    value[0] = value[0] * value[0] * value[0];
  },
  quart(value): void {
    value[0] = value[0] * value[0] * value[0] * value[0];
  },
  quint(value): void {
    value[0] = value[0] * value[0] * value[0] * value[0] * value[0];
  },
  sine(value): void {
    value[0] *= Math.PI / 2;
    writeSineCosine(value, 0);
    value[0] = 1 - value[1];
  },
  expo: doubleTenTimes,
  circ(value): void {
    value[0] = 1 - Math.sqrt(1 - value[0] * value[0]);
  },
  back(value): void {
    value[0] = value[0] * value[0] * ((BACK_PULL + 1) * value[0] - BACK_PULL);
  },
  elastic(value): void {
    const progress = value[0];
    value[0] = (1 - progress) * SWINGS * 2 * Math.PI;
    writeSineCosine(value, 0);
    value[0] = progress;
    doubleTenTimes(value);
    value[0] *= value[1];
  },
  bounce(value): void {
    const time = (1 - value[0]) * BOUNCE_SPAN;
    const halfWidth = time < 1 ? 1 : time < 2 ? 0.5 : time < 2.5 ? 0.25 : 0.125;
    const fromPeak = time < 1 ? time : time - (3 - 3 * halfWidth);
    value[0] = halfWidth * halfWidth - fromPeak * fromPeak;
  },
};

/** 2 to the power of 10 * (value - 1): a series gives the 1024th root, which is squared ten times. */
function doubleTenTimes(value: Float64Array): void {
  const exponent = ((value[0] - 1) * 10 * Math.LN2) / 1024;
  let power = 1 + exponent * (1 + (exponent / 2) * (1 + (exponent / 3) * (1 + (exponent / 4) * (1 + exponent / 5))));
  for (let count = 0; count < 10; count++) power *= power;
  value[0] = power;
}

/** Checks an easing, and returns the function that applies it. It leaves 0 and 1 as they are. */
export function createEaser(call: string, easing: Easing): Easer {
  if (typeof easing === 'function') {
    return (value) => {
      value[0] = requireFinite(call, "the easing's result", easing(value[0]));
    };
  }
  if (easing === 'linear') return () => {};
  const [, form, name] = /^(in-out|in|out)-(.*)$/.exec(String(easing)) ?? [];
  if (!Object.hasOwn(SHAPES, name)) {
    const shapes = Object.keys(SHAPES).join(', ');
    throw new TickworkError(
      'INVALID_ARGUMENT',
      `${call}: the easing "${String(easing)}" is not known. Use a function, "linear", or "in-", "out-" or "in-out-" and one of: ${shapes}.`,
    );
  }
  const shape = SHAPES[name as EasingShape];
  const halves = form === 'in-out' ? 2 : 1;
  return (value) => {
    const progress = value[0];
    if (progress === 0 || progress === 1) return;
    const isMirrored = form === 'out' || progress * halves > 1;
    value[0] = (isMirrored ? 1 - progress : progress) * halves;
    shape(value);
    value[0] = isMirrored ? 1 - value[0] / halves : value[0] / halves;
  };
}

/** Applies an easing to a progress, which is held within 0 to 1. */
export function ease(easing: Easing, progress: number): number {
  const value = Float64Array.of(Math.min(Math.max(requireFinite('ease', 'progress', progress), 0), 1), 0);
  createEaser('ease', easing)(value);
  return value[0];
}

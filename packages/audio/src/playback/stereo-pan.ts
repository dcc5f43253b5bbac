// A panner adds the far channel to the near one. That keeps the power of unrelated channels, but doubles what they share.

/** The most samples that are compared, so that a long clip costs no more than a short one. */
const SAMPLES_COMPARED = 4096;
const correlations = /* @__PURE__ */ new WeakMap<AudioBuffer, number>();

/** How alike a buffer's sides are: 1 for mono, and 0 for unrelated ones. */
export function correlationOf(buffer: AudioBuffer): number {
  if (buffer.numberOfChannels !== 2) return 1;
  let correlation = correlations.get(buffer);
  if (correlation === undefined) {
    const [left, right] = [buffer.getChannelData(0), buffer.getChannelData(1)];
    const stride = Math.ceil(buffer.length / SAMPLES_COMPARED);
    let [shared, power] = [0, 0];
    for (let at = 0; at < buffer.length; at += stride) {
      shared += 2 * left[at] * right[at];
      power += left[at] ** 2 + right[at] ** 2;
    }
    correlation = power > 0 ? Math.max(shared / power, 0) : 1;
    correlations.set(buffer, correlation);
  }
  return correlation;
}

/** The gain that undoes what a `StereoPannerNode` adds to the power of two channels. */
export function gainForPan(pan: number, correlation: number): number {
  return (1 + correlation * Math.sin((Math.abs(pan) * Math.PI) / 2)) ** -0.5;
}

/** The gain that undoes what the average of two channels loses of their power. */
export function gainForDownmix(correlation: number): number {
  return Math.sqrt(2 / (1 + correlation));
}

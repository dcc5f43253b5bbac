/**
 * Pans what comes out of `input` into `panner`, at the power that it has with no pan. Unpanned, a mono sound plays whole
 * on both sides, which is twice the power that a `StereoPannerNode` gives it, so mono alone is raised by the root of 2.
 */
export function connectAtFullPower(input: AudioNode, panner: StereoPannerNode): void {
  const { context } = input;
  // A stream does not tell how many channels it has, so the graph finds out. Twice the mix of the sides, less each
  // side, is nothing for stereo. For mono, which a splitter puts on its first side only, it is the sound itself.
  const mix = new GainNode(context, { gain: -2, channelCount: 1, channelCountMode: 'explicit' });
  const sides = new ChannelSplitterNode(context, { numberOfOutputs: 2 });
  const boost = new GainNode(context, { gain: 1 - Math.SQRT2 });
  input.connect(mix).connect(boost);
  input.connect(sides).connect(boost, 0);
  sides.connect(boost, 1);
  boost.connect(panner);
  input.connect(panner);
}

/** The most samples that are compared, so that a long clip costs no more than a short one. */
const SAMPLES_COMPARED = 4096;
/** How much of the power may be in the difference of the sides. Lossy formats leave a little. */
const MOST_DIFFERENCE = 1e-3;
const verdicts = /* @__PURE__ */ new WeakMap<AudioBuffer, boolean>();

/** Whether a buffer has two channels that are alike. A panner would add them up, to twice the level. */
export function isDualMono(buffer: AudioBuffer): boolean {
  if (buffer.numberOfChannels !== 2) return false;
  let verdict = verdicts.get(buffer);
  if (verdict === undefined) {
    const [left, right] = [buffer.getChannelData(0), buffer.getChannelData(1)];
    const stride = Math.ceil(buffer.length / SAMPLES_COMPARED);
    let [sum, difference] = [0, 0];
    for (let at = 0; at < buffer.length; at += stride) {
      sum += (left[at] + right[at]) ** 2;
      difference += (left[at] - right[at]) ** 2;
    }
    verdict = difference < sum * MOST_DIFFERENCE;
    verdicts.set(buffer, verdict);
  }
  return verdict;
}

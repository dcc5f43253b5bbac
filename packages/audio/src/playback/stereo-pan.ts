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

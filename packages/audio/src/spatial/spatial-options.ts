import { refuseArgument, requireAtLeast, requireBetween, requireOptions, requirePositive } from '@tickwork/core';

/** How a sound at a node changes with the listener's place. Distances are in the scene's units. */
export interface SpatialOptions {
  /** How it falls off beyond `referenceDistance`. Only `linear` reaches silence, at `maxDistance`. Default `inverse`. */
  falloff?: 'inverse' | 'linear' | 'exponential';
  /** The distance within which it is at full volume. Default 1. */
  referenceDistance?: number;
  /** Where `linear` falloff ends. Default 10,000. */
  maxDistance?: number;
  /** How fast `inverse` and `exponential` fall off. With any falloff, 0 keeps only the direction. Default 1. */
  rolloff?: number;
  /** Makes it loudest along the node's -Z. The angles are from that axis, up to pi. */
  cone?: { innerAngle: number; outerAngle: number; outerVolume: number };
  /** Renders above, below and behind for headphones, at more cost. Default false. */
  hrtf?: boolean;
}

const FALLOFFS = ['inverse', 'linear', 'exponential'];

/** Checks the settings, and gives them the names and units of Web Audio. */
export function toPannerOptions(call: string, spatial: SpatialOptions): PannerOptions {
  requireOptions(call, spatial, ['falloff', 'referenceDistance', 'maxDistance', 'rolloff', 'cone', 'hrtf']);
  const { falloff = 'inverse', referenceDistance = 1, maxDistance = 10_000, rolloff = 1, cone, hrtf } = spatial;
  if (!FALLOFFS.includes(falloff)) refuseArgument(call, 'falloff', falloff, '"inverse", "linear" or "exponential"');
  const fullWidth = (name: string, angle: number): number =>
    (requireBetween(call, name, angle, 0, Math.PI) * 360) / Math.PI;
  requirePositive(call, 'referenceDistance', referenceDistance);
  requireAtLeast(call, 'maxDistance', maxDistance, referenceDistance);
  requireAtLeast(call, 'rolloff', rolloff, 0);
  return {
    panningModel: hrtf ? 'HRTF' : 'equalpower',
    distanceModel: falloff,
    refDistance: referenceDistance,
    // Where the two are equal, Web Audio's linear model is silent at every distance.
    maxDistance: Math.max(maxDistance, referenceDistance * 1.000001),
    // Below 1, its line would end above silence and stay there.
    rolloffFactor: falloff === 'linear' ? Math.sign(rolloff) : rolloff,
    ...(cone && {
      coneInnerAngle: fullWidth('cone.innerAngle', cone.innerAngle),
      coneOuterAngle: fullWidth('cone.outerAngle', cone.outerAngle),
      coneOuterGain: requireBetween(call, 'cone.outerVolume', cone.outerVolume, 0, 1),
    }),
  };
}

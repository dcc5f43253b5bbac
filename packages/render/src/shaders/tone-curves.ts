// Each takes linear light of any brightness to linear light from 0 to 1. A shader holds only its view's.
import type { ToneMapping } from '@tickwork/scene';
import aces from './tone-curves/aces.wgsl';
import agx from './tone-curves/agx.wgsl';
import neutral from './tone-curves/neutral.wgsl';
import none from './tone-curves/none.wgsl';

export const TONE_CURVES: Readonly<Record<ToneMapping, string>> = { none, neutral, aces, agx };
export const TONE_MAPPINGS = /* @__PURE__ */ Object.keys(TONE_CURVES) as readonly ToneMapping[];

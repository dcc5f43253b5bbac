// Weighted blending, with weights that come from each pixel's own layers and so need no tuning. The meshes are drawn
// three times: for the depths of the nearest and farthest layer, for what each of three bins covers, and for colour.
import { requireOptions } from '@tickwork/core';
import * as property from '../../../schema/property-makers.js';
import { assignOptions, defineSchema, type Schema } from '../../../schema/schema.js';
import type { BlendedPass, MeshOutput, PassImage, ScreenShader, ViewFeature, ViewPlanner } from '../../view-planner.js';
import addCode from './add-layers.wgsl';
import keysCode from './depth-keys.wgsl';
import sumCode from './layer-sum.wgsl';
import layersCode from './layers.wgsl';

/** What {@link OrderIndependentTransparency} is made with. */
export interface OrderIndependentTransparencyOptions {
  /** Default true. */
  enabled?: boolean;
}

const KEYS = { name: 'depth-keys.wgsl', code: keysCode };
const LAYERS = { name: 'layers.wgsl', code: layersCode };
const LAYERS_SHADER = [KEYS, LAYERS];
const SUM_SHADER = [KEYS, LAYERS, { name: 'layer-sum.wgsl', code: sumCode }];
const SPAN_INPUTS = { layerSpanImage: 'linear' } as const;
const SUM_INPUTS = { layerSpanImage: 'linear', layerBinsImage: 'linear' } as const;
const OVER = ['one', 'one-minus-src-alpha'] as const;
const ADDED = { color: ['one', 'one'], alpha: ['one', 'one'] } as const;

const SPAN: BlendedPass = {
  outputs: [{ name: 'layerSpan', format: 'hdr', shader: [KEYS] }],
  blend: { color: ['one', 'one', 'max'], alpha: OVER },
};
const BINS: BlendedPass = {
  picture: { name: 'layerShade', shader: LAYERS_SHADER },
  outputs: [{ name: 'layerBins', format: 'hdr', shader: LAYERS_SHADER }],
  blend: { color: OVER, alpha: OVER },
  inputs: SPAN_INPUTS,
};
const SUM_OUTPUT: MeshOutput = { name: 'layerSum', format: 'hdr', shader: SUM_SHADER };
const SUM: BlendedPass = { outputs: [SUM_OUTPUT], blend: ADDED, inputs: SUM_INPUTS };
const BOTH_SUMS: BlendedPass = {
  outputs: [SUM_OUTPUT, { name: 'displayedLayerSum', format: 'hdr', shader: SUM_SHADER, displayed: true }],
  blend: ADDED,
  inputs: SUM_INPUTS,
};
const ADD: ScreenShader = {
  name: 'add transparent layers',
  shader: [{ name: 'add-layers.wgsl', code: addCode }],
  inputs: { layerSpan: 'linear', layerSum: 'linear', displayedSum: 'linear' },
  blend: 'additive',
};
// Sprites and the like keep their order, and each of their pixels goes under or over the layers.
const BEHIND = /* @__PURE__ */ defineOrderedPass('behindLayers');
const BEFORE = /* @__PURE__ */ defineOrderedPass('beforeLayers');

const inputs: PassImage[] = [];
const results: PassImage[] = [];

function defineOrderedPass(name: string): BlendedPass {
  return { meshes: 'ordered', picture: { name, shader: LAYERS_SHADER }, outputs: [], inputs: SPAN_INPUTS };
}

const PROPERTIES = {
  enabled: property.boolean(true),
};

/** Blends translucent meshes by the depth of each pixel, so those that cross or enclose each other need no sorting. */
export class OrderIndependentTransparency implements ViewFeature {
  /** The class's properties. */
  static readonly schema: Schema = defineSchema(this, 'OrderIndependentTransparency', PROPERTIES);

  /** Whether it is applied. */
  enabled!: boolean;

  constructor(options: OrderIndependentTransparencyOptions = {}) {
    const call = 'new OrderIndependentTransparency';
    assignOptions(this, PROPERTIES, requireOptions(call, options, Object.keys(PROPERTIES)));
  }

  /** The renderer calls it for each view. */
  plan(planner: ViewPlanner): void {
    if (this.enabled && planner.hasHalfFloats && planner.blending === 'linear') planner.insert('blended', this);
  }

  /** The renderer calls it in its phase. */
  draw(planner: ViewPlanner): void {
    if (!planner.hasBlended('translucent')) return;
    const hasOrdered = planner.hasBlended('ordered');
    const { hasDisplayCopy } = planner;
    planner.drawBlended(SPAN, inputs);
    if (hasOrdered) planner.drawBlended(BEHIND, results, inputs);
    planner.drawBlended(BINS, results, inputs);
    inputs[1] = results[0];
    planner.drawBlended(hasDisplayCopy ? BOTH_SUMS : SUM, results, inputs);
    inputs[1] = results[0];
    inputs[2] = results[hasDisplayCopy ? 1 : 0];
    planner.drawScreen(ADD, planner.picture, 0, inputs);
    if (hasOrdered) planner.drawBlended(BEFORE, results, inputs);
  }
}

// Sorts a pixel's layers into three bins: the nearest, those in between, and the farthest.

struct LayerSpan {
  nearest: f32,
  farthest: f32,
  // The share of the pixel's samples that have a layer.
  share: f32,
}

fn layerTexel(fragment: Fragment) -> vec2i {
  return vec2i(fragment.screenUv * view.rectangle.zw);
}

fn readLayerSpan(fragment: Fragment) -> LayerSpan {
  let stored = textureLoad(layerSpanImage, layerTexel(fragment), 0);
  let share = select(1.0, stored.z, stored.z > 0.0);
  let farthest = LAST_DEPTH_KEY - keyOfFloat(stored.y / share, LEAST_STORED_EXPONENT);
  return LayerSpan(keyOfFloat(stored.x / share, LEAST_STORED_EXPONENT), farthest, share);
}

// 1 in the fragment's bin, and 0 in the others.
fn findLayerBin(fragment: Fragment, span: LayerSpan) -> vec3f {
  let key = depthKeyOf(fragment);
  // Where two triangles share a multisampled pixel, its span has the mean of their keys.
  let slack = clamp(0.25 * (span.nearest - span.farthest), 0.0, 1.0 + fwidth(key));
  let isNearest = key >= span.nearest - slack;
  let isFarthest = !isNearest && key <= span.farthest + slack;
  return vec3f(f32(isNearest), f32(!isNearest && !isFarthest), f32(isFarthest));
}

// These add up where the shares of light that layers let through would multiply.
fn opticalDepthOf(alpha: f32) -> f32 {
  return max(-log2(1.0 - min(alpha, 0.999)), 1e-6);
}

// With no alpha, normal blending adds.
fn layerBinsOutput(fragment: Fragment, color: vec4f) -> vec4f {
  return vec4f(findLayerBin(fragment, readLayerSpan(fragment)) * opticalDepthOf(color.a), 0.0);
}

// Each sample of the picture is dimmed by just the layers that cover it, which keeps outlines clean.
fn layerShadeOutput(fragment: Fragment, color: vec4f) -> vec4f {
  return vec4f(0.0, 0.0, 0.0, color.a);
}

fn isBehindLayers(fragment: Fragment) -> bool {
  return depthKeyOf(fragment) < readLayerSpan(fragment).nearest - 1.0;
}

fn behindLayersOutput(fragment: Fragment, color: vec4f) -> vec4f {
  if (!isBehindLayers(fragment)) {
    discard;
  }
  return color;
}

fn beforeLayersOutput(fragment: Fragment, color: vec4f) -> vec4f {
  if (isBehindLayers(fragment)) {
    discard;
  }
  return color;
}

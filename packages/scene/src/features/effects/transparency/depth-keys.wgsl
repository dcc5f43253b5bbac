// A key is a depth to ten bits after its leading one, and grows towards the eye. A half float holds one exactly, so the
// nearest and farthest of a pixel are the same in any order, and as fine in a scene of any size.

const LAST_DEPTH_KEY = 25600.0;
// The exponents of 2^-25, the least depth that is told apart, and of 2^-12, the least value that is stored.
const LEAST_DEPTH_EXPONENT = 102u;
const LEAST_STORED_EXPONENT = 115u;

fn keyOfFloat(value: f32, leastExponent: u32) -> f32 {
  return clamp(f32((bitcast<u32>(max(value, 1e-12)) + 0x1000u) >> 13u) - f32(leastExponent << 10u), 0.0, LAST_DEPTH_KEY);
}

fn depthKeyOf(fragment: Fragment) -> f32 {
  let clip = view.toClip * vec4f(fragment.fromEye, 1.0);
  let depth = clip.z / max(clip.w, 1e-30);
  // Either way the steps grow with the distance.
  let orthographic = LAST_DEPTH_KEY - keyOfFloat(1.0 - depth, LEAST_DEPTH_EXPONENT);
  return select(keyOfFloat(depth, LEAST_DEPTH_EXPONENT), orthographic, view.isOrthographic != 0.0);
}

fn storeDepthKey(key: f32) -> f32 {
  return bitcast<f32>((u32(key) + (LEAST_STORED_EXPONENT << 10u)) << 13u);
}

// Blended by `max`: the nearest key, the farthest one, and 1. Alpha blends normally, to what all the layers cover.
fn layerSpanOutput(fragment: Fragment, color: vec4f) -> vec4f {
  let key = depthKeyOf(fragment);
  let span = vec3f(storeDepthKey(key), storeDepthKey(LAST_DEPTH_KEY - key), 1.0);
  // The clear corners of a particle are no layer.
  return vec4f(span * step(0.002, color.a), color.a);
}

// What every shader of a view can read. steps/view-binding.ts writes it.

struct View {
  // Takes positions relative to the eye, which keeps them precise.
  toClip: mat4x4f,
  fromClip: mat4x4f,
  // How many pixels those two shift the picture by, to the right and down.
  jitter: vec2f,
  // Without jitter: in the view's last frame, and in this one.
  previousToClip: mat4x4f,
  steadyToClip: mat4x4f,
  // The eye's position, counted from `anchor`.
  origin: vec3f,
  exposure: f32,
  // The direction in which the eye looks.
  forward: vec3f,
  isOrthographic: f32,
  // The left, top, width and height that are drawn, in pixels.
  rectangle: vec4f,
  isToneMapped: f32,
  lightHeaderRow: f32,
  lightCount: f32,
  // The sum of the ambient lights, from above and from below.
  sky: vec3f,
  ground: vec3f,
  // The point of the world from which `transforms` counts positions. It is 0 unless the eye is far from there.
  anchor: vec3f,
  featureRows: array<vec4f, 3>,
}

@group(0) @binding(0) var<uniform> view: View;
// Three rows for each node: its world matrix.
@group(0) @binding(1) var<storage, read> transforms: array<vec4f>;
// A row for each node: the row of its material, of its tint and custom values, and of its deformer; and 1 if it is
// exempt from shadows, plus twice the row of `frameRows` that says where it was, if it has one.
@group(0) @binding(2) var<storage, read> objects: array<vec4f>;
@group(0) @binding(3) var<storage, read> materials: array<vec4f>;
// Written afresh for each frame: lights, joints, and the numbers of features.
@group(0) @binding(4) var<storage, read> frameRows: array<vec4f>;

fn safeNormalize(vector: vec3f) -> vec3f {
  return vector * inverseSqrt(max(dot(vector, vector), 1e-36));
}

// False for NaN, and for a size whose square would soon overflow. It compares bits, since compilers assume there is no NaN.
fn isSane(value: vec4f) -> vec4<bool> {
  const BITS_OF_1E18 = 0x5d5e0b6bu;
  return (bitcast<vec4u>(value) & vec4u(0x7fffffffu)) < vec4u(BITS_OF_1E18);
}

fn unpremultiply(texel: vec4f) -> vec4f {
  return vec4f(texel.rgb / select(1.0, texel.a, texel.a > 0.0), texel.a);
}

// A view that blends in sRGB draws into an image that takes such values.
fn encodeForTarget(light: vec3f) -> vec3f {
  if (!isTargetEncoded) {
    return light;
  }
  return select(1.055 * pow(max(light, vec3f(1e-9)), vec3f(1.0 / 2.4)) - 0.055, light * 12.92, light <= vec3f(0.0031308));
}

// Set while a shader works out its second colour, for a picture that has a copy as it would be displayed.
var<private> isDisplayCopy: bool;

// Applies the view's tone mapping, if this pass is the one to do so.
fn toneMap(light: vec3f) -> vec3f {
  return select(light, toneCurve(light), view.isToneMapped != 0.0 || isDisplayCopy);
}

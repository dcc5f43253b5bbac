// What every shader of a view can read. frame/view-uniforms.ts writes it.

struct View {
  // Takes positions relative to `origin`, which keeps them precise far from the world's own origin.
  toClip: mat4x4f,
  // The eye's position in the world.
  origin: vec3f,
  exposure: f32,
  // For an orthographic view, the direction towards the eye; otherwise zero.
  parallelToEye: vec3f,
  toneMapping: f32,
  clearColor: vec4f,
  firstLightRow: f32,
  endLightRow: f32,
}

@group(0) @binding(0) var<uniform> view: View;
// Three rows for each node: its world matrix.
@group(0) @binding(1) var<storage, read> transforms: array<vec4f>;
// A row for each node, whose x is the first row of its material.
@group(0) @binding(2) var<storage, read> objects: array<vec4f>;
@group(0) @binding(3) var<storage, read> materials: array<vec4f>;
@group(0) @binding(4) var<storage, read> lights: array<vec4f>;

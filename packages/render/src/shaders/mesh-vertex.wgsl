// The vertex stage of every material. material-shader.ts generates the names that depend on the variant.

// In the mesh's own space.
struct Vertex {
  position: vec3f,
  normal: vec3f,
  tangent: vec4f,
  uv: vec2f,
  uv1: vec2f,
  color: vec4f,
  joints: vec4u,
  weights: vec4f,
}

// A vertex, and the rows of the matrix that takes it to world space. In `deform`, positions count from `view.anchor`.
struct Model {
  vertex: Vertex,
  rowX: vec4f,
  rowY: vec4f,
  rowZ: vec4f,
  vertexIndex: u32,
  // The deformer's row of `frameRows`.
  row: u32,
  // The mesh's custom values.
  custom: vec4f,
}

// The model with the three rows that a node has in `transforms`.
fn withTransform(model: Model, index: u32) -> Model {
  return Model(model.vertex, transforms[index * 3u], transforms[index * 3u + 1u], transforms[index * 3u + 2u],
    model.vertexIndex, model.row, model.custom);
}

@vertex
fn vertexMain(input: VertexInput) -> Varyings {
  varyOutputs(input);
  let object = objects[input.slot];
  let valuesRow = u32(object.y);
  let first = input.slot * 3u;
  let model = deform(Model(readVertex(input), transforms[first], transforms[first + 1u], transforms[first + 2u],
    input.index, u32(object.z), materials[valuesRow + 1u]));
  var inWorld = model;
  inWorld.rowX.w += view.anchor.x;
  inWorld.rowY.w += view.anchor.y;
  inWorld.rowZ.w += view.anchor.z;
  var vertex = displace(inWorld, readMaterial(u32(object.x)));

  let rowX = model.rowX.xyz;
  let rowY = model.rowY.xyz;
  let rowZ = model.rowZ.xyz;
  // A vector on the left is multiplied by rows.
  let linear = mat3x3f(rowX, rowY, rowZ);
  vertex.position = vertex.position * linear + (vec3f(model.rowX.w, model.rowY.w, model.rowZ.w) - view.origin);
  if (hasNormals) {
    // The cofactors are the inverse transpose times the determinant, of which only the sign matters.
    let cofactors = mat3x3f(cross(rowY, rowZ), cross(rowZ, rowX), cross(rowX, rowY));
    let mirror = select(1.0, -1.0, dot(rowX, cofactors[0]) < 0.0);
    vertex.normal = safeNormalize(vertex.normal * cofactors) * mirror;
    vertex.tangent = vec4f(safeNormalize(vertex.tangent.xyz * linear), vertex.tangent.w * mirror);
  }
  vertex.color *= materials[valuesRow];
  // A GPU leaves out a triangle that has NaN for a corner. With an absurd one it would cover or shadow anything.
  let position = vec4f(vertex.position, 1.0);
  let clip = select(vec4f(bitcast<f32>(0x7fc00000u | input.slot)), view.toClip * position, all(isSane(position)));
  return writeVaryings(clip, vec4f(object.xy, f32(input.slot), f32(u32(object.w) & 1u)), vertex);
}

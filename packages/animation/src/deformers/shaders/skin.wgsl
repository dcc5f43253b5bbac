// From `firstRow` on, `frameRows` has three rows for each joint: its matrix from the mesh's space to the world.
fn applySkin(model: Model, firstRow: u32) -> Model {
  // Quantised weights do not add up to 1, and exporters leave some vertices with none.
  let total = dot(model.vertex.weights, vec4f(1.0));
  let weights = select(vec4f(1.0, 0.0, 0.0, 0.0), model.vertex.weights / max(total, 1e-30), total > 0.0);
  // A joint without weight may be any number, even one past the table.
  let rows = vec4u(firstRow) + select(vec4u(0u), model.vertex.joints, weights != vec4f(0.0)) * 3u;
  var skinned = model;
  skinned.rowX = blendJointRows(rows, weights);
  skinned.rowY = blendJointRows(rows + vec4u(1u), weights);
  skinned.rowZ = blendJointRows(rows + vec4u(2u), weights);
  return skinned;
}

fn blendJointRows(rows: vec4u, weights: vec4f) -> vec4f {
  return frameRows[rows.x] * weights.x + frameRows[rows.y] * weights.y + frameRows[rows.z] * weights.z +
    frameRows[rows.w] * weights.w;
}

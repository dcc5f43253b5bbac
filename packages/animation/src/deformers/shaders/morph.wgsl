// The x of the deformer's row counts the targets that have a weight. A row for each follows: the weight, its first row
// of `vertexTable`, and the first and the number of the vertices that it moves. morph-table.ts lays the table out.
fn applyMorphs(model: Model) -> Model {
  let targetCount = u32(frameRows[model.row].x);
  let rowsPerVertex = u32(vertexTable[0].z);
  // Where the normal, tangent, texture coordinates and colour lie among a vertex's rows; 0 if no target has them.
  let places = vec4u(vertexTable[1]);
  var morphed = model;
  for (var index = 1u; index <= targetCount; index++) {
    let entry = frameRows[model.row + index];
    let firstVertex = u32(entry.z);
    if (model.vertexIndex < firstVertex || model.vertexIndex >= firstVertex + u32(entry.w)) {
      continue;
    }
    let weight = entry.x;
    let row = u32(entry.y) + (model.vertexIndex - firstVertex) * rowsPerVertex;
    morphed.vertex.position += vertexTable[row].xyz * weight;
    if (places.x != 0u) {
      morphed.vertex.normal += vertexTable[row + places.x].xyz * weight;
    }
    if (places.y != 0u) {
      morphed.vertex.tangent += vertexTable[row + places.y] * weight;
    }
    if (places.z != 0u) {
      let offsets = vertexTable[row + places.z] * weight;
      morphed.vertex.uv += offsets.xy;
      morphed.vertex.uv1 += offsets.zw;
    }
    if (places.w != 0u) {
      morphed.vertex.color += vertexTable[row + places.w] * weight;
    }
  }
  if (places.w != 0u) {
    // glTF clamps morphed colours to 1. One that was brighter to begin with may stay so.
    morphed.vertex.color = clamp(morphed.vertex.color, vec4f(0.0), max(model.vertex.color, vec4f(1.0)));
  }
  return morphed;
}

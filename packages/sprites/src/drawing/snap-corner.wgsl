// Takes pixels to the node's units. It is given a z other than 0 for a corner that is to be snapped.
fn displace(model: Model, material: Material) -> Vertex {
  var vertex = model.vertex;
  var position = vertex.position.xy * material.pixelSize;
  if (vertex.position.z != 0.0 && view.isOrthographic != 0.0) {
    let halfSize = view.rectangle.zw * vec2f(0.5, -0.5);
    let placed = placeQuad(model);
    let origin = vec3f(placed.rowX.w, placed.rowY.w, placed.rowZ.w) - view.origin;
    let x = (view.toClip * vec4f(model.rowX.x, model.rowY.x, model.rowZ.x, 0.0)).xy * halfSize;
    let y = (view.toClip * vec4f(model.rowX.y, model.rowY.y, model.rowZ.y, 0.0)).xy * halfSize;
    let pixel = (view.toClip * vec4f(origin, 1.0)).xy * halfSize + abs(halfSize) - view.jitter + x * position.x + y * position.y;
    // Half pixels are common, so the turning point lies elsewhere: rounding errors must not send corners both ways.
    let shift = floor(pixel + 0.5127) - pixel;
    let area = x.x * y.y - x.y * y.x;
    if (area != 0.0) {
      position += vec2f(shift.x * y.y - shift.y * y.x, x.x * shift.y - x.y * shift.x) / area;
    }
  }
  vertex.position = vec3f(position, 0.0);
  return vertex;
}

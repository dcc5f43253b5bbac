// Places each vertex a second time, as it was in the last frame. motion-rows.ts describes the rows.

var<private> isLastFrame: bool;
var<private> hasMoved: bool;
// From the last frame's anchor to this one's, while a mesh is placed by the last frame's rows.
var<private> anchorShift: vec3f;

fn motionRowOf(slot: u32) -> u32 {
  return u32(objects[slot].w) >> 1u;
}

fn placeAtNode(model: Model, index: u32) -> Model {
  let placed = withTransform(model, index);
  if (!isLastFrame) {
    return placed;
  }
  let row = motionRowOf(index);
  if (row == 0u) {
    return shiftModel(placed, anchorShift);
  }
  hasMoved = true;
  return shiftModel(withLastTransform(model, row), anchorShift - frameRows[row + 3u].xyz);
}

fn withLastTransform(model: Model, row: u32) -> Model {
  return Model(model.vertex, frameRows[row], frameRows[row + 1u], frameRows[row + 2u], model.vertexIndex, model.row,
    model.custom);
}

fn shiftModel(model: Model, offset: vec3f) -> Model {
  var shifted = model;
  shifted.rowX.w += offset.x;
  shifted.rowY.w += offset.y;
  shifted.rowZ.w += offset.z;
  return shifted;
}

// Where the vertex was, relative to this frame's eye, and 1 if it has moved.
fn velocityVarying(input: VertexInput) -> vec4f {
  let row = motionRowOf(input.slot);
  hasMoved = row != 0u;
  if (!hasMoved && !placesAtNodes) {
    return vec4f(0.0);
  }
  let object = objects[input.slot];
  var model = withTransform(Model(readVertex(input), vec4f(0.0), vec4f(0.0), vec4f(0.0), input.index, u32(object.z),
    materials[u32(object.y) + 1u]), input.slot);
  if (hasMoved) {
    model = withLastTransform(model, row);
    model.row = u32(frameRows[row + 3u].w);
    anchorShift = frameRows[row + 3u].xyz;
  }
  isLastFrame = true;
  model = shiftModel(deform(model), -anchorShift);
  let position = displace(shiftModel(model, view.anchor), readMaterial(u32(object.x))).position;
  isLastFrame = false;
  let origin = vec3f(model.rowX.w, model.rowY.w, model.rowZ.w) - view.origin;
  return vec4f(position * mat3x3f(model.rowX.xyz, model.rowY.xyz, model.rowZ.xyz) + origin, f32(hasMoved));
}

// From the view's middle. What was behind the eye comes from far outside.
fn projectToPixels(toClip: mat4x4f, fromEye: vec3f) -> vec2f {
  let clip = toClip * vec4f(fromEye, 1.0);
  return clip.xy / max(clip.w, 1e-9) * view.rectangle.zw * vec2f(0.5, -0.5);
}

fn velocityOutput(fragment: Fragment, color: vec4f, previous: vec4f) -> vec4f {
  let now = projectToPixels(view.steadyToClip, fragment.fromEye);
  let ifStill = projectToPixels(view.previousToClip, fragment.fromEye);
  let before = select(ifStill, projectToPixels(view.previousToClip, previous.xyz), previous.w > 0.5);
  let velocity = vec4f(now - before, distance(ifStill, before), 0.0);
  let limited = clamp(select(vec4f(30000.0), velocity, isSane(velocity)), vec4f(-30000.0), vec4f(30000.0));
  var light = color.rgb;
  if (isTargetEncoded) {
    light = select(pow((light + 0.055) / 1.055, vec3f(2.4)), light / 12.92, light <= vec3f(0.04045));
  }
  return vec4f(limited.xyz, max(dot(light, vec3f(0.25, 0.5, 0.25)), 1e-4));
}

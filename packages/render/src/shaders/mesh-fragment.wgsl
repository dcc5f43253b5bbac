// What a material's `shade` is given.

// A point of a surface, in world axes.
struct Fragment {
  position: vec3f,
  // The position less the eye's: the precise one, for derivatives.
  fromEye: vec3f,
  toEye: vec3f,
  // Of length 1, on the side that is seen.
  normal: vec3f,
  tangent: vec4f,
  uv: vec2f,
  uv1: vec2f,
  // The vertex colour times the mesh's tint.
  color: vec4f,
  // The mesh's custom values.
  custom: vec4f,
  // From 0 to 1 across and down the viewport.
  screenUv: vec2f,
  frontFacing: bool,
  receivesShadow: bool,
  materialRow: u32,
  slot: u32,
  // How much the depth changes across the pixel.
  depthSpread: f32,
  // Like `fromEye`, but within the triangle, where the middle of a multisampled pixel may not be.
  coveredFromEye: vec3f,
}

// How a fragment mirrors its surroundings. A lit material notes it as it shades, for outputs to read.
struct SpecularLayer {
  // Zeros if the material has noted nothing.
  normal: vec3f,
  roughness: f32,
  // What the ambient light in the lobe is multiplied by.
  reflectance: vec3f,
}

var<private> specularLayer: SpecularLayer;

fn transformUv(uv: vec2f, row: u32) -> vec2f {
  let point = vec3f(uv, 1.0);
  return vec2f(dot(materials[row].xyz, point), dot(materials[row + 1u].xyz, point));
}

fn readFragment(varyings: Varyings, facesFront: bool) -> Fragment {
  let vertex = readVaryings(varyings);
  let object = varyings.object;
  let frontFacing = facesFront || !isTriangles;
  let toEye = select(safeNormalize(-vertex.position), -view.forward, view.isOrthographic != 0.0);
  var normal = toEye;
  if (hasNormals) {
    normal = safeNormalize(vertex.normal) * select(-1.0, 1.0, frontFacing);
  } else if (isTriangles) {
    let facet = safeNormalize(cross(safeNormalize(dpdy(vertex.position)), safeNormalize(dpdx(vertex.position))));
    normal = facet * select(-1.0, 1.0, dot(facet, toEye) >= 0.0);
  }
  // At a multisampled edge, values are extrapolated past the triangle.
  let color = max(vertex.color, vec4f(0.0));
  let screenUv = (varyings.clip.xy - view.rectangle.xy) / view.rectangle.zw;
  return Fragment(vertex.position + view.origin + view.anchor, vertex.position, toEye, normal, vertex.tangent, vertex.uv, vertex.uv1,
    color, materials[u32(object.y) + 1u], screenUv, frontFacing, object.w == 0.0, u32(object.x), u32(object.z),
    fwidth(dot(vertex.position, view.forward)), varyings.covered);
}

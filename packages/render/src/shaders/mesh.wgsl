// The entry points of every material. material-shader.ts generates the names that depend on the variant, and the
// material brings `shade`.

struct Vertex {
  position: vec3f,
  normal: vec3f,
  tangent: vec4f,
  uv: vec2f,
  uv1: vec2f,
  color: vec4f,
}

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
  color: vec4f,
  frontFacing: bool,
  materialRow: u32,
}

fn safeNormalize(vector: vec3f) -> vec3f {
  return vector * inverseSqrt(max(dot(vector, vector), 1e-36));
}

fn transformUv(uv: vec2f, row: u32) -> vec2f {
  let point = vec3f(uv, 1.0);
  return vec2f(dot(materials[row].xyz, point), dot(materials[row + 1u].xyz, point));
}

fn unpremultiply(texel: vec4f) -> vec4f {
  return vec4f(texel.rgb / select(1.0, texel.a, texel.a > 0.0), texel.a);
}

@vertex
fn vertexMain(input: VertexInput) -> Varyings {
  var vertex = readVertex(input);
  let rowX = transforms[input.slot * 3u];
  let rowY = transforms[input.slot * 3u + 1u];
  let rowZ = transforms[input.slot * 3u + 2u];
  // A vector on the left is multiplied by rows.
  let linear = mat3x3f(rowX.xyz, rowY.xyz, rowZ.xyz);
  vertex.position = vertex.position * linear + (vec3f(rowX.w, rowY.w, rowZ.w) - view.origin);
  if (hasNormals) {
    // The cofactors are the inverse transpose times the determinant, of which only the sign matters.
    let cofactors = mat3x3f(cross(rowY.xyz, rowZ.xyz), cross(rowZ.xyz, rowX.xyz), cross(rowX.xyz, rowY.xyz));
    let mirror = select(1.0, -1.0, dot(rowX.xyz, cofactors[0]) < 0.0);
    vertex.normal = safeNormalize(vertex.normal * cofactors) * mirror;
    vertex.tangent = vec4f(safeNormalize(vertex.tangent.xyz * linear), vertex.tangent.w * mirror);
  }
  return writeVaryings(view.toClip * vec4f(vertex.position, 1.0), u32(objects[input.slot].x), vertex);
}

@fragment
fn fragmentMain(varyings: Varyings, @builtin(front_facing) facesFront: bool) -> @location(0) vec4f {
  let vertex = readVaryings(varyings);
  let frontFacing = facesFront || !isTriangles;
  let isOrthographic = any(view.parallelToEye != vec3f(0.0));
  let toEye = select(safeNormalize(-vertex.position), view.parallelToEye, isOrthographic);
  var normal = toEye;
  if (hasNormals) {
    normal = safeNormalize(vertex.normal) * select(-1.0, 1.0, frontFacing);
  } else if (isTriangles) {
    let facet = safeNormalize(cross(safeNormalize(dpdy(vertex.position)), safeNormalize(dpdx(vertex.position))));
    normal = facet * select(-1.0, 1.0, dot(facet, toEye) >= 0.0);
  }
  // At a multisampled edge, values are extrapolated past the triangle.
  let vertexColor = max(vertex.color, vec4f(0.0));
  let fragment = Fragment(vertex.position + view.origin, vertex.position, toEye, normal, vertex.tangent, vertex.uv,
    vertex.uv1, vertexColor, frontFacing, varyings.materialRow);

  let shaded = shade(fragment, readMaterial(varyings.materialRow));
  let header = materials[varyings.materialRow];
  let alphaCutoff = header.x;
  let isToneMapped = header.y != 0.0;
  if (isMasked && shaded.a < alphaCutoff) {
    discard;
  }
  var color = max(shaded.rgb, vec3f(0.0));
  if (isToneMapped) {
    color = toneMap(color * view.exposure, view.toneMapping);
  }
  let alpha = select(1.0, saturate(shaded.a), isBlended);
  return vec4f(color * alpha, alpha);
}

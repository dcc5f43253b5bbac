// A point of a surface, as a material describes it.

struct Surface {
  color: vec3f,
  alpha: f32,
  emissive: vec3f,
  metallic: f32,
  roughness: f32,
  // The share of light that a non-metal mirrors head-on.
  specular: vec3f,
  normal: vec3f,
  // The share of ambient light that arrives.
  occlusion: f32,
}

// White plastic, facing as the geometry does.
fn createSurface(fragment: Fragment) -> Surface {
  return Surface(vec3f(1.0), 1.0, vec3f(), 0.0, 0.5, vec3f(0.04), fragment.normal, 1.0);
}

// Takes a direction to world axes from the tangent space of a map at `uv`, in which +X is right and +Y is up in the image.
fn tiltNormal(fragment: Fragment, uv: vec2f, tilt: vec3f) -> vec3f {
  // The frame is that of the front face; a back face gets the opposite of the result.
  let side = select(-1.0, 1.0, fragment.frontFacing);
  let normal = fragment.normal * side;
  var tangent = fragment.tangent.xyz;
  var handedness = fragment.tangent.w;
  if (!hasTangents) {
    let uvAcross = dpdx(uv);
    let uvDown = dpdy(uv);
    let positionAcross = dpdx(fragment.fromEye);
    let positionDown = dpdy(fragment.fromEye);
    let orientation = sign(uvAcross.x * uvDown.y - uvDown.x * uvAcross.y);
    tangent = (positionAcross * uvDown.y - positionDown * uvAcross.y) * orientation;
    let imageUp = (positionAcross * uvDown.x - positionDown * uvAcross.x) * orientation;
    handedness = dot(cross(normal, tangent), imageUp);
  }
  tangent = safeNormalize(tangent - normal * dot(normal, tangent));
  let bitangent = cross(normal, tangent) * select(1.0, -1.0, handedness < 0.0);
  return safeNormalize(tangent * tilt.x + bitangent * tilt.y + normal * tilt.z) * side;
}

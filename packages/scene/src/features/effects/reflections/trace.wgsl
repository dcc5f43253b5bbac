// Follows each pixel's reflected ray over the depth image. Returns the light that it finds, premultiplied by how sure
// that is. Places are in pixels across and down, and depth: a straight ray is straight in those too.

const HALVINGS = 6;
// In pixels. It keeps a ray clear of the steps that its own surface has in the depth image.
const LIFT = 0.75;
// As a share of the view. A reflection fades over this much as what it shows nears the border.
const BORDER = 0.08;

fn placeOf(point: vec3f, size: vec2f) -> vec3f {
  let clip = view.toClip * vec4f(point, 1.0);
  return vec3f((clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * size, clip.z / clip.w);
}

fn pixelSizeAt(texel: vec2i, depth: f32) -> f32 {
  return distance(pointAt(texel + vec2i(0, 64), depth), pointAt(texel, depth)) / 64.0;
}

// From a ray's first place to where it leaves the view, or vanishes.
fn spanOfRay(origin: vec3f, direction: vec3f, start: vec3f, size: vec2f) -> vec3f {
  let clip = view.toClip * vec4f(origin, 1.0);
  let change = view.toClip * vec4f(direction, 0.0);
  let heading = (change.xyz - clip.xyz / clip.w * change.w) * vec3f(size * vec2f(0.5, -0.5), 1.0);
  let room = select(start, vec3f(size, 1.0) - start, heading > vec3f(0.0));
  let reach = select(vec3f(1e30), room / max(abs(heading), vec3f(1e-20)), heading != vec3f(0.0));
  return heading * max(min(reach.x, min(reach.y, reach.z)), 0.0);
}

// One of 16 facets of the GGX lobe, less its faint skirt. They lie on a spiral, and neighbours are far apart on it.
fn chooseFacet(normal: vec3f, alpha: f32, texel: vec2i) -> vec3f {
  let index = f32(((texel.x & 3) * 4 + (texel.y & 3)) * 7 % 16);
  let share = (index + 0.5) / 20.0;
  let tilt = vec2f(cos(index * 2.39996), sin(index * 2.39996)) * (alpha * sqrt(share / (1.0 - share)));
  let along = safeNormalize(cross(normal, normalAxes()[0]));
  return safeNormalize(normal + along * tilt.x + cross(normal, along) * tilt.y);
}

fn gapAt(texel: vec2i, depth: f32, otherDepth: f32) -> f32 {
  return distance(pointAt(texel, depth), pointAt(texel, otherDepth));
}

// The far side of a thing is not in the picture.
fn facesRay(place: vec2f, direction: vec3f) -> bool {
  return dot(decodeNormal(surfaceAt(vec2i(place)).xy), direction) < 0.0;
}

fn isBehind(place: vec3f) -> bool {
  return place.z < depthAt(vec2i(place.xy));
}

// The first place where the ray goes into a surface, with that surface's depth, and how sure that is. Zeros if there is none.
fn march(start: vec3f, span: vec3f, direction: vec3f, steps: f32, thickness: f32) -> vec4f {
  let pixels = length(span.xy);
  let count = min(steps, ceil(pixels));
  var last = start;
  var lastDepth = 0.0;
  var wasBehind = false;
  for (var index = 1.0; index <= count; index += 1.0) {
    // The steps are short at first, where things touch their reflections.
    let share = index / count;
    let place = start + span * (share * mix(min(count / pixels, 1.0), 1.0, share));
    let depth = depthAt(vec2i(place.xy));
    var front = last;
    var back = place;
    var hasCrossed = place.z < depth && !wasBehind;
    if (!hasCrossed && !wasBehind && place.z < lastDepth) {
      // The step went past the depth of what it started over, and may have cut a corner of that.
      back = mix(last, place, min((last.z - lastDepth) / max(last.z - place.z, 1e-30) + 0.1, 1.0));
      hasCrossed = isBehind(back);
    }
    if (hasCrossed) {
      for (var halving = 0; halving < HALVINGS; halving++) {
        let middle = 0.5 * (front + back);
        if (isBehind(middle)) {
          back = middle;
        } else {
          front = middle;
        }
      }
      let texel = vec2i(back.xy);
      let found = depthAt(texel);
      let deep = thickness * pixelSizeAt(texel, found);
      // A ray that passes behind a thing is the less likely to meet it, the farther behind it is.
      let gap = select(gapAt(texel, found, front.z), 0.0, front.z >= found);
      if (gap <= deep) {
        // The pixels of an outline are partly what lies outside it, so a ray that has just come over one goes on a little.
        let onward = span.xy / pixels;
        let inner = back.xy + 1.5 * onward;
        let isOnOutline = distance(surfaceAt(vec2i(back.xy - onward)), surfaceAt(vec2i(inner))) > OUTLINE;
        let goesOn = isOnOutline && facesRay(inner, direction) && gapAt(texel, found, depthAt(vec2i(inner))) < deep;
        let hit = select(back.xy, inner, goesOn);
        if (facesRay(hit, direction)) {
          return vec4f(hit, found, saturate(1.5 - 1.5 * gap / max(deep, 1e-20)));
        }
      }
    }
    last = place;
    lastDepth = depth;
    wasBehind = place.z < depth;
  }
  return vec4f(0.0);
}

fn paint(pixel: Pixel) -> vec4f {
  let settings = frameRows[pixel.row];
  let texel = vec2i(pixel.position);
  let surface = surfaceAt(texel);
  let depth = depthAt(texel);
  if (depth == 0.0 || surface.w < 0.002 || surface.z >= settings.x) {
    return vec4f(0.0);
  }
  let size = vec2f(textureDimensions(viewDepth));
  let point = pointAt(texel, depth);
  let normal = decodeNormal(surface.xy);
  let alpha = surface.z * surface.z * scatterOf(surface.z);
  let mirrored = reflect(-toEyeFrom(point), chooseFacet(normal, alpha, texel));
  let direction = select(mirrored, reflect(mirrored, normal), dot(mirrored, normal) < 0.0);

  let lift = normal * (LIFT * pixelSizeAt(texel, depth));
  let start = placeOf(point + lift, size);
  let hit = march(start, spanOfRay(point + lift, direction, start, size), direction, settings.z, settings.y * size.y);
  if (hit.z == 0.0) {
    return vec4f(0.0);
  }
  let uv = hit.xy / size;
  let hitTexel = vec2i(hit.xy);
  // Each ray stands for a sixteenth of the lobe.
  let width = alpha * distance(pointAt(hitTexel, hit.z), point) / pixelSizeAt(hitTexel, hit.z);
  let light = textureSampleLevel(sceneLight, sceneLightSampler, uv, log2(max(width, 1.0))).rgb;
  // A pixel that is near a border itself may well show what is as near to it.
  let border = min(vec4f(BORDER), 0.5 * vec4f(pixel.uv, 1.0 - pixel.uv));
  let inside = saturate(vec4f(uv, 1.0 - uv) / border);
  return vec4f(light, 1.0) * (hit.w * inside.x * inside.y * inside.z * inside.w);
}

// The specifications' formulas in plain numbers, to hold shaders against. The normal is +Z.

const dot = (one, other) => one.reduce((sum, value, axis) => sum + value * other[axis], 0);
const normalize = (vector) => vector.map((value) => value / Math.hypot(...vector));
const halfwayOf = (eye, light) => normalize(eye.map((value, axis) => value + light[axis]));

export const directionAt = (cosine) => [Math.sqrt(1 - cosine ** 2), 0, cosine];
export const schlick = (headOn, cosine) => headOn + (1 - headOn) * (1 - cosine) ** 5;

/** GGX's distribution times its visibility and the light's cosine, with an alpha along X and one along Y. */
export function ggx(eye, light, alphaX, alphaY = alphaX) {
  const [x, y, z] = halfwayOf(eye, light);
  const distribution = 1 / (Math.PI * alphaX * alphaY * ((x / alphaX) ** 2 + (y / alphaY) ** 2 + z ** 2) ** 2);
  const stretched = (vector) => Math.hypot(vector[0] * alphaX, vector[1] * alphaY, vector[2]);
  return (distribution * 0.5 * light[2]) / (light[2] * stretched(eye) + eye[2] * stretched(light));
}

/** The sheen lobe times the light's cosine. */
export function charlie(eye, light, roughness) {
  const sharpness = 1 / roughness ** 2;
  const distribution = ((2 + sharpness) * (1 - halfwayOf(eye, light)[2] ** 2) ** (sharpness / 2)) / (2 * Math.PI);
  return distribution * Math.min(1, 0.25 / (light[2] + eye[2] - light[2] * eye[2])) * light[2];
}

/** The mean of `sample(fraction, angle)` over a grid of fractions from 0 to 1 and angles from 0 to pi. */
function average(sample, rows = 160, columns = 40) {
  let sum = 0;
  for (let row = 0.5; row < rows; row++) {
    for (let column = 0.5; column < columns; column++) sum += sample(row / rows, (Math.PI * column) / columns);
  }
  return sum / (rows * columns);
}

/** The integral of `ggx` over all lights, and that weighted by Schlick's term. It samples the facets' normals. */
export function integrateGgx(eyeCosine, roughness) {
  const eye = directionAt(eyeCosine);
  const alpha = roughness ** 2;
  const integrate = (weigh) =>
    average((fraction, angle) => {
      const slope = alpha * Math.tan((fraction * Math.PI) / 2);
      const facet = normalize([slope * Math.cos(angle), slope * Math.sin(angle), 1]);
      const cosine = dot(eye, facet);
      const light = facet.map((value, axis) => 2 * cosine * value - eye[axis]);
      if (light[2] <= 0) return 0;
      const solidAngle = 4 * cosine * Math.PI ** 2 * facet[2] ** 3 * slope * (alpha + slope ** 2 / alpha);
      return ggx(eye, light, alpha) * solidAngle * weigh(cosine);
    });
  return { albedo: integrate(() => 1), grazing: integrate((cosine) => schlick(0, cosine)) };
}

/** The integral of `charlie` over all lights. */
export function integrateCharlie(eyeCosine, roughness) {
  const sample = (cosine, angle) => {
    const [sine] = directionAt(cosine);
    return charlie(directionAt(eyeCosine), [sine * Math.cos(angle), sine * Math.sin(angle), cosine], roughness);
  };
  return 2 * Math.PI * average(sample);
}

/** Airy's sum for a film in air over a non-metal, seen head-on, at one wavelength. */
export function filmReflectance(filmIor, baseIor, thickness, wavelength) {
  const top = (1 - filmIor) / (1 + filmIor);
  const bottom = (filmIor - baseIor) / (filmIor + baseIor);
  const interference = 2 * top * bottom * Math.cos((4 * Math.PI * filmIor * thickness) / wavelength);
  return (top ** 2 + bottom ** 2 + interference) / (1 + (top * bottom) ** 2 + interference);
}

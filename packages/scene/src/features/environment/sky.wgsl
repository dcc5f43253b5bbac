// The rows are the ray through the view's middle | the environment's row; and the steps to its right and top edges.
fn paint(pixel: Pixel) -> vec4f {
  let middle = frameRows[pixel.row];
  let place = pixel.uv * 2.0 - 1.0;
  let direction = normalize(middle.xyz + frameRows[pixel.row + 1u].xyz * place.x - frameRows[pixel.row + 2u].xyz * place.y);
  let row = u32(middle.w);
  let light = readSky(row, direction) * (frameRows[row].z * view.exposure);
  return vec4f(min(toneMap(light), vec3f(60000.0)), 1.0);
}

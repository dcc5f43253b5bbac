// A pass can only clear a whole target, so a viewport that covers part of one is painted instead.
fn paint(pixel: Pixel) -> vec4f {
  return frameRows[pixel.row];
}

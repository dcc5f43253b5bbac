// A pass can only clear a whole target, so a viewport that covers part of one is painted instead.
@fragment
fn fragmentMain() -> @location(0) vec4f {
  return view.clearColor;
}

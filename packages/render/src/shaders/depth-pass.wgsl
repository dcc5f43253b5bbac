// Only alpha and `discard` count, so the GPU's compiler drops the rest of `shade`. A blended surface counts where it is
// mostly solid.
@fragment
fn fragmentMain(varyings: Varyings, @builtin(front_facing) facesFront: bool) {
  if (isMasked || isBlended || mayDiscard) {
    let fragment = readFragment(varyings, facesFront);
    let alpha = shade(fragment, readMaterial(fragment.materialRow)).a;
    if ((isMasked || isBlended) && alpha < materials[fragment.materialRow].x) {
      discard;
    }
  }
}

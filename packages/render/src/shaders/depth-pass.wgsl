// Only alpha and `discard` count, so the GPU's compiler drops the rest of `shade`. A blended surface counts where it is
// mostly solid.
@fragment
fn fragmentMain(varyings: Varyings, @builtin(front_facing) facesFront: bool) {
  if (testsAlpha || mayDiscard) {
    let fragment = readFragment(varyings, facesFront);
    seedCover(fragment);
    let alpha = shade(fragment, readMaterial(fragment.materialRow)).a;
    if (testsAlpha && alpha < materials[fragment.materialRow].x) {
      discard;
    }
  }
}

// Only alpha is used, so the GPU's compiler drops the rest of `shade`. A blended surface counts where it is mostly solid.
@fragment
fn fragmentMain(varyings: Varyings, @builtin(front_facing) facesFront: bool) {
  if (isMasked || isBlended) {
    let fragment = readFragment(varyings, facesFront);
    let alphaCutoff = materials[fragment.materialRow].x;
    if (shade(fragment, readMaterial(fragment.materialRow)).a < alphaCutoff) {
      discard;
    }
  }
}

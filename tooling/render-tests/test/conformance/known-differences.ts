// Where our picture differs from three.js's, and the part of the glTF specification that ours follows. Where the cause
// can be taken away, `removeCause` does so, and the pictures must then agree: that shows the reason is the whole reason.
export const DIFFERENCES = [
  {
    files: /^Material_(SpecularGlossiness_\d+|Mixed_0[02])\./,
    reason: 'three.js no longer reads the extension, and shows the fallback that these files mark as the wrong result.',
    specification: 'KHR_materials_pbrSpecularGlossiness, "Extending Materials"',
  },
  {
    files: /^Node_NegativeScale_10\./,
    reason: "three.js crosses normal and tangent after the node's mirror, which turns the bitangent round.",
    specification:
      'glTF 2.0, 3.7.2.1: the bitangent is cross(normal, tangent.xyz) * tangent.w, of the mesh as it is stored',
    removeCause({ theirs }) {
      theirs.scene.traverse((node) => {
        if (!node.isMesh || node.matrixWorld.determinant() > 0) return;
        node.material = node.material.clone();
        node.material.normalScale.y *= -1;
      });
    },
  },
  {
    files: /^(MorphStressTest|NormalTangentTest)\./,
    reason: 'three.js lightens an occlusion map by an estimate of bounced light.',
    specification: 'glTF 2.0, 3.9.3: occlusion scales indirect light by 1 + strength * (texel - 1)',
    removeCause({ theirs, model }) {
      theirs.scene.traverse((node) => Object.assign(node.material ?? {}, { aoMapIntensity: 0 }));
      for (const material of model.materials) material.occlusionStrength = 0;
    },
  },
];

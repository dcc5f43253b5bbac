import { expect, it } from 'vitest';
import { describeBackend, hideExtension } from './rig.js';

describeBackend('webgl2', 'a device', (rig) => {
  // Neither extension depends on the other.
  it.each(['WEBGL_compressed_texture_s3tc', 'WEBGL_compressed_texture_s3tc_srgb'])(
    'offers neither BC1 nor BC3 without %s',
    async (extension) => {
      const all = rig.device.limits.compressedFormats;
      const others = all.filter((format) => !/^bc[13]/.test(format));
      expect(all).toHaveLength(others.length + 2);
      hideExtension(extension);
      expect((await rig.open()).limits.compressedFormats).toEqual(others);
    },
  );
});

import { expect, it } from 'vitest';
import { describeBackend, hideExtension } from './rig.js';

describeBackend('webgl2', 'a device', (rig) => {
  // Neither extension depends on the other.
  it.each(['WEBGL_compressed_texture_s3tc', 'WEBGL_compressed_texture_s3tc_srgb'])(
    'offers none of BC1 to BC3 without %s',
    async (extension) => {
      const all = rig.device.limits.compressedFormats;
      const others = all.filter((format) => !/^bc[123]/.test(format));
      expect(all).toHaveLength(others.length + 3);
      hideExtension(extension);
      expect((await rig.open()).limits.compressedFormats).toEqual(others);
    },
  );
});

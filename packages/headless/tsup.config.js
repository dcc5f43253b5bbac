import shared from '@tickwork/config/tsup';

/** @type {import('tsup').Options} */
export default {
  ...shared,
  entry: ['src/index.ts', 'src/cli.ts'],
  external: [/^node:/],
  dts: { ...shared.dts, entry: 'src/index.ts' },
};

/** @typedef {{ name: string, size: number, ceiling: number }} Measurement */

const formatBytes = (bytes) => bytes.toLocaleString('en-US');

/**
 * @param {Measurement[]} measurements
 * @returns {{ table: string, passes: boolean }}
 */
export function reportSizes(measurements) {
  const formatRow = (name, numbers, verdict) =>
    `${name.padEnd(24)}${numbers.map((number) => number.padStart(9)).join('')}  ${verdict}`.trimEnd();
  const rows = measurements.map(({ name, size, ceiling }) =>
    formatRow(
      name,
      [size, ceiling].map(formatBytes),
      size > ceiling ? `FAILS: ${formatBytes(size - ceiling)} over` : '',
    ),
  );
  return {
    table: [formatRow('Gzipped bytes', ['size', 'ceiling'], ''), ...rows].join('\n'),
    passes: measurements.every(({ size, ceiling }) => size <= ceiling),
  };
}

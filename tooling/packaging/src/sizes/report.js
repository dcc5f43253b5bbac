/** @typedef {{ name: string, size: number, target?: number, ceiling: number }} Measurement */

const formatBytes = (bytes) => bytes.toLocaleString('en-US');

/**
 * @param {Measurement} measurement
 * @returns {string}
 */
function judge({ size, target, ceiling }) {
  if (size > ceiling) return `FAILS: ${formatBytes(size - ceiling)} over its ceiling`;
  if (target === undefined) return '';
  return `${size <= target ? 'meets' : 'MISSES'} its target of ${formatBytes(target)}`;
}

/**
 * @param {Measurement[]} measurements
 * @returns {{ table: string, passes: boolean }}
 */
export function reportSizes(measurements) {
  const formatRow = (name, numbers, verdict) =>
    `${name.padEnd(24)}${numbers.map((number) => number.padStart(9)).join('')}  ${verdict}`.trimEnd();
  const rows = measurements.map((each) =>
    formatRow(each.name, [each.size, each.ceiling].map(formatBytes), judge(each)),
  );
  return {
    table: [formatRow('Gzipped bytes', ['size', 'ceiling'], ''), ...rows].join('\n'),
    passes: measurements.every(({ size, ceiling }) => size <= ceiling),
  };
}

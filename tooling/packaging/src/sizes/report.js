/** @typedef {{ name: string, size: number, target: number, ceiling: number }} Measurement */

const formatBytes = (bytes) => bytes.toLocaleString('en-US');

/**
 * @param {Measurement} measurement
 * @returns {string}
 */
function judge({ size, target, ceiling }) {
  const againstTarget = size <= target ? 'meets its target' : `MISSES its target by ${formatBytes(size - target)}`;
  return size <= ceiling ? againstTarget : `${againstTarget}; FAILS: ${formatBytes(size - ceiling)} over its ceiling`;
}

/**
 * @param {Measurement[]} measurements
 * @returns {{ table: string, passes: boolean }}
 */
export function reportSizes(measurements) {
  const formatRow = (name, numbers, verdict) =>
    `${name.padEnd(20)}${numbers.map((number) => number.padStart(9)).join('')}  ${verdict}`.trimEnd();
  const rows = measurements.map((each) =>
    formatRow(each.name, [each.size, each.target, each.ceiling].map(formatBytes), judge(each)),
  );
  return {
    table: [formatRow('Gzipped bytes', ['size', 'target', 'ceiling'], ''), ...rows].join('\n'),
    passes: measurements.every(({ size, ceiling }) => size <= ceiling),
  };
}

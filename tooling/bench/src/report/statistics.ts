/** The value that `share` of the samples lie below, interpolated. NaN samples are skipped; with no others it is NaN. */
export function quantile(samples: readonly number[], share: number): number {
  const sorted = Float64Array.from(samples.filter((sample) => !Number.isNaN(sample))).sort();
  if (sorted.length === 0) return Number.NaN;
  const place = (sorted.length - 1) * share;
  const below = sorted[Math.floor(place)];
  const above = sorted[Math.ceil(place)];
  return below === above ? below : below + (above - below) * (place % 1);
}

export function median(samples: readonly number[]): number {
  return quantile(samples, 0.5);
}

/** A median with its spread: half of the samples lie between `low` and `high`. */
export interface Summary {
  median: number;
  low: number;
  high: number;
}

export function summarize(samples: readonly number[]): Summary {
  return { median: median(samples), low: quantile(samples, 0.25), high: quantile(samples, 0.75) };
}

/** Divides round by round, so that a swing in the machine's speed, which slows both alike, cancels. */
export function summarizeRatios(numerators: readonly number[], denominators: readonly number[]): Summary {
  return summarize(numerators.map((numerator, round) => numerator / denominators[round]));
}

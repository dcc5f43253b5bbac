export function formatTime(seconds: number): string {
  return `${(seconds * 1000).toFixed(2)} ms`;
}

export function formatCount(count: number): string {
  return count.toLocaleString('en-US');
}

export function formatBytes(bytes: number): string {
  const units = ['B', 'KiB', 'MiB', 'GiB'];
  let amount = bytes;
  let unit = 0;
  for (; amount >= 1024 && unit < units.length - 1; unit++) amount /= 1024;
  return `${amount.toFixed(unit ? 1 : 0)} ${units[unit]}`;
}

/** The name of an object's class. */
export function kindOf(object: object): string {
  return object.constructor?.name || 'Object';
}

/** WOFF2 names the usual tables by their places in a list. */
const WOFF2_TABLES = { glyf: 10, loca: 11, fvar: 47, unlisted: 63 };

/** Whether a font file has an `fvar` table, which lists the axes of a variable font. Only its directory is read. */
export function isVariableFont(bytes: Uint8Array): boolean {
  const tagAt = (at: number): string => String.fromCharCode(...bytes.subarray(at, at + 4));
  const shortAt = (at: number): number => (bytes[at] << 8) | bytes[at + 1];
  const hasRecord = (count: number, first: number, size: number): boolean =>
    Array.from({ length: count }, (_, index) => tagAt(first + index * size)).includes('fvar');
  const signature = tagAt(0);
  if (signature === 'wOFF') return hasRecord(shortAt(12), 44, 20);
  if (signature !== 'wOF2') {
    // Of a collection, browsers take the first font.
    const start = signature === 'ttcf' ? shortAt(12) * 0x10000 + shortAt(14) : 0;
    return hasRecord(shortAt(start + 4), start + 12, 16);
  }
  for (let left = shortAt(12), at = 48; left > 0; left--) {
    const [table, transform] = [bytes[at] & 63, bytes[at++] >> 6];
    if (table === WOFF2_TABLES.fvar || (table === WOFF2_TABLES.unlisted && tagAt(at) === 'fvar')) return true;
    if (table === WOFF2_TABLES.unlisted) at += 4;
    // One length follows, or two for a transformed table. Each ends at a byte below 128.
    const untransformed = table === WOFF2_TABLES.glyf || table === WOFF2_TABLES.loca ? 3 : 0;
    for (let lengths = transform === untransformed ? 1 : 2; lengths > 0; ) if (!(bytes[at++] >= 128)) lengths--;
  }
  return false;
}
